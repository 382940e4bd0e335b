"""What an import makes an exercise, what it keeps from pupils, and what it does with each call."""

import itertools
import json
import subprocess
import sys
import zipfile

import pytest

from autograder.authoring.creation import create
from autograder.authoring.generation import generate
from autograder.authoring.importing import plan_of
from autograder.authoring.managing import delete, rename, set_role
from autograder.authoring.roles import table_of
from autograder.authoring.trial import Trial
from autograder.cli import main
from autograder.distribution.statement import read_statement
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import find, own_tps
from autograder.tp.cell import FILE_TAG, Cell
from autograder.tp.errors import UserError
from autograder.tp.notebook import notebook_bytes, read_notebook
from autograder.tp.storage import write_bytes, write_text
from tests.authoring.kinds import cells_of
from tests.authoring.support import statement_of
from tests.authoring.test_origins import imported, marks

pytestmark = pytest.mark.slow

COURSE = """
# Les files
La fonction `double` se code ainsi.
~~~
def double(x):
    return x * 2001

double(1)
~~~
## Exercice 4 (3 points)
Écrire `taille(t)`.
~~~
def _pas(t):
    return t[2002 - 2001:]

def taille(t):
    return 0 if t == [] else 1 + taille(_pas(t))

def taille_bis(t):
    return len(t) + 2003 * 0

print("taille :", taille([4, 5]), taille_bis([4]))
~~~
## Exercice 5
Réécrire `taille(t)` pour qu’elle ignore les zéros.
~~~
def taille(t):
    return len([x for x in t if x and 2004])

import unittest
class Essais(unittest.TestCase):
    def setUp(self):
        self.t = [0, 1]
    def test_zero(self):
        self.assertEqual(taille(self.t), 1)
~~~
## Exercice 6
Écrire une classe `File`.
~~~
class File:
    def __init__(self):
        self.f2005 = []
    def enfiler(self, x):
        self.f2005.append(x)
    def defiler(self):
        return self.f2005.pop(0)

f = File()
f.enfiler(double(1))
f.enfiler(7)
print(f.defiler())
~~~
## Exercice 7
Afficher les carrés.
~~~
for i in range(3):
    print(i * i, 2006)
~~~
## Exercice 8 (2 points)
Quel est le coût de `taille` ?
~~~
~~~
Linéaire, 2007.
"""


def states(assignment, text):
    return {name: state for name, (state, _) in marks(assignment, cells_of(text)).items()}


def test_a_correction_alone_is_closed_and_its_calls_are_the_tests(tmp_path):
    cells = [cell for cell in cells_of(COURSE) if cell.text]
    outcome, tp = imported(tmp_path, cells)
    rows = {row.name: (row.role, row.number, row.points) for row in outcome.table}
    assert {name: row for name, row in rows.items() if row[0] != "hidden"} == {
        "taille": ("graded", 4, 3),
        "taille_2": ("graded", 5, 1),
        "File": ("graded", 6, 1),
        "question_1": ("by_hand", 7, 1),
        "question_2": ("by_hand", 8, 2),
    }
    assert {"double", "_pas", "taille_bis"} <= rows.keys()
    assert not any(str(secret) in statement_of(tp) for secret in range(2002, 2008))
    assert "* 2001" not in statement_of(tp)

    right = states(tp, COURSE.replace("f2005", "contenu"))
    assert list(right.values()) == ["juste"] * 3 + ["a_noter"] * 2
    assert states(tp, COURSE.replace("pop(0)", "pop()")) == right | {"File": "faux"}
    assert states(tp, COURSE.replace("if x and", "if")) == right | {"taille_2": "faux"}
    assert set(marks(tp, tp.blank_copy).values()) == {("non_traite", 0)}


