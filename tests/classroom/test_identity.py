"""A mark belongs to a copy, and a copy is its content."""

import shutil
import subprocess

import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import HandMark
from autograder.classroom.reading import load_results
from autograder.reports.jobs import set_marks
from tests.classroom.term import BLANK, PROSE, TP, Teacher, alerts, marks, printed, typed, work
from tests.support import filled_copy, save, shared_data

pytestmark = pytest.mark.usefixtures("in_process")
LEA, PAUL, ROUX = "DUPONT Léa", "PETIT Paul", "ROUX Paul"
PAIR = work("du binôme", name=LEA, partner=PAUL)


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path, LEA, PAUL, ROUX)


def test_a_wrong_attribution_put_right_leaves_no_trace(teacher):
    teacher.grade({"petit_paul.ipynb": work("a")})
    teacher.mark(PAUL, 1.5, "Bien.")
    before, late = teacher.run()[PAUL], teacher.files({"paul.ipynb": work("a", wrong=2)})
    paul = teacher.grade(late, "--attribuer", f"paul.ipynb={PAUL}")[PAUL]
    assert "passe de 19,5 à" in alerts(paul)
    pupils = teacher.grade(late, "--attribuer", f"paul.ipynb={ROUX}")
    assert pupils[PAUL] | {"alertes": []} == before
    assert typed(pupils[ROUX]) == (None, None)
    assert teacher.grade()[PAUL] == before


def test_an_attribution_is_for_one_copy_not_for_its_file_name(teacher):
    teacher.grade({"evaluation.ipynb": work("a")}, "--attribuer", f"evaluation.ipynb={LEA}")
    teacher.grade({"evaluation.ipynb": work("b", wrong=1, name=PAUL)})
    for tag in "cd":
        pupils = teacher.grade({"evaluation.ipynb": work(tag)})
    assert pupils[LEA]["note"] == 18 > pupils[PAUL]["note"]
    assert [copy["etat"] for copy in teacher.last["copies"]].count("a_attribuer") == 2
    printed("copies", TP, "--classe", teacher.folder, "--retirer", "evaluation.ipynb", status=2)
    assert teacher.run("copies", "--attribuer", f"evaluation.ipynb #4={ROUX}")[ROUX]["copie"] == 4


def test_a_file_given_again_under_any_name_is_the_same_copy(teacher):
    teacher.grade({"paul.ipynb": work("a")})
    teacher.mark("paul (à attribuer)", 1, "Vu.")
    for name in ("roux_paul.ipynb", "Untitled.ipynb", "Paul Roux (1).ipynb"):
        assert typed(teacher.grade({name: work("a")})[ROUX]) == (1, "Vu.")
    assert len(teacher.last["copies"]) == 1
    assert typed(teacher.grade({"dupont_lea.ipynb": work("a")})[LEA]) == (None, None)


def test_the_order_of_the_list_changes_no_mark(tmp_path):
    teacher = Teacher(tmp_path, "MARTIN Thomas", "THOMAS Martin")
    files = {"martin_thomas.ipynb": work("a"), "thomas_martin.ipynb": work("b", wrong=1)}
    export = shutil.make_archive(tmp_path / "export", "zip", teacher.files(files))
    before = list(marks(teacher.grade(export)).values())
    after = teacher.grade(None, "--liste", teacher.list_of("THOMAS Martin", "MARTIN Thomas"))
    assert marks(after) == {"THOMAS Martin (1)": before[1], "MARTIN Thomas (2)": before[0]}
    assert before[0] > before[1] and not teacher.last["changements"]


def test_a_pupil_keeps_a_copy_when_a_namesake_arrives_or_when_leaving(teacher):
    before = marks(teacher.grade({"dupont_lea.ipynb": work("a"), "petit_paul.ipynb": work("b")}))
    pupils = teacher.grade(None, "--liste", teacher.list_of(LEA, LEA, ROUX, "PETIT Zoé"))
    assert [pupils[name]["note"] for name in (LEA, PAUL)] == [before[LEA], before[PAUL]]
    assert "ne figure pas dans la liste" in alerts(pupils[LEA])


