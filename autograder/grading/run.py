"""The main job: from what the teacher downloaded to marks in the class's gradebook."""

import functools
import gc
import importlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.catalogue import catalogue, find
from autograder.course.selection import select_exercises
from autograder.course.source import read_source
from autograder.errors import UserError
from autograder.grading.answers import MarkedCopy
from autograder.grading.autograded import autograded_notebook
from autograder.grading.classroom import Classroom, Record, Register
from autograder.grading.enrolment import enrol, write_submissions
from autograder.grading.snapshot import refresh_snapshot
from autograder.grading.workers import Job, Kernel, Workers
from autograder.intake.class_list import read_class_list
from autograder.intake.collect import Intake, collect, resolve_name
from autograder.intake.notebook import Cell, read_cells
from autograder.intake.recognition import Fingerprint
from autograder.sandbox import build
from autograder.storage import write_json

UNCONFINED = (
    "Avec --noyau jupyter, les programmes des élèves ne sont pas confinés : ils ont accès "
    "à tous vos fichiers."
)


@dataclass(frozen=True)
class Request:
    """`dicos corriger`'s arguments. The list, exercises and attributions are remembered."""

    tp: str
    copies: Sequence[Path]
    folder: Path
    class_list: Path | None = None
    exercises: str | None = None
    # Each reads `FICHIER=NOM Prénom`.
    attributions: Sequence[str] = ()
    kernel: Kernel = "wasm"


class Progress(Protocol):
    def stage(self, label: str, total: int | None = None) -> None: ...

    def advance(self) -> None: ...

    def warn(self, sentence: str) -> None: ...


def grade(request: Request, progress: Progress) -> str:
    """Adds the copies to the class, grades all that it holds of this TP, and returns its name."""
    classroom = Classroom(request.folder.resolve())
    folder = find(request.tp, classroom.root / "source")
    # A wrong call must not leave a new class folder behind, so it is checked before the lock.
    prepared = None if classroom.register_path.exists() else _prepare(request, classroom, folder)
    tp = folder.name
    with classroom.locked(lambda: progress.stage("Attente de la fin d’une autre correction")):
        if prepared is None or classroom.register_path.exists():
            prepared = _prepare(request, classroom, folder)
        register, intake = prepared
        record = register.records[tp]
        if warning := refresh_snapshot(classroom, record, folder):
            progress.warn(warning)
        assignment = load_assignment(classroom.source(tp))
        if request.exercises is not None:
            record.exercises = select_exercises(assignment.tp, request.exercises)
        enrol(classroom, register, tp, intake)
        record.unfinished, record.kernel = True, request.kernel
        classroom.write_register(register)
        write_submissions(classroom, register, tp)
        marked = dict(_mark_all(classroom, record, assignment, request.kernel, progress))
        progress.stage("Enregistrement des notes")
        from autograder.grading.gradebook import save_marks

        save_marks(classroom, register, assignment, marked)
        record.unfinished = False
        classroom.write_register(register)
    return tp


def _prepare(request: Request, classroom: Classroom, folder: Path) -> tuple[Register, Intake]:
    """Reads and checks every input. It writes nothing."""
    register = classroom.read_register()
    record = register.records.setdefault(folder.name, Record())
    if request.class_list is not None:
        register.roster = read_class_list(request.class_list)
    if not record.copies:
        select_exercises(load_assignment(folder).tp, request.exercises or "tous")
    for attribution in request.attributions:
        file, _, name = attribution.rpartition("=")
        if not file.strip() or not request.copies:
            raise UserError(
                'Pour attribuer une copie, redonnez les copies et ajoutez --attribuer "FICHIER=NOM '
                'Prénom".'
            )
        record.settled.pop(file.strip(), None)
        record.settled[file.strip()] = resolve_name(name, register.roster)
    if not request.copies:
        if not record.copies:
            raise UserError("Il manque les copies : indiquez un dossier, un zip ou des fichiers.")
        return register, Intake((), (), ())
    known = [e.name for r in register.records.values() for e in r.copies.values() if e.matched]
    intake = collect_copies(
        request.copies, folder, classroom, register.roster, known, record.settled
    )
    return register, intake


def collect_copies(
    paths: Sequence[Path],
    folder: Path,
    classroom: Classroom,
    roster: Sequence[str],
    known: Sequence[str],
    settled: Mapping[str, str],
) -> Intake:
    """The copies of the TP whose source is `folder`; having none is an error."""
    others = [_fingerprint(other) for name, other in catalogue().items() if name != folder.name]
    known = list(dict.fromkeys(known))
    intake = collect(paths, _fingerprint(folder), others, roster, known, settled, classroom.root)
    if not intake.copies:
        where = ", ".join(f"« {path} »" for path in paths[:3])
        strays = [one for one in intake.ignored if one.needs_teacher]
        hint = f" ({strays[0].file} : {strays[0].reason.rstrip('.')})" if strays else ""
        raise UserError(f"Aucune copie de {folder.name} n’a été trouvée dans {where}{hint}.")
    return intake


def _fingerprint(folder: Path) -> Fingerprint:
    cells = [cell for cell in read_source(folder) if cell.role != "teacher"]
    return Fingerprint.of(folder.name, [Cell(c.kind, c.released_text, c.grade_id) for c in cells])


def job_for(classroom: Classroom, record: Record, assignment: Assignment, kernel: Kernel) -> Job:
    names = tuple(record.exercises or assignment.tp.exercices)
    return Job(assignment.folder, classroom.release(assignment.name), names, kernel)


def _mark_all(
    classroom: Classroom, record: Record, assignment: Assignment, kernel: Kernel, progress: Progress
) -> Iterator[tuple[str, MarkedCopy]]:
    if kernel == "jupyter":
        progress.warn(UNCONFINED)
    elif not build.cached_path().is_file():
        progress.stage("Construction du bac à sable (une seule fois, environ une minute)")
        build.ensure_built()
    tp = assignment.name
    copies = {
        student: read_cells(classroom.submitted(student, tp).read_bytes())
        for student, entry in record.copies.items()
        if entry.unreadable is None and classroom.submitted(student, tp).is_file()
    }
    progress.stage("Correction des copies", len(copies))
    with Workers(job_for(classroom, record, assignment, kernel), assignment, copies) as workers:
        # nbgrader takes seconds to import: do it while the workers are busy.
        _import_gradebook()
        for student, marked in workers:
            notebook = autograded_notebook(assignment, marked)
            write_json(classroom.autograded(student, tp), notebook, indent=None)
            progress.advance()
            yield student, marked


@functools.cache
def _import_gradebook() -> None:
    # These modules make much that lasts and little garbage: the collector would only slow their
    # import, then the exit.
    gc.disable()
    # jsonschema does without this optional checker of IRIs, which takes longer than all the rest.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        importlib.import_module("autograder.grading.gradebook")
    finally:
        gc.freeze()
        gc.enable()
