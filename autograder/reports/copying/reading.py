"""An answer reduced to what its author chose, so that two of them can be compared."""

import builtins
import functools
import keyword
import re
from dataclasses import dataclass

from autograder.intake.names import words
from autograder.reports.listing import pieces

# Far beyond any answer; what follows is not read.
_LONGEST = 20_000
_TOKEN = re.compile(r"\w+|\S")
_OPTIONS = ("key", "reverse", "default", "start", "end", "sep", "encoding", "newline", "delimiter")
_PYTHON = frozenset([*keyword.kwlist, *dir(builtins), *_OPTIONS])


@dataclass(frozen=True)
class Reading:
    # The code without its comments, docstrings and spacing; indentation is kept.
    code: str = ""
    # The same, with names replaced by their rank of appearance.
    shape: str = ""
    # Tokens in the lines that the statement did not supply.
    size: int = 0
    names: frozenset[str] = frozenset()
    # Comments, or a written answer, that the statement did not supply.
    prose: str = ""


@functools.lru_cache(maxsize=4096)
def read(answer: str, stub: str, written: bool) -> Reading:
    """Works on code that does not parse too: a syntax error can be copied like any other."""
    answer = answer[:_LONGEST]
    if written:
        return Reading(prose=_own_prose(answer.split("\n"), stub))
    lines, comments = _lines(answer)
    # The lines of a puzzle are supplied as comments.
    supplied = {tokens for _, tokens in _lines(re.sub(r"(?m)^(\s*)# ", r"\1", stub))[0]}
    margins = sorted({margin for margin, _ in lines})
    ranks: dict[str, int] = {}
    code, shape = [], []
    for margin, tokens in lines:
        indent = "\t" * margins.index(margin)
        code.append(indent + " ".join(tokens))
        shaped = [
            f"${ranks.setdefault(token, len(ranks))}" if _is_a_name(token, before) else token
            for before, token in zip(("", *tokens), tokens, strict=False)
        ]
        shape.append(indent + " ".join(shaped))
    size = sum(len(tokens) for _, tokens in lines if tokens not in supplied)
    prose = _own_prose(comments, stub)
    return Reading("\n".join(code), "\n".join(shape), size, frozenset(ranks), prose)


@functools.lru_cache(maxsize=4096)
def vocabulary(text: str) -> frozenset[str]:
    """`mots_valides` holds `mot` and `valide`: neither is news to who has met them apart."""
    spaced = re.sub(r"[_\d]|(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST])
    return frozenset(word.removesuffix("s") for word in words(spaced) if len(word) > 2)


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _is_a_name(token: str, before: str) -> bool:
    return token.isidentifier() and token not in _PYTHON and before != "."


def _lines(code: str) -> tuple[list[tuple[int, tuple[str, ...]]], list[str]]:
    """Each line's margin and tokens, then the comments."""
    margins = [len(line) - len(line.lstrip()) for line in code.expandtabs(4).split("\n")]
    lines: list[list[str]] = [[] for _ in margins]
    comments, row = [], 0
    for kind, text in pieces(code):
        if kind == "c":
            comments.append(text.lstrip("# "))
        elif kind != "s":
            for offset, part in enumerate(text.split("\n")):
                lines[row + offset] += _TOKEN.findall(part)
        elif lines[row] or not text.startswith(('"""', "'''")):
            lines[row].append(repr(text.strip("\"'")))
        row += text.count("\n")
    return [(m, tuple(line)) for m, line in zip(margins, lines, strict=True) if line], comments


def _own_prose(lines: list[str], stub: str) -> str:
    return plain_words(" ".join(line for line in lines if line.strip() not in stub))
