"""A syntax error gets the advice that mends its line, or none."""

import pytest

from autograder.kit.exercices.historique import Historique


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ('x = {"Nora" = "06"}', "et non par `=`"),
        ('x = {"Nora" = "06", "Tom" = "07"}', "et non par `=`"),
        ('x = {\n    "Nora" = "06",\n    "Tom" = "07"\n}', "et non par `=`"),
        ('x = {"Nora": "06",\n     "Tom" = "07"}', "et non par `=`"),
        ('x = {"Nora": 06 39 98}', "entre guillemets"),
        ('x = {"Nora": "06" "Tom": "07"}', "une virgule"),
        ('def x(a):\n    if a = "b":\n        pass', "il en faut deux"),
        ("def x(a):\n    if a => 2:\n        pass", "vient en second"),
        ("def x(a):\n    for b in a  # chacun\n        pass", "les deux-points"),
        ("def x(a):\n    if a:\n        pass\n    else a < 2:\n        pass", "`elif` en prend"),
        ("def x(a):\n    if a:\n        pass\n    else if a < 2:\n        pass", "en un mot"),
        ("def x(a):\n    For b in a:\n        pass", "sans majuscule"),
        ("def x(a):\n    if a b:\n        pass", "ne respecte pas la syntaxe"),
        ("def x(a):\n    len(a) = 2", "ne respecte pas la syntaxe"),
        ("def x(a):\n    return (a", "reste ouvert"),
    ],
)
def test_the_advice_fits_the_line(cell, words):
    assert words in Historique({"In": [cell]}, ["x"]).definition_manquee("x").cause
