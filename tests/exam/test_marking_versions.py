"""`dicos corriger` on a test in versions, with simulated copies."""

import json
import re
import shutil

import pytest

from autograder.classroom.folder import Classroom
from autograder.cli import main
from autograder.grading.marking import Marker
from autograder.grading.workers import Job
from autograder.intake.versions import Versions
from autograder.sandbox.wasm import WasmRuntime
from autograder.tp.assignment import Assignment
from autograder.tp.notebook import read_cells
from tests.classroom.conftest import in_process  # noqa: F401
from tests.exam.support import copy_of, lay_out, only, solutions, without_metadata
from tests.support import grade_id, gradebook_of, save

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lay_out(tmp_path)


@pytest.fixture
def dicos(root, capsys):
    def run(command, *words):
        assert main([command, "ds1", *words, "--classe", "1G3", "--json"]) == 0
        run.summary = json.loads(capsys.readouterr().out)
        return {pupil["nom"]: pupil for pupil in run.summary["eleves"]}

    return run


def hand_in(root, **copies):
    for name, notebook in copies.items():
        save(notebook, root / "copies" / f"{name}.ipynb")
    return "copies"


def is_code(cell):
    return cell["cell_type"] == "code"


def anonymous(answers):
    """Nothing of the statement is left: no docstring, no annotation, no name of a variable."""
    texts = {}
    for name, text in answers.items():
        text = re.sub(r'    """.*"""\n|: (dict|list|int|str)\b| -> \w+', "", text)
        for rank, parameter in enumerate(re.search(r"\((.*)\)", text)[1].split(", ")):
            text = re.sub(rf'\b{parameter}\b(?!")', f"x{rank}", text)
        texts[name] = text
    return texts


def bare(root, letter, pupil, answers):
    return only(
        copy_of(root, letter, pupil, answers), lambda c: grade_id(c) in (*answers, "identite")
    )


def test_a_version_is_read_from_what_is_left_of_the_statement(root):
    versions = Versions(Assignment.written_in(root / "corrections" / "ds1"))

    def guess(notebook):
        found = versions.of(read_cells(json.dumps(without_metadata(notebook)).encode()))
        return "".join(found.letters), bool(found.doubt)

    for letter, other in ("AB", "BC", "CA"):
        honest, copied = (copy_of(root, letter, "", solutions(root, x)) for x in (letter, other))
        assert guess(honest) == guess(copied) == guess(only(honest, is_code)) == (letter, False)
        assert guess(only(copied, is_code)) == (letter, True)
        assert guess(bare(root, letter, "", solutions(root, letter))) == (letter, True)
        text = json.dumps(copied).replace(f"Version {letter}", f"Version {other}")
        assert guess(json.loads(text)) == (letter, False)
        assert guess(json.loads(text.replace(f"ds1_{letter}", f"ds1_{other}"))) == (letter, True)
        redrawn = re.sub(r"(assert \w+\()", r"\1 0, ", json.dumps(honest))
        assert guess(json.loads(redrawn))[0] == ""


def test_one_report_for_all_versions_and_nothing_for_a_neighbours_answers(root, dicos):
    pupils = dicos(
        "corriger",
        hand_in(
            root,
            a=copy_of(root, "A", "DUPONT Léa"),
            b=without_metadata(copy_of(root, "B", "MARTIN Zoé")),
            c=copy_of(root, "C", "PETIT Noé", solutions(root, "B")),
            d=copy_of(root, "B", "ROUX Paul", {}),
        ),
    )
    assert {name: (p["version"], p["note"]) for name, p in pupils.items()} == {
        "DUPONT Léa": ("A", 20),
        "MARTIN Zoé": ("B", 20),
        "PETIT Noé": ("C", 0),
        "ROUX Paul": ("B", 0),
    }
    assert not pupils["DUPONT Léa"]["alertes"] and not pupils["MARTIN Zoé"]["alertes"]
    facts = [one for one in dicos.summary["a_regarder"] if one["code"].startswith("version")]
    assert [(one["sujet"], "à la version B" in one["texte"]) for one in facts] == [
        ("PETIT Noé", True)
    ]
    assert [path.name for path in (root / "1G3" / "rapports").glob("*/")] == ["ds1"]
    shown = Classroom(root / "1G3").autograded(pupils["MARTIN Zoé"]["identifiant"], "ds1")
    assert "**Version B**" in shown.read_text(encoding="utf-8")

    # The class holds every version: a latecomer is marked once the test itself is gone.
    save(copy_of(root, "C", "BLANC Eva"), root / "retard.ipynb")
    shutil.rmtree(root / "corrections")
    assert dicos("corriger", "retard.ipynb")["BLANC Eva"]["note"] == 20


