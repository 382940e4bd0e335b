"""From a wrong copy, through the sandbox, to what the pupil and the teacher each read."""

import html
import re

import pytest

from autograder.classroom.folder import Classroom
from autograder.tp.notebook import read_cells
from tests.grading.support import TP2, corriger, marker
from tests.support import assignment, filled_copy, save, solutions

SLIPS = {
    "score_mot": ("in mot:", "in mot[:6]:"),
    "signature": ("sig[lettre] + 1", "min(sig[lettre] + 1, 3)"),
    "mots_jouables": (".append(mot)", " += mot"),
}
MENDED = "jouables += [mot]"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explained")
    answers = {name: solutions(TP2)[name].replace(*slip) for name, slip in SLIPS.items()}
    copy = save(filled_copy(TP2, **answers), folder / "DUPONT Léa.ipynb")
    (pupil,) = corriger(copy, "--classe", folder / "c").values()
    return copy, pupil, Classroom(folder / "c")


def text_of(path):
    return html.unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8")))


def test_the_pupil_gets_the_run_and_the_teacher_the_edit(graded):
    _, pupil, classroom = graded
    feedback = text_of(classroom.feedback("dupont-lea", TP2))
    assert feedback.count("Voir cet appel pas à pas") == len(SLIPS)
    assert "tour 6" in feedback
    assert MENDED not in feedback + str(pupil)
    assert MENDED in text_of(classroom.reports(TP2) / "rapport.html")


def test_the_solution_lent_for_a_wrong_helper_is_not_shown(graded):
    _, pupil, classroom = graded
    assert "version juste de `signature`" in pupil["exercices"]["mots_jouables"]["message"]
    assert "= sig[lettre] + 1" not in text_of(classroom.feedback("dupont-lea", TP2))


def test_a_hidden_case_is_shrunk_to_the_shortest_that_fails(graded):
    call = re.search(r"score_mot\('(\w+)'.*", graded[1]["exercices"]["score_mot"]["message"])
    assert len(call[1]) == 7
    assert call[1] not in [case.arguments[0] for case in assignment(TP2).hidden["score_mot"]]


def test_explaining_changes_no_mark(graded):
    copy, pupil, _ = graded
    bare = marker(TP2).mark(read_cells(copy.read_bytes()), explain=False).answers
    assert not bare["score_mot"].verdict.cause
    for name in assignment(TP2).hidden.keys() & pupil["exercices"].keys():
        assert pupil["exercices"][name]["points"] == bare[name].verdict.points
