"""The desk's panels, on real class folders and with simulated pupils."""

import base64
import io
import re
import shutil
import zipfile

import ipywidgets as widgets
import pytest

from tests.classroom.conftest import in_process  # noqa: F401
from tests.desk.hands import Hands
from tests.formgrader.support import as_bytes, copy_of
from tests.grading.support import TP2, corriger, new_cell
from tests.lesson.classmates import lesson
from tests.lesson.conftest import small_site, unjudged  # noqa: F401
from tests.support import blank_copy, filled_copy, save

pytestmark = pytest.mark.usefixtures("in_process")
LIST = "Élèves\nDUPONT Léa\nMARTIN Zoé\nPETIT Noé\nROUX Paul\n"
WRONG = "def signature(mot):\n    return 0"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    desks = []
    yield lambda: desks.append(Hands(tmp_path)) or desks[-1]
    for hands in desks:
        hands.desk.bench.close()


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Two exercises count. Léa has both, Zoé one, and an unsigned file both."""
    root = tmp_path_factory.mktemp("graded")
    save(copy_of("Léa"), root / "copies" / "dupont_lea.ipynb")
    save(copy_of("Zoé", signature=WRONG), root / "copies" / "martin_zoe.ipynb")
    save(copy_of("personne"), root / "copies" / "sans nom.ipynb")
    (root / "liste.csv").write_text(LIST, encoding="utf-8")
    options = ["--liste", root / "liste.csv", "--exercices", "1,signature"]
    corriger(root / "copies", "--classe", root / "1G3", *options)
    return root / "1G3"


@pytest.fixture
def hands(graded, tmp_path, opened):
    shutil.copytree(graded, tmp_path / "1G3")
    return opened()


def delivered(hands):
    link = hands.soup().select_one("a[data-once]")
    return link["download"], base64.b64decode(link["href"].partition(",")[2])


def test_what_was_typed_outlives_a_change_of_tab_and_a_reload(opened):
    hands = opened()
    hands.set("Nom", "1re NS")
    hands.open("Tournoi")
    hands.click("Lancer le tournoi")
    assert "Choisissez d’abord les copies" in hands.answer
    reloaded = opened()
    assert reloaded.find(widgets.Text, "Nom").value == "1re NS"
    assert "Le tournoi du pendu" in reloaded.text


@pytest.mark.parametrize(
    ("copies", "class_list"),
    [
        ({"photos.zip": b"PK"}, {}),
        ({"cours.pdf": b"%PDF"}, {}),
        ({"dossier/notes.docx": b""}, {}),
        ({"a.ipynb": as_bytes(blank_copy("tp3_tuiles"))}, {}),
        ({"a.ipynb": as_bytes(blank_copy(TP2))}, {"liste.xlsx": b"PK\x03\x04"}),
    ],
)
def test_a_wrong_file_is_cited_by_its_name(opened, tmp_path, copies, class_list):
    hands = opened()
    hands.set("Nom", "1G3")
    hands.set("TP", TP2)
    hands.give("Choisir les copies", copies)
    hands.give("Choisir la liste", class_list)
    hands.click("Corriger")
    assert next(iter(class_list or copies)).split("/")[0] in hands.answer
    assert not re.search(r"dicos|--|[/\\]", hands.answer)
    assert not (tmp_path / "1G3").exists()


@pytest.mark.slow
def test_a_name_being_typed_is_left_alone_then_attributed(hands):
    field = hands.shown(widgets.Combobox)[0]
    field.value = "Inconnu"
    hands.click("Attribuer")
    assert "ne figure pas dans la liste" in hands.answer
    assert hands.shown(widgets.Combobox) == [field]
    assert field.value == "Inconnu"
    field.value = "noe petit"
    hands.click("Attribuer")
    assert "À regarder" not in hands.text
    hands.open("Élèves et copies")
    assert hands.rows()["pupil PETIT Noé"] == ["PETIT Noé", "20", "sans nom.ipynb"]


@pytest.mark.slow
def test_a_dismissed_warning_stays_away_until_undone(hands, opened):
    hands.click("Vu")
    assert "À regarder" not in opened().text
    hands.click("Revenir en arrière")
    assert "À regarder" in hands.text


@pytest.mark.slow
def test_each_decision_moves_only_its_pupil_and_can_be_undone(hands):
    hands.open("Élèves et copies")
    before = hands.marks()
    assert (before["DUPONT Léa"], before["ROUX Paul"]) == ("20", "Abs")

    def check(changed):
        assert hands.marks() == before | changed
        assert all(name in hands.answer for name in changed if before.get(name, "Abs") != "Abs")
        hands.click("Revenir en arrière")
        assert hands.marks() == before

    hands.pick("MARTIN Zoé")
    hands.click("Dispenser")
    check({"MARTIN Zoé": "Disp"})
    [box for box in hands.shown(widgets.Checkbox) if box.value][1].value = False
    hands.click("Compter ces exercices")
    check({"MARTIN Zoé": "20"})
    hands.pick("DUPONT Léa")
    hands.shown(widgets.Combobox)[0].value = "ROUX Paul"
    hands.click("Attribuer")
    check({"DUPONT Léa": "Abs", "ROUX Paul": "20"})
    hands.click("Retirer cette copie")
    assert hands.marks()["DUPONT Léa"] == "Abs"
    hands.pick("dupont_lea.ipynb")
    hands.click("Remettre cette copie")
    assert hands.marks() == before


@pytest.mark.slow
def test_versions_and_retakes(hands):
    hands.give("Choisir les copies", {"dupont_lea.ipynb": as_bytes(copy_of("L", signature=WRONG))})
    hands.click("Corriger")
    assert re.search(r"1 note a changé.*DUPONT Léa.*20", hands.answer)
    hands.open("Élèves et copies")
    lower = hands.marks()["MARTIN Zoé"]
    assert hands.marks()["DUPONT Léa"] == lower
    hands.pick("DUPONT Léa")
    hands.click("Compter cette version")
    assert hands.marks()["DUPONT Léa"] == "20"
    for rule, mark in [("garder la dernière", lower), ("garder la meilleure", "20")]:
        hands.option(rule)
        hands.click("Appliquer")
        assert hands.marks()["DUPONT Léa"] == mark


@pytest.mark.slow
def test_another_class_gets_a_question_and_a_way_back(hands):
    others = ["BLANC Ana", "NOIR Eli", "VERT Ugo", "GRIS Max"]
    hands.give("Choisir les copies", {f"{n}.ipynb": as_bytes(copy_of(n)) for n in others})
    hands.give("Choisir la liste", {"1G4.csv": "\n".join(["Élèves", *others]).encode()})
    hands.click("Corriger")
    assert "Est-ce bien la même classe" in hands.answer
    hands.click("Ne rien changer")
    hands.open("Élèves et copies")
    before = hands.rows()
    assert "pupil BLANC Ana" not in before
    hands.open("Corriger")
    hands.click("Corriger")
    hands.click("Corriger quand même")
    hands.open("Élèves et copies")
    assert hands.marks()["BLANC Ana"] == "20"
    hands.click("Revenir en arrière")
    assert hands.rows() == before


@pytest.mark.slow
def test_the_tournament_plays_the_copies_already_graded(opened, tmp_path):
    save(filled_copy("tp5_solveur"), tmp_path / "dupont_lea.ipynb")
    options = ["--classe", tmp_path / "1G3", "--exercices", "1"]
    corriger(tmp_path / "dupont_lea.ipynb", *options, tp="tp5_solveur")
    hands = opened()
    hands.open("Tournoi")
    hands.option("Un essai rapide")
    hands.click("Lancer le tournoi")
    assert "1 solveur classé" in hands.answer
    assert hands.soup().select_one("a.action")["href"] == "/classes/1G3/tournoi.html"
    assert "DUPONT" in (tmp_path / "1G3" / "tournoi.html").read_text(encoding="utf-8")


def test_the_statement_comes_without_the_correction(opened):
    hands = opened()
    hands.open("Distribuer")
    hands.set("TP", TP2)
    hands.click("Télécharger l’énoncé")
    name, data = delivered(hands)
    assert name == f"{TP2}.zip"
    notebooks = [n for n in zipfile.ZipFile(io.BytesIO(data)).namelist() if n.endswith(".ipynb")]
    assert notebooks == [f"{TP2}.ipynb"]
    hands.click("Télécharger le corrigé")
    assert delivered(hands)[0] != name


@pytest.mark.slow
def test_a_teachers_notebook_becomes_a_tp_whose_statement_follows_it(opened, tmp_path):
    code = ["def double(x):\n    return 2 * x", "assert double(2) == 4\nassert double(0) == 0"]
    cells = [new_cell("Écrivez `double`.", "markdown"), *map(new_cell, code)]
    hands = opened()
    hands.open("Mes TP")
    hands.click("Créer le TP")
    assert "Choisissez d’abord un notebook" in hands.answer
    hands.give("Choisir le notebook", {"Les boucles.ipynb": as_bytes({"cells": cells})})
    hands.click("Créer le TP")
    assert "double" in hands.answer
    assert "Prêt à distribuer" in hands.text
    source = tmp_path / "corrections" / "les_boucles" / "les_boucles.ipynb"
    source.write_bytes(source.read_bytes().replace(b"crivez", b"crivez vite"))
    hands.open("Distribuer")
    hands.click("Télécharger l’énoncé")
    statement = zipfile.ZipFile(io.BytesIO(delivered(hands)[1])).read("les_boucles.ipynb")
    assert b"crivez vite" in statement
    assert b"2 * x" not in statement


@pytest.mark.slow
def test_a_shipped_tp_is_adapted_with_the_exercises_ticked(opened):
    hands = opened()
    hands.open("Mes TP")
    hands.option("À partir d’un TP de Dicos")
    hands.set("Modèle", TP2)
    for box in hands.shown(widgets.Checkbox)[2:]:
        box.value = False
    hands.set("Nom du TP", "Scrabble allégé")
    hands.click("Créer le TP")
    hands.open("Corriger")
    assert hands.find(widgets.Dropdown, "TP").value == "scrabble_allege"
    assert len(hands.shown(widgets.Checkbox)) == 2


def test_a_lesson_is_prepared_found_and_stopped(opened, tmp_path, small_site, unjudged):  # noqa: F811
    hands = opened()
    hands.open("Séance en direct")
    hands.click("Créer la classe")
    assert "Donnez un nom" in hands.answer
    hands.set("Nom", "1re NSI")
    hands.set("TP", TP2)
    hands.give("Choisir la liste", {"liste.csv": LIST.encode()})
    hands.click("Créer la classe")
    assert "déjà connue (4 élèves)" in hands.text
    assert hands.soup().find("a", string="Lancer la séance")["href"] == f"/seance/1re%20NSI/{TP2}"

    with lesson(TP2, tmp_path / "1re NSI") as teacher:
        hands = opened()
        assert teacher.pupils.removeprefix("http://") in hands.text
        hands.click("Arrêter la séance")
        hands.click("Oui, arrêter")
    assert "La séance est arrêtée" in hands.answer
    assert "Lancer la séance" in hands.text
