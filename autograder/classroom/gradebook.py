"""nbgrader's gradebook, written with sqlite3 alone: nbgrader takes seconds to import.

It is derived from the store, but the teacher can type in it through nbgrader. So a table of ours
holds each value as we wrote it, and for which copy: any difference is the teacher's doing.
"""

import contextlib
import json
import sqlite3
import uuid
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.classroom.store import Field, Typed, connect, is_sound, system_errors
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.notebook import as_notebook

COLUMNS: dict[Field, tuple[str, str]] = {
    "points": ("grade", "manual_score"),
    "bonus": ("grade", "extra_credit"),
    "comment": ("comment", "manual_comment"),
}
_COURSE = "default_course"
_OURS = (
    """CREATE TABLE IF NOT EXISTS dicos_written (
        id, outdated, tp, copy, holder, exercise, field, value, serial, PRIMARY KEY (id, field)
    )""",
    "CREATE TABLE IF NOT EXISTS dicos_seat (tp, student, copy, stamp, PRIMARY KEY (tp, student))",
)


@dataclass(frozen=True)
class Entry:
    """One pupil's marks for one exercise."""

    automatic: float | None = 0
    points: float | None = None
    bonus: float | None = None
    comment: str | None = None
    outdated: bool = False


@dataclass(frozen=True)
class Sheet:
    """One pupil's rows. `stamp` names what the pupil's notebooks in nbgrader's folders show."""

    student: str
    name: str
    copy: str
    holder: str
    stamp: str
    entries: dict[str, Entry]


def typed_outside(path: Path) -> list[Typed]:
    """Nothing, from a gradebook that is missing or damaged: the store has all that it showed."""
    with (
        contextlib.suppress(sqlite3.DatabaseError),
        system_errors(path),
        contextlib.closing(connect(path if path.is_file() else None)) as database,
    ):
        return Gradebook(database).typed()
    return []


@contextlib.contextmanager
def rewriting(path: Path) -> Iterator["Gradebook"]:
    """One transaction, during which nbgrader waits."""
    with system_errors(path), contextlib.closing(_usable(path)) as database:
        for statement in _OURS:
            database.execute(statement)
        yield Gradebook(database)
        database.commit()


def _usable(path: Path) -> sqlite3.Connection:
    with contextlib.suppress(sqlite3.DatabaseError), system_errors(path):
        with contextlib.closing(connect(path)) as database:
            usable = is_sound(database) and database.execute("SELECT 1 FROM grade")
        if usable:
            return connect(path, writing=True)
    path.unlink(missing_ok=True)
    database = connect(path)
    schema = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
    database.executescript(f"BEGIN IMMEDIATE; {schema} COMMIT; BEGIN IMMEDIATE;")
    return database


