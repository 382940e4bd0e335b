"""A test from the bank, sat by simulated pupils, from its opening to the marks."""

import base64
import json

import pytest

from autograder.authoring.creation import create
from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from tests.desk.support import until
from tests.exam.support import SEED, copy_of, lay_out, solutions, without_metadata
from tests.lesson.classmates import Page, admitted, lesson

NAMES = ["DUPONT Léa", "PETIT Paul", "ROUX Zoé"]


def received(page):
    files = [base64.b64decode(data).decode() for data in page.copy["files"].values()]
    cells = ["".join(cell["source"]) for cell in page.copy["statement"]["cells"]]
    return "\n".join([*files, *cells, json.dumps(page.call("GET", "lesson"))])


@pytest.mark.slow
def test_each_pupil_gets_one_version_and_its_mark(tmp_path, roster, monkeypatch):
    root = lay_out(tmp_path)
    monkeypatch.chdir(root)
    with lesson("ds1", root / "1G3", roster) as teacher:
        pages = admitted(teacher, *NAMES)
        assert [page.load() for page in pages] == [423] * 3
        teacher.press("ouvrir", minutes="25")
        assert [page.load() for page in pages] == [200] * 3
        letters = [teacher.room.teams[page.copy["key"]].version for page in pages]
        assert sorted(letters) == ["A", "B", "C"]
        for page, letter in zip(pages, letters, strict=True):
            released = root / "notebooks" / "ds1" / letter
            assert page.copy["statement"] == json.loads(next(released.glob("*.ipynb")).read_bytes())
            assert set(page.copy["files"]) == {path.name for path in released.glob("*.py")}
            secrets = [text for one in letters for text in solutions(root, one).values()]
            secrets += ["HIDDEN TESTS", str(SEED)]
            assert [text for text in secrets if text in received(page)] == []

        lea, paul, zoe = pages
        lea.save(copy_of(root, letters[0], NAMES[0]))
        # Paul hands in Léa's notebook, whole.
        paul.save(copy_of(root, letters[0], NAMES[1]))
        teacher.press("temps", eleve=zoe.copy["key"], minutes="8")
        teacher.press("fermer")
        assert (lea.state()["phase"], zoe.state()["phase"]) == ("closed", "open")
        assert zoe.save(without_metadata(copy_of(root, letters[2], NAMES[2]))) == 200
        for page in lea, zoe:
            until(lambda page=page: f'{page.copy["key"]}#e0" class="box right' in teacher.page())
        teacher.finish()
    results = {one.name: one for one in load_results(Classroom(root / "1G3"), "ds1").pupils}
    assert (results[NAMES[0]].mark, results[NAMES[2]].mark) == (20, 20)
    assert results[NAMES[1]].mark <= 10
    assert [bool(results[name].elsewhere) for name in NAMES] == [False, True, False]


@pytest.mark.slow
def test_a_teachers_own_test_is_timed_and_sat_alone(tmp_path, roster, monkeypatch, unjudged):
    monkeypatch.chdir(tmp_path)
    create(tmp_path, "interro", test=True)
    with lesson("interro", tmp_path / "1G3", roster) as teacher:
        assert Page(teacher.pupils).enter(*NAMES[:2]) == 400
        [page] = admitted(teacher, NAMES[0])
        assert page.load() == 423
        teacher.press("ouvrir", minutes="10")
        assert page.load() == 200 and 0 < page.state()["seconds_left"] <= 600
