"""Marks the copies that count, and files them where nbgrader expects them."""

import functools
import importlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Protocol

from autograder.classroom.autograded import autograded_notebook
from autograder.classroom.folder import Classroom
from autograder.classroom.register import HeldCopy, Record
from autograder.classroom.sitting import sittings
from autograder.grading.answers import MarkedCopy
from autograder.grading.workers import Job, Kernel, Workers
from autograder.intake.sorting import content_of
from autograder.sandbox import build
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.imports import lighten_nbgrader
from autograder.tp.notebook import Unreadable, as_notebook, read_cells
from autograder.tp.storage import digest, write_json

UNCONFINED = (
    "Avec un noyau Jupyter, les programmes des élèves ne sont pas confinés : ils ont accès "
    "à tous vos fichiers."
)
Cells = tuple[Cell, ...]


class Progress(Protocol):
    def stage(self, label: str, total: int | None = None) -> None: ...

    def advance(self) -> None: ...

    def warn(self, sentence: str) -> None: ...


def mark_pupils(
    classroom: Classroom,
    record: Record,
    assignment: Assignment,
    students: Collection[str],
    just_read: Mapping[int, Cells],
    progress: Progress,
) -> dict[str, MarkedCopy]:
    """By student, the marks of the copy that counts. A pair's copy is marked once."""
    tp, cells = assignment.name, dict(just_read)
    # By copy and set of exercises: whom it is marked for.
    work: dict[tuple[int, tuple[str, ...]], list[str]] = defaultdict(list)
    for student in students:
        seated = record.copies[record.seats[student].copy]
        for copy in (seated, *record.attempts(student)):
            if copy.id not in cells and (found := _cells(classroom, student, tp, copy)) is not None:
                cells[copy.id] = found
            if copy.id in cells:
                exercises = tuple(record.exercises_of(student) or assignment.tp.exercices)
                work[copy.id, exercises].append(student)
    seats: dict[str, MarkedCopy] = {}
    if not work:
        _import_gradebook()
        return seats
    kernel: Kernel = "jupyter" if record.kernel == "jupyter" else "wasm"
    _prepare(kernel, progress)
    progress.stage("Correction des copies", len(work))

    def job(letter: str, exercises: tuple[str, ...]) -> Job:
        return Job(assignment.versions[letter], exercises, kernel)

    sat = sittings(assignment, [(record.copies[n], cells[n]) for n, _ in work], job)
    tasks = {(n, exercises): (job(sat[n].letter, exercises), cells[n]) for n, exercises in work}
    with Workers(assignment, tasks) as workers:
        # nbgrader takes seconds to import: do it while the workers are busy.
        _import_gradebook()
        for (number, exercises), outcome in workers:
            copy, marked = record.copies[number], sat[number].applied_to(outcome)
            notebook = autograded_notebook(assignment.version(sat[number].letter), marked)
            copy.answers |= {
                name: digest(answer.text.strip().encode(errors="replace"))
                for name, answer in marked.answers.items()
            }
            for student in work[number, exercises]:
                path = classroom.attempt(student, tp, copy.id)
                if record.seats[student].copy == copy.id:
                    seats[student], path = marked, classroom.autograded(student, tp)
                    submitted = as_notebook(cells[copy.id])
                    write_json(classroom.submitted(student, tp), submitted, indent=None)
                write_json(path, notebook, indent=None)
            progress.advance()
    return seats


def _prepare(kernel: Kernel, progress: Progress) -> None:
    if kernel == "jupyter":
        progress.warn(UNCONFINED)
    else:
        build.build_if_missing(progress.stage)


def _cells(classroom: Classroom, student: str, tp: str, copy: HeldCopy) -> Cells | None:
    """From `submitted/` if it still holds this copy: the original has outputs, often heavy."""
    for path in (classroom.submitted(student, tp), classroom.root / copy.original):
        try:
            cells = read_cells(path.read_bytes()) if copy.hand_in.unreadable is None else None
        except (FileNotFoundError, Unreadable):
            continue
        if (
            cells is None
            or path.name != f"{tp}.ipynb"
            or copy.hand_in.content in (content_of(cells), "")
        ):
            return cells
    return None


@functools.cache
def _import_gradebook() -> None:
    lighten_nbgrader()
    importlib.import_module("autograder.classroom.gradebook")
