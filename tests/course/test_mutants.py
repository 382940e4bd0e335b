"""The cases catch every mutant of a solution, except those listed with why they are equivalent."""

import tomllib
from pathlib import Path

from autograder.kit.fonction import Fonction
from tests.course.local_judge import judge_locally
from tests.course.mutation import mutants
from tests.support import assignment, every_tp, solutions


@every_tp
def test_only_equivalent_mutants_survive(tp):
    path = Path(__file__).parent / "equivalent_mutants" / f"{tp}.toml"
    reasons = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    equivalent = {(name, change) for name, changes in reasons.items() for change in changes}
    tried = [
        (name, change, judge_locally(tp, name, program).etat)
        for name, exercise in assignment(tp).tp.exercices.items()
        if isinstance(exercise, Fonction)
        for change, program in mutants(solutions(tp)[name])
    ]
    assert len(tried) >= 20
    assert {(name, change) for name, change, state in tried if state == "juste"} == equivalent
