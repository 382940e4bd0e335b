"""What is particular to TP1: its data, its activities and the kit's drawings."""

import ast
import base64
import csv
import re
import shutil
import sys
import types
from xml.etree import ElementTree

import pytest

from autograder.kit.activites.graphiques import dessiner_barres, dessiner_courbes, ecrire_nombre
from autograder.kit.activites.schemas import dessiner_dictionnaire
from autograder.tp.bundle import installed_kit
from tests.support import assignment, run_cell, solutions

TP = "tp1_annuaire"
SVG = "{http://www.w3.org/2000/svg}"


class Notebook:
    """The lesson's tables and the teacher's answers, in a folder that holds the CSV file."""

    def __init__(self, folder, monkeypatch):
        source = assignment(TP).folder
        shutil.copy(source / "contacts.csv", folder)
        monkeypatch.chdir(folder)
        monkeypatch.setitem(sys.modules, "dicos_kit", installed_kit())
        for name in ("tp1_exercices", "tp1_activites"):
            module = types.ModuleType(name)
            monkeypatch.setitem(sys.modules, name, module)
            run_cell((source / f"{name}.py").read_text(encoding="utf-8"), vars(module))
        self.activities, self.shown, self.names = module, [], {}
        module.afficher = self.shown.append
        module.afficher_activite = lambda widget, title: self.shown.append(widget)
        self.run("from tp1_activites import *")
        for cell in assignment(TP).statement:
            if cell.role == "answer":
                self.run(solutions(TP)[cell.exercise])
            elif cell.role == "lesson" and cell.text.startswith(("annuaire = ", "fiches = ")):
                self.run(ast.unparse(ast.parse(cell.text).body[0]))

    def run(self, code):
        run_cell(code, self.names)

    def show(self, code):
        self.run(code)
        return self.shown[-1]

    def text(self, code):
        self.activities.charger_widgets = lambda: None
        return self.show(code).texte.replace("\u00a0", " ")


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    return Notebook(tmp_path, monkeypatch)


def picture(view):
    return ElementTree.fromstring(base64.b64decode(re.search(r'base64,([^"]+)', view.html)[1]))


def test_the_examples_printed_in_the_statement_are_true(notebook):
    prose = "\n".join(cell.text for cell in assignment(TP).statement if cell.kind == "markdown")
    examples = re.findall(r"```python\n(.*?)```", prose, re.S)
    assert len(examples) >= 10
    for example in examples:
        notebook.run(example)


def test_the_checks_call_annuaire_and_fiches_what_the_lesson_does(notebook):
    for name, value in sys.modules["tp1_exercices"].DONNEES.items():
        assert repr(notebook.names[name]) == repr(value)


