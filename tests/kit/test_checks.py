"""`verifier`, `indice` and `bilan`, and the single file that carries them."""

import ast
import sys
from collections import Counter

import pytest

from autograder.kit.exercices import tp as kit
from autograder.kit.exercices.arret import VerificationEchouee
from autograder.kit.exercices.exercice import Variable
from autograder.kit.exercices.fonction import Fonction
from autograder.kit.exercices.jeu_de_tests import JeuDeTests
from autograder.kit.expliquer.cas import Cas
from autograder.tp.bundle import bundle
from tests.support import observer_of, run_cell

RIGHT = "def double(n):\n    return 2 * n\n"
QUADRUPLE = "def quadruple(n):\n    return double(double(n))\n"


@pytest.fixture
def notebook(monkeypatch):
    """Runs a cell, and returns what it showed."""
    tp = kit.TP(
        "Essai",
        [
            Fonction("double", "Doubler", 2, ["Un.", "Deux."], exemples=[Cas(3, attendu=6)]),
            Fonction("quadruple", "Quadrupler", 1, exemples=[Cas(1, attendu=4)]),
        ],
    )
    namespace = {"verifier": tp.verifier, "indice": tp.indice, "bilan": tp.bilan}

    def run(code):
        run.shown = []
        monkeypatch.setattr(kit, "afficher", run.shown.append)
        run_cell(code, namespace)
        return run.shown[-1]

    return run


def test_a_right_answer_passes_and_a_wrong_one_raises_without_a_traceback(notebook):
    assert notebook(RIGHT + "verifier('double')").texte.startswith("✔ double")
    with pytest.raises(VerificationEchouee) as failure:
        notebook("def double(n): return '<b>' * n\nverifier('double')")
    assert len(failure.value._render_traceback_()) == 1
    assert "&lt;b&gt;&lt;b&gt;" in notebook.shown[0].html


def test_a_wrong_helper_takes_the_blame(notebook):
    with pytest.raises(VerificationEchouee):
        notebook(QUADRUPLE + "def double(n): return n\nverifier('quadruple')")
    assert "`double`, qui n’est pas encore juste" in notebook.shown[0].texte


def test_an_unknown_exercise_lists_the_known_ones(notebook):
    with pytest.raises(VerificationEchouee, match='"double", "quadruple"'):
        notebook("verifier('triple')")


def test_hints_open_one_at_a_time(notebook):
    first = notebook("indice('double')")
    assert "Deux" not in first.texte
    assert (first.html.count("<details"), " open" in first.html) == (2, False)
    assert "Deux" in notebook("indice('double')").texte


def test_the_summary_follows_the_pupils_progress(notebook):
    assert notebook("bilan()").texte.startswith("0 exercice réussi sur 2")
    assert notebook(RIGHT + QUADRUPLE + "bilan()").texte.startswith("2 exercices réussis sur 2")


def test_the_summary_sets_apart_what_only_marking_can_confirm(monkeypatch):
    shown = []
    monkeypatch.setattr(kit, "afficher", shown.append)
    tp = kit.TP("TP", [JeuDeTests("essais", "Tester", 1)])
    run_cell("essais = [(1, 2)]\nbilan()", {"bilan": tp.bilan})
    assert "dont 1 à confirmer" in shown[0].texte
    assert "recevable" in shown[0].html


def test_the_bundle_defines_each_name_once():
    names = Counter()
    for node in ast.parse(bundle(), feature_version=(3, 8)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] += 1
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (n for n in ast.walk(getattr(node, "target", None) or node.targets[0]))
            names.update(n.id for n in stored if isinstance(n, ast.Name))
    assert [name for name, times in names.items() if times > 1] == []


def test_the_bundle_needs_only_the_standard_library_and_nothing_that_a_browser_lacks():
    modules = set()
    for node in ast.walk(ast.parse(bundle())):
        if isinstance(node, ast.Import):
            modules.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            modules.add("." * node.level + node.module.partition(".")[0])
    assert modules - sys.stdlib_module_names <= {"IPython", "ipywidgets"}
    assert not modules & {"threading", "signal", "subprocess", "multiprocessing"}


@pytest.mark.parametrize("visible", [None, lambda value: None])
def test_a_variable_with_a_hidden_control_is_not_called_right(visible):
    variable = Variable("x", "Une valeur", 1, controle=visible)
    tp = kit.TP("TP", [variable])
    if visible:
        tp.confirmer_a_la_correction("x")
    assert "recevable" in variable.juger(observer_of("x = 3")).vue("x").texte
    hidden = variable.preparer(controle=lambda value: None if value == 4 else "Non.")
    assert variable.juger(observer_of("x = 3"), hidden).etat == "faux"
    assert "juste" in variable.juger(observer_of("x = 4"), hidden).apparence