class Gradebook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.run = database.execute

    def typed(self) -> list[Typed]:
        found: list[Typed] = []
        for field, (table, column) in COLUMNS.items():
            # Formgrader clears the flag when the teacher gives the same mark again.
            confirmed = "OR outdated AND NOT needs_manual_grade" if field == "points" else ""
            query = f"""
                SELECT tp, copy, holder, exercise, field, nullif({column}, ''), serial
                FROM dicos_written JOIN {table} USING (id)
                WHERE field = ? AND (nullif({column}, '') IS NOT value {confirmed})
            """
            found += map(Typed._make, self.run(query, [field]))
        return found

    def note(self, row: str, typed: Typed, outdated: bool) -> None:
        """This row of nbgrader's holds this, and it is no news."""
        self.run(f"REPLACE INTO dicos_written VALUES (?, ?{', ?' * 7})", (row, outdated, *typed))

    def tps(self) -> set[str]:
        """Those that we wrote."""
        return {
            tp for (tp,) in self.run("SELECT tp FROM dicos_seat UNION SELECT tp FROM dicos_written")
        }

    def stamps(self, tp: str) -> dict[str, str]:
        return dict(self.run("SELECT student, stamp FROM dicos_seat WHERE tp = ?", [tp]))

    def write(self, assignment: Assignment, sheets: Collection[Sheet], serial: int) -> None:
        tp = assignment.name
        self._put("course", {"id": _COURSE})
        course = self._put("assignment", {"name": tp}, course_id=_COURSE)
        kernel = json.dumps(as_notebook([])["metadata"]["kernelspec"])
        notebook = self._put("notebook", {"name": tp, "assignment_id": course}, kernelspec=kernel)
        counted = {exercise for sheet in sheets for exercise in sheet.entries}
        cells = self._declare(notebook, [c for c in assignment.statement if c.exercise], counted)
        # Another copy gets other rows, so that a page left open in Formgrader cannot mark it.
        held = dict(self.run("SELECT student, copy FROM dicos_seat WHERE tp = ?", [tp]))
        self._clear(tp, [s.student for s in sheets if held.get(s.student, s.copy) == s.copy])
        for sheet in sheets:
            self._put("student", {"id": sheet.student}, **_names(sheet.name))
            owner = {"student_id": sheet.student, "assignment_id": course}
            parent = {"assignment_id": self._put("submitted_assignment", owner)}
            copy = self._put("submitted_notebook", {**parent, "notebook_id": notebook})
            seat = tp, sheet.student, sheet.copy, sheet.stamp
            self.run("INSERT INTO dicos_seat VALUES (?, ?, ?, ?)", seat)
            for cell, (table, exercise) in cells.items():
                entry = sheet.entries.get(exercise, Entry())
                fields = {field: column for field, (own, column) in COLUMNS.items() if own == table}
                values = {column: getattr(entry, field) for field, column in fields.items()}
                if table == "grade":
                    waiting = entry.outdated or (entry.automatic, entry.points) == (None, None)
                    values |= {"auto_score": entry.automatic, "needs_manual_grade": waiting}
                row = self._put(table, {"cell_id": cell, "notebook_id": copy}, **values)
                for field, column in fields.items():
                    place = tp, sheet.copy, sheet.holder, exercise
                    self.note(row, Typed(*place, field, values[column], serial), entry.outdated)
        self.run("UPDATE submitted_notebook SET flagged = 0 WHERE flagged IS NULL")
        self._prune()

    def remove(self, tp: str) -> None:
        self._clear(tp, [])
        self.run("DELETE FROM assignment WHERE name = ?", [tp])
        self._prune()

    def _declare(
        self, notebook: str, cells: Iterable[Cell], counted: set[str]
    ) -> dict[str, tuple[str, str]]:
        """By each cell's row, the table of what is typed for it, and its exercise."""
        rows, sources = {}, []
        for cell in cells:
            key = {"name": cell.grade_id, "notebook_id": notebook}
            # `nbgrader generate_assignment` fills them in, but adds none once there are copies.
            sources.append(self._put("source_cell", key, cell_type=cell.kind, locked=False))
            if cell.role != "answer":
                row = self._put("base_cell", key | {"type": "GradeCell"})
                most = cell.points if cell.exercise in counted else 0
                self._put("grade_cells", {"id": row}, max_score=most, cell_type=cell.kind)
                rows[row] = "grade", str(cell.exercise)
            if cell.role != "test":
                row = self._put("base_cell", key | {"type": "SolutionCell"})
                rows[self._put("solution_cells", {"id": row})] = "comment", str(cell.exercise)
        for table, kept in (("base_cell", list(rows)), ("source_cell", sources)):
            others = f"notebook_id = ? AND id NOT IN ({', '.join('?' * len(kept))})"
            self.run(f"DELETE FROM {table} WHERE {others}", [notebook, *kept])
        return rows

    def _put(self, table: str, key: dict[str, Any], **values: Any) -> str:
        """The id of the row with this key, which gets these values."""
        where = " AND ".join(f"{column} = :{column}" for column in key)
        held = self.run(f"SELECT id FROM {table} WHERE {where}", key).fetchone()
        row = {"id": held[0] if held else uuid.uuid4().hex, **key, **values}
        if not held:
            self.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
        elif values:
            settings = ", ".join(f"{column} = :{column}" for column in values)
            self.run(f"UPDATE {table} SET {settings} WHERE id = :id", row)
        return str(row["id"])

    def _clear(self, tp: str, staying: list[str]) -> None:
        self.run("DELETE FROM dicos_seat WHERE tp = ?", [tp])
        self.run("DELETE FROM dicos_written WHERE tp = ?", [tp])
        self.run(
            f"""DELETE FROM submitted_assignment
            WHERE assignment_id IN (SELECT id FROM assignment WHERE name = ?)
            AND student_id NOT IN ({", ".join("?" * len(staying))})""",
            [tp, *staying],
        )

    def _prune(self) -> None:
        """Removes the rows that hang on nothing: nbgrader's schema does not cascade."""
        for tables, column, parents in (
            ("notebook", "assignment_id", "id FROM assignment"),
            ("base_cell source_cell", "notebook_id", "id FROM notebook"),
            ("grade_cells solution_cells", "id", "id FROM base_cell"),
            ("submitted_notebook", "assignment_id", "id FROM submitted_assignment"),
            ("grade comment", "notebook_id", "id FROM submitted_notebook"),
            ("grade comment", "cell_id", "id FROM base_cell"),
            ("student", "id", "student_id FROM submitted_assignment"),
        ):
            for table in tables.split():
                self.run(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT {parents})")


def _names(name: str) -> dict[str, str]:
    # Formgrader writes names into its pages as they are.
    words = name.translate(dict.fromkeys(b'<>&"')).split()
    last = [word for word in words if word.isupper()] or words[:1]
    return {"last_name": " ".join(last), "first_name": " ".join(w for w in words if w not in last)}
