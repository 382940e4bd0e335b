"""Brings the folder, the gradebook and the pages in line with a changed register."""

import contextlib
import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol

from autograder.classroom.alerts import MOVE
from autograder.classroom.enrolment import Enrolled
from autograder.classroom.folder import Classroom
from autograder.classroom.marking import Progress, mark_pupils
from autograder.classroom.reading import marks_of, results_of
from autograder.classroom.register import Record, Register
from autograder.classroom.results import ClassResults
from autograder.classroom.snapshot import Files, write_snapshot
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.storage import write_bytes


class Pages(Protocol):
    """What a later stage derives from the marks."""

    def withdraw(self, classroom: Classroom, tp: str) -> None: ...

    def publish(self, results: ClassResults) -> None: ...

    def publish_term(self, classroom: Classroom) -> None: ...


@dataclass
class Plan:
    """A checked operation on one TP; a new class list makes it touch the others."""

    before: Register
    after: Register
    tp: str
    # The TP as it will be.
    assignment: Assignment | None = None
    # The class's copy of the TP, if it is to change.
    source: Files | None = None
    enrolled: Enrolled = field(default_factory=Enrolled)
    # Students to mark even if they keep their copy.
    again: Collection[str] = ()
    # The marks that moved in the previous operation are still news.
    keeps_moves: bool = False


def commit(
    classroom: Classroom, plan: Plan, progress: Progress, pages: Pages
) -> list[ClassResults]:
    """The results of each TP touched, the plan's own first. The caller holds the lock."""
    before, after = plan.before, plan.after
    touched = [
        tp for tp in after.records if tp != plan.tp and _view(before, tp) != _view(after, tp)
    ]
    touched = [plan.tp, *touched] if plan.tp in after.records else touched
    for tp in after.records.keys() - touched:
        after.records[tp].moves = before.records[tp].moves
        after.records[tp].unfinished = before.records[tp].unfinished
    assignments = {tp: classroom.assignment(tp) for tp in touched if tp != plan.tp}
    if plan.source is None and plan.tp in touched:
        assignments[plan.tp] = classroom.assignment(plan.tp).loaded()
    for tp in touched:
        after.records[tp].moves = _marks_before(classroom, before, tp, assignments.get(tp))
        after.records[tp].unfinished = True
        pages.withdraw(classroom, tp)
    for path, hand_in in plan.enrolled.originals.items():
        write_bytes(classroom.root / path, hand_in.read())
    if plan.tp not in after.records:
        _remove(classroom, plan, pages)
    elif plan.source is not None:
        write_snapshot(classroom, plan.tp, plan.source)
        assignments[plan.tp] = classroom.assignment(plan.tp).loaded()
    classroom.write_register(after)
    if plan.tp not in after.records:
        pages.publish_term(classroom)
    results = [_settle(classroom, plan, assignments[tp], progress) for tp in touched]
    progress.stage("Écriture des retours et du rapport")
    for one in results:
        pages.publish(one)
    return results


def _settle(
    classroom: Classroom, plan: Plan, assignment: Assignment, progress: Progress
) -> ClassResults:
    tp, own = assignment.name, assignment.name == plan.tp
    old, record = plan.before.records.get(tp, Record()), plan.after.records[tp]
    everyone = old.unfinished or old.kernel != record.kernel or (own and plan.source is not None)
    readable = {
        s for s, seat in record.seats.items() if record.copies[seat.copy].hand_in.unreadable is None
    }
    for student in plan.after.students.keys() - readable:
        if student in old.seats or classroom.autograded(student, tp).exists():
            classroom.forget(student, tp)
    due = [
        student
        for student in record.seats
        if student in readable
        and (
            everyone
            or (own and student in plan.again)
            or _work(old, student) != _work(record, student)
        )
    ]
    marked = mark_pupils(
        classroom, record, assignment, due, plan.enrolled.cells if own else {}, progress
    )
    progress.stage("Enregistrement des notes")
    from autograder.classroom.gradebook import save_marks

    save_marks(classroom, plan.after, assignment, marked)
    former, record.moves, record.unfinished = record.moves, {}, False
    results = results_of(classroom, plan.after, assignment)
    marks = {pupil.student: pupil.mark for pupil in results.pupils}
    record.moves = {
        s: (mark, marks.get(s)) for s, (mark, _) in former.items() if marks.get(s) != mark
    }
    if plan.keeps_moves and not old.unfinished:
        record.moves = old.moves | record.moves
    else:
        record.dismissed = [key for key in record.dismissed if not key.startswith(MOVE)]
    classroom.write_register(plan.after)
    return results_of(classroom, plan.after, assignment) if record.moves else results


def _marks_before(
    classroom: Classroom, register: Register, tp: str, assignment: Assignment | None
) -> dict[str, tuple[float, float | None]]:
    if tp not in register.records:
        return {}
    if register.records[tp].unfinished:
        return register.records[tp].moves
    # A TP that no longer loads is what this run may be mending.
    with contextlib.suppress(UserError, OSError, KeyError):
        marks = marks_of(classroom, register, assignment or classroom.assignment(tp))
        return {student: (mark, None) for student, mark in marks.items()}
    return {}


def _remove(classroom: Classroom, plan: Plan, pages: Pages) -> None:
    """The TP's first grading is undone. Its originals stay."""
    from autograder.classroom.gradebook import remove_tp

    pages.withdraw(classroom, plan.tp)
    remove_tp(classroom, plan.tp, plan.before.records[plan.tp])
    for student in plan.before.records[plan.tp].seats:
        classroom.forget(student, plan.tp)
    shutil.rmtree(classroom.reports(plan.tp), ignore_errors=True)


def _work(record: Record, student: str) -> object:
    if student not in record.seats:
        return None
    copies = record.copies[record.seats[student].copy], *record.attempts(student)
    return record.exercises_of(student), [(copy.id, copy.letter) for copy in copies]


def _view(register: Register, tp: str) -> object:
    """What a TP's results depend on, when the operation is on another TP."""
    record = register.records[tp]
    return (
        register.roster,
        record.seats,
        [register.students[s] for s in (*record.seats, *record.without_copy)],
    )
