"""Doubts as the teacher sees them: without those dismissed, or that no longer hold."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.classroom.register import Record, Register, Stray
from autograder.classroom.results import Alert, Move
from autograder.intake.copies import Ignored
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames
from autograder.tp.doubts import Doubt
from autograder.tp.storage import digest

# Starts the key of a mark's move: dismissing one does not hide the next.
MOVE = "m"


class Alerts:
    def __init__(self, register: Register, tp: str) -> None:
        self._register, self._record = register, register.records[tp]
        self._ids = {label: copy for copy, label in self._record.labels().items()}
        self._graded = {c.hand_in.content for r in register.records.values() for c in r.given}

    def of(
        self, subject: str, about: str, copy: int | None, doubts: Iterable[Doubt]
    ) -> list[Alert]:
        """`about` is the pupil's id or the file: the same doubt on another copy is a new one."""
        alerts = []
        for doubt in doubts:
            remedy, key = doubt.remedy, doubt.key(about, copy)
            target = self._ids.get(remedy.copy, copy) if remedy else copy
            alerts.append(Alert(key, doubt.text, remedy, target, subject, doubt.kind))
        return [alert for alert in alerts if alert.key not in self._record.dismissed]

    def of_move(self, student: str, move: Move) -> list[Alert]:
        key = move_key(student, move.before, move.after)
        alert = Alert(key, move.sentence, subject=move.name, kind="move")
        return [] if key in self._record.dismissed else [alert]

    def of_files(self, unknown: Iterable[Ignored]) -> tuple[tuple[Ignored, ...], tuple[Alert, ...]]:
        """The files that count for nobody, and what the teacher should know of them."""
        strays = [
            replace(one.ignored, needs_teacher=one.ignored.needs_teacher and self._still_holds(one))
            for one in self._record.strays.values()
        ]
        ignored, alerts = [], []
        for one in (*unknown, *strays, *self._record.set_aside):
            own = self.of(one.file, one.file, None, [set_aside(one)]) if one.needs_teacher else []
            ignored.append(replace(one, needs_teacher=bool(own)))
            alerts += own
        return tuple(ignored), tuple(alerts)

    def _still_holds(self, stray: Stray) -> bool:
        """Not once it was graded with its own TP, or once its pupil has sent a real copy."""
        if stray.ignored.content in self._graded:
            return False
        served = _served_after(self._record, stray.batch)
        return not named_in(self._register, served, [stray.ignored.file])


def named_in(register: Register, students: list[str], files: list[str]) -> set[str]:
    """Those of these pupils whose name is in one of these paths."""
    if not students or not files:
        return set()
    directory = Directory(register.students[student] for student in students)
    parts = (PurePosixPath(part).stem for file in files for part in PurePosixPath(file).parts)
    names = {name for part in parts for name in directory.find(FileNames.text(part)).pupils}
    return {student for student in students if register.students[student] in names}


def move_key(student: str, before: float, after: float | None) -> str:
    return MOVE + digest(f"{student} {before} {after}".encode())[:4]


def set_aside(file: Ignored) -> Doubt:
    return Doubt.worded("set-aside", file.reason, file.remedy)


def changed_answer(exercise: str) -> Doubt:
    wording = "« {exercise} » : la réponse a changé depuis que vous l’avez notée."
    return Doubt.of("changed-answer", wording, exercise=exercise).mended_by("mark", "la noter")


def _served_after(record: Record, batch: int) -> list[str]:
    hand_ins = {student: record.copies[seat.copy].hand_in for student, seat in record.seats.items()}
    return [student for student, one in hand_ins.items() if one.batch > batch and one.has_work]
