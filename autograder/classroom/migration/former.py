"""What formats 1 and 2 had in common: doubts as sentences, and marks in nbgrader's rows."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from autograder.classroom.hand_marks import COLUMNS, Values
from autograder.classroom.register import Record
from autograder.tp.cell import TEST_SUFFIX, name_in
from autograder.tp.doubts import Doubt, Remedy
from autograder.tp.storage import digest

Stored = dict[str, Any]
_ADVICE = re.compile(
    r'(?<=[.?]) (?:[^.?]*relancez la commande avec --attribuer "(.*)=(.*)"'
    r'|Pour dire sa version\s: dicos copies .* --version "(\d+)=LETTRE")\.$'
)


def doubt_in(sentence: str) -> Doubt:
    text, remedy = sentence, None
    if found := _ADVICE.search(sentence):
        text, name = sentence[: found.start()], (found[2] or "").partition("NOM Prénom")
        remedy = Remedy("attribute", "attribuer la copie", "", found[1], "" if name[1] else name[0])
        remedy = Remedy("set_version", "dire sa version", copy=found[3]) if found[3] else remedy
    return Doubt.worded(f"former-{digest(text.encode(errors='replace'))}", text, remedy)


@dataclass
class Rows:
    """One student's, for one TP. `waiting` holds the flagged exercises."""

    values: Values = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)


# By copy and holder.
Kept = dict[tuple[int, str], Values]


def rows_of(database: sqlite3.Connection, tp: str, record: Record) -> dict[str, Rows]:
    rows: dict[str, Rows] = defaultdict(Rows)
    names = exercises_in(record)
    for kind, (table, column) in COLUMNS.items() if has_table(database, "grade") else ():
        query = f"""
            SELECT student_id, cell.name, nullif({column}, ''),
                {"needs_manual_grade" if kind == "points" else 0}
            FROM {table} AS item
            JOIN base_cell AS cell ON cell.id = item.cell_id
            JOIN submitted_notebook AS copy ON copy.id = item.notebook_id
            JOIN submitted_assignment AS submission ON submission.id = copy.assignment_id
            JOIN assignment ON assignment.id = submission.assignment_id AND assignment.name = ?
        """
        for student, cell, value, waiting in database.execute(query, [tp]):
            exercise, own = exercise_of(cell, names), rows[student]
            own.values |= {} if value is None else {(exercise, kind): value}
            own.waiting |= {exercise} if waiting else set()
    return dict(rows)


def exercises_in(record: Record) -> set[str]:
    return {name for copy in record.copies.values() for name in copy.answers}


def exercise_of(cell: str, exercises: Collection[str]) -> str:
    name = name_in(cell)
    return name if name in exercises else name.removesuffix(TEST_SUFFIX)


def has_table(database: sqlite3.Connection, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())
