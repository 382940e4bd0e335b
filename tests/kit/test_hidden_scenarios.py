"""A failed hidden test shows what was asked of the program, and never its own text."""

import pytest

from autograder.kit.api import Objet, Scenario
from tests.support import observer_of

STACK = "class x:\n    def mettre(self, v): pass\n    def haut(self): return 0"


@pytest.mark.parametrize(
    ("code", "steps", "shown"),
    [
        ("x = 3", ["assert abs(x - 17.64) < 0.1"], ""),
        ("x = 3", ["assert x == 17.64"], "x vaut 3"),
        ("x = 3", ["assert x[0] > 17.64"], "TypeError"),
        (
            STACK,
            ["p = x()", "assert p.haut() < 17.64", "p.mettre(5)", "assert p.haut() == 5"],
            "p.mettre(5)",
        ),
    ],
)
def test_a_hidden_assertion_is_not_shown(code, steps, shown):
    verdict = Objet("x", "X", 1).juger(observer_of(code), [Scenario(*steps)])
    assert verdict.etat != "juste" and shown in verdict.texte
    assert "17.64" not in verdict.texte and "assert " not in verdict.texte
