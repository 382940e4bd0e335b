"""Reads a class folder's results back, with whatever the teacher has marked since."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.classroom.alerts import Alerts
from autograder.classroom.autograded import marked_copy_in
from autograder.classroom.database import opened
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import COMMENT, EXTRA, SCORE, HandMarks, Typed, exercise_of
from autograder.classroom.register import HeldCopy, Register
from autograder.classroom.results import ClassResults, CopyInfo, ExerciseResult, Move, PupilResult
from autograder.grading.answers import Answer
from autograder.intake.names import words
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import match_name
from autograder.tp.cell import identifier
from autograder.tp.errors import UserError
from autograder.tp.storage import read_json
from autograder.tp.text import of

_LOST = "La correction de cette copie a été effacée : relancez la correction."


class Unfinished(UserError):
    """A run was stopped before this TP's marks were all written."""


def graded_tps(classroom: Classroom) -> list[str]:
    return [tp for tp, record in classroom.read_register().records.items() if record.given]


def graded_tp(classroom: Classroom, register: Register, typed: str) -> str:
    if not register.records:
        raise UserError(f"Aucun TP n’a encore été corrigé dans « {classroom.root} ».")
    return match_name(typed, register.records)


def load_results(classroom: Classroom, typed: str) -> ClassResults:
    register = classroom.read_register()
    tp = graded_tp(classroom, register, typed)
    if register.records[tp].unfinished:
        raise Unfinished(f"La correction {of(tp)} a été interrompue : relancez-la pour la finir.")
    return results_of(classroom, register, classroom.assignment(tp))


def results_of(classroom: Classroom, register: Register, assignment: Assignment) -> ClassResults:
    record, reader = register.records[assignment.name], _Reader(classroom, register, assignment)
    arranged = (student for student, one in record.arrangements.items() if one.exempt)
    others = {*record.seats, *record.without_copy, *arranged}.difference(register.listed)
    unlisted = sorted(others, key=lambda student: (words(register.students[student]), student))
    pupils = {student: reader.pupil(student) for student in (*register.listed, *unlisted)}
    ignored, alerts = reader.alerts.of_files()
    return ClassResults(
        classroom,
        assignment,
        tuple(
            assignment.tp.exercices[name] for name in record.exercises or assignment.tp.exercices
        ),
        tuple(pupils.values()),
        tuple(register.roster),
        ignored,
        tuple(reader.copy(copy, label, pupils) for copy, label in record.labels().items()),
        alerts,
        tuple(reader.moves.values()),
        frozenset(record.dismissed),
        record.date,
    )


def marks_of(classroom: Classroom, register: Register, assignment: Assignment) -> dict[str, float]:
    """By student, for the pupils who have one."""
    reader, seats = (
        _Reader(classroom, register, assignment),
        register.records[assignment.name].seats,
    )
    marks = {student: reader.mark(student) for student, seat in seats.items() if seat.matched}
    return {student: mark for student, mark in marks.items() if mark is not None}


