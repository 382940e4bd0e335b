"""A run that is killed, runs out of disk or meets another run leaves a class that opens."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.classroom.test_class_folder import PROSE, WRONG, mark_by_hand
from tests.grading.support import DICOS, TP2, corriger
from tests.support import filled_copy, gradebook_of, save

pytestmark = pytest.mark.slow


def dying(how, step, copies, classe):
    script = Path(__file__).with_name("dying_grader.py")
    words = [how, step, "corriger", TP2, copies, "--classe", classe]
    return subprocess.run([sys.executable, script, *map(str, words)], capture_output=True)


def spread(writes, tries):
    return range(1, writes + 1, -(-writes // tries))


def marks(pupils):
    return {name: pupil["note"] for name, pupil in pupils.items()}


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """A class with one manual mark, late copies, and how many writes each kind of run makes."""
    root = tmp_path_factory.mktemp("started")
    first = save(filled_copy(TP2), root / "first" / "dupont_lea.ipynb")
    save(filled_copy(TP2, signature=WRONG), root / "late" / "martin_hugo.ipynb")
    writes = {"new": int(dying("kill", 0, first, root / "classe").stdout.split()[-1])}
    mark_by_hand(root / "classe", "dupont-lea", 0.5, "À préciser.")
    shutil.copytree(root / "classe", root / "whole")
    writes["late"] = int(dying("kill", 0, root / "late", root / "whole").stdout.split()[-1])
    return root, writes


def assert_opens(classe):
    if (classe / "gradebook.db").exists() and (classe / "gradebook.db").stat().st_size:
        with gradebook_of(classe) as gradebook:
            for student in gradebook.students:
                assert len(gradebook.find_submission_notebook(TP2, TP2, student.id).grades) > 0


@pytest.mark.parametrize(("how", "status", "tries"), [("kill", 9, 5), ("disk", 2, 2)])
def test_a_late_run_stopped_anywhere_loses_nothing(started, tmp_path, how, status, tries):
    root, writes = started
    for step in spread(writes["late"], tries):
        classe = shutil.copytree(root / "classe", tmp_path / str(step))
        stopped = dying(how, step, root / "late", classe)
        assert (stopped.returncode, b"Traceback" in stopped.stderr) == (status, False), step
        assert_opens(classe)
        pupils = corriger(root / "late", "--classe", classe)
        assert marks(pupils) == {"DUPONT Lea": 19.5, "MARTIN Hugo": 17}, step
        assert pupils["DUPONT Lea"]["exercices"][PROSE]["commentaire"] == "À préciser."
        assert not list(classe.rglob("*.tmp"))


def test_a_first_run_killed_anywhere_is_completed(started, tmp_path):
    root, writes = started
    for step in spread(writes["new"], 4):
        classe = tmp_path / str(step)
        assert dying("kill", step, root / "first", classe).returncode == 9
        assert marks(corriger(root / "first", "--classe", classe)) == {"DUPONT Lea": 19}, step
        assert_opens(classe)


def test_two_runs_at_once_both_count(started, tmp_path):
    root, _ = started
    commands = [
        [*DICOS, "corriger", TP2, root / c, "--classe", tmp_path] for c in ("first", "late")
    ]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [run.wait() for run in runs] == [0, 0]
    with gradebook_of(tmp_path) as gradebook:
        scores = {one.student_id: one.score for one in gradebook.assignment_submissions(TP2)}
    assert scores == {"dupont-lea": 19, "martin-hugo": 17}
