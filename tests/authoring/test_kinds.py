"""Every ordinary kind of exercise, written the short way."""

import re

import pytest

from autograder.authoring.trial import Trial
from autograder.kit.enquete.enqueteur import avec_enquete
from autograder.tp.markers import solution_of
from tests.authoring.kinds import ANSWERS, NOTEBOOK, cells_of
from tests.authoring.support import loaded, statement_of
from tests.support import observer_of


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    return loaded(tmp_path_factory.mktemp("kinds"), NOTEBOOK)


def judged(assignment, name, code, hidden=True):
    observer = avec_enquete(observer_of(NOTEBOOK[1].text, code))
    return assignment.tp.exercices[name].juger(
        observer, assignment.hidden[name] if hidden else None
    )


@pytest.mark.parametrize(("name", "code", "state", "diagnosis"), ANSWERS)
def test_an_answer_gets_its_due(kinds, name, code, state, diagnosis):
    verdict = judged(kinds, name, code)
    assert verdict.etat == state
    assert verdict.points == (kinds.tp.exercices[name].points if state == "juste" else 0)
    assert diagnosis in (..., verdict.diagnostic)


@pytest.mark.slow
def test_the_sandbox_gives_the_same_points(kinds, tmp_path):
    trial = Trial(kinds, tmp_path)
    assert trial.correction([]) == ([], {})
    for name, code, state, _ in ANSWERS:
        verdict = trial.marker.mark(trial.copy({name: code}), [name]).answers[name].verdict
        assert verdict.points == (kinds.tp.exercices[name].points if state == "juste" else 0), code


@pytest.mark.slow
def test_an_answer_that_may_be_right_but_cannot_be_tried_goes_to_the_teacher(kinds, tmp_path):
    answers = {
        "programme_la_somme_lue": "a = int(input())\nprint(a + int(input()))",
        "choix_les_cles": "choix_les_cles = A, C",
    }
    trial = Trial(kinds, tmp_path)
    marked = trial.marker.mark(trial.copy(answers), answers)
    assert [answer.verdict.etat for answer in marked.answers.values()] == ["a_noter"] * 2
    assert len(marked.flags) == 2


def test_solutions_pass_and_stubs_do_not(kinds):
    for cell in (cell for cell in kinds.cells if cell.role == "answer"):
        assert judged(kinds, cell.exercise, solution_of(cell.text)).etat == "juste"
        assert judged(kinds, cell.exercise, cell.released_text).points == 0


def test_pupils_files_hold_no_solution_hidden_test_or_key(kinds):
    text = statement_of(kinds) + (kinds.folder / "essai_exercices.py").read_text(encoding="utf-8")
    secrets = r"record|on part du|contenu|\[::-1|table\(7|7 x|12\.14|range\(5|AC|\[x\]|peut changer"
    assert re.findall(secrets + "|hachage|hasard", text) == []


def test_in_class_a_choice_is_only_received(kinds):
    right, wrong = (
        judged(kinds, "choix_les_cles", f"choix_les_cles = '{c}'", False) for c in ("AC", "B")
    )
    assert right.provisoire and wrong.provisoire
    assert right.texte.replace("A, C", "B") == wrong.texte


def test_a_scenario_sends_no_expected_value_and_leaves_no_trace(kinds):
    assert "== 2" not in "".join(kinds.tp.exercices["Pile"].exemples[0].appel.etapes)
    observer = observer_of(solution_of(kinds.answer_cell("Pile").text), "p = 'à moi'")
    before = dict(observer.espace)
    assert kinds.tp.exercices["Pile"].juger(observer).etat == "juste"
    assert observer.espace == before


def test_assertions_to_write(tmp_path):
    assignment = loaded(tmp_path, cells_of("""
## Exercice
~~~
def absolue(x):
    return x
# tests cachés
def absolue(x):
    return abs(x)
~~~
~~~
def tester(f):
    assert f(-1) == 1
# démasque : absolue
~~~
"""))  # fmt: skip
    assert "return x" in statement_of(assignment)
    assert not re.search(r"abs\(|f\(-1", statement_of(assignment))
    tests = {"f(-2) == 2": "juste", "f(2) == 2": "faux", "f(-2) == ...": "non_traite"}
    for test, state in tests.items():
        assert judged(assignment, "tester", f"def tester(f):\n    assert {test}").etat == state
