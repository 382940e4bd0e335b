"""Real beginners' sorts, many of which change their argument."""

import ast
import json

import pytest

from autograder.authoring.compiler import code, markdown
from tests.authoring.support import loaded
from tests.support import observer_of, shared_data

SOLUTION = "def sort_age(lst):\n    return sorted(lst, key=lambda p: -p[1])"


@pytest.mark.slow
def test_a_sort_that_may_change_its_argument_is_accepted_only_then(tmp_path):
    data = json.loads(shared_data("refactory/sort_age.json").read_bytes())
    tests = [
        f"assert sort_age(*{ast.literal_eval(case['arguments'])}) == {case['expected']}"
        for case in data["examples"]["sort_age"]
    ]

    def refused(option):
        cells = [
            markdown("## Exercice"),
            code(SOLUTION),
            code("\n".join([*tests, option])),
        ]
        exercise = loaded(tmp_path, cells).tp.exercices["sort_age"]
        observers = (observer_of(program) for program in data["correct"].values())
        return sum(exercise.juger(observer).etat != "juste" for observer in observers)

    assert refused("# modifie : permis") == 0
    assert refused("") > len(data["correct"]) / 2
