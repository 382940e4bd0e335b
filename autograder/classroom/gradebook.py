"""Writes nbgrader's gradebook, the only store of marks. A run does so in one transaction."""

import contextlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, cast

from nbformat import from_dict
from nbgrader import api, dbutil, utils
from sqlalchemy import URL, create_engine, exc, insert, select, text
from sqlalchemy.orm import Session

from autograder.classroom.database import (
    Database,
    cell_rows,
    submissions,
    unusable,
)
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import HandMarks, exercise_of
from autograder.classroom.register import Record, Register
from autograder.grading.answers import MarkedCopy
from autograder.tp.assignment import Assignment
from autograder.tp.notebook import as_notebook

_COURSE = "default_course"


def database_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


@contextlib.contextmanager
def _session(classroom: Classroom) -> Iterator[tuple[Session, Database]]:
    # `Gradebook` commits after each row, and runs `alembic` from PATH: we use its models only.
    engine = create_engine(database_url(classroom.gradebook_path), connect_args={"timeout": 60})
    try:
        with Session(engine) as session, session.begin():
            _create_tables(session)
            yield session, cast(Database, session.connection().connection.driver_connection)
    except (exc.DatabaseError, sqlite3.DatabaseError) as error:
        raise unusable(classroom, getattr(error, "orig", error)) from error
    finally:
        engine.dispose()


def save_marks(
    classroom: Classroom,
    register: Register,
    assignment: Assignment,
    marked: Mapping[str, MarkedCopy],
) -> None:
    """Gives each pupil the rows of the copy that counts. `marked` holds new automatic marks."""
    tp, record = assignment.name, register.records[assignment.name]
    with _session(classroom) as (session, database):
        notebook = _declare(session, assignment)
        hand = HandMarks(database, tp, record)
        sheets = {
            student: hand.sheet_for(student, record.copies[seat.copy])
            for student, seat in record.seats.items()
            if student in marked
            or (student in hand.marks and record.copies[seat.copy].hand_in.unreadable is None)
        }
        # Another copy gets other rows, so that a page left open in Formgrader cannot mark it.
        staying = {
            s for s, sheet in hand.sheets.items() if s in sheets and sheets[s].copy == sheet.copy
        }
        strangers = {s for s in hand.marks if s not in hand.sheets and hand.typed_for(s)}
        _remove_submissions(database, tp, set(hand.marks) - staying - strangers)
        _name_students(session, register, list(sheets))
        _add_submissions(session, notebook, list(sheets))
        for student, cell, row in cell_rows(database, tp, "grade", "id"):
            if student in marked:
                answer = marked[student].answers.get(exercise_of(cell, assignment.tp.exercices))
                waiting = answer is not None and answer.verdict.etat == "a_noter"
                points = None if waiting else float(answer.verdict.points if answer else 0)
                database.execute("UPDATE grade SET auto_score = ? WHERE id = ?", (points, row))
        for student, sheet in sheets.items():
            counted = record.exercises_of(student) or assignment.tp.exercices
            sheet.outdated = [c for c in sheet.outdated if exercise_of(c, counted) in counted]
        hand.write(sheets)


def remove_tp(classroom: Classroom, tp: str, record: Record) -> None:
    """nbgrader no longer knows this TP. What the teacher typed is kept, with each copy."""
    with _session(classroom) as (session, database):
        hand = HandMarks(database, tp, record)
        _remove_submissions(database, tp, hand.marks)
        hand.save({})
        for row in session.scalars(select(api.Assignment).filter_by(name=tp)).all():
            for notebook in row.notebooks:
                for cell in (
                    *notebook.grade_cells,
                    *notebook.solution_cells,
                    *notebook.source_cells,
                ):
                    session.delete(cell)
                session.delete(notebook)
            session.delete(row)