def test_one_comment_changes_a_role_and_a_tp_is_renamed_then_deleted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, tp = imported(tmp_path, cells_of(COURSE.partition("## Exercice 5")[0]))
    set_role(tp, "cours", "given")
    set_role(tp, "taille", "by_hand", 1.5)
    tp = find("repris")
    assert "* 2001" in statement_of(tp)
    assert [(r.role, r.points) for r in table_of(tp) if r.name == "taille"] == [("by_hand", 1.5)]
    with pytest.raises(UserError, match="aucun exercice"):
        set_role(tp, "taille", "given")
    rename(find("repris"), "files")
    assert read_statement(find("files"))
    delete(find("files"))
    assert own_tps(tmp_path) == [] and not any(tmp_path.glob("*/*files*"))


SUBJECT = {
    "point.py": """class Point:
    def __init__(self, x):
        self.x = x

    def ecart(self, autre):
        pass

    def oppose(self):
        return Point(self.x)
""",
    "trajet.py": """from point import Point

# Écrire ici la fonction longueur


def premier(t):
    return t[1]


def test_premier():
    assert premier([3, 3]) == 3
""",
    "notes.txt": "à lire",
}
SOLVED = {
    "point.py": SUBJECT["point.py"]
    .replace("pass", "return abs(self.x - autre.x)")
    .replace("Point(self.x)", "Point(-self.x)")
    + "\nprint(Point(41).ecart(Point(43)))\nPoint(47).oppose()\n",
    "trajet.py": SUBJECT["trajet.py"].replace("t[1]", "t[0]")
    + "\n\ndef longueur(t):\n    return sum(a.ecart(b) for a, b in zip(t, t[1:]))\n"
    + "\nprint(longueur([Point(53), Point(59), Point(0)]))\n",
    "bareme.txt": "secret",
}


def modules(files):
    return [Cell("code", text, (FILE_TAG + n,)) for n, text in files.items() if n.endswith(".py")]


def test_a_subject_of_modules_is_handed_out_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, files in ("sujet", SUBJECT), ("corrige", SOLVED):
        for name, text in files.items():
            write_text(tmp_path / folder / name, text)
    assert main(["nouveau", "ep", "--depuis", "corrige", "--enonce", "sujet", "--controle"]) == 0
    tp = find("ep")
    assert tp.is_test and tp.tp.controle
    assert {row.name: row.role for row in table_of(tp) if row.points} == {
        "ecart": "graded",
        "oppose": "graded",
        "longueur": "graded",
        # Its only test passes with the bug.
        "premier": "by_hand",
    }
    marker = Trial(tp, tp.released).marker

    def marked(files):
        return [answer.verdict.etat for answer in marker.mark(modules(files)).answers.values()]

    assert marked(SOLVED) == ["juste", "juste", "juste", "a_noter"]
    assert marked(SUBJECT) == ["non_traite"] * 4
    slip = SOLVED | {"point.py": SOLVED["point.py"].replace("-self.x", "+self.x")}
    assert marked(slip) == ["juste", "faux", "juste", "a_noter"]

    assert main(["distribuer", "ep", "--format", "py", "--vers", "out"]) == 0
    given = {path.name: path.read_text("utf-8") for path in (tmp_path / "out" / "ep").iterdir()}
    assert given.keys() == {*SUBJECT, "dicos_kit.py", "ep_exercices.py"}
    assert all(given[name].startswith(text.rstrip()) for name, text in SUBJECT.items())
    assert not any(f"Point({n})" in given["ep_exercices.py"] for n in (41, 47, 53))
    run = [sys.executable, "-B", "-X", "utf8", "trajet.py"]
    shown = subprocess.run(run, cwd="out/ep", capture_output=True, encoding="utf-8", check=True)
    assert "longueur" in shown.stdout

    write_text(tmp_path / "out/ep/trajet.py", "# le travail d’un élève")
    assert main(["distribuer", "ep", "--format", "py", "--vers", "out"]) == 2


