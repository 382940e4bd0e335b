"""What the teacher typed belongs to a copy, whoever the copy counts for."""

import contextlib
import math
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.classroom.register import HeldCopy, Record
from autograder.classroom.store import Field, Store, Typed, connect, system_errors
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.text import counted

# Where nbgrader keeps each field.
COLUMNS: dict[Field, tuple[str, str]] = {
    "points": ("grade", "manual_score"),
    "bonus": ("grade", "extra_credit"),
    "comment": ("comment", "manual_comment"),
}
EVERYONE = ""
# By exercise and field.
Values = dict[tuple[str, Field], Any]


@dataclass(frozen=True)
class HandMark:
    """No `points` leaves the grader's. `pupil` matters only for a pair that is marked apart."""

    copy: int
    exercise: str
    points: float | None
    comment: str = ""
    bonus: float | None = None
    pupil: str | None = None

    def keep(self, store: Store, record: Record, assignment: Assignment) -> None:
        copy, exercise = record.copies.get(self.copy), assignment.tp.exercices.get(self.exercise)
        if copy is None or exercise is None:
            raise UserError("Cette réponse ne fait plus partie de la classe.")
        if not 0 <= (self.points or 0) <= exercise.points or not math.isfinite(self.bonus or 0):
            raise UserError(f"Cet exercice se note de 0 à {counted(exercise.points, 'point')}.")
        place = assignment.name, copy.key, holder(copy, self.pupil), self.exercise
        values = zip(COLUMNS, (self.points, self.bonus, self.comment or None), strict=True)
        store.set_typed([Typed(*place, field, value, store.serial + 1) for field, value in values])


def typed_in(gradebook: sqlite3.Connection) -> list[Typed]:
    """What differs from the values that we wrote there."""
    found: list[Typed] = []
    for field, (table, column) in COLUMNS.items():
        # Formgrader clears the flag when the teacher gives the same mark again.
        confirmed = "OR outdated AND NOT needs_manual_grade" if field == "points" else ""
        query = f"""
            SELECT tp, copy, holder, exercise, field, nullif({column}, ''), serial
            FROM dicos_written JOIN {table} USING (id)
            WHERE field = ? AND (nullif({column}, '') IS NOT value {confirmed})
        """
        found += map(Typed._make, gradebook.execute(query, [field]))
    return found


def typed_outside(path: Path) -> list[Typed]:
    """Nothing, from a gradebook that is missing or damaged: the store has all that it showed."""
    with (
        contextlib.suppress(sqlite3.DatabaseError),
        system_errors(path),
        contextlib.closing(connect(path if path.is_file() else None)) as database,
    ):
        return typed_in(database)
    return []


class HandMarks:
    """Those of one TP."""

    def __init__(self, typed: Iterable[Typed], record: Record) -> None:
        self._record = record
        self._kept: dict[tuple[str, str], Values] = defaultdict(dict)
        for one in typed:
            self._kept[one.copy, one.holder][one.exercise, one.field] = one.value

    def of(self, student: str, copy: HeldCopy) -> tuple[Values, set[str]]:
        """The copy's own marks; where it has none, it borrows those of its earlier versions.

        Then the exercises whose borrowed points were given to another answer.
        """
        values, outdated = self._own(copy, student), set()
        pupils = [student] if copy.apart else self._sharing(student, copy)
        retake = any(self._record.arrangement(pupil).retake for pupil in pupils)
        earlier = [
            one
            for one in self._record.versions(student)
            if _age(one) < _age(copy) and one.hand_in.has_work and set(pupils) <= set(one.pupils)
        ]
        for lender in sorted(earlier, key=_age, reverse=True):
            revised = lender.hand_in.batch < copy.hand_in.batch and not retake
            for (exercise, field), value in self._own(lender, pupils[0]).items():
                changed = lender.answers.get(exercise) != copy.answers.get(exercise)
                if (exercise, field) not in values and (revised or not changed):
                    values[exercise, field] = value
                    if changed and field == "points" and value is not None:
                        outdated.add(exercise)
        return values, outdated

    def _own(self, copy: HeldCopy, student: str) -> Values:
        return self._kept[copy.key, EVERYONE] | self._kept[copy.key, holder(copy, student)]

    def _sharing(self, student: str, copy: HeldCopy) -> list[str]:
        seated = (other for other, seat in self._record.seats.items() if seat.copy == copy.id)
        return sorted({student, *seated})


def holder(copy: HeldCopy, student: str | None) -> str:
    return student if copy.apart and student else EVERYONE


def _age(copy: HeldCopy) -> tuple[int, int]:
    return copy.hand_in.batch, copy.id
