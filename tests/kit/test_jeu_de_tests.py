"""The test-set exercise, on a subject of its own: the quotient of two integers."""

import pytest

from autograder.kit.exercices.jeu_de_tests import TESTS_AU_PLUS, JeuDeTests
from autograder.kit.expliquer.cas import Cas
from tests.support import observer_of

EXERCISE = JeuDeTests(
    "tests",
    "Le quotient",
    points=3,
    champs=("a", "b", "quotient"),
    exemples=[Cas(7, 2, attendu=3)],
    minimum=2,
    familles={"où `a` est négatif": lambda test: test.arguments[0] < 0},
)
FAULTY = {
    "arrondit au plus proche": lambda a, b: round(a / b),
    "arrondit vers zéro": lambda a, b: int(a / b),
    "s’arrête quand a vaut 0": lambda a, b: a // b * a // a,
}
HIDDEN = EXERCISE.preparer(reference=lambda a, b: a // b, fautifs=FAULTY)
COMPLETE = "(5, 3, 1), (-1, 3, -1), (0, 4, 0)"


def judge(value, hidden=HIDDEN):
    return EXERCISE.juger(observer_of(f"tests = {value}"), hidden)


@pytest.mark.parametrize(
    "value",
    [f"[{COMPLETE}]", f"({COMPLETE})", f"{{{COMPLETE}}}", f"[{COMPLETE}, [5, 3, 1], ...]"],
)
def test_a_complete_set_earns_everything_in_any_container(value):
    assert (judge(value).etat, judge(value).points) == ("juste", 3)
    assert judge(value, None).constat.startswith("3 tests nouveaux")


@pytest.mark.parametrize("value", ["...", "[]", "[...]", "[(7, 2, 3)]"])
@pytest.mark.parametrize("hidden", [HIDDEN, None])
def test_a_blank_or_the_examples_earn_nothing(value, hidden):
    assert (judge(value, hidden).etat, judge(value, hidden).points) == ("non_traite", 0)


def test_an_example_catches_nothing_even_beside_a_new_test():
    verdict = judge("[(7, 2, 3), (0, 4, 0)]")
    assert (verdict.points, verdict.diagnostic) == (1, "faute-non-demasquee")
    assert "un programme qui arrondit au plus proche" in verdict.cause


@pytest.mark.parametrize(
    ("extra", "diagnosis", "words"),
    [
        ("(9, 2, 5)", "attendu-faux", "Le bon résultat est `4`"),
        ("(9, 2, 5), (9, 4, 0), (9, 5, 0)", "attendu-faux", "Le bon résultat est `4`"),
        ("(2, 2, True)", "attendu-faux", "Le bon résultat est `1`"),
        ("(7, 2, 4)", "attendu-faux", "L’énoncé donne ici `3`"),
        ("(9, 2)", "test-mal-forme", "(a, b, quotient)"),
        ("'abc'", "test-mal-forme", "(a, b, quotient)"),
        ("(1, 0, 0)", None, "ne prévoit pas cette donnée"),
    ],
)
def test_wrong_tests_are_explained_and_cost_one_share_in_all(extra, diagnosis, words):
    verdict = judge(f"[{COMPLETE}, {extra}]")
    assert (verdict.etat, verdict.points, verdict.diagnostic) == ("faux", 2, diagnosis)
    assert words in verdict.texte


def test_a_wrong_expected_value_catches_nothing():
    assert judge("[(5, 3, 99), (-1, 3, 99), (0, 4, 99)]").points == 0


def test_trying_every_result_earns_nothing():
    verdict = judge("[(a, 3, q) for a in (5, -1, 0) for q in range(-2, 3)]")
    assert (verdict.points, verdict.diagnostic) == (0, "attendu-faux")


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("[(5, 3, 1), (5, 3, 1)]", "1 test nouveau"),
        ("[(5, 3, 1), (0, 4, 0)]", "Il manque un test où `a` est négatif"),
        ("[('5', 3, 1), (0, 4, 0)]", "Il manque un test où `a` est négatif"),
        ("[(5, 3, 1), (5, 3, 2)]", "un autre test attend `2`"),
        ("'des tests'", "doit être une liste"),
        (f"[(a, 1, a) for a in range({TESTS_AU_PLUS + 1})]", f"au plus {TESTS_AU_PLUS}"),
    ],
)
def test_the_class_check_says_what_it_can_see(value, words):
    verdict = judge(value, None)
    assert verdict.etat == "faux"
    assert words in verdict.texte


def test_the_class_check_cannot_tell_a_wrong_result_and_says_so():
    verdict = judge("[(5, 3, 99), (-1, 3, 99)]", None)
    assert verdict == judge("[(5, 3, 1), (-1, 3, -1)]", None)
    assert "ne contrôle pas vos résultats attendus" in verdict.conseil


def test_a_teachers_slip_is_refused():
    with pytest.raises(ValueError, match="au moins un programme"):
        EXERCISE.preparer(reference=lambda a, b: a // b, fautifs={})
    with pytest.raises(ValueError, match="contredit"):
        EXERCISE.preparer(reference=lambda a, b: a % b, fautifs=FAULTY)
