"""The whole jobs, as the command line and the teacher's desk both run them."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom import erasing, run
from autograder.classroom.changes import Change
from autograder.classroom.commit import Unwritten, deriving
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import HandMark
from autograder.classroom.reading import load_results
from autograder.classroom.results import ClassResults
from autograder.classroom.run import Request
from autograder.reports.publish import publish, withdraw
from autograder.tp.progress import Progress


def grade_and_publish(request: Request, progress: Progress) -> ClassResults:
    classroom = Classroom(request.folder.resolve())
    with classroom.locked(progress):
        results, *others = _published(classroom, run.grade(request, progress), progress)
    _tell_moves(others, progress)
    return results


def amend(
    classroom: Classroom, tp: str, changes: Sequence[Change], progress: Progress
) -> ClassResults:
    """Applies the teacher's decisions, as one step that can be undone."""
    with classroom.locked(progress):
        return _published(classroom, run.amend(classroom, tp, changes, progress), progress)[0]


def set_marks(classroom: Classroom, tp: str, marks: Sequence[HandMark]) -> ClassResults:
    """Quick: the pages that it outdates are removed, until `publish_outdated`."""
    with classroom.locked():
        touched = run.set_marks(classroom, tp, marks)
        with deriving(tp):
            withdraw(classroom, touched)
    return touched[0]


def set_list(classroom: Classroom, path: Path | None, confirmed: bool, progress: Progress) -> None:
    with classroom.locked(progress):
        touched = run.set_list(classroom, path, confirmed, progress)
        _tell_moves(_published(classroom, touched, progress), progress)


def undo(classroom: Classroom, progress: Progress, forward: bool = False) -> list[ClassResults]:
    """The results of each TP touched; none for a TP whose first grading is undone."""
    with classroom.locked(progress):
        return _published(classroom, run.go_back(classroom, forward, progress), progress)


def redo(classroom: Classroom, progress: Progress) -> list[ClassResults]:
    return undo(classroom, progress, forward=True)


def delete_tp(classroom: Classroom, tp: str) -> None:
    with classroom.locked():
        _published(classroom, run.delete_tp(classroom, tp), Progress())


def erase(classroom: Classroom, pupil: str, progress: Progress) -> None:
    with classroom.locked(progress):
        _published(classroom, erasing.erase(classroom, pupil, progress), progress)


def refresh_pages(
    classroom: Classroom, *tps: str, progress: Progress | None = None
) -> list[ClassResults]:
    """These TP's results, with all that is derived from them written again if the folder allows."""
    with contextlib.suppress(OSError, Unwritten), classroom.locked(progress):
        touched = run.refresh(classroom, *tps, progress=progress)
        return _published(classroom, touched, progress or Progress())[: len(tps)]
    return [load_results(classroom, tp) for tp in tps]


def _published(
    classroom: Classroom, touched: list[ClassResults], progress: Progress
) -> list[ClassResults]:
    with deriving(touched[0].tp if touched else ""):
        for warning in publish(classroom, touched):
            progress.warn(warning)
    return touched


def _tell_moves(touched: Sequence[ClassResults], progress: Progress) -> None:
    for results in touched:
        for move in results.moves:
            progress.warn(f"{results.tp} : {move.sentence}")
