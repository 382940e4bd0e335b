"""Grades the one copy that nbgrader points at in `submitted/`."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace

from autograder.classroom.changes import Target, attribute
from autograder.classroom.commit import Plan
from autograder.classroom.enrolment import Enrolled, enrol, fingerprint
from autograder.classroom.folder import Classroom
from autograder.classroom.gradebook import save_marks
from autograder.classroom.register import Record, Register
from autograder.classroom.run import carry_out
from autograder.classroom.seating import seat_pupils
from autograder.intake.copies import Delivery
from autograder.intake.files import File
from autograder.intake.settling import resolve_name
from autograder.intake.sorting import examine
from autograder.reports.jobs import Reports
from autograder.tp.errors import UserError


@dataclass(frozen=True)
class _Log:
    write: Callable[[str], None]

    def warn(self, sentence: str) -> None:
        self.write(sentence)

    def stage(self, label: str, total: int | None = None) -> None:
        pass

    def advance(self) -> None:
        pass


def grade_submission(
    classroom: Classroom, student: str, tp: str, warn: Callable[[str], None]
) -> None:
    with classroom.locked():
        before = classroom.read_register()
        after, assignment = deepcopy(before), classroom.assignment(tp)
        after.records.setdefault(tp, after.shelved.pop(tp, Record()))
        try:
            enrolled = _adopt(classroom, Target(after, assignment), student)
        except UserError:
            if tp in before.records and not before.records[tp].unfinished:
                # nbgrader has already given this stranger an empty row of marks.
                save_marks(classroom, before, assignment, {})
            raise
        plan = Plan(before, after, tp, assignment, None, enrolled, [student], keeps_moves=True)
        label = f"correction de la copie de {after.students[student]} par Formgrader ({tp})"
        results = carry_out(classroom, plan, label, _Log(warn), Reports())[0]
        for move in results.moves:
            warn(move.sentence)


def _adopt(classroom: Classroom, target: Target, student: str) -> Enrolled:
    """A file put there by hand is enrolled, or the next run would undo it."""
    register, record, tp = target.register, target.record, target.assignment.name
    path = classroom.submitted(student, tp)
    label, data = path.relative_to(classroom.root).as_posix(), path.read_bytes()
    file = File(tuple(label.split("/")), lambda: data)
    hand_in = examine(label, "", file, fingerprint(classroom.assignment(tp)))
    if hand_in.unreadable:
        raise UserError(f"« {label} » est illisible. {hand_in.unreadable}")
    seat = record.seats.get(student)
    if seat and record.copies[seat.copy].hand_in.content in (hand_in.content, ""):
        return Enrolled()
    if student not in register.students:
        _admit(register, student)
    if record.arrangement(student).exempt:
        raise UserError(f"{register.students[student]} a une dispense pour ce TP.")
    # An earlier version of the pupil's, put back; any other file is a new copy.
    copy = next((c for c in record.versions(student) if c.hand_in.content == hand_in.content), None)
    enrolled = Enrolled()
    if copy is None:
        name = register.students[student]
        enrolled = enrol(register, tp, Delivery((replace(hand_in, path_name=name),)))
        attribute(target, enrolled.copies[label], [student])
    else:
        target.choose(copy, [student])
    seat_pupils(register, tp)
    return enrolled


def _admit(register: Register, folder: str) -> None:
    """The folder's name becomes the id of a new pupil, or of a listed one with no copy yet."""
    try:
        name = resolve_name(folder.replace("_", " "), register.roster)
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
        for ids in (register.listed, register.departed, *(r.without_copy for r in records)):
            ids[:] = [folder if one == student else one for one in ids]
    register.students[folder] = name
