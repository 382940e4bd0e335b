"""Which version of a TP a class is marked by, and what of it the sandbox sees."""

import shutil

import pytest

from autograder.classroom import editions
from autograder.tp.cell import code, markdown
from autograder.tp.notebook import notebook_bytes
from tests.classroom.term import Teacher, alerts, marks, printed
from tests.reports.made import Page

pytestmark = pytest.mark.usefixtures("in_process")
LEA, PAUL = "DUPONT Léa", "PETIT Paul"
DOUBLE = "def double(x):\n    return 2 * x\n"
TRIPLE = "def triple(x):\n    return 3 * x\n"
CELLS = [
    markdown("## Exercice : le double"),
    code(f"{DOUBLE}\nassert double(2) == 4\n# tests cachés\nassert double(5) == 10"),
]
MORE = [
    markdown("## Exercice : le triple"),
    code(f"{TRIPLE}\nassert triple(2) == 6\n# tests cachés\nassert triple(0) == 0"),
]


def write(root, cells):
    (root / "corrections/calcul").mkdir(parents=True, exist_ok=True)
    (root / "corrections/calcul/calcul.ipynb").write_bytes(notebook_bytes(cells))
    (root / "corrections/calcul/notes-secretes.csv").write_text("a;b", encoding="utf-8")
    printed("generer", "calcul")


def scripts(root, name, **files):
    (root / name).mkdir()
    for stem, text in files.items():
        (root / name / f"{stem}.py").write_text(text, encoding="utf-8")
    return root / name


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    teacher = Teacher(tmp_path)
    teacher.correct = lambda *words: teacher.run("corriger", *words, tp="calcul")
    return teacher


def test_a_class_moves_to_new_exercises_when_asked_and_comes_back(teacher, capsys):
    write(teacher.root, CELLS)
    wrong = "# Mon travail\nimport math\n\n\ndef double(x):\n    y = x\n    return y + 'a'\n"
    given = scripts(teacher.root, "a", dupont_lea=DOUBLE, petit_paul=wrong + TRIPLE)
    before = teacher.correct(given, "--liste", teacher.list_of(LEA, PAUL))
    assert marks(before) == {LEA: 20, PAUL: 0}
    assert "la ligne 7 de petit_paul.py" in Page(teacher.folder / before[PAUL]["retour"]).text
    released = {path.name for path in (teacher.folder / "release/calcul").iterdir()}
    assert released == {path.name for path in (teacher.root / "notebooks/calcul").glob("[!._]*")}
    write(teacher.root, [*CELLS, *MORE])
    assert marks(teacher.correct()) == marks(before) and "--recorriger" in capsys.readouterr().err
    assert marks(teacher.correct("--recorriger")) == {LEA: 10, PAUL: 10}
    assert "nouvelle version du TP" in teacher.undo()
    assert marks(teacher.run(tp="calcul")) == marks(before)
    assert teacher.scores("calcul") == {"dupont-lea": 1, "petit-paul": 0}
    assert "triple" not in (teacher.folder / "source/calcul/calcul.ipynb").read_text("utf-8")


def test_a_question_is_answered_once_kept_with_the_tp_and_undone(teacher):
    best = "def maxi(t):\n    m = {}\n    for x in t:\n        m = max(m, x)\n    return m\n"
    write(
        teacher.root,
        [markdown("## Exercice"), code(best.format("t[0]") + "\nassert maxi([1, 5, 2]) == 5")],
    )
    given = scripts(teacher.root, "a", dupont_lea=best.format("t[0]"), petit_paul=best.format(0))
    paul = teacher.correct(given, "--liste", teacher.list_of(LEA, PAUL))[PAUL]
    [question] = teacher.last["questions"]
    assert (question["eleves"], paul["exercices"]["maxi"]["etat"]) == ([PAUL], "a_noter")
    assert question["appel"] in Page(teacher.folder / teacher.last["rapport"]).text
    for option, mark in (("--ignorer", 20), ("--compter", 0)):
        paul = teacher.run("copies", option, question["code"], tp="calcul")[PAUL]
        assert (paul["note"], paul["provisoire"], teacher.last["questions"]) == (mark, False, [])
    teacher.undo()
    teacher.folder = teacher.root / "autre"
    assert list(marks(teacher.correct(given)).values()) == [20, 20]


def test_what_a_real_kernel_gave_stays_and_nothing_else_leaves_the_sandbox(teacher, capsys):
    write(teacher.root, CELLS)
    outside = "import os\n\ndef double(x):\n    open({!r}, 'w').close()\n    return 2 * x\n"
    first, late = (
        scripts(teacher.root, name, **{name: outside.format(str(teacher.root / f"{name}.trace"))})
        for name in ("dupont_lea", "petit_paul")
    )
    assert teacher.correct(first, "--noyau", "jupyter")["DUPONT Lea"]["note"] == 20
    assert "ne sont pas confinés" in capsys.readouterr().err
    pupils = teacher.correct(late, "--liste", teacher.list_of(LEA, PAUL))
    assert pupils[LEA]["note"] == 20 and pupils[PAUL]["provisoire"]
    assert "--noyau jupyter" in alerts(pupils[PAUL])
    printed("corriger", "calcul", "--classe", teacher.folder, "--recorriger", status=2)
    assert [path.stem for path in teacher.root.glob("*.trace")] == ["dupont_lea"]
    assert marks(teacher.correct("--noyau", "jupyter")) == {LEA: 20, PAUL: 20}


def test_the_teachers_edits_are_followed_but_not_those_of_an_update(teacher, monkeypatch):
    write(teacher.root, CELLS)
    given = scripts(teacher.root, "a", dupont_lea="def double(x):\n    return 2 * abs(x)\n")
    assert teacher.correct(given)["DUPONT Lea"]["note"] == 20
    write(teacher.root, [CELLS[0], code(CELLS[1].text.replace("(5) == 10", "(-5) == -10"))])
    with monkeypatch.context() as update:
        update.setattr(editions, "is_shipped", lambda tp: True)
        assert teacher.correct()["DUPONT Lea"]["note"] == 20
    assert teacher.correct()["DUPONT Lea"]["note"] == 0
    shutil.rmtree(teacher.root / "corrections")
    shown = teacher.folder / "source/calcul/calcul.ipynb"
    shown.write_text(shown.read_text("utf-8").replace("-10", "10"), encoding="utf-8")
    assert teacher.correct()["DUPONT Lea"]["note"] == 20


def test_an_untouched_script_has_no_answer_to_mark(teacher):
    printed("distribuer", "evaluation", "--format", "py", "--vers", "py")
    lea = teacher.grade((teacher.root / "py/evaluation").rename(teacher.root / LEA))[LEA]
    assert {one["etat"] for one in lea["exercices"].values()} == {"non_traite"}
    assert "vierge" in alerts(lea)
