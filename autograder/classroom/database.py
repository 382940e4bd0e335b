"""Reads nbgrader's gradebook with sqlite3 alone: nbgrader takes seconds to import."""

import contextlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograder.classroom.folder import Classroom
from autograder.tp.errors import UserError

Database = sqlite3.Connection
_SUBMISSIONS = """
    submitted_notebook AS copy
    JOIN submitted_assignment AS submission ON submission.id = copy.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id AND assignment.name = ?
"""


@dataclass(frozen=True)
class Mark:
    automatic: float | None
    manual: float | None
    extra: float | None
    needs_manual: bool

    @property
    def points(self) -> float:
        return ((self.automatic or 0) if self.manual is None else self.manual) + (self.extra or 0)


def unusable(classroom: Classroom, cause: object) -> UserError:
    return UserError(
        f"Le carnet de notes « {classroom.gradebook_path} » est inutilisable ({cause}) : "
        "le disque est peut-être plein. Aucune note n’a été modifiée."
    )


@contextlib.contextmanager
def opened(classroom: Classroom, writing: bool = False) -> Iterator[Database]:
    """One transaction. A class with no gradebook yet reads as an empty one."""
    path = classroom.gradebook_path
    try:
        database = sqlite3.connect(path if path.is_file() else ":memory:", timeout=60)
        with contextlib.closing(database), database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield database
    except sqlite3.DatabaseError as error:
        raise unusable(classroom, error) from error


def has_table(database: Database, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())


def cell_rows(database: Database, tp: str, table: str, *columns: str) -> list[Any]:
    """From `grade` or `comment`: the student, the cell's name, then these columns."""
    if not has_table(database, table):
        return []
    query = f"""
        SELECT submission.student_id, cell.name, {", ".join(f"item.{one}" for one in columns)}
        FROM {_SUBMISSIONS}
        JOIN {table} AS item ON item.notebook_id = copy.id
        JOIN base_cell AS cell ON cell.id = item.cell_id
    """
    return database.execute(query, [tp]).fetchall()


def submissions(database: Database, tp: str) -> dict[str, str]:
    if not has_table(database, "submitted_notebook"):
        return {}
    return dict(database.execute(f"SELECT student_id, copy.id FROM {_SUBMISSIONS}", [tp]))


def marks_in(database: Database, tp: str) -> dict[str, dict[str, Mark]]:
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    columns = ("auto_score", "manual_score", "extra_credit", "needs_manual_grade")
    for student, cell, automatic, manual, extra, needed in cell_rows(
        database, tp, "grade", *columns
    ):
        marks[student][cell] = Mark(automatic, manual, extra, bool(needed))
    return dict(marks)


def comments_in(database: Database, tp: str) -> dict[str, dict[str, str]]:
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    for student, cell, comment in cell_rows(database, tp, "comment", "manual_comment"):
        comments[student][cell] = comment or ""
    return dict(comments)


def read_marks(
    classroom: Classroom, tp: str
) -> tuple[dict[str, dict[str, Mark]], dict[str, dict[str, str]]]:
    """Marks, then the teacher's comments, by student and by cell."""
    with opened(classroom) as database:
        return marks_in(database, tp), comments_in(database, tp)


def submission_ids(classroom: Classroom, tp: str) -> dict[str, str]:
    """By student, the id of the copy in Formgrader."""
    with opened(classroom) as database:
        return submissions(database, tp)


def marked_with(classroom: Classroom, tp: str, student: str) -> list[str]:
    """The other students who get whatever the teacher gives this one by hand."""
    with opened(classroom) as database:
        ids = submissions(database, tp)
        twins = _twins(database)[ids.get(student, "")]
    return sorted(other for other, copy in ids.items() if copy in twins)


def awaiting_marks(classroom: Classroom, tp: str) -> list[str]:
    """Formgrader's ids of the copies that wait for the teacher, in its order; one for a pair."""
    with opened(classroom) as database:
        ids, marks, twins = submissions(database, tp), marks_in(database, tp), _twins(database)
    waiting = {
        ids[student]: {cell for cell, mark in own.items() if mark.needs_manual}
        for student, own in marks.items()
        if classroom.autograded(student, tp).is_file()
    }
    shown: set[str] = set()
    for copy in sorted(waiting, key=lambda copy: (-len(waiting[copy]), copy)):
        # A pair's pupils may have been set different exercises.
        if waiting[copy].difference(*(waiting[twin] for twin in twins[copy] & shown)):
            shown.add(copy)
    return sorted(shown)


def _twins(database: Database) -> dict[str, set[str]]:
    twins = defaultdict(set)
    if has_table(database, "dicos_pair"):
        for copy, twin in database.execute("SELECT notebook_id, twin_id FROM dicos_pair"):
            twins[copy].add(twin)
    return twins