def test_contacts_are_distinct_and_every_number_is_fictional(notebook):
    folder = assignment(TP).folder
    text = (folder / "contacts.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines()))
    assert rows[:5] == notebook.names["fiches"]
    assert len({row["nom"] for row in rows}) == len({row["numero"] for row in rows}) == len(rows)
    for path in [folder / "contacts.csv", *folder.glob("tp1_*.*")]:
        numbers = re.findall(r"\b0\d(?: \d\d){4}\b", path.read_text(encoding="utf-8"))
        assert {number[:8] for number in numbers} == {"06 39 98"}, path.name


def test_the_live_directory_follows_the_widgets_and_spares_the_original(notebook):
    first, second, output = notebook.show("annuaire_en_direct(annuaire)").children
    (name, add), (number, inverted) = first.children, second.children
    name.value, number.value = "Zoé", "0639981234"
    assert "'Zoé')</code> renvoie <code>None" in output.value
    assert "renvoie <code>'Alice'" in output.value
    add.click()
    assert "'Zoé')</code> renvoie <code>'06 39 98 12 34'" in output.value
    add.click()
    assert "n’a rien changé" in output.value
    inverted.value = True
    assert "34&#x27; → &#x27;Zoé" in output.value
    assert "Zoé" not in notebook.names["annuaire"]


def test_the_live_directory_works_by_arguments_without_widgets(notebook):
    text = notebook.text('annuaire_en_direct(annuaire, "Zoé", "06.39.98.12.34", True, True)')
    assert "'06 39 98 12 34' → 'Zoé'" in text
    assert "changez les arguments" in text
    assert "La clé `'Chloé'` existe" in notebook.text('annuaire_en_direct(annuaire, "chloe")')
    assert "['Bilal', 'Baptiste']" in notebook.text('annuaire_en_direct(annuaire, "B")')


def test_the_live_directory_shows_a_wrong_answer_and_says_so(notebook):
    notebook.run("def numero_de(annuaire, nom):\n    return nom")
    text = notebook.text('annuaire_en_direct(annuaire, "Bilal")')
    assert "renvoie `'Bilal'`. Attention, `numero_de` n’est pas encore juste" in text


def test_activities_name_the_unwritten_functions(notebook):
    functions = ["numero_de", "ajouter_contact", "proprietaire", "inverser", "compter_par_ville"]
    for name in functions:
        notebook.run(assignment(TP).answer_cell(name).released_text)
    text = notebook.text('annuaire_en_direct(annuaire, "Zoé", "06", True, True)')
    text += notebook.text('essayer_sur_la_table("ville_en_tete")')
    assert text.count("puis revenez ici") == len(functions)
    assert all(f"`{name}`" in text for name in functions)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('essayer_sur_la_table("construire_annuaire")', "et 22 autres entrées"),
        ("essayer_sur_la_table(compter_par_ville)", "Lyon : 6 ; Nantes : 6 ; Lille : 8"),
        ('essayer_sur_la_table("regrouper_par_ville")', "'Lyon' → ['Alice', 'Chloé', 'Anouk'"),
        ('essayer_sur_la_table("ville_en_tete")', "Ville en tête : Lille"),
        ('essayer_sur_la_table("inverser")', "Choisissez parmi"),
        ("annuaire_en_direct(fiches)", "doit être un dictionnaire"),
        ('annuaire_en_direct(annuaire, "Zoé", ajouter=True)', "il faut un nom et un numéro"),
        ("comparer_les_durees([20, 10])", "contacts | 10 | 20\nliste (µs)"),
        ("comparer_les_durees(1000)", "Donnez une liste"),
        ("comparer_les_durees([10**9])", "Donnez une liste"),
    ],
)
def test_activities_answer(notebook, call, expected):
    assert expected in notebook.text(call)


@pytest.mark.parametrize(
    "data", [b"nom;numero;ville\nTom;06;Pau\n", "nom,numero,ville\nZoé,06,Pau\n".encode("cp1252")]
)
def test_a_table_saved_again_by_a_spreadsheet_is_explained(notebook, tmp_path, data):
    (tmp_path / "contacts.csv").write_bytes(data)
    assert "tableur" in notebook.text('essayer_sur_la_table("compter_par_ville")')


def test_drawings_keep_text_as_text():
    text = '<b a="1">&'
    views = [
        dessiner_dictionnaire({text: text}, text),
        dessiner_barres({text: 1}, text),
        dessiner_courbes({text: [(1, 1)]}, text, text, text),
    ]
    for view in views:
        assert "<b" not in view.html
        assert text in [label.text for label in picture(view).iter(f"{SVG}text")]


@pytest.mark.parametrize(("keys", "side"), [("abc", "height"), (["Pau", "Metz", "Caen"], "width")])
def test_bars_are_proportional(keys, side):
    _, *bars = picture(dessiner_barres(dict(zip(keys, [4, 1, 0], strict=True)))).iter(f"{SVG}rect")
    tall, short, empty = (float(bar.get(side)) for bar in bars)
    assert (tall, empty) == (4 * short, 0)
    assert short > 0


@pytest.mark.parametrize("top", [0.003, 0.6, 1, 7, 100, 4096, 80000])
def test_curves_fill_their_frame_without_leaving_it(top):
    origin, end = picture(dessiner_courbes({"a": [(0, 0), (top, top)]})).iter(f"{SVG}circle")
    assert (float(origin.get("cx")), float(origin.get("cy"))) == (70, 250)
    assert 350 < float(end.get("cx")) <= 550
    assert 35 <= float(end.get("cy")) < 125


def test_numbers_are_written_in_french():
    numbers = [0, 100, 4096, 80000, 3.14159, 0.02501, 99.99]
    expected = ["0", "100", "4096", "80\u00a0000", "3,14", "0,025", "100"]
    assert [ecrire_nombre(number) for number in numbers] == expected
