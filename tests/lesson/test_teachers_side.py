"""A simulated class, from the live grid to the marks."""

import json
import subprocess

import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from autograder.lesson import overview
from tests.desk.support import until
from tests.grading.support import DICOS, TP2
from tests.lesson.classmates import Page, Teacher, lesson
from tests.support import blank_copy, filled_copy

PRINTS = "def signature(mot):\n    print({l: mot.count(l) for l in mot})"


def marks(root):
    return {
        p.name: p.points if p.mark is not None else None
        for p in load_results(Classroom(root), TP2).pupils
    }


@pytest.mark.slow
def test_a_lesson_from_the_grid_to_the_marks(tmp_path, roster, monkeypatch):
    monkeypatch.setattr(overview, "_MINUTES_TO_BE_STUCK", 0)
    with lesson("tp2", tmp_path / "1G3", roster) as teacher:
        pair, thomas, martin = (Page(teacher.pupils) for _ in range(3))
        pair.enter("DUPONT Léa", "PETIT Paul")
        thomas.enter("MARTIN Thomas (1)")
        martin.enter("THOMAS Martin (2)")
        # The name cell plays no part: the door said who they are.
        pair.save(filled_copy(TP2, identite='nom = "ROUX Zoé"'))
        thomas.save(filled_copy(TP2, signature=PRINTS))
        faulty = filled_copy(TP2, signature=PRINTS, score_mot="def score_mot(m, v): 1 / 0")
        martin.save(faulty)

        def shown(text):
            for page in (pair, thomas, martin):
                page.state(cell="signature")
            return text in teacher.page()

        until(lambda: shown("La même erreur dans 2 copies"))
        assert "En difficulté" in teacher.page()
        assert "Cause probable" in teacher.page(f"/copies/{thomas.copy['key']}")
        projected = teacher.page("/projection")
        assert "2 copies font la même erreur" in projected
        assert not any(name in projected for name in ("DUPONT", "MARTIN", "Thomas", "ROUX"))
        thomas.save(filled_copy(TP2))
        until(lambda: not shown("La même erreur"))

        teacher.finish()
        assert pair.state()["phase"] == "closed"
        first = marks(tmp_path / "1G3")
        assert first["DUPONT Léa"] == first["PETIT Paul"] == first["MARTIN Thomas (1)"]
        assert (first["ROUX Zoé"], first["THOMAS Martin (2)"] < first["MARTIN Thomas (1)"]) == (
            None,
            True,
        )
        pupils = load_results(Classroom(tmp_path / "1G3"), TP2).pupils
        assert not any(p.flags or "attribué" in " ".join(p.repairs) for p in pupils)

        teacher.press("rouvrir")
        martin.save(filled_copy(TP2))
        teacher.finish()
        assert marks(tmp_path / "1G3") == first | {"THOMAS Martin (2)": first["MARTIN Thomas (1)"]}

        # The copy that counts is the last one saved, even if it was graded once before.
        teacher.press("rouvrir")
        martin.save(faulty)
        teacher.finish()
        assert marks(tmp_path / "1G3") == first
        pupils = load_results(Classroom(tmp_path / "1G3"), TP2).pupils
        [flag] = [flag for pupil in pupils for flag in pupil.flags]
        assert flag.startswith("La note de THOMAS Martin (2) passe de")


@pytest.mark.platform
def test_a_killed_server_loses_no_save_that_it_confirmed(tmp_path, roster):
    def start():
        words = ["seance", "tp2", "--classe", tmp_path / "1G3", "--liste", roster, "--json"]
        command = [*DICOS, *map(str, words), "--hote", "127.0.0.1", "--port", "0"]
        process = subprocess.Popen(command, stdout=subprocess.PIPE)
        addresses = json.loads(process.stdout.readline())
        return process, Teacher(addresses["eleves"], addresses["professeur"])

    process, teacher = start()
    with process:
        page = Page(teacher.pupils)
        statuses = page.enter("DUPONT Léa"), page.save(blank_copy(TP2)), page.save(filled_copy(TP2))
        process.kill()
    assert statuses == (200, 200, 200)
    process, teacher = start()
    with process:
        page.open(teacher.pupils)
        page.load()
        teacher.post(f"{teacher.start}/arret")
    assert page.copy["notebook"]["cells"] == filled_copy(TP2)["cells"]
    assert process.returncode == 0
