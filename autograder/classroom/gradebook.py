"""nbgrader's gradebook, written with sqlite3 alone: nbgrader takes seconds to import.

It is derived from the store, but the teacher can type in it through nbgrader. So a table of ours
holds each value as we wrote it, and for which copy: any difference is the teacher's doing.
"""

import contextlib
import json
import sqlite3
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.classroom.hand_marks import COLUMNS, holder
from autograder.classroom.register import Record
from autograder.classroom.results import ClassResults, ExerciseResult
from autograder.classroom.store import Typed, connect, is_sound, system_errors
from autograder.tp.notebook import as_notebook

_COURSE = "default_course"
_WRITTEN = """CREATE TABLE IF NOT EXISTS dicos_written (
    id, student, stamp, outdated, tp, copy, holder, exercise, field, value, serial
)"""


@contextlib.contextmanager
def rewriting(path: Path) -> Iterator["Gradebook"]:
    """One transaction, during which nbgrader waits."""
    with system_errors(path), contextlib.closing(_usable(path)) as database:
        database.execute(_WRITTEN)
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
        self.database, self.run = database, database.execute

    def tps(self) -> set[str]:
        """Those that we wrote."""
        return {tp for (tp,) in self.run("SELECT tp FROM dicos_written")}

    def stamps(self, tp: str) -> dict[str, str]:
        """By pupil, what nbgrader's folders showed when these rows were written."""
        return dict(self.run("SELECT student, stamp FROM dicos_written WHERE tp = ?", [tp]))

    def write(self, results: ClassResults, record: Record, serial: int) -> None:
        tp, copies = results.tp, {p.student: record.copies[p.copy or 0] for p in results.graded}
        self._put("course", {"id": _COURSE})
        course = self._put("assignment", {"name": tp}, course_id=_COURSE)
        kernel = json.dumps(as_notebook([])["metadata"]["kernelspec"])
        notebook = self._put("notebook", {"name": tp, "assignment_id": course}, kernelspec=kernel)
        cells = self._declare(notebook, results)
        # Another copy gets other rows, so that a page left open in Formgrader cannot mark it.
        held = dict(self.run("SELECT student, copy FROM dicos_written WHERE tp = ?", [tp]))
        self._clear(tp, [s for s, copy in copies.items() if held.get(s, copy.key) == copy.key])
        for pupil in results.graded:
            self._put("student", {"id": (student := pupil.student)}, **_names(pupil.name))
            owner = {"student_id": student, "assignment_id": course}
            parent = {"assignment_id": self._put("submitted_assignment", owner)}
            sheet = self._put("submitted_notebook", {**parent, "notebook_id": notebook})
            answers, copy = {one.exercise.nom: one for one in pupil.exercises}, copies[student]
            for cell, (table, exercise) in cells.items():
                values = _values(table, answer := answers.get(exercise))
                row = self._put(table, {"cell_id": cell, "notebook_id": sheet}, **values)
                ours = row, student, record.stamp(copy), bool(answer and answer.outdated)
                place = tp, copy.key, holder(copy, student), exercise
                for field, (_, column) in COLUMNS.items():
                    if column in values:
                        typed = Typed(*place, field, values[column], serial)
                        self.run(f"INSERT INTO dicos_written VALUES (?{', ?' * 10})", ours + typed)
        self.run("UPDATE submitted_notebook SET flagged = 0 WHERE flagged IS NULL")
        self._prune()

    def remove(self, tp: str) -> None:
        self._clear(tp, [])
        self.run("DELETE FROM assignment WHERE name = ?", [tp])
        self._prune()

    def _declare(self, notebook: str, results: ClassResults) -> dict[str, tuple[str, str]]:
        """By each cell's row, the table of what is typed for it, and its exercise."""
        counted = {one.exercise.nom for pupil in results.graded for one in pupil.exercises}
        rows, sources = {}, []
        for cell in (cell for cell in results.assignment.statement if cell.exercise):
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


def _values(table: str, answer: ExerciseResult | None) -> dict[str, Any]:
    """With no `answer`, the exercise was not set to this pupil."""
    if table == "comment":
        return {"manual_comment": (answer and answer.comment) or None}
    return {
        "auto_score": answer.automatic if answer else 0,
        "manual_score": answer and answer.manual,
        "extra_credit": answer and answer.bonus,
        "needs_manual_grade": bool(answer and (answer.outdated or answer.waiting)),
    }


def _names(name: str) -> dict[str, str]:
    # Formgrader writes names into its pages as they are.
    words = name.translate(dict.fromkeys(b'<>&"')).split()
    last = [word for word in words if word.isupper()] or words[:1]
    return {"last_name": " ".join(last), "first_name": " ".join(w for w in words if w not in last)}