class _Reader:
    def __init__(self, classroom: Classroom, register: Register, assignment: Assignment) -> None:
        self._classroom, self._assignment, self._names = classroom, assignment, register.students
        self._tp, self._record = assignment.name, register.records[assignment.name]
        self._cells = {n: str(assignment.graded_cell(n).grade_id) for n in assignment.tp.exercices}
        self.alerts = Alerts(register, self._tp)
        self.moves = {s: Move(self._names[s], *move) for s, move in self._record.moves.items()}
        with opened(classroom) as database:
            self._hand = HandMarks(database, self._tp, self._record)

    def pupil(self, student: str) -> PupilResult:
        arrangement, seat = self._record.arrangement(student), self._record.seats.get(student)
        pupil = PupilResult(
            self._names[student],
            "absente",
            versions=tuple(copy.id for copy in self._record.versions(student)),
            exempt=arrangement.exempt,
            own_exercises=arrangement.exercises is not None,
            retake=arrangement.retake,
        )
        if seat is not None:
            pupil = self._best(student, self._seated(student, replace(pupil, student=student)))
        alerts = self.alerts.of(pupil.name, student, pupil.copy, pupil.flags)
        if (move := self.moves.get(student)) and move.after == pupil.mark:
            alerts += self.alerts.of_move(move)
        return replace(pupil, alerts=tuple(alerts), flags=tuple(alert.text for alert in alerts))

    def mark(self, student: str) -> float | None:
        """From the gradebook if it can: nbgrader deletes the verdicts before grading again."""
        if self._record.attempts(student) or student not in self._hand.marks:
            return self.pupil(student).mark
        names, marks = self._record.exercises_of(student) or self._cells, self._hand.marks[student]
        maximum = sum(self._assignment.tp.exercices[name].points for name in names)
        points = sum(marks[self._cells[name]].points for name in names)
        return round(20 * points / maximum, 2) if maximum else None

    def copy(self, number: int, label: str, pupils: Mapping[str, PupilResult]) -> CopyInfo:
        copy = self._record.copies[number]
        seated = [pupil for pupil in pupils.values() if pupil.copy == number]
        states: dict[Any, object] = {
            "retiree": copy.status == "retiree",
            "a_attribuer": any(not pupil.matched for pupil in seated),
            "comptee": seated,
            "remplacee": copy.pupils,
            "ecartee": True,
        }
        return CopyInfo(
            number,
            copy.hand_in.label,
            label,
            self._classroom.root / copy.original,
            tuple(self._names[student] for student in copy.pupils),
            tuple(pupil.name for pupil in seated if pupil.matched),
            next(state for state, holds in states.items() if holds),
            copy.hand_in.blank,
            copy.hand_in.unreadable,
            copy.apart,
        )

    def _seated(self, student: str, pupil: PupilResult) -> PupilResult:
        seat = self._record.seats[student]
        copy = self._record.copies[seat.copy]
        pupil = replace(
            self._holding(pupil, copy),
            repairs=tuple(seat.notes),
            flags=tuple(seat.flags),
            matched=seat.matched,
            partners=tuple(seat.partners),
        )
        if copy.hand_in.unreadable is not None:
            return replace(pupil, flags=(copy.hand_in.unreadable, *pupil.flags))
        try:
            automatic = {cell: mark.automatic for cell, mark in self._hand.marks[student].items()}
            outdated = [
                f"« {exercise_of(cell, self._cells)} » : la réponse a changé depuis que vous "
                "l’avez notée."
                for cell in self._hand.outdated(student)
            ]
            path = self._classroom.autograded(student, self._tp)
            pupil = replace(pupil, flags=(*pupil.flags, *outdated))
            return self._graded(pupil, path, self._hand.typed_for(student), automatic)
        except (OSError, ValueError, KeyError):
            return replace(pupil, flags=(_LOST, *pupil.flags))

    def _best(self, student: str, seated: PupilResult) -> PupilResult:
        """After a retake. The latest copy keeps its rows in Formgrader, even if it is beaten."""
        attempts, doubts, labels = [seated], [], self._record.labels()
        for copy in reversed(self._record.attempts(student)):
            partners = tuple(self._names[other] for other in copy.pupils if other != student)
            pupil = replace(self._holding(seated, copy), partners=partners, repairs=(), flags=())
            path = self._classroom.attempt(student, self._tp, copy.id)
            try:
                attempts.append(
                    self._graded(pupil, path, self._hand.sheet_for(student, copy).typed, {})
                )
            except (OSError, ValueError, KeyError):
                doubts.append(_LOST)
        best = max(attempts, key=lambda attempt: -1 if attempt.mark is None else attempt.mark)
        for other in (other for other in attempts if other is not best):
            pending = sum(result.exercise.points for result in other.exercises if result.waiting)
            if other.points + pending > best.points:
                how = "notez-la" if other is seated else "choisissez-la, puis notez-la"
                doubts.append(
                    f"La copie « {labels[other.copy or 0]} » pourrait être la meilleure : "
                    f"{how} à la main."
                )
        return replace(best, flags=(*best.flags, *doubts))

    def _holding(self, pupil: PupilResult, copy: HeldCopy) -> PupilResult:
        original = self._classroom.root / copy.original
        held = replace(pupil, copy=copy.id, file=copy.hand_in.label, original=original)
        return replace(held, state="illisible", apart=copy.apart)

    def _graded(
        self, pupil: PupilResult, path: Path, typed: Typed, automatic: Mapping[str, float | None]
    ) -> PupilResult:
        marked = marked_copy_in(read_json(path))
        names = self._record.exercises_of(str(pupil.student)) or self._cells
        return replace(
            pupil,
            state="corrigee",
            exercises=tuple(self._exercise(n, marked.answers[n], typed, automatic) for n in names),
            repairs=(*pupil.repairs, *marked.repairs),
            flags=(*pupil.flags, *map(str, marked.flags)),
            letter=marked.letter,
            elsewhere=tuple((n, one) for n, letters in marked.elsewhere.items() for one in letters),
        )

    def _exercise(
        self, name: str, answer: Answer, typed: Typed, automatic: Mapping[str, float | None]
    ) -> ExerciseResult:
        exercise, state = self._assignment.tp.exercices[name], answer.verdict.etat
        cell = self._cells[name]
        given = automatic.get(cell, None if state == "a_noter" else answer.verdict.points)
        manual = typed.get(f"{cell}/{SCORE}")
        if manual is not None and manual != given:
            state = "juste" if manual >= exercise.points else "faux"
        return ExerciseResult(
            exercise,
            self._assignment.tp.numero(name),
            ((given or 0) if manual is None else manual) + typed.get(f"{cell}/{EXTRA}", 0),
            state,
            answer.verdict,
            answer.text,
            answer.line,
            manual is not None,
            typed.get(f"{identifier(name)}/{COMMENT}", ""),
        )
