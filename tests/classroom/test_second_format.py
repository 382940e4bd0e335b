"""A class made by release d25d7e4 opens whole. `released/make_2.py` says how it was made."""

import json
import tarfile
from pathlib import Path

import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.lessons import read_roll
from autograder.grading import workers
from tests.classroom.term import TP, Teacher, read_only, typed, work
from tests.classroom.test_stopped_decisions import disk_full_at

TEST = "ds1"


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("released") / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return Teacher(tmp_path)


@pytest.fixture
def released(teacher):
    return json.loads((teacher.root / "resultats.json").read_bytes())


def essentials(document, moves=True, words=True):
    """Marks, comments, explanations, whose each copy is, and who has how many alerts."""
    fields = "nom", "fichier", "etat", "note", "provisoire", "copie", "dispense", "version"
    said = ("message", "diagnostic") * words
    pupils = [
        (
            [pupil[key] for key in fields],
            {
                n: [one[k] for k in ("etat", "points", "commentaire", *said)]
                for n, one in pupil["exercices"].items()
            },
        )
        for pupil in document["eleves"]
    ]
    copies = [{**copy, "original": None} for copy in document["copies"]]
    alerts = sorted(
        one["sujet"] for one in document["a_regarder"] if moves or one["code"][0] != "m"
    )
    return pupils, copies, alerts


def now(teacher, tp, **options):
    teacher.run(tp=tp)
    return essentials(teacher.last, **options)


def test_it_reads_as_it_was_and_grading_again_judges_nothing(teacher, released, monkeypatch):
    monkeypatch.delattr(workers, "mark_all")
    for tp in (TP, TEST):
        assert now(teacher, tp) == essentials(released["now"][tp])
    assert not (teacher.folder / "classe.json").exists()
    for tp, given in ((TP, "retard"), (TEST, TEST)):
        teacher.run("corriger", f"copies/{given}", "--liste", "liste2.csv", tp=tp)
        assert now(teacher, tp, moves=False) == essentials(released["now"][tp], moves=False)
    graded = [pupil for pupil in released["now"][TP]["eleves"] if pupil["max"] == 20]
    assert teacher.scores().items() >= {(p["identifiant"], p["note"]) for p in graded if p["note"]}


@pytest.mark.parametrize("fatal", [1, 2, 3, 4, 5, 6])
def test_a_migration_cut_short_goes_on(teacher, released, fatal):
    with disk_full_at(fatal), pytest.raises(OSError, match="space"):
        Classroom(teacher.folder).read_register()
    assert now(teacher, TP) == essentials(released["now"][TP])
    assert (teacher.folder / "seances" / TP / "roux-zoe" / "copie.ipynb").is_file()


def test_it_is_read_where_it_cannot_be_written(teacher, released):
    with read_only(teacher.folder):
        assert now(teacher, TP) == essentials(released["now"][TP])


@pytest.mark.usefixtures("in_process")
def test_its_history_goes_both_ways(teacher, released):
    teacher.undo("--retablir")
    assert typed(teacher.run()["BLANC Tom"]) == (0, "Sans nom.")
    teacher.undo()
    for expected in released["undone"]:
        teacher.undo()
        for tp in (TP, TEST):
            # What the release no longer had a verdict for is judged today, in today's words.
            assert now(teacher, tp, words=False) == essentials(expected[tp], words=False)


@pytest.mark.usefixtures("in_process")
def test_marks_that_no_row_showed_come_back_with_their_copies(teacher):
    pupils = teacher.run("copies", "--attribuer", "double.ipynb=BLANC Tom", "--reunir", "4")
    assert typed(pupils["BLANC Tom"]) == (1, "En double.")
    assert typed(pupils["PETIT Paul"]) == (1.5, "Bien vu.")
    hugo = teacher.run("amenager", "MARTIN Hugo", "--rattrapage", "derniere")["MARTIN Hugo"]
    assert typed(hugo) == (1, "Moins bien.")
    assert teacher.grade({"blanc_tom.ipynb": work("en retard")})["BLANC Tom"]["copie"] == 10


def test_its_lesson_goes_to_the_pupils_ids(teacher):
    lessons = teacher.folder / "seances"
    old = json.loads((lessons / "eleves.json").read_bytes())["pupils"]
    saves = sorted(path.read_bytes() for path in lessons.glob("*/*/*"))
    roll, names = (
        read_roll(Classroom(teacher.folder)),
        Classroom(teacher.folder).read_register().students,
    )
    assert {names[one]: code for one, code in roll.codes.items()} == {
        p["name"]: p["code"] for p in old
    }
    assert (roll.codes_required, roll.taken) == (True, ["dupont-lea", "petit-paul", "roux-zoe"])
    assert sorted(path.read_bytes() for path in lessons.glob("*/*/*")) == saves
    lesson = json.loads((lessons / TP / "seance.json").read_bytes())
    assert {path.parent.name for path in lessons.glob("*/*/*")} == set(lesson["current"].values())
    assert lesson["current"]["petit-paul"] == "dupont-lea+petit-paul"
    assert lesson["schedule"]["extra_minutes"] == {"roux-zoe": 10}
