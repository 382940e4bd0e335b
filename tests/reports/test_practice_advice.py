"""Feedback and the class report name practice exercises that follow from the mistakes."""

import random
from dataclasses import replace

from autograder.authoring.bank.practice.series import ITEMS
from autograder.classroom.results import ExerciseResult, PupilResult
from autograder.kit.expliquer.verdict import Verdict
from autograder.reports.feedback import feedback_page
from autograder.reports.practice import class_practice, practice_for
from tests.reports.made import Page, answer, pupil, results_of
from tests.support import TP_NAMES, assignment


def advised(one, tmp_path):
    return [advice.item for advice in practice_for(one, results_of(tmp_path, one))]


def test_a_mistake_brings_its_pattern_and_the_question_on_its_cause(tmp_path):
    one = pupil("Léa", answer("signature", "erreur", diagnostic="increment-cle-absente"))
    assert [item.name for item in advised(one, tmp_path)] == ["un_de_plus", "compter_par_longueur"]
    text = Page(feedback_page(results_of(tmp_path, one), one)).text
    assert "Nº 2. Un de plus (question, 2 min), pour reprendre votre exercice 5." in text


def test_a_low_mark_gets_the_easiest_step(tmp_path):
    names = assignment("tp2_scrabble").tp.exercices
    one = pupil("Léa", *(answer(name, "faux", diagnostic="presence-seule") for name in names))
    assert {item.level for item in advised(one, tmp_path)} == {1}


def test_nothing_is_advised_without_a_cause(tmp_path):
    unexplained = pupil("Léa", answer("signature", "faux"), answer("score_mot", "non_traite"))
    assert advised(unexplained, tmp_path) == advised(pupil("Noé"), tmp_path) == []


def test_an_answer_that_the_teacher_accepted_calls_for_nothing(tmp_path):
    accepted = answer("signature", "faux", diagnostic="print-sans-return", hand=("juste", 2))
    assert advised(pupil("Léa", accepted), tmp_path) == advised(pupil("Noé"), tmp_path)


def test_the_class_gets_what_most_of_its_pupils_need(tmp_path):
    tie = answer("meilleur_mot", "faux", diagnostic="egalite-au-dernier")
    perfect = [pupil(name) for name in "ABC"]
    results = results_of(tmp_path, pupil("Léa", tie), pupil("Noé", tie), *perfect)
    first, second = class_practice(results)
    assert {first[0].family.name, second[0].family.name} == {"meilleur"}
    assert ("ex_aequo", 2) in [(item.name, count) for item, count in (first, second)]


def test_any_copy_of_any_tp_gets_at_most_three_exercises_not_yet_done(tmp_path):
    dice = random.Random(0)
    causes = [None, *(cause for item in ITEMS for cause in item.remedies)]
    for tp in map(assignment, TP_NAMES):
        for _ in range(20):
            odds = [dice.choice([0, 0.01, 1]) + 1e-6 for _ in range(3)]
            answers = []
            for name, exercise in tp.tp.exercices.items():
                [state] = dice.choices(["juste", "faux", "non_traite"], odds)
                points = exercise.points * (state == "juste")
                cause = dice.choice(causes) if state == "faux" else None
                verdict = Verdict(state, points, "", diagnostic=cause)
                number = tp.tp.numero(name)
                answers.append(ExerciseResult(exercise, number, verdict, ""))
            one = PupilResult("Léa", "corrigee", exercises=tuple(answers))
            results = replace(results_of(tmp_path, one), assignment=tp)
            names = {advice.item.name for advice in practice_for(one, results)}
            done = {result.exercise.nom for result in answers if result.state == "juste"}
            assert len(names) <= 3 and not names & done
