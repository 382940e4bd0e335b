"""The names that pupils typed at the top of their notebook. The cell is read, never run."""

import re
from collections.abc import Sequence
from itertools import chain, takewhile

from autograder.intake.names import tidy, words
from autograder.tp.cell import NAME_CELL, Cell

_ASSIGNMENT = re.compile(
    r"^[ \t]*(nom|pr[eé]nom|bin[oô]me)[ \t]*=(.*)$", re.MULTILINE | re.IGNORECASE
)
_COMMENTED = re.compile(r"^#\s*(nom|pr[eé]nom|bin[oô]me)(?:[ ,]+(?:et )?pr[eé]nom)?\s*:", re.I)
_NO_STATEMENT = re.compile(r"\s*(#|$)|import |from ")
_BETWEEN_NAMES = re.compile(r"\s(?:et|avec)\s|[/&+;]", re.IGNORECASE)
_QUOTES = re.compile(r"""["“”«»\[\]]|(?<!\w)['‘’]|['‘’](?!\w)""")
_CLASS = re.compile(r"\(?\b\d+[^\W\d]+\d*\)?")  # 1G3, 1ère
_NOBODY = re.compile(
    r"(none|non|rien|aucune?|personne|seule?|solo|moi|vide|neant|false|n a|x+|nom|prenom"
    r"|(nom prenom)|(prenom nom)|(pas de|sans|je|j ai|toute?) .*|\d*)"
)
_LONGEST_LINE = 300
_FIRST_CELLS = 3


def typed_names(cells: Sequence[Cell]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names in `nom`, then those in `binome`."""
    fields = _fields([_heading(cell) if cell.file else cell for cell in cells])
    authors = _names(f"{fields.get('nom', '')} {fields.get('prenom', '')}")
    return authors, _names(fields.get("binome", ""))


def _heading(module: Cell) -> Cell:
    """What signs a module, in code or in a comment, before its first other statement."""
    lines = (_COMMENTED.sub(r"\1 =", line) for line in module.text.split("\n"))
    opening = takewhile(lambda line: _ASSIGNMENT.match(line) or _NO_STATEMENT.match(line), lines)
    return Cell("code", "\n".join(filter(_ASSIGNMENT.match, opening)))


def _fields(cells: Sequence[Cell]) -> dict[str, str]:
    marked = [cell for cell in cells if cell.grade_id == NAME_CELL]
    # `nom` is also an ordinary variable, so an unmarked cell must come with `binome`, or hold
    # nothing else and open the notebook.
    unmarked = (
        cell
        for position, cell in enumerate(cells)
        if "binome" in _assignments(cell)
        or (not marked and position < _FIRST_CELLS and not _ASSIGNMENT.sub("", cell.text).strip())
    )
    filled = (_assignments(cell) for cell in chain(marked, unmarked))
    return next((fields for fields in filled if any(fields.values())), {})


def _assignments(cell: Cell) -> dict[str, str]:
    fields: dict[str, str] = {}
    for variable, rest in _ASSIGNMENT.findall(cell.text):
        value = tidy(_QUOTES.sub(" ", rest[:_LONGEST_LINE].partition("#")[0]))
        name = words(variable)[0]
        fields[name] = value or fields.get(name, "")
    return fields


def _names(value: str) -> tuple[str, ...]:
    if _NOBODY.fullmatch(" ".join(words(value))) or "input(" in value:
        return ()
    names: list[str] = []
    for part in _BETWEEN_NAMES.split(_CLASS.sub(" ", value)):
        # A comma or a dash stands between two pupils, or between a surname and a first name.
        halves = [half for half in re.split(r",| [-–] ", part) if words(half)]
        names += halves if all(len(half.split()) > 1 for half in halves) else [" ".join(halves)]
    return tuple(tidy(name) for name in names if not _NOBODY.fullmatch(" ".join(words(name))))
