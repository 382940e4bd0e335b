"""In a test, `verifier` shows the example missed or the syntax error, and explains nothing."""

import contextlib

import pytest

from autograder.kit.exercices import tp as kit
from autograder.kit.exercices.arret import VerificationEchouee
from autograder.kit.exercices.fonction import Fonction
from autograder.kit.expliquer.cas import Cas
from tests.support import assignment, run_cell

WRONG = [
    "def double(n):\n    print(2 * n)",
    "def double(n):\n    return str(2 * n)",
    "def double(n):\n    return n / 0",
    "def double(n, m):\n    return 2 * n",
    "def duoble(n):\n    return 2 * n",
]
HELP = ("Cause probable", "À essayer", "Ligne", "<details", "indice")


@pytest.fixture
def shown(monkeypatch):
    def run(code, exam=True, command="verifier"):
        exercise = Fonction("double", "Doubler", 2, ["Secret."], exemples=[Cas(3, attendu=6)])
        tp, views, namespace = kit.TP("Essai", [exercise], controle=exam), [], {"In": [code]}
        monkeypatch.setattr(kit, "afficher", views.append)
        with contextlib.suppress(SyntaxError):
            run_cell(code, namespace)
        try:
            run_cell("command('double')", namespace | {"command": getattr(tp, command)})
        except VerificationEchouee as failure:
            return f"{views[0].texte} {views[0].html} {failure}"
        return f"{views[0].texte} {views[0].html}"

    return run


@pytest.mark.parametrize("code", WRONG)
def test_a_wrong_answer_gets_no_cause_line_or_hint(shown, code):
    assert "Cause probable" in shown(code, exam=False)
    assert not [word for word in HELP if word in shown(code)]
    assert "double(3)" in shown(code) or "duoble" in code


def test_a_syntax_error_and_a_cell_not_run_are_still_shown(shown):
    broken = shown("def double(n)\n    return 2 * n")
    assert "erreur de syntaxe" in broken and "Ligne 1" in broken and "Cause probable" not in broken
    assert "Entrée" in shown("")
    assert "Secret" not in shown("", command="indice")


def test_the_grader_still_explains(shown, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert "Cause probable" in shown(WRONG[0])


def test_the_mock_exam_is_a_test():
    assert assignment("evaluation").tp.controle
