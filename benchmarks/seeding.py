"""Sows one fault in a right program, on tokens and lines, knowing nothing of the repairs."""

import difflib
import io
import keyword
import random
import re
import tokenize
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

_FAMILIES = [
    ["<", "<=", ">", ">=", "==", "!="],
    ["+", "-", "*", "//", "%"],
    ["=", "+=", "-="],
    ["0", "1", "2", "3"],
    ["True", "False", "None"],
    ["and", "or"],
    ["break", "continue", "pass"],
    ["if", "elif", "while"],
]

# What beginners write in place of what they mean.
_HABITS = [
    (r"\.append\((.+)\)$", r".insert(0, \1)"),
    (r"\.append\((.+)\)$", r".extend(\1)"),
    (r"(\S+)\.append\((.+)\)$", r"\1 = \1.append(\2)"),
    (r"(\S+)\.append\((.+)\)$", r"\1 = [\2]"),
    (r"(\S+)\.append\((.+)\)$", r"\1 + [\2]"),
    (r"\.(items|values|keys)\(\)", ""),
    (r"\.items\(\)", ".values()"),
    (r"return (.+)", r"print(\1)"),
    (r"return (.+)", r"\1"),
    (r"range\(len\((\w+)\)\)", r"\1"),
    (r"range\(len\((\w+)\)\)", r"range(1, len(\1))"),
    (r"for (\w+) in (\w+):", r"for \1 in range(len(\2)):"),
    (r"if (\w+) in ", r"if \1 == "),
    (r"if (\w+) not in ", r"if \1 != "),
    (r"if (\w+) in ", r"if \1 not in "),
    (r" not in ", " in "),
    (r"(\S+) = \1 \+ ", r"\1 = "),
    (r"(\S+) = \1 \+ (.+)", r"\1 = \2 + \1"),
    (r" \+= ", " =+ "),
    (r"^(\s*\S+) = ", r"\1 == "),
    (r"\[(\w+)\]", r'["\1"]'),
    (r"(?<== )(\w+)\[(\w+)\]", r"\2"),
    (r"\((\w+), (\w+)", r"(\2, \1"),
    (r"(True|False|None)$", r'"\1"'),
]
_KINDS = "token cut added indent block swap graft habit moved".split()  # noqa: SIM905
_SHARES = [8, 8, 2, 4, 4, 1, 2, 2, 2]


@dataclass(frozen=True)
class Seeded:
    kind: str
    code: str
    faulty_lines: tuple[int, ...]


def seed_fault(code: str, donors: Sequence[str], draw: random.Random) -> Seeded | None:
    """`donors` are lines of real wrong programs. `None` if this draw gives no valid program."""
    lines = code.split("\n")
    tokens = [
        token
        for token in tokenize.generate_tokens(io.StringIO(code).readline)
        if token.type in (tokenize.NAME, tokenize.OP, tokenize.NUMBER)
        and not token.line.lstrip().startswith("def ")
    ]
    token = draw.choice(tokens)
    row = token.start[0] - 1
    line, faulty = lines[row], (row + 1,)
    margin, before = line[: len(line) - len(line.lstrip())], line[: token.start[1]]
    kind = draw.choices(_KINDS, _SHARES)[0]
    if kind == "token":
        names = sorted({t.string for t in tokens if _is_name(t.string)})
        family = next((f for f in [*_FAMILIES, names] if token.string in f), [token.string])
        lines[row] = before + draw.choice(family) + line[token.end[1] :]
    elif kind == "cut":
        after = [t for t in tokens if t.start[0] == row + 1 and t.start >= token.start]
        lines[row] = before + line[draw.choice(after[:4]).end[1] :].lstrip()
    elif kind == "added":
        extra = draw.choice([" + 1", " - 1", " * 2", "[0]", "[1:]", "[-1]"])
        lines[row] = line[: token.end[1]] + extra + line[token.end[1] :]
    elif kind == "indent":
        lines[row] = draw.choice([margin[4:], margin + "    "]) + line.lstrip()
    elif kind == "swap":
        lines[row : row + 2], faulty = lines[row : row + 2][::-1], (row + 1, row + 2)
    elif kind == "block":
        end = next((r for r in range(row + 1, len(lines)) if _depth(lines[r]) <= len(margin)), None)
        block = lines[row:end]
        deeper = draw.random() < 0.3
        lines[row:end] = ["    " + t if deeper else t[4:] for t in block]
        faulty = tuple(range(row + 1, row + 1 + len(block)))
    elif kind == "habit":
        fitting = [(r, *h) for r, t in enumerate(lines) for h in _HABITS if re.search(h[0], t)]
        row, meant, written = draw.choice(fitting or [(row, "", "")])
        if lines[row].lstrip().startswith("def "):
            return None
        lines[row], faulty = re.sub(meant, written, lines[row], count=1), (row + 1,)
    elif kind == "moved":
        loops = [r for r in range(row + 1, len(lines)) if lines[r].startswith(margin + "for ")]
        for loop in loops[:1]:
            lines.insert(loop, "    " + lines.pop(row))
            faulty = (loop + 1,)
    else:
        close = difflib.get_close_matches(line.strip(), draw.choices(donors, k=200), 3, 0.75)
        lines[row] = margin + draw.choice(close or [line.strip()])
    seeded = "\n".join(lines)
    return Seeded(kind, seeded, faulty) if seeded != code and _compiles(seeded) else None


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 99


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


def _compiles(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "", "exec")
    except SyntaxError:
        return False
    return True
