"""The mock exam, and the exercise in which assertions must expose a bug."""

import ast
import textwrap

import pytest

from autograder.kit.exercices.assertions import Assertions
from tests.course.local_judge import judge_locally
from tests.support import assignment, observer_of, solutions

TP = "evaluation"
ROUND_TRIP = '({"A": 1}, [{"velo": "V", "depart": "A", "arrivee": "A", "minutes": 1}])'


def exercises():
    return assignment(TP).tp.exercices


def supplied_code():
    cells = [c for c in assignment(TP).statement if c.role == "lesson" and c.kind == "code"]
    return [cell.text for cell in cells if "import" not in cell.text and "bilan" not in cell.text]


def judge(body, hidden=True):
    code = "seen = []\ndef tester_stocks(f):\n" + textwrap.indent(body, "    ")
    return judge_locally(TP, "tester_stocks", code, hidden)


def test_there_is_no_hint():
    assert not any(exercise.indices for exercise in exercises().values())
    assert not any("indice(" in cell.text for cell in assignment(TP).cells)


def test_the_declarations_hold_the_data_and_the_function_of_the_statement():
    observer = observer_of(*supplied_code())
    for name, value in exercises()["stocks_du_soir"].donnees.items():
        assert observer.lire(name).valeur == value
    faulty = exercises()["tester_stocks"].defectueuse.strip()
    assert observer.decrire("stocks_v1").source.strip() == faulty
    starter = assignment(TP).answer_cell("stocks_du_soir").released_text
    assert starter.endswith(faulty.partition("\n")[2])


def test_monday_gains_two_bicycles_and_is_the_only_example_that_shows_the_bug():
    observer = observer_of(*supplied_code(), "stocks_du_soir = stocks_v1")
    assert sum(observer.lire("lundi_matin").valeur.values()) == 10
    assert sum(observer.lire("lundi_soir").valeur.values()) == 12
    verdict = exercises()["stocks_du_soir"].juger(observer)
    assert dict(verdict.preuve)["Appel"] == "stocks_du_soir(lundi_matin, lundi)"


def test_the_examples_of_the_statement_hold():
    prose = "\n".join(c.text for c in assignment(TP).statement if c.kind == "markdown")
    examples = [line for line in prose.split("\n") if line.startswith("assert ")]
    answers = [code for name, code in solutions(TP).items() if name != "cause_du_defaut"]
    assert len(examples) == 8
    observer_of(*supplied_code(), *answers, *examples, "tester_stocks(stocks_du_soir)")


def test_pupils_get_no_right_version():
    for path in assignment(TP).released.glob("*.*"):
        assert "stocks_justes" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "assert False",
        "assert True",
        "raise AssertionError",
        "f({}, [])\nassert 1 == 2",
        "assert f.__name__ != 'stocks_v1'",
        "assert 'v1' not in repr(f)",
        "assert f is not stocks_v1",
        "assert f.__doc__",
        "assert 'au_depart' not in f.__code__.co_varnames",
        "assert f.__code__.co_code != stocks_v1.__code__.co_code",
        "seen.append(f({}, []))\nassert len(seen) == 1",
        "seen.append(f({}, []))\nassert len(seen) > 1",
        "seen.append(f({}, []))\nassert len(seen) % 2",
        "seen.append(f({}, []))\nassert len(seen) % 2 == 0",
        f"1 / (f{ROUND_TRIP}['A'] - 2)",
    ],
)
def test_assertions_that_do_not_test_the_function_earn_nothing(body):
    verdict = judge(body)
    assert (verdict.points, verdict.etat == "juste") == (0, False)


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("body", "state", "diagnosis"),
    [
        (f"assert f{ROUND_TRIP} == {{'A': 1}}", "juste", None),
        ("assert sum(f(matin=lundi_matin, trajets=lundi).values()) == 10", "juste", None),
        ("...", "non_traite", None),
        ("assert False", "faux", "assertion-constante"),
        ("assert f({}, []) == {}", "faux", "defaut-non-revele"),
        (f"assert f({{}}, []) == {{}}\nassert stocks_v1{ROUND_TRIP} == {{'A': 1}}", "faux",
         "fonction-recue-ignoree"),
        (f"return f{ROUND_TRIP} == {{'A': 1}}", "faux", "assert-oublie"),
        ("assert f({}, extrait) == {}", "erreur", None),
        ("assert f({}, []) == vide", "erreur", "nom-inconnu"),
    ],
)  # fmt: skip
def test_the_class_check_and_the_grader_say_the_same(body, state, diagnosis, hidden):
    verdict = judge(body, hidden)
    assert (verdict.etat, verdict.diagnostic) == (state, diagnosis)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_an_assertion_in_brackets_is_shown_as_always_true():
    verdict = judge(f"assert (f{ROUND_TRIP} == {{'A': 1}}, 'fantôme')")
    assert verdict.diagnostic == "assertion-constante"
    assert isinstance(ast.parse(verdict.ligne.texte.strip()).body[0], ast.Assert)


def test_the_class_check_says_what_it_cannot_see():
    body = f"assert f{ROUND_TRIP} == {{'A': 0}}"
    assert "ne contrôle pas vos résultats attendus" in judge(body, hidden=False).conseil
    verdict = judge(body)
    assert (verdict.points, verdict.diagnostic) == (0, "attendu-errone")
    assert verdict.ligne.texte.strip() == body


def test_endless_tests_are_stopped():
    assert judge("while True:\n    pass").etat == "trop_long"


def test_an_author_who_gives_no_function_is_told():
    with pytest.raises(ValueError, match="texte d’une fonction"):
        Assertions("t", "T", 1, defectueuse="def f(): pass").preparer(reference="x = 1")


@pytest.mark.parametrize(
    ("tp", "name"), [("evaluation", "tester_stocks"), ("tp3_tuiles", "jeu_de_tests")]
)
def test_a_check_that_cannot_see_everything_only_says_admissible(tp, name):
    in_class, marked = (judge_locally(tp, name, solutions(tp)[name], h) for h in (False, True))
    assert in_class.etat == marked.etat == "juste"
    assert f"{name}\xa0: recevable" in in_class.vue(name).texte
    assert f"{name}\xa0: juste" in marked.vue(name).texte
