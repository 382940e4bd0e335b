"""What the compiler derives from a notebook, and what it refuses."""

import re
import subprocess
import sys

import pytest

from autograder.authoring.compiler import NotebookError, compile_notebook
from autograder.tp.assignment import Assignment
from autograder.tp.freshness import digest_of
from autograder.tp.notebook import read_notebook
from autograder.tp.selection import select_exercises
from tests.authoring.kinds import NOTEBOOK, cells_of
from tests.authoring.support import loaded, statement_of
from tests.support import notebook_of, observer_of

DOUBLE = "\n~~~\ndef double(x):\n    return 2 * x\nassert double(2) == 4\n{}\n~~~\n"
TRIPLE = DOUBLE.replace("double", "triple").replace("2 * x", "3 * x").replace("4", "6").format("")


@pytest.mark.parametrize(
    ("written", "shown", "points"),
    [
        ("## Exercice 7 : le double (2 points)", "## Exercice 1 : le double (2 points)", 2),
        ("# Exercice n°3 - 1,5 pt", "# Exercice 1 - 1,5 pt", 1.5),
        ("### EXERCICE II [4 pts]", "### EXERCICE 1 [4 pts]", 4),
        ("**Exercice 2.** Écrire `double`.", "**Exercice 1. (1 point)** Écrire `double`.", 1),
        ("**Question 2** (3 points) Écrire.", "**Question 1** (3 points) Écrire.", 3),
        ("<h3><b>Exercice 4</b></h3>", "<h3><b>Exercice 1 (1 point)</b></h3>", 1),
        ("## ✏️ Exercice :", "## ✏️ Exercice 1 (1 point) :", 1),
        ("## Exercice 2 – Le double /3", "## Exercice 1 – Le double /3", 3),
        ("## Exercice 2 ★★ 4 points", "## Exercice 1 ★★ 4 points", 4),
        ("## Exercice 2 (sur 5)", "## Exercice 1 (sur 5)", 5),
        ("## Exercice : 3 points alignés", "## Exercice 1 : 3 points alignés (1 point)", 1),
        ("## Exercice : entre 2 points", "## Exercice 1 : entre 2 points (1 point)", 1),
        ("## Exercice\n*(3 points)* Écrire.", "## Exercice 1 (3 points)", 3),
        ("## Exercice\nLe K (10 points) est rare.", "## Exercice 1 (1 point)", 1),
        ("## Défi : plus loin", "## Défi : plus loin", 0),
    ],
)
def test_a_heading_gives_the_points_and_gets_its_number(tmp_path, written, shown, points):
    assignment = loaded(tmp_path, cells_of(written + DOUBLE.format("")))
    assert shown in statement_of(assignment).split("\n")
    assert assignment.tp.exercices["double"].points == points


def test_functions_share_a_heading_its_number_and_its_points(tmp_path):
    text = "## Exercice 1\nSur papier.\n## Exercice 2 (3 points)" + DOUBLE.format("# points : 1")
    tp = loaded(tmp_path, cells_of(text + TRIPLE)).tp
    assert {n: (tp.numero(n), e.points) for n, e in tp.exercices.items()} == {
        "double": (2, 1),
        "triple": (2, 2),
    }
    assert select_exercises(tp, "2") == ["double", "triple"]