def _remove_submissions(database: Database, tp: str, students: Iterable[str]) -> None:
    ids = submissions(database, tp)
    for student in students:
        for statement in (
            "DELETE FROM grade WHERE notebook_id = :copy",
            "DELETE FROM comment WHERE notebook_id = :copy",
            """DELETE FROM submitted_assignment
            WHERE id = (SELECT assignment_id FROM submitted_notebook WHERE id = :copy)""",
            "DELETE FROM submitted_notebook WHERE id = :copy",
            """DELETE FROM student
            WHERE id = :student AND id NOT IN (SELECT student_id FROM submitted_assignment)""",
        ):
            database.execute(statement, {"copy": ids[student], "student": student})


def _create_tables(session: Session) -> None:
    # The driver would commit each CREATE by itself: a killed run would leave half a schema.
    session.execute(text("BEGIN IMMEDIATE"))
    if session.scalar(text("SELECT count(*) FROM sqlite_master")):
        return
    from alembic.script import ScriptDirectory

    api.Base.metadata.create_all(session.connection(), checkfirst=False)
    session.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
    head = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    session.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})


def _declare(session: Session, assignment: Assignment) -> Any:
    """The rows that `nbgrader generate_assignment` would write."""
    session.merge(api.Course(id=_COURSE))
    row = session.scalar(select(api.Assignment).filter_by(name=assignment.name))
    row = row or api.Assignment(assignment.name, course_id=_COURSE)
    session.add(row)
    if not row.notebooks:
        kernel = json.dumps(as_notebook([])["metadata"]["kernelspec"])
        row.notebooks.append(api.Notebook(name=assignment.name, kernelspec=kernel))
    notebook = row.notebooks[0]
    held = {
        (type(one), one.name): one
        for one in (*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells)
    }

    def put(model: Any, name: str | None, **values: Any) -> None:
        one = held.get((model, name)) or model(name=name, notebook=notebook)
        for column, value in values.items():
            setattr(one, column, value)
        session.add(one)

    for cell in (cell for cell in assignment.statement if cell.exercise):
        source = cell.text if cell.role == "test" else cell.released_text
        node = from_dict({"cell_type": cell.kind, "source": source, "metadata": cell.metadata})
        checksum, locked = utils.compute_checksum(node), utils.is_locked(node)
        values = {"cell_type": cell.kind, "source": source, "checksum": checksum, "locked": locked}
        put(api.SourceCell, cell.grade_id, **values)
        if cell.role != "answer":
            put(api.GradeCell, cell.grade_id, max_score=cell.points, cell_type=cell.kind)
        if cell.role != "test":
            put(api.SolutionCell, cell.grade_id)
    session.flush()
    return notebook


def _name_students(session: Session, register: Register, students: list[str]) -> None:
    held = {student.id: student for student in session.scalars(select(api.Student))}
    for student in students:
        row = held.get(student) or api.Student(id=student)
        if student in register.students:
            # Formgrader writes names into its pages as they are.
            words = register.students[student].translate(dict.fromkeys(b'<>&"')).split()
            last = [word for word in words if word.isupper()] or words[:1]
            row.last_name = " ".join(last)
            row.first_name = " ".join(word for word in words if word not in last)
        session.add(row)
    session.flush()


def _add_submissions(session: Session, notebook: Any, students: list[str]) -> None:
    submission = api.SubmittedAssignment
    query = select(submission.student_id).filter_by(assignment_id=notebook.assignment_id)
    rows: dict[Any, list[dict[str, str]]] = defaultdict(list)
    for student in sorted(set(students) - set(session.scalars(query))):
        parent, child = api.new_uuid(), api.new_uuid()
        owner = {"student_id": student, "assignment_id": notebook.assignment_id}
        rows[submission].append({"id": parent, **owner})
        rows[api.SubmittedNotebook].append(
            {"id": child, "assignment_id": parent, "notebook_id": notebook.id}
        )
        rows[api.Grade] += [{"notebook_id": child, "cell_id": c.id} for c in notebook.grade_cells]
        rows[api.Comment] += [
            {"notebook_id": child, "cell_id": cell.id} for cell in notebook.solution_cells
        ]
    for model, values in rows.items():
        session.execute(insert(model), values)
