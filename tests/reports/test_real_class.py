"""From copies to pages and exports, through the sandbox and nbgrader's gradebook."""

import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.classroom.folder import Classroom
from autograder.cli import main
from autograder.reports.mastery import mastery
from autograder.reports.term import load_term
from tests.reports.made import TP, WRITTEN, Page
from tests.support import assignment, blank_copy, filled_copy, save

FORGETFUL = """def signature(mot):  # par Léa
    for lettre in mot:
        sig = {}
        sig[lettre] = sig.get(lettre, 0) + 1
    return sig"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reel")
    names = folder / "liste.csv"
    names.write_text("Élèves\nZIANI Sofia\nDUPONT Léa\n", encoding="utf-8")
    first = blank_copy("tp1_annuaire")
    first["cells"].append({"cell_type": "code", "source": "annuaire = {}"})
    for tp, copy in (("tp1_annuaire", first), (TP, filled_copy(TP, signature=FORGETFUL))):
        path = save(copy, folder / tp / "dupont_lea.ipynb")
        options = ["--classe", str(folder / "classe"), "--liste", str(names)]
        assert main(["corriger", tp, str(path), *options]) == 0
    return folder / "classe"


@pytest.fixture
def classroom(graded, tmp_path):
    return Classroom(shutil.copytree(graded, tmp_path / "classe"))


def exporter(classroom, format, target, *more):
    options = ["--classe", classroom.root, "--format", format, "--vers", target, *more]
    return main(["exporter", "tp2", *map(str, options)])


def test_feedback_shows_one_case_and_no_hidden_test(classroom):
    text = Page(classroom.feedback("dupont-lea", TP)).text
    assert text.count("Attendu") == 1
    assert "la ligne 3" in text
    hidden = assignment(TP).graded_cell("signature").text.partition("BEGIN HIDDEN TESTS")[2]
    lines = [" ".join(line.split()) for line in hidden.split("\n") if len(line.strip()) > 20]
    assert lines
    assert not [line for line in lines if line in text]


def test_marks_given_by_hand_reach_the_export_and_the_pages(classroom, tmp_path, capsys):
    target = tmp_path / "pronote.txt"
    assert exporter(classroom, "pronote", target) == 0
    assert target.read_bytes() == b"Abs\r\n17\r\n"
    assert "provisoire" in capsys.readouterr().err
    with Gradebook(f"sqlite:///{classroom.gradebook_path}") as book:
        book.find_grade(WRITTEN, TP, TP, "dupont-lea").manual_score = 0.5
        book.find_comment(WRITTEN, TP, TP, "dupont-lea").manual_comment = "Justifiez."
        book.db.commit()
    assert exporter(classroom, "pronote", target) == 0
    assert target.read_bytes() == b"Abs\r\n17,5\r\n"
    assert "provisoire" not in capsys.readouterr().err
    assert "Justifiez." in Page(classroom.feedback("dupont-lea", TP)).text
    assert "17,5/20" in Page(classroom.reports(TP) / "rapport.html").text


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_earlier_export_is_replaced(classroom, format):
    target = classroom.root / f"notes.{format}"
    assert [exporter(classroom, format, target) for _ in range(2)] == [0, 0]


def test_a_wrong_call_writes_nothing(classroom, tmp_path, capsys):
    before = classroom.gradebook_path.read_bytes()
    assert exporter(classroom, "csv", classroom.gradebook_path) == 2
    assert classroom.gradebook_path.read_bytes() == before
    assert exporter(classroom, "moodle", tmp_path / "m.csv") == 2
    assert "--feuille" in capsys.readouterr().err
    assert exporter(classroom, "csv", tmp_path / "m.csv", "--feuille", "f.csv") == 2
    assert not (tmp_path / "m.csv").exists()


def test_mastery_adds_up_every_tp(classroom):
    building = mastery(load_term(classroom)).capacities[0]
    assert building.by_tp[TP].share == 3 / 5
    assert building.overall.possible == 5 + building.by_tp["tp1_annuaire"].possible > 5
