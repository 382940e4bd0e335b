"""The whole jobs, as the command line and the teacher's desk both run them."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.classroom import erasing, run
from autograder.classroom.changes import Change
from autograder.classroom.commit import Operation, Unwritten, deriving
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import HandMark
from autograder.classroom.lessons import check_no_lesson
from autograder.classroom.reading import graded_tp, load_results
from autograder.classroom.results import ClassResults
from autograder.reports.publish import publish, withdraw
from autograder.reports.term import Term, load_term
from autograder.tp.progress import Progress
from autograder.tp.text import of


@contextlib.contextmanager
def _operation(classroom: Classroom, progress: Progress, pages: bool = True) -> Iterator[Operation]:
    """Without `pages`, those that it outdates are only removed, until `publish_outdated`."""
    with classroom.locked(progress):
        with classroom.changing(progress) as store:
            yield (op := Operation(classroom, store, progress))
        with deriving(op.results[0].tp if op.results else ""):
            for warning in (publish if pages else withdraw)(classroom, op.results):
                progress.warn(warning)


def grade_and_publish(request: run.Request, progress: Progress) -> ClassResults:
    with _operation(Classroom(request.folder.resolve()), progress) as op:
        run.grade(op, request)
    _tell_moves(op.results[1:], progress)
    return op.results[0]


def amend(
    classroom: Classroom, tp: str, changes: Sequence[Change], progress: Progress
) -> ClassResults:
    """Applies the teacher's decisions, as one step that can be undone."""
    with _operation(classroom, progress) as op:
        run.amend(op, graded_tp(classroom, op.before, tp), changes)
    return op.results[0]


def set_marks(classroom: Classroom, typed: str, marks: Sequence[HandMark]) -> ClassResults:
    """No step: undoing never takes back what the teacher typed."""
    with _operation(classroom, Progress(), pages=False) as op:
        tp = graded_tp(classroom, op.before, typed)
        for mark in marks:
            mark.keep(op.store, op.after.records[tp], op.assignment(tp))
        classroom.save(op.store)
        op.derive([tp])
    return op.results[0]


def set_list(classroom: Classroom, path: Path | None, confirmed: bool, progress: Progress) -> None:
    """Creates the class if need be."""
    with _operation(classroom, progress) as op:
        run.take_list(op, path, confirmed)
        op.commit("", "nouvelle liste")
    _tell_moves(op.results, progress)


def undo(classroom: Classroom, progress: Progress, forward: bool = False) -> list[ClassResults]:
    """The results of each TP touched; none for a TP whose first grading is undone."""
    with _operation(classroom, progress) as op:
        op.travel(forward)
    return op.results


def delete_tp(classroom: Classroom, typed: str) -> None:
    """As a step that can be undone: its copies and their hand marks are kept."""
    with _operation(classroom, Progress()) as op:
        del op.after.records[tp := graded_tp(classroom, op.before, typed)]
        op.after.keep_what_was_given(op.before)
        op.commit(tp, f"suppression {of(tp)}")


def erase(classroom: Classroom, pupil: str, progress: Progress) -> None:
    check_no_lesson(classroom)
    with _operation(classroom, progress) as op:
        erasing.erase(op, pupil)


def refresh_pages(
    classroom: Classroom, *tps: str, progress: Progress | None = None
) -> list[ClassResults]:
    """These TP's results, with all that is derived from them written again if the folder allows."""
    with contextlib.suppress(OSError, Unwritten):
        with _operation(classroom, progress or Progress()) as op:
            op.derive([graded_tp(classroom, op.before, tp) for tp in tps])
        return op.results[: len(tps)]
    return [load_results(classroom, tp) for tp in tps]


def publish_outdated(classroom: Classroom) -> Term:
    """Brings every page up to date, unless the folder cannot be written to."""
    with contextlib.suppress(OSError, Unwritten), classroom.locked():
        term = load_term(classroom, *refresh_pages(classroom))
        publish(classroom, term.tps, term)
        return term
    return load_term(classroom)


def _tell_moves(touched: Sequence[ClassResults], progress: Progress) -> None:
    for results in touched:
        for move in results.moves:
            progress.warn(f"{results.tp} : {move.sentence}")
