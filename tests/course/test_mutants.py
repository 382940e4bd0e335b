"""The cases catch every faulty variant of a solution, and the pupil's own check does too."""

import tomllib
from pathlib import Path
from unittest import mock

import pytest

from autograder.authoring.typical_answers import RIGHT, typical_answers
from autograder.kit.exercices.fonction import Fonction
from tests.course.local_judge import _definitions_before, judge_locally
from tests.course.mutation import mutants, table_mutants
from tests.support import assignment, every_tp, solutions

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


@pytest.fixture(autouse=True)
def quick_verdicts(monkeypatch):
    """Endless loops are cut early."""
    monkeypatch.setattr("autograder.kit.observer.garde.LIGNES_PAR_APPEL", 50_000)


def functions(tp):
    return [name for name, e in assignment(tp).tp.exercices.items() if isinstance(e, Fonction)]


def passes(tp, name, program, hidden=True):
    return judge_locally(tp, name, program, hidden, explain=False).etat == "juste"


@every_tp
def test_only_equivalent_mutants_survive(tp):
    path = Path(__file__).parent / "equivalent_mutants" / f"{tp}.toml"
    reasons = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    equivalent = {(name, change) for name, changes in reasons.items() for change in changes}
    tried = [
        (name, f"{change.line} -> {change.other}", passes(tp, name, program))
        for name in functions(tp)
        for change, program in mutants(solutions(tp)[name])
    ]
    assert len(tried) >= 20
    assert {(name, change) for name, change, passed in tried if passed} == equivalent


@pytest.mark.slow
@every_tp
def test_a_slip_that_passes_the_examples_passes_the_hidden_cases_and_many_more_draws(tp):
    prepare = Fonction.preparer
    with mock.patch.object(Fonction, "preparer", lambda e, **o: prepare(e, **o | {"tirages": 80})):
        more_draws = assignment.__wrapped__(tp).hidden
    wrong = [a for a in typical_answers(assignment(tp).folder) if a.cause != RIGHT]
    slips = [(a.exercise, a.cause, a.code) for a in wrong if a.exercise in functions(tp)]
    slips += [(n, *slip) for n in functions(tp) for slip in mutants(solutions(tp)[n], slips=True)]
    assert len(slips) > 100
    unseen = [slip for slip in slips if passes(tp, slip[0], slip[2], hidden=False)]
    # The first draws are the hidden cases themselves.
    with mock.patch.dict(assignment(tp).hidden, more_draws):
        assert [(name, slip) for name, slip, code in unseen if not passes(tp, name, code)] == []


@pytest.mark.parametrize(
    ("tp", "name"), [("tp2_scrabble", "programme_scrabble"), ("tp3_tuiles", "programme_tuiles")]
)
def test_a_wrong_entry_in_a_table_fails_the_examples_and_the_hidden_cases_alone(tp, name):
    tables = {n: v for n, v in _definitions_before(tp, name).items() if isinstance(v, dict)}
    slips = list(table_mutants(solutions(tp)[name], tables))
    assert len(slips) >= 52
    assert [change for change, code in slips if passes(tp, name, code, hidden=False)] == []
    with mock.patch.object(assignment(tp).tp.exercices[name], "exemples", []):
        assert [change for change, code in slips if passes(tp, name, code)] == []
