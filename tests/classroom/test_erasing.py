"""After `dicos effacer`, the name is in no byte of the class, and no other mark has moved."""

import contextlib
import gzip
import io
import re
import sqlite3
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.upkeep import rename_class
from autograder.reports.jobs import delete_tp
from autograder.tp.errors import UserError
from tests.classroom.term import TP, Teacher, marks, printed, typed, work

pytestmark = pytest.mark.usefixtures("in_process")
LEA, PAUL = "DUPONT Léa", "PETIT Paul"


def unpacked(data):
    """The bytes, and all that they hold compressed, in use or not."""
    yield data
    if data.startswith(b"\x1f\x8b"):
        yield gzip.decompress(data)
    elif data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        yield from (one for name in archive.namelist() for one in unpacked(archive.read(name)))
    elif data.startswith(b"SQLite"):
        with contextlib.closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            for table in ("entry", "content") if b"hand_mark" in data else ():
                yield from (
                    zlib.decompress(row) for (row,) in database.execute(f"SELECT data FROM {table}")
                )


def traces(folder, pattern):
    """The TP's own text gives a name as an example."""
    found = re.compile(pattern.encode(), re.IGNORECASE)
    example = re.compile(rb"par exemple.{0,40}")
    return [
        path.relative_to(folder)
        for path in folder.rglob("*")
        if found.search(str(path.relative_to(folder)).encode())
        or (
            path.is_file()
            and any(found.search(example.sub(b"", one)) for one in unpacked(path.read_bytes()))
        )
    ]


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("released") / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return Teacher(tmp_path)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        (LEA, r"dupont|Tr.{2,7}s bien vu"),
        (PAUL, r"petit.paul|Paul a moins"),
        ("ROUX Zoé", r"\broux|ponse (de Zo|revue|un\.|deux\.)|préciser\.\""),
        ("MARTIN Hugo", r"martin.hugo|de Hugo|ponse refaite|Parfait\."),
        ("FAURE Jade", r"faure|jade"),
        ("BLANC Tom", r"blanc.tom"),
    ],
)
def test_nothing_of_the_pupil_is_left_and_the_others_keep_their_marks(teacher, name, pattern):
    def others():
        return [
            {n: (p["note"], p["exercices"]) for n, p in teacher.run(tp=tp).items() if n != name}
            for tp in (TP, "ds1")
        ]

    before = others()
    assert traces(teacher.folder, pattern)
    printed("effacer", name, "--classe", teacher.folder, status=2)
    printed("effacer", name, "--classe", teacher.folder, "--oui")
    assert traces(teacher.folder, pattern) == []
    printed("annuler", "--classe", teacher.folder, status=2)
    assert others() == before and name not in teacher.grade() and others() == before


def test_a_partners_own_copy_still_counts_and_a_plain_word_stays(tmp_path):
    teacher = Teacher(tmp_path, LEA, PAUL)
    own = work("du plus petit, dit paul PETIT", wrong=1)
    before = teacher.grade(
        {"petit_paul.ipynb": work("b", name=PAUL, partner=LEA), "dupont_lea.ipynb": own}
    )
    printed("effacer", "paul", "--classe", teacher.folder, "--oui")
    assert marks(teacher.run()) == {LEA: before[LEA]["note"]} and len(teacher.last["copies"]) == 1
    assert not traces(teacher.folder, "paul.petit|petit.paul") and traces(
        teacher.folder, "du plus petit, dit X X"
    )


def test_a_class_is_erased_but_for_the_teachers_own_files(teacher):
    teacher.run()
    (teacher.folder / "plan.txt").write_text("à moi", encoding="utf-8")
    assert "plan.txt" in printed("effacer", "--tout", "--classe", teacher.folder, "--oui")
    assert [path.name for path in teacher.folder.iterdir()] == ["plan.txt"]


def test_a_class_is_renamed_and_a_tp_deleted_until_undone(teacher):
    before = typed(teacher.run()[LEA])
    with pytest.raises(UserError, match="déjà"):
        rename_class(Classroom(teacher.folder), "copies")
    classroom = rename_class(Classroom(teacher.folder), "1re G")
    teacher.folder = classroom.root
    delete_tp(classroom, TP)
    assert list(classroom.read_register().records) == ["ds1"] and not classroom.reports(TP).exists()
    teacher.undo()
    assert typed(teacher.run()[LEA]) == before


def test_a_longer_name_stays_and_a_file_set_aside_goes(tmp_path):
    jean, other = "MARTIN Jean", "MARTIN Jean-Pierre"
    teacher = Teacher(tmp_path, jean, other)
    draft = {"cells": [{"cell_type": "code", "source": "secret = 1"}]}
    teacher.grade({"martin_jean-pierre.ipynb": work("a", name=other), "martin_jean.ipynb": draft})
    before = teacher.run()[other]
    printed("effacer", jean, "--classe", teacher.folder, "--oui")
    assert teacher.run() == {other: before} and not traces(teacher.folder, "secret = 1")


def test_a_folder_that_is_no_class_is_not_erased(tmp_path):
    (tmp_path / "originaux" / "photos").mkdir(parents=True)
    printed("effacer", "--tout", "--classe", tmp_path, "--oui", status=2)
    assert (tmp_path / "originaux" / "photos").is_dir()
