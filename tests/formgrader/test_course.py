"""A class folder as nbgrader's own commands and API see it."""

import csv
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from autograder.cli import main
from autograder.cli.summary import summary
from autograder.tp.storage import write_bytes
from tests.formgrader.support import WRITTEN, copy_of, prying_copy
from tests.grading.support import TP2, corriger
from tests.support import gradebook_of, save

LEA = "dupont-lea"
WRONG = "def signature(mot):\n    return {}"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    (folder / "liste.csv").write_text("Élèves\nDUPONT Léa\nMARTIN Zoé\n", encoding="utf-8")
    copy = save(copy_of("Léa"), folder / "DUPONT Léa.ipynb")
    corriger(
        copy, "--classe", folder / "c", "--liste", folder / "liste.csv", "--exercices", "1,5,9"
    )
    return folder / "c"


@pytest.fixture
def classroom(graded, tmp_path):
    """Moved since it was graded, and not the current folder."""
    return Classroom(shutil.copytree(graded, tmp_path.resolve() / "1re NSI été"))


@pytest.fixture
def api(classroom):
    loader = PyFileConfigLoader("nbgrader_config.py", str(classroom.root))
    return NbGraderAPI(config=loader.load_config())


def pupils(classroom):
    return {pupil.name: pupil for pupil in load_results(classroom, TP2).pupils}


def marks(classroom):
    return summary(load_results(classroom, TP2))


def result(pupil, name):
    return next(one for one in pupil.exercises if one.exercise.nom == name)


def mark_by_hand(api):
    with api.gradebook as gradebook:
        gradebook.find_grade(WRITTEN, TP2, TP2, LEA).manual_score = 0.5
        gradebook.find_comment(WRITTEN, TP2, TP2, LEA).manual_comment = "À préciser."
        gradebook.db.commit()


def test_nbgraders_steps_keep_manual_marks_and_leave_files_writable(api, classroom):
    mark_by_hand(api)
    before, statement = marks(classroom), classroom.release(TP2) / f"{TP2}.ipynb"
    released = statement.read_text(encoding="utf-8")
    assert not api.exchange_missing or sys.platform == "win32"
    for outcome in (
        api.generate_assignment(TP2),
        api.autograde(TP2, LEA),
        api.generate_feedback(TP2, LEA),
    ):
        assert outcome["success"], outcome
    assert marks(classroom) == before
    assert result(pupils(classroom)["DUPONT Léa"], WRITTEN).points == 0.5
    assert statement.read_text(encoding="utf-8") == released
    feedback = classroom.feedback(LEA, TP2)
    assert "À préciser." in feedback.read_text(encoding="utf-8")
    assert list(feedback.parent.iterdir()) == [feedback]
    assert all(path.stat().st_mode & stat.S_IWUSR for path in classroom.root.rglob("*"))


def test_nbgraders_command_grades_a_copy_dropped_by_hand_in_the_sandbox(classroom, tmp_path):
    notebook = prying_copy(tmp_path / "trace")
    notebook["cells"][-3]["outputs"] = [{"output_type": "error"}]
    save(notebook, classroom.submitted("martin_zoe", TP2))
    for words in (["autograde", TP2], ["export"]):
        command = [sys.executable, "-m", "nbgrader", *words]
        subprocess.run(command, cwd=classroom.root, check=True, capture_output=True)
    zoe = pupils(classroom)["MARTIN Zoé"]
    assert result(zoe, "signature").state == "a_noter"
    assert not (tmp_path / "trace").exists()
    with (classroom.root / "grades.csv").open(encoding="latin-1") as table:
        scores = {
            row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(table)
        }
    assert tuple(map(float, scores["martin_zoe"])) == (zoe.points, zoe.maximum)
    assert 0 < zoe.points < zoe.maximum < 20
    assert classroom.feedback("martin_zoe", TP2).is_file()


def test_a_copy_replaced_by_hand_outlives_the_next_run(api, classroom):
    save(copy_of("Léa", signature=WRONG), classroom.submitted(LEA, TP2))
    assert api.autograde(TP2, LEA)["success"]
    lea = corriger("--classe", classroom.root)["DUPONT Léa"]
    assert lea["exercices"]["signature"]["etat"] == "faux"
    assert len(list(classroom.root.glob("originaux/*/*/*"))) == 2


def test_a_refused_copy_changes_nobodys_mark(api, classroom):
    before = marks(classroom)
    save(copy_of("Léa", signature=WRONG), classroom.submitted("Dupont Léa", TP2))
    write_bytes(classroom.submitted("martin", TP2), b'{"cells": [')
    for student, cause in [("Dupont Léa", f"submitted/{LEA}"), ("martin", "illisible")]:
        outcome = api.autograde(TP2, student)
        assert not outcome["success"]
        assert cause in outcome["log"]
    assert marks(classroom) == before


def test_a_mark_given_in_formgrader_is_in_the_store_and_the_pages_at_once(api, classroom):
    mark_by_hand(api)
    assert "À préciser." in classroom.feedback(LEA, TP2).read_text(encoding="utf-8")
    classroom.gradebook_path.unlink()
    assert result(pupils(classroom)["DUPONT Léa"], WRITTEN).points == 0.5


def test_the_gradebook_is_the_one_that_nbgrader_would_make(api, classroom, tmp_path):
    def schema(folder):
        with closing(sqlite3.connect(folder / "gradebook.db")) as database:
            query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'dicos%'"
            tables = [name for (name,) in database.execute(query) if name != "alembic_version"]
            columns = {t: database.execute(f"PRAGMA table_info({t})").fetchall() for t in tables}
            return columns, database.execute("SELECT * FROM alembic_version").fetchall()

    def cells():
        with api.gradebook as gradebook:
            notebook = gradebook.find_notebook(TP2, TP2)
            graded = {cell.name for cell in notebook.grade_cells}
            return graded, {cell.name for cell in notebook.solution_cells}

    gradebook_of(tmp_path).close()
    assert schema(classroom.root) == schema(tmp_path)
    ours = cells()
    assert api.generate_assignment(TP2)["success"] and cells() == ours


def test_without_dicos_nbgrader_stops_rather_than_run_copies(classroom, monkeypatch):
    monkeypatch.setitem(sys.modules, "autograder.formgrader", None)
    with pytest.raises(SystemExit, match="demande Dicos"):
        PyFileConfigLoader("nbgrader_config.py", str(classroom.root)).load_config()


def test_a_wrong_call_gets_one_sentence(classroom, tmp_path, capsys):
    assert main(["formgrader", "--classe", str(tmp_path)]) == 2
    assert main(["formgrader", "tp4", "--classe", str(classroom.root)]) == 2
    not_a_class, unknown_tp = capsys.readouterr().err.splitlines()
    assert "pas un dossier de classe" in not_a_class
    assert TP2 in unknown_tp
