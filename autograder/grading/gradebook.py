"""nbgrader's gradebook, the only store of marks. A run writes it in one transaction."""

import contextlib
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import from_dict
from nbgrader import api, dbutil, utils
from sqlalchemy import URL, create_engine, exc, insert, select, text, update
from sqlalchemy.orm import Session

from autograder.course.assignment import Assignment
from autograder.errors import UserError
from autograder.grading.answers import Answer, MarkedCopy
from autograder.grading.classroom import Classroom, Entry, Register
from autograder.intake.notebook import as_valid_notebook

_COURSE = "default_course"


@dataclass(frozen=True)
class Mark:
    automatic: float | None
    manual: float | None
    extra: float | None
    needs_manual: bool


def database_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


@contextlib.contextmanager
def _session(classroom: Classroom) -> Iterator[Session]:
    # `Gradebook` commits after each row, and runs `alembic` from PATH: we use its models only.
    engine = create_engine(database_url(classroom.gradebook_path), connect_args={"timeout": 60})
    try:
        with Session(engine) as session, session.begin():
            yield session
    except exc.DatabaseError as error:
        raise UserError(
            f"Le carnet de notes « {classroom.gradebook_path} » est inutilisable ({error.orig}) : "
            "le disque est peut-être plein. Aucune note n’a été modifiée."
        ) from error
    finally:
        engine.dispose()


def save_marks(
    classroom: Classroom,
    register: Register,
    assignment: Assignment,
    copies: Mapping[str, MarkedCopy],
) -> None:
    """Writes automatic marks, never manual ones. The caller then saves `register`."""
    record = register.records[assignment.name]
    with _session(classroom) as session:
        _create_tables(session)
        notebook = _declare(session, assignment)
        _name_students(session, register, list(copies))
        for former, heir in record.moved.items():
            _hand_over(session, notebook, former, heir)
        _add_submissions(session, notebook, list(copies))
        changes = []
        for student, name, grade_id, mark in _marks(session, assignment.name):
            if student in copies:
                exercise = next(c.exercise for c in assignment.cells if c.grade_id == name)
                answer = copies[student].answers.get(str(exercise))
                entry = record.copies.get(student, Entry("", "", ""))
                changes.append({"id": grade_id, **_regrade(mark, answer, entry, str(exercise))})
        if changes:
            session.execute(update(api.Grade), changes)
    record.moved.clear()


def read_marks(
    classroom: Classroom, tp: str
) -> tuple[dict[str, dict[str, Mark]], dict[str, dict[str, str]]]:
    """Marks, then the teacher's comments, by student and by cell."""
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    if classroom.gradebook_path.is_file() and classroom.gradebook_path.stat().st_size:
        with _session(classroom) as session:
            for student, name, _, mark in _marks(session, tp):
                marks[student][name] = mark
            for student, name, comment in _rows(session, tp, api.Comment, "manual_comment"):
                comments[student][name] = comment or ""
    return dict(marks), dict(comments)


def awaiting_marks(classroom: Classroom, tp: str) -> list[str]:
    """Formgrader's ids of the copies that wait for the teacher, in Formgrader's order."""
    with _session(classroom) as session:
        rows = _rows(session, tp, api.Grade, "notebook_id", "needs_manual_grade")
    waiting = {(copy, student) for student, _, copy, needed in rows if needed}
    return sorted(copy for copy, student in waiting if classroom.autograded(student, tp).is_file())


def _regrade(mark: Mark, answer: Answer | None, entry: Entry, exercise: str) -> dict[str, Any]:
    if answer is None:
        return {"auto_score": 0.0, "needs_manual_grade": False}
    waiting = answer.verdict.etat == "a_noter"
    digest = hashlib.sha256(answer.text.strip().encode(errors="replace")).hexdigest()[:12]
    changed = entry.digests.get(exercise, digest) != digest
    entry.digests[exercise] = digest
    if mark.manual is not None and changed:
        entry.outdated_marks[exercise] = mark.manual
    elif not mark.needs_manual or entry.outdated_marks.get(exercise) != mark.manual:
        entry.outdated_marks.pop(exercise, None)
    needs_manual = exercise in entry.outdated_marks or (waiting and mark.manual is None)
    automatic = None if waiting else float(answer.verdict.points)
    return {"auto_score": automatic, "needs_manual_grade": needs_manual}


def _marks(session: Session, tp: str) -> list[tuple[str, str, str, Mark]]:
    columns = ("id", "auto_score", "manual_score", "extra_credit", "needs_manual_grade")
    rows = _rows(session, tp, api.Grade, *columns)
    return [(student, name, key, Mark(*values)) for student, name, key, *values in rows]


def _rows(session: Session, tp: str, table: Any, *columns: str) -> list[Any]:
    submission = api.SubmittedAssignment
    query = (
        select(submission.student_id, api.BaseCell.name, *(getattr(table, c) for c in columns))
        .select_from(table)
        .join(api.BaseCell, api.BaseCell.id == table.cell_id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.id == table.notebook_id)
        .join(submission, submission.id == api.SubmittedNotebook.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
        .where(api.Assignment.name == tp)
    )
    return list(session.execute(query))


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
        kernel = json.dumps(as_valid_notebook([])["metadata"]["kernelspec"])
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


def _hand_over(session: Session, notebook: Any, former: str, heir: str | None) -> None:
    """Moves the teacher's marks and comments to the pupil whom the copy turned out to be from."""

    def submission_of(student: str | None) -> Any:
        owner = {"assignment_id": notebook.assignment_id, "student_id": student}
        return session.scalar(select(api.SubmittedAssignment).filter_by(**owner))

    old = submission_of(former)
    if old is None:
        return
    if heir is not None:
        _add_submissions(session, notebook, [heir])
    new = heir and submission_of(heir).notebooks[0]
    for kind, columns in (
        ("grades", ("manual_score", "extra_credit")),
        ("comments", ("manual_comment",)),
    ):
        targets = {row.cell_id: row for row in getattr(new, kind, ())}
        for row in getattr(old.notebooks[0], kind):
            for column in columns if targets else ():
                if getattr(targets[row.cell_id], column) is None:
                    setattr(targets[row.cell_id], column, getattr(row, column))
            session.delete(row)
    student = old.student
    session.delete(old.notebooks[0])
    session.delete(old)
    session.flush()
    session.refresh(student)
    if not student.submissions:
        session.delete(student)
