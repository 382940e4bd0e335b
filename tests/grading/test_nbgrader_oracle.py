"""Unmodified nbgrader, with a real kernel and none of our configuration, gives our marks."""

import os
import random
import shutil
import subprocess
import sys
import sysconfig

import pytest

from autograder.authoring.typical_answers import RIGHT, typical_answers
from tests.course.local_judge import judge_locally
from tests.grading.support import automatic_points, mark
from tests.support import assignment, every_tp, filled_copy, gradebook_of, save


def nbgrader(course, *words):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "JUPYTER_CONFIG_DIR": str(course / "config")}
    command = [sys.executable, "-m", "nbgrader", *words]
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")


def wrong_copy(tp, chance):
    """A mistake in every exercise; half marks where the corpus has some."""
    answers = {}
    corpus = typical_answers(assignment(tp).folder)
    for answer in chance.sample(corpus, len(corpus)):
        if answer.cause != RIGHT and answer.exercise not in answers:
            answers[answer.exercise] = answer.code
    for name in list(automatic_points(tp))[1::2]:
        codes = (a.code for a in corpus if a.exercise == name and "while" not in a.code)
        half = (
            c for c in codes if 0 < judge_locally(tp, name, c).points < automatic_points(tp)[name]
        )
        answers[name] = next(half, answers.get(name, ""))
    return filled_copy(tp, **answers)


@pytest.mark.slow
@every_tp
def test_nbgrader_agrees(tp, tmp_path):
    source = tmp_path / "source" / tp
    shutil.copytree(assignment(tp).folder, source, ignore=shutil.ignore_patterns("prof"))
    copies = {"right": filled_copy(tp), "wrong": wrong_copy(tp, random.Random(tp))}
    for student, notebook in copies.items():
        save(notebook, tmp_path / "submitted" / student / tp / f"{tp}.ipynb")
    nbgrader(tmp_path, "generate_assignment", tp)
    nbgrader(tmp_path, "autograde", tp)
    totals = {}
    with gradebook_of(tmp_path) as gradebook:
        for student, notebook in copies.items():
            answers = mark(notebook, tp).answers
            for name in automatic_points(tp):
                theirs = gradebook.find_grade(f"{name}_test", tp, tp, student).auto_score
                ours = answers[name].verdict
                if "une erreur ne se paie qu’une fois" in ours.constat:
                    assert ours.points >= theirs, (student, name)
                else:
                    assert ours.points == theirs, (student, name)
            totals[student] = gradebook.find_submission(tp, student).score
    assert totals["right"] == sum(automatic_points(tp).values()) > totals["wrong"]
