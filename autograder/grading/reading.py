"""Reads a class folder's results back, with whatever the teacher has marked since."""

from dataclasses import replace

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.catalogue import match_name
from autograder.errors import UserError
from autograder.grading.answers import Answer
from autograder.grading.autograded import marked_copy_in
from autograder.grading.classroom import Classroom, Entry, Record
from autograder.grading.gradebook import Mark, read_marks
from autograder.grading.results import ClassResults, ExerciseResult, PupilResult
from autograder.intake.copies import Ignored
from autograder.intake.names import name_key, words
from autograder.storage import read_json


class Unfinished(UserError):
    """A run was stopped before this TP's marks were all written."""


def graded_tps(classroom: Classroom) -> list[str]:
    return [tp for tp, record in classroom.read_register().records.items() if record.copies]


def load_results(classroom: Classroom, typed: str) -> ClassResults:
    register = classroom.read_register()
    if not register.records:
        raise UserError(f"Aucun TP n’a encore été corrigé dans « {classroom.root} ».")
    tp = match_name(typed, register.records)
    record, assignment = register.records[tp], load_assignment(classroom.source(tp))
    if record.unfinished:
        raise Unfinished(
            f"La correction de {tp} a été interrompue : relancez « dicos corriger » pour la finir."
        )
    marks, comments = read_marks(classroom, tp)
    # A copy put in `submitted/` by hand and graded from Formgrader is in the gradebook alone.
    entries = {student: Entry(student, f"{tp}.ipynb", "") for student in marks} | record.copies
    reader = _Reader(classroom, assignment, record)
    pupils = {}
    for student, entry in entries.items():
        pupil = reader.pupil(student, entry, marks.get(student, {}), comments.get(student, {}))
        pupil = replace(pupil, name=register.students.get(student, entry.name))
        pupils[name_key(pupil.name)] = pupil
    for name in (*register.roster, *record.without_copy):
        pupils.setdefault(name_key(name), PupilResult(name, "absente"))
    listed = [replace(pupils.pop(name_key(name)), name=name) for name in register.roster]
    unlisted = sorted(pupils.values(), key=lambda pupil: words(pupil.name))
    return ClassResults(
        classroom,
        assignment,
        tuple(assignment.tp.exercices[name] for name in reader.names),
        (*listed, *unlisted),
        tuple(register.roster),
        tuple(Ignored(file, *details) for file, details in record.ignored.items()),
    )


class _Reader:
    def __init__(self, classroom: Classroom, assignment: Assignment, record: Record) -> None:
        self._classroom = classroom
        self._assignment = assignment
        self.names = record.exercises or list(assignment.tp.exercices)
        self._cells = {name: str(assignment.graded_cell(name).grade_id) for name in self.names}

    def pupil(
        self, student: str, entry: Entry, marks: dict[str, Mark], comments: dict[str, str]
    ) -> PupilResult:
        flags = [*entry.flags, *filter(None, [entry.history])]
        pupil = PupilResult(
            entry.name,
            "illisible",
            student,
            entry.file,
            self._classroom.root / entry.original if entry.original else None,
            repairs=tuple(entry.notes),
            matched=entry.matched,
            partners=tuple(entry.partners),
        )
        if entry.unreadable is not None:
            return replace(pupil, flags=(entry.unreadable, *flags))
        try:
            path = self._classroom.autograded(student, self._assignment.name)
            marked = marked_copy_in(read_json(path))
            exercises = tuple(
                self._exercise(n, marked.answers[n], marks[self._cells[n]], comments.get(n, ""))
                for n in self.names
            )
        except (OSError, ValueError, KeyError):
            lost = "La correction de cette copie a été effacée : relancez « dicos corriger »."
            return replace(pupil, flags=(lost, *flags))
        for name, manual in entry.outdated_marks.items():
            mark = marks.get(self._cells.get(name, ""))
            if mark is not None and mark.needs_manual and mark.manual == manual:
                flags.append(f"« {name} » : la réponse a changé depuis que vous l’avez notée.")
        return replace(
            pupil,
            state="corrigee",
            exercises=exercises,
            repairs=(*entry.notes, *marked.repairs),
            flags=(*flags, *marked.flags),
        )

    def _exercise(self, name: str, answer: Answer, mark: Mark, comment: str) -> ExerciseResult:
        exercise, state = self._assignment.tp.exercices[name], answer.verdict.etat
        points = (mark.automatic or 0) if mark.manual is None else mark.manual
        if mark.manual is not None and mark.manual != mark.automatic:
            state = "juste" if mark.manual >= exercise.points else "faux"
        return ExerciseResult(
            exercise,
            self._assignment.tp.numero(name),
            points + (mark.extra or 0),
            state,
            answer.verdict,
            answer.text,
            answer.line,
            mark.manual is not None,
            comment,
        )
