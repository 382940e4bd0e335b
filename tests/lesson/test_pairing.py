"""Two copies made into one, and what the grid judges again after a save."""

import random

import pytest

from autograder.lesson.pairing import merged
from autograder.lesson.saves import Save
from autograder.lesson.watch import _affected
from autograder.tp.cell import code
from autograder.tp.notebook import as_notebook
from tests.grading.support import TP2
from tests.support import assignment

TP = assignment(TP2)
FUNCTIONS = ["score_mot", "signature", "mot_possible"]


def written(answers):
    return [c.in_a_copy(answers[c.grade_id]) if c.grade_id in answers else c for c in TP.blank_copy]


def worked(chance, author):
    """A save and its answers, each in its own cell or in one added anywhere."""
    answers = {n: f"def {n}():\n    return {author!r}" for n in FUNCTIONS if chance.random() < 0.6}
    inside = {name: text for name, text in answers.items() if chance.random() < 0.7}
    cells = written(inside)
    for text in [*(set(answers.values()) - set(inside.values())), f"brouillon_{author} = 1"]:
        cells.insert(chance.randint(0, len(cells)), code(text))
    return Save.of(as_notebook(cells)), answers


@pytest.mark.parametrize("seed", range(40))
def test_nothing_typed_is_lost_and_only_the_better_answer_runs(seed):
    chance = random.Random(seed)
    (first, ours), (second, theirs) = worked(chance, "a"), worked(chance, "b")
    better = [name for name in theirs if chance.random() < 0.5]
    cells = merged(TP, first, second, better).cells
    run = [cell.text for cell in cells if cell.kind == "code"]
    winners = theirs | ours | {name: theirs[name] for name in better}
    assert {"brouillon_a = 1", "brouillon_b = 1", *winners.values()} <= set(run)
    for text in {*ours.values(), *theirs.values()} - set(winners.values()):
        assert text not in run and any(text in cell.text for cell in cells)
    ids = [cell.grade_id for cell in cells if cell.grade_id]
    assert ids == [cell.grade_id for cell in TP.blank_copy if cell.grade_id]


def test_a_copy_merged_with_itself_is_unchanged():
    save, _ = worked(random.Random(1), "a")
    assert merged(TP, save, save, FUNCTIONS).cells == save.cells


def test_an_answer_is_judged_again_when_a_cell_that_it_uses_changes():
    answers = {
        "signature": "def signature(mot):\n    return compter(mot)",
        "mot_possible": "def mot_possible(mot, lettres):\n    return signature(mot)",
    }
    helped = answers | {"score_mot": "def compter(mot):\n    return {}"}
    assert set(FUNCTIONS) <= set(_affected(TP, written(answers), written(helped))[1])
    edited = answers | {"mot_possible": "def mot_possible(mot, lettres):\n    return 1"}
    assert "signature" not in _affected(TP, written(answers), written(edited))[1]
