"""Copies that are the same down to comments and prose."""

import re
from collections.abc import Callable, Hashable, Iterable

from autograder.course.source import NAME_CELL
from autograder.grading.results import ClassResults, PupilResult
from autograder.intake.notebook import Unreadable, read_cells
from autograder.reports.listing import pieces

# Right code converges, and so does « Je ne sais pas » ; a whole sentence does not.
FREE_CHARACTERS = 60

_SIGNATURE = re.compile(r"(nom|binome)\s*=\s*[\"']")


def identical_copies(results: ClassResults) -> list[list[PupilResult]]:
    supplied = {
        line.strip()
        for cell in results.assignment.statement
        for line in cell.released_text.split("\n")
    }
    # Comparing answers first spares the reading of nearly every original.
    return [
        group
        for alike in _groups(results.graded, _answers)
        for group in _groups(alike, lambda pupil: _own_text(pupil, supplied))
    ]


def _groups(
    pupils: Iterable[PupilResult], key: Callable[[PupilResult], Hashable]
) -> list[list[PupilResult]]:
    groups: dict[Hashable, list[PupilResult]] = {}
    for pupil in pupils:
        groups.setdefault(key(pupil), []).append(pupil)
    return [group for shared, group in groups.items() if shared and not _is_one_team(group)]


def _is_one_team(group: list[PupilResult]) -> bool:
    names = {pupil.name for pupil in group}
    return any(names <= {pupil.name, *pupil.partners} for pupil in group)


def _answers(pupil: PupilResult) -> tuple[str, ...]:
    return tuple("".join(result.answer.split()) for result in pupil.exercises)


def _own_text(pupil: PupilResult, supplied: set[str]) -> tuple[str, ...]:
    """The lines added to the statement, name aside; none if too few of them are free text."""
    try:
        cells = read_cells(pupil.original.read_bytes()) if pupil.original else ()
    except (OSError, Unreadable):
        return ()
    own, free = [], set()
    for cell in cells:
        lines = [line.strip() for line in cell.source.split("\n")]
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
