"""Copies that are the same down to comments and prose, in every cell."""

import re
from collections.abc import Callable, Hashable, Iterable

from autograder.reports.copying.copies import Copy
from autograder.reports.listing import pieces
from autograder.tp.cell import NAME_CELL
from autograder.tp.notebook import Unreadable, read_cells

# When all the rest is the same, one whole sentence is enough.
FREE_CHARACTERS = 60

_SIGNATURE = re.compile(r"(nom|binome)\s*=\s*[\"']")


def identical_copies(copies: list[Copy]) -> list[list[Copy]]:
    # Comparing answers first spares the reading of nearly every original.
    return [group for alike in _groups(copies, _answers) for group in _groups(alike, _own_text)]


def _groups(copies: Iterable[Copy], key: Callable[[Copy], Hashable]) -> list[list[Copy]]:
    groups: dict[Hashable, list[Copy]] = {}
    for copy in copies:
        groups.setdefault(key(copy), []).append(copy)
    return [group for shared, group in groups.items() if shared and len(group) > 1]


def _answers(copy: Copy) -> tuple[str, ...]:
    return tuple("".join(result.answer.split()) for result in copy.pupils[0].exercises)


def _own_text(copy: Copy) -> tuple[str, ...]:
    """The lines added to the statement, name aside; none if too few of them are free text."""
    original = copy.pupils[0].original
    try:
        cells = read_cells(original.read_bytes()) if original else ()
    except (OSError, Unreadable):
        return ()
    statement = copy.assignment.statement
    supplied = {line.strip() for cell in statement for line in cell.released_text.split("\n")}
    own, free = [], set()
    for cell in cells:
        lines = [line.strip() for line in cell.text.split("\n")]
        if cell.grade_id == NAME_CELL or (
            cell.grade_id is None and sum(bool(_SIGNATURE.match(line)) for line in lines) == 2
        ):
            continue
        added = [line for line in lines if line and line not in supplied]
        own += added
        if cell.kind != "code":
            free.update(added)
        elif added:
            free.update(text for kind, text in pieces("\n".join(added)) if kind == "c")
    unsupplied = (text for text in free if not any(text in line for line in supplied))
    return tuple(own) if sum(map(len, unsupplied)) >= FREE_CHARACTERS else ()
