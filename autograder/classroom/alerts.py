"""Doubts as the teacher sees them: without those dismissed, or that no longer hold."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.classroom.register import Move, Register
from autograder.classroom.results import Alert
from autograder.intake.copies import Ignored
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames
from autograder.tp.doubts import Doubt
from autograder.tp.storage import digest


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
        key = move_key(student, move)
        alert = Alert(key, move.sentence, subject=move.name, kind="move")
        return [] if key in self._record.dismissed else [alert]

    def of_files(self, unknown: Iterable[Ignored]) -> tuple[tuple[Ignored, ...], tuple[Alert, ...]]:
        """The files that count for nobody, and what the teacher should know of them."""
        ignored, alerts, strays = [], [], self._record.strays.values()
        for one in (*unknown, *strays, *self._record.set_aside):
            holds = one.needs_teacher and (one not in strays or self._still_holds(one))
            own = self.of(one.file, one.file, None, [set_aside(one)]) if holds else []
            ignored.append(replace(one, needs_teacher=bool(own)))
            alerts += own
        return tuple(ignored), tuple(alerts)

    def _still_holds(self, stray: Ignored) -> bool:
        """Not once it was graded with its own TP, or once its pupil has sent a real copy."""
        seated = {s: self._record.copies[t.copy].hand_in for s, t in self._record.seats.items()}
        served = [s for s, one in seated.items() if one.batch > stray.batch and one.has_work]
        return not (stray.content in self._graded or named_in(self._register, served, [stray.file]))


def named_in(register: Register, students: list[str], files: list[str]) -> set[str]:
    """Those of these pupils whose name is in one of these paths."""
    if not students or not files:
        return set()
    directory = Directory(register.students[student] for student in students)
    parts = (PurePosixPath(part).stem for file in files for part in PurePosixPath(file).parts)
    names = {name for part in parts for name in directory.find(FileNames.text(part)).pupils}
    return {student for student in students if register.students[student] in names}


def move_key(student: str, move: Move) -> str:
    return digest(f"{student} {move.before} {move.after} {move.serial}".encode())[:5]


def set_aside(file: Ignored) -> Doubt:
    return Doubt.worded("set-aside", file.reason, file.remedy)


def changed_answer(exercise: str) -> Doubt:
    wording = "« {exercise} » : la réponse a changé depuis que vous l’avez notée."
    return Doubt.of("changed-answer", wording, exercise=exercise).mended_by("mark", "la noter")
