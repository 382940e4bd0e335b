"""Grades the one copy that nbgrader points at in `submitted/`."""

import json
from collections.abc import Callable

from autograder.course.assignment import load_assignment
from autograder.errors import UserError
from autograder.grading.autograded import autograded_notebook
from autograder.grading.classroom import Classroom, Record, Register
from autograder.grading.enrolment import enrol
from autograder.grading.gradebook import save_marks
from autograder.grading.run import UNCONFINED, job_for
from autograder.grading.workers import Kernel, Workers
from autograder.intake.copies import Copy, Intake
from autograder.intake.names import name_key
from autograder.intake.notebook import Cell, Unreadable, as_valid_notebook, read_cells
from autograder.intake.settling import resolve_name
from autograder.storage import write_json


def grade_submission(
    classroom: Classroom, student: str, tp: str, warn: Callable[[str], None]
) -> None:
    with classroom.locked():
        register = classroom.read_register()
        record = register.records.setdefault(tp, Record())
        assignment = load_assignment(classroom.source(tp))
        try:
            cells = _adopt(classroom, register, student, tp)
        except UserError:
            if student not in record.copies:
                # nbgrader has already given this stranger an empty row of marks.
                record.moved[student] = None
                save_marks(classroom, register, assignment, {})
            raise
        kernel: Kernel = "jupyter" if record.kernel == "jupyter" else "wasm"
        if kernel == "jupyter":
            warn(UNCONFINED)
        # In a worker, as for a whole class: whatever the copy does, Formgrader lives on.
        job = job_for(classroom, record, assignment, kernel)
        with Workers(job, assignment, {student: cells}) as workers:
            marked = dict(workers)
        notebook = autograded_notebook(assignment, marked[student])
        write_json(classroom.autograded(student, tp), notebook, indent=None)
        save_marks(classroom, register, assignment, marked)
        classroom.write_register(register)


def _adopt(classroom: Classroom, register: Register, student: str, tp: str) -> tuple[Cell, ...]:
    """The copy's cells. A file put there by hand is enrolled, or the next run would undo it."""
    record, path = register.records[tp], classroom.submitted(student, tp)
    label, data = path.relative_to(classroom.root).as_posix(), path.read_bytes()
    try:
        cells = read_cells(data)
    except Unreadable as error:
        raise UserError(f"« {label} » est illisible. {error}") from None
    entry = record.copies.get(student)
    if entry is not None and entry.unreadable is None:
        original = classroom.root / entry.original
        if not original.is_file() or _same(cells, read_cells(original.read_bytes())):
            return cells
    name = register.students.get(student) or _new_pupil(register, student)
    register.students[student] = name
    # As if the teacher had settled it, so that even an earlier version prevails.
    record.settled[label] = name
    copy = Copy(name, label, data, cells, matched=entry is None or entry.matched)
    enrol(classroom, register, tp, Intake((copy,), (), ()))
    del record.settled[label]
    return cells


def _same(submitted: tuple[Cell, ...], original: tuple[Cell, ...]) -> bool:
    return submitted in (original, read_cells(json.dumps(as_valid_notebook(original)).encode()))


def _new_pupil(register: Register, folder: str) -> str:
    try:
        name = resolve_name(folder.replace("_", " "), register.roster)
    except UserError:
        name = folder
    for student, known in register.students.items():
        if name_key(known) == name_key(name):
            raise UserError(
                f"{known} a déjà un dossier : déplacez cette copie de « submitted/{folder} » vers "
                f"« submitted/{student} »."
            )
    return name