def test_a_failing_solution_stays_hidden_and_its_error_is_named(tmp_path):
    (tmp_path / "t.csv").write_text("nom\nAda\n", encoding="utf-8-sig")
    text = """Écrire `noms`.\n~~~\nimport csv\ndef noms():
    return [l["nom"] for l in csv.DictReader(open("t.csv", encoding="utf-8"))]
assert noms() == ["Ada"]"""
    outcome, tp = imported(tmp_path, cells_of(text))
    assert "KeyError" in outcome.warnings[0] and "BOM" in outcome.warnings[0]
    assert [row.role for row in outcome.table] == ["by_hand"]
    assert "DictReader" not in statement_of(tp)


def test_a_script_in_sections_and_a_colleagues_archive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parts = {
        "code": "def moitie(n):\n    ...",
        "corr": "def moitie(n):\n    return n // 2",
        "tests": "assert moitie(4) == 2",
        "secrets": "assert moitie(77) == 38",
    }
    write_text(
        tmp_path / "exo.py", "".join(f"# --- PYODIDE:{k} --- #\n{v}\n" for k, v in parts.items())
    )
    assert main(["nouveau", "un", "--depuis", "exo.py"]) == 0
    assert main(["distribuer", "un", "--corrige", "--vers", "out"]) == 0
    assert main(["nouveau", "deux", "--depuis", "out/un_CORRIGE.zip"]) == 0
    # An earlier release's archive does not hold its source.
    with zipfile.ZipFile("out/un_CORRIGE.zip") as archive:
        archive.extract("un_CORRIGE.ipynb")
    assert main(["nouveau", "trois", "--depuis", "un_CORRIGE.ipynb"]) == 0
    for name, hidden in ("un", [(77,)]), ("deux", [(77,)]), ("trois", []):
        tp = find(name)
        assert [case.arguments for case in tp.hidden["moitie"] or ()] == hidden
        assert [case.attendu for case in tp.tp.exercices["moitie"].exemples] == [2]
        assert "// 2" not in statement_of(tp) and "77" not in statement_of(tp)