def test_tests_in_a_closing_cell_go_to_their_functions(tmp_path):
    assignment = loaded(tmp_path, cells_of("""
## Exercice
~~~
def _aide(x):
    return x + x

def f(x):
    #| return ... + x
    return _aide(x)
~~~
## Exercice
~~~
def verifier(x):
    return f(x) > 5
~~~
## Tests
~~~
assert f(1) == 2 and f(2) == 4
assert verifier(3)
assert not verifier(1)
print("Bravo")
~~~
"""))  # fmt: skip
    text = statement_of(assignment)
    assert "    return ... + x" in text
    assert not re.search("_aide|> 5|Bravo", text)
    examples = assignment.tp.exercices["verifier"].exemples
    assert [(case.arguments, case.attendu) for case in examples] == [((3,), True), ((1,), False)]
    wrong = observer_of("def f(x):\n    return 2")
    assert assignment.tp.exercices["f"].juger(wrong).etat == "faux"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("assert double(3) == 7", "ligne 4 : avec la solution de `double`, le test"),
        ("assert double(3", "ligne 4 : Python ne comprend pas"),
        ("# tirage : hasard.choix([1])", "ligne 4 : « tirage » s’arrête sur l’erreur Attrib"),
        ("# tirage : None", "avec les arguments (None,), s’arrête sur l’erreur TypeError"),
        ("# tirage : 1 +", "attend une expression"),
        ("# accepte : resultat < x", "« accepte » refuse 4"),
        ("# accepte : resultat == double(x)", "ne peut pas se servir de `double`"),
        ("# modifie : y", "le nom d’un paramètre"),
        ("# interdit : les fonctions natives", "n’est ni un nom"),
        ("# points : beaucoup", "attend un nombre"),
        ("# points : 5", "n’annonce pas le total"),
        ('assert (double(3) == 7, "raté")', "échoue (la solution donne 6)"),
        ("print(double(3) == 7)", "échoue (la solution donne 6)"),
        ("# saisie : 3", "sans paramètre"),
        ("~~~\nOu bien :\n~~~\ndef double(x):\n    return x + x", "définit deux fois `double`"),
        (
            "~~~\n## Exercice\n~~~\nt = [x for x in 'a']\nassert t == ['a']\n# exige : for",
            "ne se contrôle que dans une fonction",
        ),
        ("~~~\n## Exercice (1 point)\n~~~\nx = 1", "annonce des points"),
        ("~~~\n## Exercice\n~~~\ndef g(x):\n    return x", "`g` n’a aucun test"),
        ("~~~\n## Exercice\n~~~\ndef double(x):\n    return x\nassert double(0) == 0", "déjà pris"),
        (
            "~~~\n## Exercice\n~~~\nimport random\ndef de():\n    return random.random()\nde()",
            "change d’un appel à l’autre",
        ),
    ],
)
def test_a_slip_of_the_author_is_named(line, cause):
    with pytest.raises(NotebookError) as refusal:
        compile_notebook("essai", cells_of("## Exercice (2 points)" + DOUBLE.format(line)))
    assert cause in str(refusal.value).replace("\xa0", " ")


def test_a_test_may_capture_what_is_printed_or_expect_an_error(tmp_path):
    exercise = loaded(tmp_path, cells_of("""
## Exercice
~~~
def saluer(nom):
    print("Bonjour", nom[0])
~~~
~~~
import contextlib, io
ecran = io.StringIO()
with contextlib.redirect_stdout(ecran):
    saluer("Ada")
assert ecran.getvalue().split() == ["Bonjour", "A"]
with pytest.raises(IndexError):
    saluer("")
~~~
""")).tp.exercices["saluer"]  # fmt: skip
    for letter, state in ("nom[0]", "juste"), ("nom[:1]", "faux"), ("nom[-1]", "faux"):
        answer = observer_of(f"def saluer(nom):\n    print('Bonjour ' + {letter})")
        assert exercise.juger(answer).etat == state


def test_a_misspelt_option_and_a_lost_reference_are_pointed_out():
    cells = cells_of("## Exercice 1\nVoir l’exercice 4." + DOUBLE.format("# interdi : max"))
    first, second = compile_notebook("essai", cells).warnings
    assert "interdit" in first
    assert "exercice 4" in second


def test_a_reference_to_another_tp_keeps_its_numbers(tmp_path):
    text = "## Exercice 2\nComme les exercices 2 à 4 du TP 1, voici l’exercice 2."
    statement = statement_of(loaded(tmp_path, cells_of(text + DOUBLE.format(""))))
    assert "exercices 2 à 4 du TP 1, voici l’exercice 1." in statement


@pytest.mark.slow
def test_compiling_is_reproducible_and_does_without_nbgrader():
    program = (
        "import sys; from tests.authoring.kinds import NOTEBOOK\n"
        "from autograder.authoring.compiler import compile_notebook\n"
        "print(ascii(compile_notebook('a', NOTEBOOK).files), 'nbgrader' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert printed == f"{compile_notebook('a', NOTEBOOK).files!a} False\n"


@pytest.mark.parametrize("private", ["# Pour le professeur : secret", "<!-- prof -->\n# Un secret"])
def test_a_private_heading_is_not_the_title(private):
    cells = [*cells_of(private), *cells_of("# Les doubles"), *cells_of("## Exercice 1" + TRIPLE)]
    declarations = compile_notebook("essai", cells).files["essai_exercices.py"].decode()
    assert "Les doubles" in declarations and "secret" not in declarations


@pytest.mark.parametrize(
    "text",
    [
        '{"cells": [{"cell_type": "code", "source": "a = VALUE"}]}',
        '{"cells": [{"cell_type": "code", "metadata": {}, "source": "a =\tVALUE"}]}',
        '{"worksheets": [{"cells": [{"cell_type": "code", "input": "a = VALUE"}]}]}',
    ],
)
def test_an_edit_shows_in_any_notebook_that_we_read(tmp_path, text):
    digests = set()
    for value in "12":
        notebook_of(tmp_path).write_text(text.replace("VALUE", value), encoding="utf-8")
        assert read_notebook(notebook_of(tmp_path))[0].text.endswith(value)
        digests.add(digest_of(Assignment.written_in(tmp_path)))
    assert len(digests) == 2