@pytest.mark.slow
def test_a_copy_that_hides_its_version_is_flagged_and_the_teacher_has_the_last_word(root, dicos):
    wrong = {"calculer": "def calculer(a, b):\n    return -1"}
    copies = {
        "a": bare(root, "C", "DUPONT Léa", anonymous(solutions(root, "C"))),
        "b": bare(root, "B", "MARTIN Zoé", wrong),
    }
    lea, zoe = dicos("corriger", hand_in(root, **copies)).values()
    assert (lea["version"], lea["note"]) == ("C", 20)
    assert "le plus de points" in " ".join(lea["alertes"])
    assert (zoe["version"], zoe["provisoire"]) == (None, True)
    assert f'--version "{zoe["copie"]}=LETTRE"' in " ".join(zoe["alertes"])

    zoe = dicos("copies", "--version", "b.ipynb=b")["MARTIN Zoé"]
    assert (zoe["version"], zoe["provisoire"], zoe["note"]) == ("B", False, 0)
    assert "version" not in " ".join(zoe["alertes"])
    assert dicos("corriger")["MARTIN Zoé"]["version"] == "B"
    assert main(["copies", "ds1", "--classe", "1G3", "--version", "b.ipynb=Z"]) == 2


def test_a_copy_of_another_draw_is_set_aside(root, dicos):
    text = json.dumps(copy_of(root, "A", "MARTIN Zoé"))
    other = json.loads(re.sub(r"(assert \w+\()", r"\1 0, ", text))
    pupils = dicos("corriger", hand_in(root, dupont_lea_ds1_A=copy_of(root, "A", ""), b=other))
    # The version's letter is no part of the name.
    assert list(pupils) == ["DUPONT Lea"]
    assert "aucune version de ds1" in dicos.summary["ignores"][0]["raison"]


@pytest.mark.slow
def test_disguised_answers_and_a_borrowed_notebook_are_facts_but_one_slip_is_not(root, dicos):
    theirs = anonymous(solutions(root, "B"))
    copies = {
        "a": copy_of(root, "A", "DUPONT Léa", theirs),
        "b": copy_of(root, "B", "MARTIN Zoé", theirs),
        "c": copy_of(root, "B", "PETIT Noé", theirs),
        "d": copy_of(root, "C", "ROUX Paul", {"calculer": theirs["calculer"]}),
    }
    dicos("corriger", hand_in(root, **copies))
    facts = {(one["code"].split("-")[0], one["sujet"]) for one in dicos.summary["a_regarder"]}
    assert facts == {("version", "DUPONT Léa"), ("sujet", "MARTIN Zoé et PETIT Noé")}


@pytest.mark.slow
def test_a_mark_given_by_hand_outlives_regrading_and_reaches_the_export(root, dicos):
    copies = {"a": copy_of(root, "A", "DUPONT Léa"), "b": copy_of(root, "B", "MARTIN Zoé", {})}
    zoe = dicos("corriger", hand_in(root, **copies))["MARTIN Zoé"]
    with gradebook_of(root / "1G3") as gradebook:
        gradebook.find_grade("compter_test", "ds1", "ds1", zoe["identifiant"]).manual_score = 3
        gradebook.db.commit()
    assert dicos("corriger")["MARTIN Zoé"]["note"] == 3
    assert dicos("copies", "--version", "a.ipynb=C")["DUPONT Léa"]["note"] < 10
    assert main(["annuler", "--classe", "1G3"]) == 0
    assert main(["exporter", "ds1", "--classe", "1G3", "--format", "csv", "--vers", "n.csv"]) == 0
    rows = (root / "n.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [row.split(";")[:2] for row in rows] == [["DUPONT Léa", "20"], ["MARTIN Zoé", "3"]]


def test_a_judge_that_fails_in_another_version_costs_no_mark(root, dicos, monkeypatch):
    def fail(*arguments):
        raise ZeroDivisionError

    answers = solutions(root, "A")
    first = next(iter(answers))
    answers[first] = solutions(root, "B")[first]
    version = Assignment.written_in(root / "corrections" / "ds1").versions["A"]
    monkeypatch.setattr(version.versions["B"].tp.exercices[first], "juger", fail)
    monkeypatch.setattr(Job, "marker", lambda _: Marker(version, WasmRuntime(version.released)))
    pupil = dicos("corriger", hand_in(root, a=copy_of(root, "A", "ROUX Paul", answers)))[
        "ROUX Paul"
    ]
    states = [answer["etat"] for answer in pupil["exercices"].values()]
    assert states[0] in ("faux", "erreur") and set(states[1:]) == {"juste"}
