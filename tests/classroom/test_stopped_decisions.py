"""A decision or an undoing stopped at any write is made whole, and says so."""

import contextlib
import errno
import shutil
from itertools import count
from pathlib import Path

import pytest

from autograder.classroom import changes, run
from autograder.classroom.commit import Operation, Unwritten
from autograder.classroom.folder import Classroom
from tests.classroom.term import PROSE, TP, Teacher, operated, work

LEA, PAUL = "DUPONT Léa", "PETIT Paul"
OPERATIONS = {
    "exchange": lambda classroom: operated(
        classroom, run.amend, TP, [changes.attribute(1, PAUL), changes.attribute(2, LEA)]
    ),
    "undo": lambda classroom: operated(classroom, Operation.travel, False),
}


@contextlib.contextmanager
def disk_full_at(fatal):
    writes, write = count(1), Path.write_bytes

    def write_bytes(path, data):
        if next(writes) >= fatal:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_bytes)
        yield


@pytest.mark.slow
@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize("operation", OPERATIONS)
def test_hand_marks_stay_with_their_copies(tmp_path, operation):
    teacher = Teacher(tmp_path, LEA, PAUL)
    teacher.grade({"dupont_lea.ipynb": work("a"), "petit_paul.ipynb": work("b")})
    teacher.run("copies", "--attribuer", f"1={PAUL}", "--attribuer", f"2={LEA}")
    if operation == "exchange":
        teacher.undo()
    for name, pupil in teacher.run().items():
        teacher.mark(name, pupil["copie"], str(pupil["copie"]))
    for fatal in count(1):
        classroom = Classroom(shutil.copytree(teacher.folder, tmp_path / str(fatal)))
        with disk_full_at(fatal), contextlib.suppress(Unwritten):
            OPERATIONS[operation](classroom)
            break
        [results] = operated(classroom, run.grade, run.Request(TP, [], classroom.root))
        assert [pupil.copy for pupil in results.pupils] == (
            [1, 2] if operation == "undo" else [2, 1]
        )
        for pupil in results.pupils:
            [answer] = [one for one in pupil.exercises if one.exercise.nom == PROSE]
            assert (answer.points, answer.comment) == (pupil.copy, str(pupil.copy)), fatal
    assert fatal > 3
