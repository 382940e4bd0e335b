"""Grading again, late copies, manual marks, names settled: nothing is lost."""

import json
import zipfile

import pytest

from autograder.cli import main
from tests.grading.support import TP2, corriger
from tests.support import filled_copy, gradebook_of, save

PROSE = "cout_du_solveur"
WRONG = "def signature(mot):\n    print(mot)"


@pytest.fixture
def copies(tmp_path):
    save(filled_copy(TP2), tmp_path / "copies" / "dupont_lea.ipynb")
    save(filled_copy(TP2, signature=WRONG), tmp_path / "copies" / "martin_hugo.ipynb")
    return tmp_path / "copies"


@pytest.fixture
def classe(tmp_path):
    return tmp_path / "1re NSI é 100%"


def mark_by_hand(classe, student, points, comment):
    with gradebook_of(classe) as gradebook:
        grade = gradebook.find_grade(PROSE, TP2, TP2, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment(PROSE, TP2, TP2, student).manual_comment = comment
        gradebook.db.commit()


def test_manual_marks_survive_and_a_changed_answer_is_flagged(copies, classe, tmp_path):
    first = corriger(copies, "--classe", classe)
    assert (first["DUPONT Lea"]["note"], first["DUPONT Lea"]["provisoire"]) == (19, True)
    with gradebook_of(classe) as gradebook:
        submission = gradebook.find_submission(TP2, "martin-hugo")
        assert (submission.score, submission.max_score) == (17, 20)
        assert submission.needs_manual_grade
    mark_by_hand(classe, "dupont-lea", 0.5, "À préciser.")

    late = save(filled_copy(TP2), tmp_path / "tard" / "petit_zoe.ipynb")
    second = corriger(copies, late, "--classe", classe)
    lea = second["DUPONT Lea"]
    assert list(second) == ["DUPONT Lea", "MARTIN Hugo", "PETIT Zoe"]
    assert (lea["note"], lea["provisoire"], lea["alertes"]) == (19.5, False, [])
    assert lea["exercices"][PROSE]["commentaire"] == "À préciser."

    rewritten = save(filled_copy(TP2, **{PROSE: "Autre chose."}), tmp_path / "Léa Dupont.ipynb")
    for inputs in ([rewritten], [copies]):
        pupils = corriger(*inputs, "--classe", classe).values()
        [lea] = [pupil for pupil in pupils if pupil["identifiant"] == "dupont-lea"]
        assert (lea["note"], lea["fichier"], len(pupils)) == (19.5, rewritten.name, 3)
        assert any("a changé" in flag for flag in lea["alertes"])
    mark_by_hand(classe, "dupont-lea", 1, "Mieux.")
    lea = corriger("--classe", classe)[lea["nom"]]
    assert lea["note"] == 20
    assert not any("a changé" in flag for flag in lea["alertes"])


def test_a_settled_name_is_remembered_and_takes_its_marks_along(classe, tmp_path):
    roster = tmp_path / "liste.csv"
    roster.write_text("Élèves\nMARTIN Paul\nDURAND Paul\n", encoding="utf-8")
    copy = save(filled_copy(TP2), tmp_path / "paul.ipynb")
    martin, durand, unknown = corriger(copy, "--classe", classe, "--liste", roster).values()
    assert [(p["etat"], p["note"]) for p in (martin, durand)] == [("absente", None)] * 2
    assert "--attribuer" in unknown["alertes"][0]
    mark_by_hand(classe, unknown["identifiant"], 1, "Bien.")
    for options in (["--attribuer", "paul.ipynb=paul durand"], []):
        pupils = corriger(copy, "--classe", classe, *options)
        assert {n: p["note"] for n, p in pupils.items()} == {"MARTIN Paul": None, "DURAND Paul": 20}
        assert pupils["DURAND Paul"]["exercices"][PROSE]["commentaire"] == "Bien."
    assert [path.name for path in (classe / "submitted").iterdir()] == ["durand-paul"]


def test_an_unreadable_file_does_not_replace_a_graded_copy(copies, classe):
    corriger(copies, "--classe", classe)
    (copies / "dupont_lea.ipynb").write_text('{"cells": [')
    lea = corriger(copies, "--classe", classe)["DUPONT Lea"]
    assert lea["note"] == 19
    assert "illisible" in lea["alertes"][0]


def test_only_what_was_set_is_marked_out_of_twenty(copies, classe):
    for options in (["--exercices", "1, 5"], []):
        hugo = corriger(copies, "--classe", classe, *options)["MARTIN Hugo"]
        assert list(hugo["exercices"]) == ["score_mot", "signature"]
        assert (hugo["points"], hugo["max"], hugo["note"]) == (2, 4, 10)
    assert corriger("--classe", classe, "--exercices", "tous")["MARTIN Hugo"]["note"] == 17


def test_a_pairs_copy_in_a_flat_zip_marks_both(classe, tmp_path):
    notebook = filled_copy(TP2, identite='nom = "DUPONT Léa"\nbinome = "MARTIN Hugo"')
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("dupont_lea.ipynb", json.dumps(notebook))
    pupils = corriger(tmp_path / "export.zip", "--classe", classe)
    assert [pupil["note"] for pupil in pupils.values()] == [19, 19]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["tp9", "copies"], "inconnu"),
        ([TP2, "vide"], "Aucune copie"),
        ([TP2, "absent"], "absent"),
        ([TP2], "Il manque les copies"),
        (["tp1", "copies"], "tp2_scrabble"),
        ([TP2, "copies", "--exercices", "1-40"], "aucun exercice"),
        ([TP2, "copies", "--noyau", "autre"], "ne convient pas"),
        ([TP2, "copies", "--attribuer", "Léa"], "FICHIER=NOM"),
    ],
)
def test_a_wrong_call_gets_one_sentence(copies, tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vide").mkdir()
    assert main(["corriger", *words, "--classe", "classe"]) == 2
    output, error = capsys.readouterr()
    assert (output, error.count("\n")) == ("", 1)
    assert cause in error
    assert not (tmp_path / "classe").exists()
