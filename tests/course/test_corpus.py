"""Each TP's corpus of programs (model-written and model-labelled), as the kit sees it."""

import functools
import tomllib
from collections import Counter

import pytest

from autograder.authoring.typical_answers import CORPUS, RIGHT, typical_answers
from autograder.kit.exercices.fonction import Fonction
from tests.course.local_judge import judge_locally
from tests.support import assignment, every_tp, solutions


@functools.cache
def judged(tp, hidden=True, explain=False):
    answers = typical_answers(assignment(tp).folder)
    return [(a, judge_locally(tp, a.exercise, a.code, hidden, explain)) for a in answers]


def wrong(tp, hidden=True, explain=True):
    return [(a, verdict) for a, verdict in judged(tp, hidden, explain) if a.cause != RIGHT]


@functools.cache
def also_true(tp):
    """By program: the general diagnoses that describe its mistake as well as its `cause` does."""
    tables = tomllib.loads((assignment(tp).folder / CORPUS).read_text(encoding="utf-8"))
    return {e["code"].strip("\n"): e.get("admis", []) for table in tables.values() for e in table}


def fits(tp, answer, verdict):
    return verdict.diagnostic in (answer.cause, *also_true(tp)[answer.code])


def listing(pairs):
    return "\n\n".join(f"[{a.cause}, got {v.diagnostic}]\n{a.code}\n{v.texte}" for a, v in pairs)


def functions(tp):
    exercises = assignment(tp).tp.exercices.values()
    return [e for e in exercises if isinstance(e, Fonction) and e.points]


@every_tp
def test_each_function_has_six_wrong_and_three_right_programs(tp):
    counts = Counter((a.exercise, a.cause == RIGHT) for a, _ in judged(tp))
    for function in functions(tp):
        assert counts[function.nom, False] >= 6, function.nom
        assert counts[function.nom, True] >= 3, function.nom


@every_tp
def test_no_right_program_loses_a_point(tp):
    lost = [(a, v) for a, v in judged(tp) if a.cause == RIGHT and v.etat != "juste"]
    assert not lost, listing(lost)


@every_tp
def test_every_wrong_program_loses_points(tp):
    kept = [
        (answer, verdict) for answer, verdict in wrong(tp, explain=False) if verdict.etat == "juste"
    ]
    assert not kept, listing(kept)


@pytest.mark.slow
@every_tp
def test_no_diagnosis_misleads_with_or_without_hidden_cases(tp):
    pairs = wrong(tp) + wrong(tp, hidden=False)
    misled = [(a, v) for a, v in pairs if v.diagnostic and not fits(tp, a, v)]
    assert not misled, listing(misled)


@pytest.mark.slow
@every_tp
def test_four_wrong_programs_in_five_get_their_cause(tp):
    missed = [(a, v) for a, v in wrong(tp) if not fits(tp, a, v)]
    assert len(missed) <= 0.2 * len(wrong(tp)), listing(missed)


@pytest.mark.slow
@every_tp
def test_each_diagnosis_of_the_tp_has_a_program(tp):
    declared = {piege.code for e in assignment(tp).tp.exercices.values() for piege in e.pieges}
    assert declared - {verdict.diagnostic for _, verdict in wrong(tp)} == set()


@every_tp
def test_the_solution_earns_everything_and_the_stub_nothing(tp):
    for name in assignment(tp).hidden:
        solved = judge_locally(tp, name, solutions(tp)[name])
        assert solved.etat == "juste", (name, solved.texte)
        blank = judge_locally(tp, name, assignment(tp).answer_cell(name).released_text)
        assert (blank.points, blank.etat == "juste") == (0, False), name


@every_tp
def test_copying_the_examples_or_a_constant_earns_nothing(tp):
    for function in functions(tp):
        hidden = assignment(tp).hidden[function.nom]
        assert len(hidden) >= 12, function.nom
        table = {repr(case.arguments): case.attendu for case in function.exemples}
        commonest = Counter(repr(case.attendu) for case in hidden).most_common(1)[0][0]
        for known in ({}, table):
            code = f"def {function.nom}(*a):\n    return {known!r}.get(repr(a), {commonest})"
            assert judge_locally(tp, function.nom, code, explain=False).points == 0, function.nom