def test_a_notebook_beside_its_statement_and_copies_of_that_statement(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    blank = (
        "# TP\n~~~\nt = [3, 4]\n~~~\nCalculer `total`.\n~~~\n# à vous\n~~~\n"
        "Afficher `t`.\n~~~\n# ici\n~~~\nÉcrire `f`.\n~~~\n# là"
    )
    solved = blank.replace("# à vous", "total = sum(t)").replace("# ici", "print(*t)")
    solved = solved.replace("# là", "def f(n):\n    return n + 1\nf(1)")
    copy = solved.replace("sum(t)", "7").replace("n + 1", "n - 1")
    for name, text in ("sujet", blank), ("corrige", solved), ("DUPONT Léa", copy):
        write_bytes(tmp_path / f"{name}.ipynb", notebook_bytes(cells_of(text)))
    outcome = create(tmp_path, "tp", tmp_path / "corrige.ipynb", statement=tmp_path / "sujet.ipynb")
    released = read_statement(Assignment.written_in(outcome.notebook.parent))
    written = [cell.text for cell in cells_of(blank)]
    assert [text for text in released if text in written] == written
    assert main(["corriger", "tp", "DUPONT Léa.ipynb", "--classe", "c", "--json"]) == 0
    (pupil,) = json.loads(capsys.readouterr().out)["eleves"]
    found = {name: answer["etat"] for name, answer in pupil["exercices"].items()}
    assert found == {"total": "juste", "question_1": "a_noter", "f": "faux"}


SCRIPT = 'def maxi(t):\n    """Le plus grand."""\n    return max(t)\n\nprint(maxi([3, 9]))\n'


@pytest.mark.parametrize(
    "typed",
    [
        "\n  \n" + SCRIPT,
        "\ufeff# -*- coding: utf-8 -*-\r\n" + SCRIPT.replace("\n", " \r\n").replace("    ", "\t"),
        '"""TP 3\n\nLes listes"""\n'
        + SCRIPT.replace("print", 'if __name__ == "__main__":\n  print'),
    ],
)
def test_a_script_as_teachers_type_it_gives_the_same_exercise(tmp_path, typed):
    write_text(tmp_path / "corrige.py", typed)
    rows = create(tmp_path, "essai", tmp_path / "corrige.py").table
    assert [(row.name, row.role) for row in rows if row.points] == [("maxi", "graded")]


WITH_A_TOOL = """
## Exercice 1
On donne la classe `Boite`.
~~~
class Boite:
    def __init__(self, x):
        self.x = x
    def __str__(self):
        return f"[{self.x}]"
~~~
1. Que contient `Boite(3)` ?
Le nombre 2001.

2. Écrire `doubler(b)`, qui renvoie une nouvelle boîte.
~~~
def doubler(b):
    return Boite(2 * b.x)

print(doubler(Boite(4)))
"""


def test_a_tool_is_no_exercise_and_a_reply_under_its_question_is_withheld(tmp_path):
    outcome, tp = imported(tmp_path, cells_of(WITH_A_TOOL))
    assert [row.name for row in outcome.table if row.points] == ["question_1", "doubler"]
    assert "Que contient" in statement_of(tp)
    assert "2001" not in statement_of(tp)


def test_an_object_of_a_given_class_is_known_by_how_it_prints(tmp_path):
    given = WITH_A_TOOL.replace("self.x", "self._x").replace("b.x", "b._x")
    _, tp = imported(tmp_path, cells_of(given.replace("class Boite", "# fourni\nclass Boite")))
    assert 'str(resultat) == "[8]"' in statement_of(tp)
    assert states(tp, given) == {"question_1": "a_noter", "doubler": "juste"}
    assert states(tp, given.replace("2 *", "2 +")) == {"question_1": "a_noter", "doubler": "faux"}


IN_WORDS = '''
### Q1 : un tri change-t-il la longueur ?
Non, 2002.
### 2. Convertissez 12 en binaire.
C’est 2003.
## Qu’est-ce qu’un tri ?
Un rangement.
## Exercice 3
Écrire `premier`, dire son coût, puis écrire `dernier`.
~~~
NOTES = [12, 8, 15]

def premier(t):
    """
    >>> premier(NOTES)
    12
    """
    if t:
        return t[0]
        # 2004
~~~
Son coût est constant, 2005.
~~~
def dernier(t):
    return t[-1]

dernier([1, 2])
'''


def test_a_sheet_of_bare_answers_keeps_only_its_numbers_and_what_asks(tmp_path):
    texts = [
        "## Exercice 1",
        "### Question 1 :\n\n- Taille : **2002**",
        "### Question 2\n\nConvertir 12 en binaire.",
        "### Question 3\n\nIl suffit d’ajouter `x` à lui-même, 2003.",
    ]
    code = Cell("code", "def double(x):\n    return 2 * x\n\ndouble(21)")
    outcome, tp = imported(tmp_path, [*(Cell("markdown", text) for text in texts), code])
    assert [row.role for row in outcome.table if row.points] == ["by_hand", "graded"]
    statement = statement_of(tp)
    assert "Convertir 12" in statement and "2002" not in statement and "2003" not in statement


def test_a_file_of_tests_does_not_hand_out_the_module_that_it_tries(tmp_path):
    write_text(tmp_path / "exo.py", "def double(x):\n    return x + x + 2006 * 0\n")
    trial = 'import exo as e\n\ndef tests():\n    """\n    >>> e.double(2)\n    4\n    """\n'
    write_text(tmp_path / "essais.py", trial)
    outcome = create(tmp_path, "essai", tmp_path / "essais.py")
    assert [row.name for row in outcome.table if row.points] == ["double"]
    assert not any(b"2006 * 0" in p.read_bytes() for p in tmp_path.glob("notebooks/*/*.*"))


def test_what_a_missing_library_answers_is_no_example(tmp_path):
    text = "import matplotlib.pyplot as plt\ndef f(x):\n    return x\ny = f(1)\nplt.bar([0], [y])"
    outcome, tp = imported(tmp_path, [Cell("code", text)])
    assert [row.role for row in outcome.table if row.points] == ["graded"]
    assert "plt.bar" not in (tp.released / "repris_exercices.py").read_text(encoding="utf-8")


def test_what_answers_in_words_is_withheld_and_an_examples_data_is_given(tmp_path):
    outcome, tp = imported(tmp_path, cells_of(IN_WORDS))
    roles = [row.role for row in outcome.table if row.points]
    assert roles == ["by_hand", "by_hand", "graded", "graded"]
    statement = statement_of(tp)
    assert "Un rangement" in statement and "NOTES = [12, 8, 15]" in statement
    assert not [year for year in range(2002, 2006) if str(year) in statement]


ASKS = [
    "Que renvoie `f(0)` ?",
    "Expliquez ce choix.",
    "2. Donner son coût.",
    "Détailler l’appel.",
    "Sur ce graphe, chercher un cycle.",
]
REPLIES = [
    "C’est 2001.",
    "1 - La liste compte 2001 éléments.",
    "Pour cela, il faut ajouter 2001, et afficher la somme.",
    "- taille : 2001\n- hauteur : 3",
    "| n | coût |\n|--|--|\n| 1 | 2001 |",
    "```\n2001\n```",
    "![](arbre_2001.png)",
]
TITLES = ["## Exercice 1", "**Exercice 1**", "## Exercice 1\n\n### Question 2 :", "# Les listes"]
WORK = "On considère des entiers, 1001.\n\nÉcrire `f(x)`.\n\nElle renvoie le double, 1002."


@pytest.mark.parametrize("join", ["\n\n", "\n~~~\n~~~\n"])
@pytest.mark.parametrize("title", TITLES)
def test_no_reply_reaches_pupils_wherever_it_stands(title, join):
    solution = "\n~~~\ndef f(x):\n    return 2 * x\n~~~\n"
    for ask, reply in itertools.product(ASKS, REPLIES):
        for text in (
            f"{title}\n\n{ask}{join}{reply}\n~~~\n~~~\n{WORK}{solution}",
            f"{title}\n\n{WORK}{solution}{reply}\n~~~\n~~~\n{ask}{join}{reply}",
            f"{title}\n\n{WORK}{solution}{reply}\n\n3. Conclure.\n\n{ask}{join}{reply}\n\nFinir.",
        ):
            cells = [cell for cell in cells_of(f"# Cours\n\n1003.\n\n{text}") if cell.text]
            given = "\n".join(slot.text or "" for slot in plan_of([cells[0], *cells]).slots)
            assert "2001" not in given, text
            assert all(part in given for part in (ask, "1001", "1002", "1003")), text


@pytest.mark.parametrize("reply", ["  \n2001 fois", " ? => 2001 fois"])
def test_a_reply_typed_beside_an_item_of_its_question_is_withheld(reply):
    cells = cells_of(f"## Exercice\nCombien, dans les cas suivants ?\n\n1. `f(5)`{reply}")
    given = "".join(slot.text or "" for slot in plan_of([cells[0], *cells]).slots)
    assert "`f(5)`" in given and "2001" not in given


def test_a_withheld_text_is_listed_and_one_comment_gives_it(tmp_path):
    text = "## Exercice\nÉcrire `f`.\n~~~\ndef f():\n    return 1\nf()\n~~~\nLa suite, 1001."
    outcome, tp = imported(tmp_path, cells_of(text))
    (row,) = [row for row in outcome.table if row.role == "hidden"]
    assert "1001" in row.text and "1001" not in statement_of(tp)
    set_role(tp, row.name, "given")
    assert "1001" in statement_of(Assignment.written_in(tp.home))

    first, *cells = read_notebook(tp.written_notebook)
    added = cells_of("## Exercice\nÉcrire `g`.\n~~~\ndef g():\n    return 2\n~~~\nC’est 2001.")
    write_bytes(tp.written_notebook, notebook_bytes([first, *added, *cells]))
    generate(Assignment.written_in(tp.home))
    statement = statement_of(Assignment.written_in(tp.home))
    assert "1001" in statement and "2001" not in statement


def test_replies_typed_in_a_cell_of_several_questions_wait_for_the_teacher(tmp_path):
    text = "## Exercice\n~~~\nimport math\n~~~\n1. Pourquoi ?{}\n\n2. Comment ?{}\n\n3. Où ?{}"
    _, tp = imported(tmp_path, cells_of(text.format(*["\nParce que c’est ainsi."] * 3)))
    assert list(states(tp, text.format(*["\nJe pense que oui."] * 3)).values()) == ["a_noter"] * 3
    assert list(states(tp, text.format("", "", "")).values()) == ["non_traite"] * 3


@pytest.mark.parametrize("answer", ["Secret, 2001.", "Voici la figure, 2001."])
def test_a_question_that_was_given_is_not_taken_for_a_new_one(tmp_path, answer):
    def exercise(question, reply):
        return [Cell("markdown", f"## Exercice\n{question}"), Cell("markdown", reply)]

    def edited(change):
        first, *cells = read_notebook(tp.written_notebook)
        write_bytes(tp.written_notebook, notebook_bytes(change(first, cells)))
        generate(Assignment.written_in(tp.home))
        return statement_of(Assignment.written_in(tp.home))

    cells = [*exercise("Que voit-on ?", "Voici la figure, 1001."), *exercise("Et là ?", "2002.")]
    _, tp = imported(tmp_path, [*cells, *exercise("Pourquoi ?", "Parce que 2003.")])
    before = [(row.name, row.role) for row in table_of(tp)]
    set_role(tp, "question_1", "given")
    assert "1001" in statement_of(Assignment.written_in(tp.home))
    set_role(tp, "question_1", "by_hand")
    assert [(row.name, row.role) for row in table_of(tp)] == before

    set_role(tp, "question_1", "given")
    added = exercise("Quel est le coût du tri ?", answer)
    assert "2001" not in edited(lambda first, cells: [first, *added, *cells])
    with pytest.raises(UserError, match="texte_parce_que_2003"):
        edited(lambda first, cells: [first, Cell("code", f"# fourni : {before[-1][0]}"), *cells])


@pytest.mark.parametrize("role", ["given", "hidden"])
@pytest.mark.parametrize("label", ["## Exercice {}\n", "**Exercice {}**\n\n", "{}. "])
@pytest.mark.parametrize("second", ["Où est le minimum ?", "Pourquoi y a-t-il tant de salles ?"])
def test_questions_keep_their_names_when_one_leaves_the_statement(tmp_path, label, role, second):
    questions = "Pourquoi y a-t-il tant de salles ?", second
    cells = [Cell("markdown", "## Exercices")]
    for rank, question in enumerate(questions, 1):
        cells += [Cell("markdown", t) for t in (label.format(rank) + question, f"Réponse : {rank}")]
    _, tp = imported(tmp_path, cells)

    def names():
        return [row.name for row in table_of(tp)]

    assert names() == ["question_1", "question_2"]
    for chosen in role, role, "by_hand":
        set_role(tp, "question_1", chosen)
        assert names() == ["question_1", "question_2"]


def test_an_example_that_gives_nan_is_not_shown_as_an_assertion(tmp_path):
    _, tp = imported(tmp_path, cells_of("""
## Exercice
Écrire la fonction `moyenne`.
~~~
def moyenne(notes):
    return sum(notes) / len(notes) if notes else float("nan")
print(moyenne([]))
print(moyenne([1, 3]))
"""))  # fmt: skip
    assert "moyenne([])  # renvoie nan" in statement_of(tp)
    assert "assert moyenne([1, 3]) == 2.0" in statement_of(tp)
