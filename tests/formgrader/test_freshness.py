"""No page contradicts the gradebook, whatever becomes of the refresh."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from nbgrader.api import Gradebook
from traitlets.config.loader import PyFileConfigLoader

from autograder.classroom.folder import Classroom
from autograder.cli import main
from autograder.formgrader import watching as watcher
from autograder.formgrader.watching import watching
from autograder.reports import publish
from tests.formgrader.support import WRITTEN, copy_of
from tests.grading.support import TP2, corriger
from tests.reports.made import Page
from tests.support import save


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    copy = save(copy_of("Léa"), folder / "DUPONT Léa.ipynb")
    corriger(copy, "--classe", folder / "c", "--exercices", "2,9")
    return folder / "c"


@pytest.fixture
def classroom(graded, tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "_SECONDS", 0.01)
    monkeypatch.setattr(watcher, "_RETRY_SECONDS", 0.05)
    root = shutil.copytree(graded, tmp_path.resolve() / "1re NSI")
    PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
    return Classroom(root)


def mark(classroom, points):
    """As Formgrader's handler does."""
    with Gradebook(f"sqlite:///{classroom.gradebook_path}") as book:
        book.find_grade(WRITTEN, TP2, TP2, "dupont-lea").manual_score = points
        book.db.commit()


def pages(classroom):
    found = [*classroom.root.glob("rapports/**/*.html"), *classroom.root.glob("feedback/*/*/*")]
    return [
        Page(path).text for path in found if path.suffix == ".html" and "projeter" not in path.name
    ]


def all_say(classroom, text):
    return [text in page for page in pages(classroom)] == [True] * 5


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_server_killed_before_its_refresh_leaves_no_stale_page(classroom):
    table = classroom.reports(TP2) / "notes.csv"
    assert all_say(classroom, "10/20")
    mark(classroom, 0.5)
    assert all_say(classroom, "n’est pas à jour") and not table.exists()
    assert not any("/20" in page for page in pages(classroom))
    with watching(classroom):
        assert all_say(classroom, "15/20") and ";15;" in table.read_text(encoding="utf-8")


def test_exporting_every_tp_writes_the_pages_too(classroom, tmp_path):
    mark(classroom, 0.5)
    words = ["--classe", classroom.root, "--format", "csv", "--vers", tmp_path / "tous.csv"]
    assert [main(["exporter", "tous", *map(str, words)]) for _ in range(2)] == [0, 0]
    assert (tmp_path / "tous.csv").read_text(encoding="utf-8").splitlines()[
        1
    ] == "DUPONT Léa;15;15;"
    assert all_say(classroom, "15/20")


def test_another_programs_change_just_before_leaving_is_not_missed(classroom):
    with watching(classroom), closing(sqlite3.connect(classroom.gradebook_path)) as base, base:
        base.execute("UPDATE grade SET manual_score = 0.25")
    assert all_say(classroom, "5/20")


def test_a_failed_refresh_is_told_everywhere_and_tried_again(classroom, monkeypatch, capsys):
    with watching(classroom):
        with monkeypatch.context() as broken:
            broken.setattr(publish, "class_report", lambda *_: {}["report"])
            mark(classroom, 0.5)
            wait_until(lambda: all_say(classroom, "erreur imprévue (KeyError)"))
        wait_until(lambda: all_say(classroom, "15/20"))
    assert "n’ont pas pu être mis à jour" in capsys.readouterr().err
