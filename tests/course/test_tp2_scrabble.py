"""What is particular to TP2: its reference values, outside test cases, and its activities."""

import ast
import json
import subprocess
import sys
from collections import Counter

import pytest

from autograder.kit.activites.tuiles import dessiner_tuiles
from autograder.kit.observer.observateur import ObservateurLocal
from autograder.kit.observer.observation import Appel
from autograder.tp.bundle import installed_kit
from tests.support import assignment, run_cell, shared_data, solutions

TP = "tp2_scrabble"
CODINGAME = ["01", "02", "03", "04", "05", "06", "09"]


@pytest.fixture
def notebook(monkeypatch):
    """The variables of a filled notebook, where there is neither IPython nor ipywidgets."""
    monkeypatch.chdir(assignment(TP).folder)
    monkeypatch.syspath_prepend(assignment(TP).folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setitem(sys.modules, "dicos_kit", installed_kit())
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.delitem(sys.modules, "IPython", raising=False)
    namespace = {"__name__": "__main__"}
    for cell in assignment(TP).statement:
        if cell.role == "answer":
            run_cell(solutions(TP)[cell.exercise], namespace)
        elif cell.kind == "code" and cell.text.startswith(("try:", "# Les points", "def ")):
            run_cell(cell.text, namespace)
    return namespace


@pytest.fixture
def shown(notebook, capsys):
    def run(*cells):
        capsys.readouterr()
        for code in cells:
            run_cell(code, notebook)
        return capsys.readouterr().out

    return run


def pasted(shown, *cells):
    return shown(*cells, "programme_a_coller()").partition("\n")[2]


def run_alone(program, text):
    command = [sys.executable, "-I", "-X", "utf8", "-c", program]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8").stdout


def test_the_tables_are_the_games_and_the_same_in_the_checks(notebook):
    def letters_by_points(table):
        return {p: "".join(sorted(c for c in table if table[c] == p)) for p in table.values()}

    common = {1: "aeilnorstu"}
    english = {2: "dg", 3: "bcmp", 4: "fhvwy", 5: "k", 8: "jx", 10: "qz"}
    french = {2: "dgm", 3: "bcp", 4: "fhv", 8: "jq", 10: "kwxyz"}
    assert letters_by_points(notebook["valeur"]) == common | english
    assert letters_by_points(notebook["valeur_fr"]) == common | french
    named = assignment(TP).tp.exercices["score_mot"].donnees
    assert named == {name: notebook[name] for name in ("valeur", "valeur_fr")}


def test_the_bag_is_the_french_one_without_its_blanks(notebook):
    bag = Counter(sys.modules["tp2_activites"].SAC)
    assert (bag.total(), len(bag), bag["e"], bag["g"], bag["z"]) == (100, 26, 15, 2, 1)


def test_the_examples_of_the_statement_hold(notebook):
    prose = "\n".join(cell.text for cell in assignment(TP).statement if cell.kind == "markdown")
    examples = [line for line in prose.split("\n") if line.startswith("assert ")]
    assert len(examples) >= 15
    for example in examples:
        exec(example, notebook)


def test_exercism_scores(notebook):
    cases = json.loads(shared_data("exercism-scrabble-score.json").read_bytes())["cases"]
    scores = [notebook["score_mot"](c["input"]["word"].lower(), notebook["valeur"]) for c in cases]
    assert len(cases) == 11
    assert scores == [case["expected"] for case in cases]


@pytest.mark.parametrize("number", CODINGAME)
def test_the_program_to_paste_passes_codingame(shown, number):
    given, expected = (
        shared_data(f"codingame/{number}.{end}").read_text(encoding="utf-8")
        for end in ("in", "out")
    )
    assert run_alone(pasted(shown), given) == expected.strip() + "\n"


def test_the_solution_reads_the_largest_input(notebook):
    lines = ("99999", *["ab"] * 99_998, "zebra", "zeorbua")
    observer = ObservateurLocal(notebook, avec_garde=False)
    assert observer.appeler("programme_scrabble", [Appel(saisies=lines)])[0].affiche == "zebra\n"


def test_the_program_to_paste_brings_imports_and_helpers_and_nothing_else(shown):
    program = pasted(
        shown,
        "from collections import Counter\nimport operator as op",
        "def assez(a, b):\n    return op.le(a, b)",
        "def signature(mot):\n    return Counter(mot)",
        "def mot_possible(m, s):\n    return all(assez(m.count(c), s[c]) for c in m)",
        'nom = "DUPONT Léa"',
    )
    assert run_alone(program, "2\nzazou\nazur\nzeorbua\n") == "azur\n"
    defined = {node.name for node in ast.parse(program).body if isinstance(node, ast.FunctionDef)}
    assert "assez" in defined
    assert "score_partie" not in defined
    assert "DUPONT" not in program


def test_a_program_whose_text_is_lost_gets_instructions(shown):
    lost = "exec('def score_mot(m, v): return sum(v[c] for c in m)')"
    assert "Copiez vous-même" in shown(lost, "programme_a_coller()")


@pytest.mark.parametrize("rack", ["zeorbua", "aeinrst", "eeettax"])
def test_the_rack_plays_the_best_word_of_the_whole_lexicon(notebook, shown, rack):
    lexicon = (assignment(TP).folder / "lexique_fr.txt").read_text(encoding="utf-8").split()
    best = notebook["meilleur_mot"](lexicon, rack, notebook["valeur_fr"])
    assert f"Votre solveur joue {best.upper()}," in shown(f"jouer({rack!r})")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('voir_le_score("Cœur")', '`score_mot("coeur", valeur_fr)` renvoie `7`'),
        ("voir_le_score(12)", "entre guillemets"),
        ('jouer("Z É O R B U A", "azur")', "Vous jouez AZUR, pour 13"),
        ('jouer("zeorbua", "zazou")', "Il vous manque des tuiles"),
        ('jouer("zeorbua", "zrb")', "pas dans notre lexique"),
        ('jouer("kkk")', "aucun mot"),
        ('jouer("abcdefgh")', "pas plus de 7"),
        ('jouer("<b>")', "que des lettres"),
        ("plus_grandes_familles()", "`aeginrs`"),
    ],
)
def test_activities_without_widgets(shown, call, expected):
    assert expected in shown(call)


def test_the_solution_can_be_hidden(shown):
    text = shown("jouer(solution=False)")
    assert "Votre chevalet" in text
    assert "solveur" not in text


@pytest.mark.parametrize("call", ["voir_le_score()", "jouer()", "programme_a_coller()"])
def test_activities_wait_for_the_pupils_functions(shown, call):
    assert "revenez ici" in shown("def score_mot(mot, valeur):\n    pass", call)


def test_tiles_say_their_points_in_words_too():
    view = dessiner_tuiles("JAZZ", {"j": 8, "a": 1, "z": 10}, jokers=[3], estompees=[0])
    assert view.texte == "J (8, de côté) A (1) Z (10) Z (0, joker)"