def test_homonyms_exchanged_take_their_hand_marks_along(tmp_path):
    teacher, names = Teacher(tmp_path, LEA, LEA), [f"{LEA} (1)", f"{LEA} (2)"]
    teacher.grade({"a.ipynb": work("a"), "b.ipynb": work("b")})
    teacher.run("copies", "--attribuer", f"a.ipynb={names[0]}", "--attribuer", f"2={names[1]}")
    teacher.mark(names[0], 2, "a")
    teacher.mark(names[1], 0, "b")
    pupils = teacher.run("copies", "--attribuer", f"1={names[1]}", "--attribuer", f"2={names[0]}")
    assert [typed(pupils[name]) for name in names] == [(0, "b"), (2, "a")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_blank_file_never_displaces_work(teacher, order):
    for files in [{"petit_paul.ipynb": BLANK}, {"dupont_lea.ipynb": PAIR}][::order]:
        teacher.grade(files)
    pupils = teacher.grade({"dupont_lea.ipynb": BLANK})
    assert marks(pupils) == {LEA: 18, PAUL: 18, ROUX: None}
    assert "vierge" in alerts(pupils[LEA]) and "vierge" in alerts(pupils[PAUL])


def test_a_pair_is_marked_once_unless_told_apart(teacher):
    teacher.grade({"dupont_lea.ipynb": PAIR})
    classroom = Classroom(teacher.folder)
    assert len(load_results(classroom, TP).to_mark) == 1
    teacher.mark(PAUL, 1.5, "Bien.")
    assert typed(teacher.run()[LEA]) == (1.5, "Bien.") and not load_results(classroom, TP).to_mark
    teacher.run("copies", "--separer", "dupont_lea.ipynb")
    teacher.mark(PAUL, 0.5, "Peu actif.")
    apart = [(1.5, "Bien."), (0.5, "Peu actif.")]
    assert [typed(teacher.grade()[name]) for name in (LEA, PAUL)] == apart
    assert typed(teacher.run("copies", "--reunir", "1")[PAUL]) == apart[0]
    teacher.undo()
    assert typed(teacher.run()[PAUL]) == apart[1]


def test_versions_are_chosen_and_withdrawn_with_their_marks(teacher):
    first = teacher.files({"dupont_lea.ipynb": work("a")})
    teacher.grade(first)
    teacher.mark(LEA, 2, "Première.")
    lea = teacher.grade({"dupont_lea.ipynb": work("b", wrong=1)})[LEA]
    assert "a changé" in alerts(lea) and "en remplace une autre" in alerts(lea)
    teacher.mark(LEA, 1, "Seconde.")
    assert typed(teacher.run("copies", "--choisir", "1")[LEA]) == (2, "Première.")
    assert teacher.grade()[LEA]["alertes"] == []
    assert typed(teacher.run("copies", "--retirer", "1")[LEA]) == (1, "Seconde.")
    assert "n’a plus de note" in alerts(teacher.run("copies", "--retirer", "2")[LEA])
    assert teacher.grade(first)[LEA]["etat"] == "absente"
    assert typed(teacher.run("copies", "--choisir", "1")[LEA]) == (2, "Première.")


def test_an_alert_goes_when_dismissed_or_no_longer_true(teacher):
    def about_identity():
        """These copies hold the correction's code, which is another kind of alert."""
        return [one for one in teacher.last["a_regarder"] if not one["code"].startswith("corrige")]

    files = teacher.files({"dupont.ipynb": work("a"), "roy_zoe.ipynb": work("b")})
    (files / "petit_paul.pdf").write_bytes(b"%PDF")
    teacher.grade(files)
    keys = {one["sujet"]: one["code"] for one in about_identity()}
    assert set(keys) == {LEA, "ROY Zoe", "petit_paul.pdf"}
    results = load_results(Classroom(teacher.folder), TP)
    assert not any("--" in alert.text for alert in results.all_alerts)
    teacher.run("copies", "--vu", keys[LEA])
    longer = teacher.list_of(LEA, PAUL, ROUX, "ROY Zoé")
    assert (
        teacher.grade({"petit_paul.ipynb": work("c")}, "--liste", longer)["ROY Zoé"]["note"] == 18
    )
    assert about_identity() == []


def test_a_notebook_set_aside_is_attributed_without_being_given_again(teacher):
    cell = {"cell_type": "code", "metadata": {}, "source": "x = 1"}
    teacher.grade({"dupont_lea.ipynb": work("a"), "x.ipynb": {"cells": [cell], "nbformat": 4}})
    assert teacher.run("copies", "--attribuer", f"x.ipynb={PAUL}")[PAUL]["note"] == 0
    assert teacher.last["ignores"] == []


def test_one_pupils_exercises_and_exemption_change_nobody_else(teacher):
    before = marks(teacher.grade({"dupont_lea.ipynb": work("a", 2), "petit_paul.ipynb": work("b")}))
    teacher.mark(PAUL, 2)
    pupils = teacher.run("amenager", "dupont", "--exercices", "2-3")
    assert (pupils[LEA]["note"], pupils[PAUL]["note"]) == (20, 20)
    assert pupils[LEA]["max"] < pupils[PAUL]["max"]
    paul = teacher.run("amenager", PAUL, "--dispense")[PAUL]
    assert (paul["note"], paul["dispense"]) == (None, True)
    pupils = teacher.run("amenager", LEA, PAUL, "--sans-dispense", "--exercices", "classe")
    assert marks(pupils) == before | {PAUL: 20}
    assert "passe de" in alerts(teacher.grade(None, "--exercices", "2")[LEA])


def test_a_retake_keeps_the_best_or_the_latest(teacher):
    teacher.grade({"dupont_lea.ipynb": work("a")})
    teacher.mark(LEA, 1)
    teacher.run("amenager", LEA, "--rattrapage", "meilleure")
    lea = teacher.grade({"dupont_lea.ipynb": work("b")})[LEA]
    assert lea["note"] == 19 and "pourrait être la meilleure" in alerts(lea)
    classroom = Classroom(teacher.folder)
    assert lea["provisoire"] and load_results(classroom, TP).to_mark == {(PROSE, 2)}
    for points, best in [(2, 20), (0, 19)]:
        set_marks(classroom, TP, [HandMark(2, PROSE, points)])
        assert [teacher.run()[LEA][key] for key in ("note", "alertes")] == [best, []]
        assert teacher.scores() == {"dupont-lea": best}
    teacher.mark(LEA, 1.5)
    assert [teacher.run()[LEA][key] for key in ("note", "copie")] == [19.5, 1]
    assert teacher.run("amenager", LEA, "--rattrapage", "dernière")[LEA]["note"] == 18


def test_another_class_is_asked_about_and_can_be_undone(teacher, capsys):
    teacher.grade({"dupont_lea.ipynb": work("a")})
    teacher.mark(LEA, 1, "Bien.")
    before, names = teacher.run(), ["ROY Zoé", "BLANC Tom", "FAURE Jade"]
    files = teacher.files({f"{name}.ipynb": work(name) for name in names})
    options = ["--liste", teacher.list_of(*names)]
    for extra in ([], options):
        printed("corriger", TP, files, "--classe", teacher.folder, *extra, status=2)
        assert "--oui" in capsys.readouterr().err and teacher.run() == before
    given = teacher.grade(files, *options, "--oui")
    assert "3 nouvelles copies" in teacher.undo() and teacher.run() == before
    assert [path.name for path in (teacher.folder / "submitted").iterdir()] == ["dupont-lea"]
    teacher.undo("--retablir")
    assert teacher.run() == given


def test_a_first_grading_undone_comes_back_with_its_marks(teacher):
    files = teacher.files({"dupont_lea.ipynb": work("a")})
    teacher.grade(files)
    teacher.mark(LEA, 1, "Bien.")
    teacher.undo()
    assert not (teacher.folder / "rapports" / TP).exists()
    printed("annuler", "--classe", teacher.folder, status=2)
    assert [typed(pupil) for pupil in teacher.grade(files).values()] == [(1, "Bien.")]


def test_a_new_list_reaches_every_tp(tmp_path):
    teacher = Teacher(tmp_path)
    teacher.run(
        "corriger",
        save(filled_copy("tp2_scrabble"), tmp_path / "tp2" / "lea_dupont.ipynb"),
        tp="tp2",
    )
    teacher.grade({"dupont_lea.ipynb": work("a")}, "--liste", teacher.list_of(LEA, PAUL))
    assert marks(teacher.run(tp="tp2")) == {LEA: 19, PAUL: None}
    assert PAUL in (teacher.folder / "rapports/tp2_scrabble/notes.csv").read_text(encoding="utf-8")


def test_git_sees_nothing_of_a_class(teacher):
    if shutil.which("git") is None:
        pytest.skip("git is absent")
    teacher.grade({"dupont_lea.ipynb": work("a")})
    subprocess.run(["git", "init", "-q"], cwd=teacher.root, check=True)
    seen = subprocess.check_output(["git", "status", "--porcelain"], cwd=teacher.root, text=True)
    assert "envoi1" in seen and "classe" not in seen


@pytest.mark.parametrize(
    ("case", "runs", "expected"),
    [
        ("undo-attribuer", ["a", f"b|paul.ipynb={PAUL}", f"b|paul.ipynb={ROUX}"], [None, 18, 4]),
        ("attribuer-remembered", [f"a|evaluation.ipynb={LEA}", "c"], [18, 4, None]),
        ("pair-blank", ["b", "a"], [18, 18]),
        ("swapped-names", ["export.zip"], [18, 4]),
    ],
)
def test_the_shared_cases(tmp_path, case, runs, expected):
    teacher, folder = Teacher(tmp_path), shared_data("").parent / "cases" / "identity" / case
    for given, _, answer in (run.partition("|") for run in runs):
        options = ["--attribuer", answer] if answer else []
        pupils = teacher.grade(folder / given, "--liste", folder / "l.csv", *options)
    assert list(marks(pupils).values()) == expected
    if (folder / "l2.csv").exists():
        pupils = teacher.grade(folder / given, "--liste", folder / "l2.csv")
        assert list(marks(pupils).values()) == expected[::-1]
