"""Doubts as the teacher sees them: without those dismissed, or that no longer hold."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.classroom.register import Record, Register, Stray
from autograder.classroom.results import Alert, Move
from autograder.intake.copies import Ignored
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames
from autograder.intake.settling import split_advice
from autograder.tp.storage import digest

# Starts the key of a mark's move: dismissing one does not hide the next.
MOVE = "m"


class Alerts:
    def __init__(self, register: Register, tp: str) -> None:
        self._register, self._record = register, register.records[tp]
        self._ids = {label: copy for copy, label in self._record.labels().items()}
        self._graded = {c.hand_in.content for r in register.records.values() for c in r.given}

    def of(self, subject: str, about: str, copy: int | None, doubts: Iterable[str]) -> list[Alert]:
        """`about` is the student's id or the file: the same doubt on another copy is a new one."""
        alerts = []
        for text, advice, label, name in map(split_advice, doubts):
            key = digest(f"{about} {copy} {text}".encode(errors="replace"))[:5]
            alerts.append(Alert(key, text, advice, self._ids.get(label or "", copy), name, subject))
        return [alert for alert in alerts if alert.key not in self._record.dismissed]

    def of_move(self, move: Move) -> list[Alert]:
        key = MOVE + digest(move.sentence.encode(errors="replace"))[:4]
        return (
            [] if key in self._record.dismissed else [Alert(key, move.sentence, subject=move.name)]
        )

    def of_files(self) -> tuple[tuple[Ignored, ...], tuple[Alert, ...]]:
        """The files that count for nobody, and what the teacher should know of them."""
        strays = [
            replace(one.ignored, needs_teacher=one.ignored.needs_teacher and self._still_holds(one))
            for one in self._record.strays.values()
        ]
        ignored, alerts = [], []
        for one in (*strays, *self._record.set_aside):
            own = self.of(one.file, one.file, None, [one.reason]) if one.needs_teacher else []
            ignored.append(Ignored(one.file, split_advice(one.reason)[0], bool(own)))
            alerts += own
        return tuple(ignored), tuple(alerts)

    def _still_holds(self, stray: Stray) -> bool:
        """Not once it was graded with its own TP, or once its pupil has sent a real copy."""
        if stray.ignored.content in self._graded:
            return False
        since = Directory(
            self._register.students[s] for s in _served_after(self._record, stray.batch)
        )
        return not any(
            since.find(FileNames.text(PurePosixPath(part).stem)).pupils
            for part in PurePosixPath(stray.ignored.file).parts
        )


def _served_after(record: Record, batch: int) -> list[str]:
    hand_ins = {student: record.copies[seat.copy].hand_in for student, seat in record.seats.items()}
    return [student for student, one in hand_ins.items() if one.batch > batch and one.has_work]
