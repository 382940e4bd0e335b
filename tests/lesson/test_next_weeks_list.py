"""A corrected or reordered class list never loses a pupil's work, nor hands it to another."""

import contextlib
import tarfile

import pytest

from autograder.classroom.folder import Classroom
from autograder.reports.jobs import undo
from autograder.tp.progress import Progress
from autograder.tp.storage import read_json
from tests.lesson.classmates import Page, entered, last_cell, lesson, work
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("unjudged")
NAMES = ["MARTIN Thomas", "THOMAS Martin", "DUPONT Léa", "DUPONT Léo", "LE GALL Anne", "ROUX Zoé"]


@pytest.fixture
def week(tmp_path):
    @contextlib.contextmanager
    def with_list(*names, tp="tp2"):
        path = tmp_path / "eleves.csv"
        path.write_text("\n".join(["Élèves", *names]), encoding="utf-8")
        with lesson(tp, tmp_path / "1G3", path if names else None) as teacher:
            yield teacher

    return with_list


def leaves(teacher, text, *names):
    page = entered(teacher, *names)
    assert page.save(work(text)) == 200
    return page.codes


def ids(teacher):
    return {pupil.name: pupil.id for pupil in teacher.room.roll.ever.values()}


def merge(teacher, former, present):
    known = ids(teacher)
    address = f"{teacher.start.removesuffix('seance')}eleves/{known[former]}/identite"
    return "go" in teacher.post(address, valeur=known[present])


def test_names_typed_before_there_was_a_list_are_recognised(week):
    with week() as teacher:
        [code] = leaves(teacher, "hers", "lea dupont").values()
    with week(*NAMES) as teacher:
        assert last_cell(entered(teacher, "DUPONT Léa", code=code)) == "hers"


def test_the_teacher_says_whose_name_was_corrected(week):
    with week("DUPOND Léa", "PETIT Paul", "ROUX Zoé") as teacher:
        codes = leaves(teacher, "the pair's", "DUPOND Léa", "PETIT Paul")
    with week("ROUX Zoé", "DUPONT Léo", "DUPONT Léa", "PETIT Paul") as teacher:
        assert "DUPOND Léa n’est plus dans la liste" in teacher.page()
        assert last_cell(entered(teacher, "DUPONT Léo")) is None
        assert not merge(teacher, "ROUX Zoé", "DUPONT Léa")
        assert merge(teacher, "DUPOND Léa", "DUPONT Léa")
        assert "DUPOND" not in teacher.page()
    with week() as teacher:
        assert Page(teacher.pupils).enter("DUPONT Léa") == 202
        assert last_cell(entered(teacher, "DUPONT Léa", code=codes["DUPOND Léa"])) == "the pair's"


def test_what_was_written_under_both_names_is_kept_in_every_tp(week):
    with week("DUPOND Léa") as teacher:
        leaves(teacher, "last week's long work", "DUPOND Léa")
    with week("DUPONT Léa", tp="tp3") as teacher:
        [code] = leaves(teacher, "another TP", "DUPONT Léa").values()
    with week() as teacher:
        entered(teacher, "DUPONT Léa", code=code).save(work("begun again"))
        assert merge(teacher, "DUPOND Léa", "DUPONT Léa")
        cells = entered(teacher, "DUPONT Léa", code=code).copy["notebook"]["cells"]
        assert {"last week's long work", "begun again"} <= {"".join(c["source"]) for c in cells}
    with week(tp="tp3") as teacher:
        assert last_cell(entered(teacher, "DUPONT Léa", code=code)) == "another TP"


def test_the_copy_of_a_pupil_who_left_is_not_marked_as_a_namesakes(week):
    with week("MARTIN Thomas", "THOMAS Martin") as teacher:
        leaves(teacher, "his", "MARTIN Thomas (1)")
    with week("THOMAS Martin") as teacher:
        assert last_cell(entered(teacher, "THOMAS Martin")) is None
        assert "Aucune copie" in teacher.finish()["error"]


def test_a_lesson_begun_with_the_last_release_goes_on(tmp_path, monkeypatch):
    with tarfile.open(ROOT / "tests/classroom/released/format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    [saves] = {path.parent for path in tmp_path.glob("classe/seances/*/seance.json")}
    codes = {p["name"]: p["code"] for p in read_json(saves.with_name("eleves.json"))["pupils"]}
    copies = [read_json(path) for path in saves.glob("*/copie.ipynb")]
    with lesson(saves.name, tmp_path / "classe") as teacher:
        assert entered(teacher, "ROUX Zoé", code=codes["ROUX Zoé"]).copy["notebook"] in copies
        assert "DUPONT Léa et PETIT Paul" in teacher.page()


def test_a_typed_name_outlives_the_undoing_of_a_list(week, tmp_path):
    with week("PETIT Paul", "ROUX Zoé") as teacher:
        leaves(teacher, "his", "PETIT Paul")
    undo(Classroom(tmp_path / "1G3"), Progress())
    with week() as teacher:
        [code] = leaves(teacher, "hers", "DUPONT Léa").values()
    undo(Classroom(tmp_path / "1G3"), Progress(), forward=True)
    undo(Classroom(tmp_path / "1G3"), Progress())
    with week() as teacher:
        assert last_cell(entered(teacher, "DUPONT Léa", code=code)) == "hers"
