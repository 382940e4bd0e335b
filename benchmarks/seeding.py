"""Sows one fault in a right program, on tokens and lines, knowing nothing of the repairs."""

import difflib
import io
import keyword
import random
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
    kind = draw.choices(["token", "cut", "added", "indent", "swap", "graft"], [8, 8, 2, 2, 1, 2])[0]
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
    else:
        close = difflib.get_close_matches(line.strip(), draw.sample(donors, 200), 3, 0.75)
        lines[row] = margin + draw.choice(close or [line.strip()])
    seeded = "\n".join(lines)
    return Seeded(kind, seeded, faulty) if seeded != code and _compiles(seeded) else None


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


def _compiles(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "", "exec")
    except SyntaxError:
        return False
    return True
