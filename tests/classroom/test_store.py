"""One file is the truth; what is derived comes back; a file that cannot be trusted is not read."""

import shutil
import subprocess
import sys

import pytest

from autograder.classroom import verdicts
from autograder.grading import workers
from tests.classroom.conftest import mark_here
from tests.classroom.term import TP, Teacher, printed, read_only, typed, work

pytestmark = pytest.mark.usefixtures("in_process")
LEA, PAUL, ZOE = "DUPONT Léa", "PETIT Paul", "ROUX Zoé"


@pytest.fixture
def teacher(tmp_path):
    teacher = Teacher(tmp_path, LEA, PAUL, ZOE)
    teacher.grade({"dupont_lea.ipynb": work("a")})
    teacher.earlier = {path: path.read_bytes() for path in teacher.folder.glob("*.db")}
    teacher.grade({"petit_paul.ipynb": work("b", wrong=1)})
    teacher.mark(PAUL, 1.5, "Bien.")
    teacher.before = teacher.run()
    return teacher


def spoil(teacher, name, how):
    path = teacher.folder / name
    data = {"empty": b"", "older": teacher.earlier[path], "truncated": path.read_bytes()[:9000]}
    path.write_bytes(data[how]) if how in data else path.unlink()


@pytest.mark.parametrize("how", ["deleted", "empty", "older", "truncated"])
def test_a_lost_gradebook_costs_nothing(teacher, capsys, how):
    scores = teacher.scores()
    spoil(teacher, "gradebook.db", how)
    assert teacher.run() == teacher.before and teacher.scores() == scores
    assert ("Il est refait" in capsys.readouterr().err) == (how != "older")


@pytest.mark.parametrize(
    ("how", "said"),
    [("deleted", "disparu"), ("empty", "abîmé"), ("older", "ancienne"), ("truncated", "abîmé")],
)
def test_a_lost_store_is_named_and_its_backup_offered(teacher, capsys, how, said):
    spoil(teacher, "classe.db", how)
    late = teacher.files({"roux_zoe.ipynb": work("c")})
    for words in (["corriger", TP, late], ["copies", TP]):
        printed(*words, "--classe", teacher.folder, status=2)
        error = capsys.readouterr().err
        assert said in error and "--sauvegarde" in error
    teacher.undo("--sauvegarde")
    assert teacher.run() == teacher.before
    assert typed(teacher.grade(late)[ZOE]) == (None, None)
    printed("annuler", "--sauvegarde", "--classe", teacher.folder, status=2)


def test_an_older_store_with_no_backup_names_its_files_and_gives_nobody_anothers_mark(teacher):
    shutil.rmtree(teacher.folder / "sauvegardes")
    spoil(teacher, "classe.db", "older")
    assert typed(teacher.grade({"roux_zoe.ipynb": work("c")})[ZOE]) == (None, None)
    [lost] = teacher.last["ignores"]
    assert "petit-paul" in lost["fichier"] and "ancienne" in lost["raison"]
    assert teacher.grade(teacher.folder / lost["fichier"])[PAUL]["etat"] == "corrigee"
    assert teacher.last["ignores"] == []


def test_all_that_is_derived_comes_back_without_judging(teacher, monkeypatch):
    def derived():
        names = "source", "release", "submitted", "autograded", "feedback", "rapports"
        paths = (path for name in names for path in (teacher.folder / name).rglob("*"))
        return names, {path: path.read_bytes() for path in paths if path.is_file()}

    names, files = derived()
    for name in names:
        shutil.rmtree(teacher.folder / name)
    monkeypatch.delattr(workers, "mark_all")
    assert teacher.run() == teacher.before and derived()[1] == files


def test_a_read_only_class_is_exported(teacher, tmp_path):
    with read_only(teacher.folder):
        for tp in (TP, "tous"):
            words = "--format", "csv", "--vers", tmp_path / "notes.csv"
            printed("exporter", tp, "--classe", teacher.folder, *words)
            mark = f"{PAUL};{teacher.before[PAUL]['note']:g}".replace(".", ",")
            assert mark in (tmp_path / "notes.csv").read_text(encoding="utf-8")


def test_only_what_changed_is_judged_or_written_even_by_another_engine(teacher, monkeypatch):
    judged = []

    def counting(copies):
        judged.append(len(copies))
        return mark_here(copies)

    monkeypatch.setattr(workers, "mark_all", counting)
    monkeypatch.setattr(verdicts, "_engine", lambda: "a later release")
    pages = {path: path.stat().st_ino for path in teacher.folder.glob("*/dupont-lea/*/*")}
    teacher.grade({"roux_zoe.ipynb": work("c")}, "--liste", teacher.list_of(ZOE, PAUL, LEA))
    teacher.grade()
    teacher.run("copies", "--attribuer", f"2={ZOE}", "--attribuer", f"3={PAUL}")
    teacher.undo()
    assert judged == [1] and len(pages) == 3
    assert pages == {path: path.stat().st_ino for path in pages}
    teacher.grade(None, "--recorriger")
    assert judged == [1, 2]


def test_a_decision_imports_neither_nbgrader_nor_the_sandbox(teacher):
    code = (
        "import sys; from autograder.cli import main; main(sys.argv[1:]); "
        "sys.exit(len({'nbgrader', 'sqlalchemy', 'wasmtime'} & sys.modules.keys()))"
    )
    words = ["copies", TP, "--classe", teacher.folder, "--attribuer", f"2={ZOE}"]
    subprocess.run([sys.executable, "-c", code, *words], check=True, capture_output=True)
    assert teacher.run()[ZOE]["copie"] == 2
