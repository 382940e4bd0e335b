"""A teacher's options: comments such as `# indice : …`, at the margin of a code cell."""

import contextlib
import difflib
import io
import itertools
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from anyascii import anyascii

from autograder.tp.cell import Cell, NotebookError

WITH_VALUE = (
    "indice",
    "interdit",
    "exige",
    "tirage",
    "saisie",
    "accepte",
    "modifie",
    "points",
    "nom",
    "capacités",
    "patience",
    "démasque",
    "joindre",
)
ALONE = (
    "tests cachés",
    "ordre libre",
    "tout ou rien",
    "fourni",
    "à la main",
    "sans solution",
    "réponse visible",
    "prof",
    "mode contrôle",
)
_SYNONYMS = {"obligatoire": "exige", "impose": "exige", "interdite": "interdit"} | dict.fromkeys(
    ("begin hidden test", "hidden test", "test secret", "test prive"), "tests cachés"
)
# These words also start ordinary comments.
_COMMON = ("indice", "saisie", "modifie", "points", "nom", "capacités", "fourni", "prof")
HIDDEN_END = "end hidden test"
_IN_CODE = re.compile(r"#[-#=*\s]*([^\W\d_][\w ]*?)(?:\s*:\s*(.*?)|[-#=*.\s]*)\s*")
_IN_PROSE = re.compile(r"<!--\s*([^\W\d_][\w ]*?)\s*(?::\s*(.*?))?\s*-->\s*")


@dataclass(frozen=True)
class Directive:
    key: str
    value: str
    cell: int
    line: int

    def refused(self, problem: str) -> NotebookError:
        return NotebookError(problem, self.cell, range(self.line, self.line + 1))

    def number(self) -> float:
        found = re.fullmatch(r"(\d{1,4}(?:[.,]\d+)?)\s*(?:points?|pts?)?", self.value)
        if found is None:
            raise self.refused(f"« {self.key} » attend un nombre")
        return float(found[1].replace(",", "."))

    def words(self) -> list[str]:
        parts = re.split(r"[,;]|\s+(?:et|ni|ou)\s+", self.value)
        return [word for part in parts if (word := part.strip(" \xa0`").removesuffix("()"))]


def plain(words: str) -> str:
    """Without case, accents or plurals."""
    return " ".join(word.removesuffix("s") for word in anyascii(words).lower().split())


_KEYS = {plain(key): key for key in (*WITH_VALUE, *ALONE, HIDDEN_END)} | _SYNONYMS


def directives_of(cells: Sequence[Cell], warnings: list[str]) -> list[Directive]:
    found = []
    for index, cell in enumerate(cells):
        for number, word, value in () if cell.private or cell.graded else _comments(cell):
            key = _KEYS.get(plain(word))
            given = bool(value) or (key == "saisie" and value is not None)
            if key and given == (key in WITH_VALUE):
                found.append(Directive(key, value or "", index, number))
            elif not key and "SOLUTION" not in word and (close := _close_to(word)):
                warnings.append(
                    f"Cellule {index + 1} : « {word} » est lu comme un simple commentaire. "
                    f"Vouliez-vous écrire « {close} » ?"
                )
        warnings += [
            f"Cellule {index + 1}, ligne {number} : « {key} » reste sans effet, car une option "
            "s’écrit seule sur sa ligne, collée à la marge."
            for number, key in _misplaced(cell)
        ]
        found += _hiding_heading(cells, index)
    return found


def _close_to(word: str) -> str | None:
    return next(
        (_KEYS[key] for key in difflib.get_close_matches(plain(word), _KEYS, 1, 0.82)), None
    )


def _misplaced(cell: Cell) -> Iterator[tuple[int, str]]:
    read = cell.kind == "code" and not cell.private and not cell.graded
    for token in _tokens(cell.text) if read else ():
        found = _IN_CODE.fullmatch(token.string) if token.type == tokenize.COMMENT else None
        key = found and token.start[1] and _KEYS.get(plain(found[1]))
        if found and key and key not in _COMMON and bool(found[2]) == (key in WITH_VALUE):
            yield token.start[0], key


def _hiding_heading(cells: Sequence[Cell], index: int) -> Iterator[Directive]:
    """A text that ends with « Tests cachés » hides the cells of code under it."""
    lines = cells[index].text.rstrip().split("\n")
    last = plain(lines[-1].strip("#*_:. \xa0"))
    if cells[index].kind == "markdown" and _KEYS.get(last) == "tests cachés":
        yield Directive("tests cachés", "", index, len(lines))
        below = itertools.takewhile(lambda i: cells[i].kind == "code", range(index + 1, len(cells)))
        yield from (Directive("tests cachés", "", i, 0) for i in below)


def _comments(cell: Cell) -> Iterator[tuple[int, str, str | None]]:
    lines = cell.text.split("\n")
    quoted = _lines_in_strings(cell.text) if cell.kind == "code" else set()
    for number, line in enumerate(lines, 1):
        found = (_IN_CODE if cell.kind == "code" else _IN_PROSE).fullmatch(line)
        if found and number not in quoted:
            yield number, found[1], found[2]


def _lines_in_strings(text: str) -> set[int]:
    return {n for token in _tokens(text) for n in range(token.start[0] + 1, token.end[0] + 1)}


def _tokens(text: str) -> Iterator[tokenize.TokenInfo]:
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        yield from tokenize.generate_tokens(io.StringIO(text).readline)
