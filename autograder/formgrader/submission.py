"""Grades the one copy that nbgrader points at in `submitted/`."""

from dataclasses import replace

from autograder.classroom.changes import Target, attribute
from autograder.classroom.commit import Operation
from autograder.classroom.editions import follow
from autograder.classroom.enrolment import enrol, fingerprint
from autograder.classroom.folder import Classroom
from autograder.classroom.register import Record, Register
from autograder.classroom.seating import seat_pupils
from autograder.intake.copies import Delivery
from autograder.intake.files import File
from autograder.intake.settling import resolve_name
from autograder.intake.sorting import examine
from autograder.reports.jobs import refresh_pages
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress


def grade_submission(classroom: Classroom, student: str, tp: str, progress: Progress) -> None:
    """Always in the sandbox; a copy that the class already holds keeps its verdict."""
    try:
        with classroom.changing(progress) as store:
            op = Operation(classroom, store, progress)
            record = op.after.records.setdefault(tp, op.after.shelved.pop(tp, Record()))
            shown = Assignment.compiled(classroom.source(tp), classroom.release(tp))
            if not record.edition:
                follow(classroom, store, record, shown, asked=False)
            _adopt(op, Target(op.after, op.assignment(tp)), student)
            label = f"correction de la copie de {op.after.students[student]} par nbgrader ({tp})"
            op.commit(tp, label, announce=False)
    except UserError:
        # nbgrader has already given this stranger an empty row of marks.
        refresh_pages(classroom, *{tp} & classroom.read_register().records.keys())
        raise
    for move in op.results[0].moves:
        progress.warn(move.sentence)


def _adopt(op: Operation, target: Target, student: str) -> None:
    """A file put there by hand is enrolled, or the next run would undo it."""
    register, record, tp = target.register, target.record, target.assignment.name
    classroom = op.classroom
    path = classroom.submitted(student, tp)
    label, data = path.relative_to(classroom.root).as_posix(), path.read_bytes()
    file = File(tuple(label.split("/")), lambda: data)
    hand_in = examine(label, "", file, fingerprint(target.assignment))
    if hand_in.unreadable:
        raise UserError(f"« {label} » est illisible. {hand_in.unreadable}")
    seat = record.seats.get(student)
    counting = [record.copies[seat.copy], *record.attempts(student)] if seat else []
    if any(copy.hand_in.content in (hand_in.content, "") for copy in counting):
        return
    if student not in register.students:
        _admit(register, student)
    if record.arrangement(student).exempt:
        raise UserError(f"{register.students[student]} a une dispense pour ce TP.")
    # An earlier version of the pupil's, put back; any other file is a new copy.
    copy = next((c for c in record.versions(student) if c.hand_in.content == hand_in.content), None)
    if copy is None:
        op.given = [replace(hand_in, path_name=register.students[student])]
        copy = enrol(op.store, register, tp, Delivery([*op.given]))[label]
        attribute(copy.id, (student,))(target)
    record.choose(copy, [student])
    seat_pupils(register, tp)


def _admit(register: Register, folder: str) -> None:
    """The folder's name becomes the id of a new pupil, or of a listed one with no copy yet."""
    try:
        name = resolve_name(folder.replace("_", " "), register.roster).names[0]
    except UserError:
        name = folder
    student = register.find(name)
    if student is not None:
        records = register.records.values()
        holders = {one for r in records for copy in r.copies.values() for one in copy.pupils}
        if student in holders.union(*({*r.seats, *r.arrangements, *r.moves} for r in records)):
            raise UserError(
                f"{name} a déjà un dossier : déplacez cette copie de « submitted/{folder} » vers "
                f"« submitted/{student} »."
            )
        del register.students[student]
        register.hand_over(student, folder)
    register.students[folder] = name
