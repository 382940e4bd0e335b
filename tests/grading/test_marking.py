"""The sandbox gives the verdicts that the kit gives, on every TP."""

import multiprocessing
import time

import pytest

from autograder.authoring.typical_answers import typical_answers
from autograder.grading.workers import Job, mark_all
from tests.course.local_judge import judge_locally
from tests.grading.support import TP2, automatic_points, mark
from tests.support import assignment, blank_copy, every_tp, filled_copy


def points(marked):
    return {name: answer.verdict.points for name, answer in marked.answers.items()}


@every_tp
def test_a_perfect_copy_earns_every_automatic_point_with_no_remark(tp):
    marked = mark(filled_copy(tp), tp)
    for name, answer in marked.answers.items():
        expected = "juste" if name in automatic_points(tp) else "a_noter"
        assert answer.verdict.etat == expected, (name, answer.verdict.texte)
    assert sum(points(marked).values()) == sum(automatic_points(tp).values())
    assert (marked.repairs, marked.flags) == ([], [])


@every_tp
def test_a_blank_statement_earns_nothing(tp):
    marked = mark(blank_copy(tp), tp)
    assert {answer.verdict.etat for answer in marked.answers.values()} == {"non_traite"}
    assert (sum(points(marked).values()), marked.repairs, marked.flags) == (0, [], [])


@every_tp
def test_a_perfect_copy_without_metadata_loses_nothing(tp):
    notebook = filled_copy(tp)
    whole = mark(notebook, tp)
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    assert mark(notebook, tp).answers == whole.answers


@pytest.mark.slow
@every_tp
def test_the_sandbox_and_the_kit_agree_on_the_corpus(tp):
    disagreements = []
    for answer in typical_answers(assignment(tp).folder):
        name = answer.exercise
        local = judge_locally(tp, name, answer.code)
        ours = mark(filled_copy(tp, **{name: answer.code}), tp, [name]).answers[name].verdict
        if ours.points != local.points or ours.diagnostic not in (local.diagnostic, answer.cause):
            disagreements.append(f"{answer.code}\nkit: {local.texte}\nsandbox: {ours.texte}")
    assert not disagreements, "\n\n".join(disagreements)


@pytest.mark.parametrize(
    "helper",
    [
        "def signature(mot):\n    print(mot)",
        "def signature(mot):\n    while True: pass",
        "def signature(mot)\n    return 1",
        "def signature(mot):\n    pass",
        "",
    ],
)
def test_a_mistake_is_charged_once(helper):
    lost = {n for n, p in points(mark(filled_copy(TP2, signature=helper))).items() if not p}
    assert lost == {"signature", "cout_du_solveur", "anagrammes", "familles"}


def test_only_the_faulty_helper_is_said_to_be_replaced():
    marked = mark(filled_copy(TP2, signature="def signature(mot): return {}"))
    assert "version juste de `signature`\xa0:" in marked.answers["meilleur_mot"].verdict.constat


def test_a_stray_print_in_a_right_helper_costs_nothing():
    code = "def signature(mot):\n    print(mot)\n    return {l: mot.count(l) for l in mot}"
    marked = mark(filled_copy(TP2, signature=code))
    assert sum(points(marked).values()) == sum(automatic_points(TP2).values())


def test_a_wrong_function_is_not_saved_by_a_right_helper():
    wrong = "def meilleur_mot(dico, lettres, valeur):\n    signature(lettres)\n    return ''"
    marked = mark(filled_copy(TP2, signature="def signature(mot): return 1", meilleur_mot=wrong))
    assert points(marked)["meilleur_mot"] == 0


def test_a_nearly_right_function_earns_half():
    code = "def signature(mot):\n    return {l: mot.count(l) for l in mot} or None"
    verdict = mark(filled_copy(TP2, signature=code)).answers["signature"].verdict
    assert (verdict.etat, verdict.points) == ("faux", automatic_points(TP2)["signature"] / 2)


def test_warm_workers_serve_again_after_one_of_them_died():
    tp = assignment("evaluation")
    copies = {"blank": (Job(tp, tuple(tp.tp.exercices)), tp.blank_copy)}
    for _ in range(2):
        assert dict(mark_all(copies))["blank"].flags == []
        for child in multiprocessing.active_children():
            child.kill()
            child.join()
        time.sleep(0.2)
