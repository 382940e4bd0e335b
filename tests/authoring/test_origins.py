"""`nouveau --depuis`: a notebook that a teacher has, or a TP of the course."""

import json
import re

import pytest

from autograder.authoring.compiler import Cell, markdown
from autograder.authoring.creation import create
from autograder.authoring.generation import generate
from autograder.authoring.trial import Trial
from autograder.cli import main
from autograder.tp.assignment import Assignment
from autograder.tp.cell import identifier
from autograder.tp.errors import UserError
from autograder.tp.notebook import notebook_bytes, read_cells
from tests.authoring.kinds import cells_of
from tests.authoring.support import statement_of
from tests.support import gradebook_of

OWN = '''
# Les listes
Voici un exemple.
~~~
def tete(t):
    return t[0]
assert tete([4]) == 4
~~~
Écrire une fonction `somme`.
~~~
def somme(t):
    return sum(x for x in t)
~~~
~~~
NOMBRES = [int(n) for n in open("nombres.txt")]
assert somme(NOMBRES) == 6
assert somme([]) == 0
assert somme([1, 1]) == 3
~~~
Compléter `carre`.
~~~
def carre(x):
    """
    >>> carre(3)
    9
    """
    return ......
~~~
Écrire une fonction `cube`.
~~~
def cube(x):
    return x ** 3
~~~
Écrire une fonction `moitie(n)`.
~~~
# votre code
~~~
~~~
assert moitie(8) == 4
~~~
'''


def imported(root, cells):
    (root / "ancien.ipynb").write_bytes(notebook_bytes(cells))
    outcome = create(root, "repris", root / "ancien.ipynb")
    return outcome, Assignment.written_in(outcome.notebook.parent)


def marks(assignment, cells):
    marker = Trial(assignment, assignment.released).marker
    answers = marker.mark(read_cells(notebook_bytes(cells))).answers
    return {name: (a.verdict.etat, a.verdict.points) for name, a in answers.items()}


@pytest.mark.slow
def test_asserts_and_doctests_and_copies_of_the_original(tmp_path):
    (tmp_path / "nombres.txt").write_text("1\n2\n3\n", encoding="utf-8")
    outcome, assignment = imported(tmp_path, cells_of(OWN))
    assert "somme([1, 1]) == 3" in outcome.warnings[0]
    text = statement_of(assignment)
    assert not re.search(r"t\[0\]|for x in t|\*\* 3", text)

    emptying = "s = 0\n    while t:\n        s += t.pop()\n    return s"
    copy = OWN.replace("return sum(x for x in t)", emptying)
    copy = copy.replace("# votre code", "def moitie(k):\n    return k // 2")
    assert marks(assignment, cells_of(copy.replace("......", "x + x"))) == {
        "somme": ("juste", 1),
        "carre": ("faux", 0),
        "cube": ("a_noter", 0),
        "moitie": ("juste", 1),
    }


FURTHER_DOWN = """
# 1. Le double
Compléter `double`.
~~~
def double(x):
    return ____ * x
~~~
~~~
assert double(2) == 4
~~~
### Solution
~~~
DEUX = 2

def double(x):
    return DEUX * x

def double_bis(x):
    return x + x
~~~
# 2. Le triple
Écrire `triple(x)`.
~~~
# À vous
~~~
~~~
assert triple(2) == 6
~~~
*Correction :*
~~~
def triple(x):
    return 3 * x
~~~
Ou bien :
~~~
def triple(x):
    return x + x + x
~~~
# 3. Sans test
~~~
def moitie(x):
    pass
~~~
~~~
def moitie(x):
    return x / 2
~~~
# 4. Sans rien
**Solution**
~~~
def quart(x):
    return x / 4
~~~
"""


@pytest.mark.slow
def test_a_solution_given_further_down_is_the_reference_and_is_not_released(tmp_path):
    _, assignment = imported(tmp_path, cells_of(FURTHER_DOWN))
    text = statement_of(assignment)
    assert "    return ____ * x" in text
    assert not re.search(r"DEUX \*|x \+ x|3 \* x|x / [24]|Solution|Correction", text)
    copy = FURTHER_DOWN.partition("### Solution")[0].replace("____", "2")
    assert marks(assignment, cells_of(copy)) == {
        "double": ("juste", 1),
    } | dict.fromkeys(["triple", "moitie", "quart"], ("non_traite", 0))


@pytest.mark.slow
def test_an_nbgrader_source_of_the_first_schema(tmp_path):
    def source(body, free, prose):
        tests = (
            "from nose.tools import assert_equal, assert_raises\nassert_equal(inverse(4), 0.25)\n"
            "### BEGIN HIDDEN TESTS\nassert_raises(ZeroDivisionError, inverse, 0)\n"
            "### END HIDDEN TESTS"
        )
        by_hand = {"solution": True, "grade": True, "points": "1"}
        return [
            markdown("## Partie A (3 points)\nÉcrire `inverse`."),
            Cell("code", f"def inverse(x):\n{body}", (), {"grade_id": "cell-1", "solution": True}),
            Cell("code", tests, (), {"grade_id": "cell-2", "grade": True, "points": "2.5"}),
            markdown("Donner un exemple."),
            Cell("code", free, (), {"grade_id": "cell-3"} | by_hand),
            markdown("Expliquer."),
            Cell("markdown", prose, (), {"grade_id": "cell-4"} | by_hand),
        ]

    body = "    ### BEGIN SOLUTION\n    return 1 / x\n    ### END SOLUTION"
    _, assignment = imported(tmp_path, source(body, "print(inverse(8))", "Parce que."))
    assert not re.search(r"1 / x|ZeroDiv|\(8\)|Parce que", statement_of(assignment))
    assert marks(assignment, source("    return x ** -1", "y = invers(2)", "Voilà.")) == {
        "inverse": ("juste", 2.5),
        "cell-3": ("a_noter", 0),
        "cell-4": ("a_noter", 0),
    }


LOOSE_ENDS = """
Créer le dictionnaire `fiche`.
~~~
# à vous
~~~
~~~
assert fiche["age"] == 16
~~~
Écrire `carre`, puis `aire`, qui doit s’en servir.
~~~
def carre(x):
    return x * x

def aire(x):
    return 3 * carre(x)
~~~
~~~
assert carre(3) == 9
assert aire(2) == 12
~~~
~~~
garde = carre
del carre
try:
    aire(1)
except NameError:
    pass
else:
    raise AssertionError("aire n’appelle pas carre")
finally:
    carre = garde
~~~
Écrire `hexa`.
~~~
def hexa(bits):
    return hex(vue_au_tp_precedent(bits))

assert hexa("1") == "0x1"
~~~
"""


@pytest.mark.slow
def test_a_variable_to_create_a_deleted_helper_and_a_missing_one(tmp_path):
    outcome, assignment = imported(tmp_path, cells_of(LOOSE_ENDS))
    assert "vue_au_tp_precedent" in " ".join(outcome.warnings)
    assert "vue_au_tp_precedent" not in statement_of(assignment)
    right = LOOSE_ENDS.replace("# à vous", 'fiche = {"age": 16}')
    graded = dict.fromkeys(["fiche", "carre", "aire"], ("juste", 1))
    assert marks(assignment, cells_of(right)) == graded | {"hexa": ("a_noter", 0)}
    alone = right.replace("3 * carre(x)", "3 * x * x")
    assert marks(assignment, cells_of(alone))["aire"] == ("faux", 0)


SCATTERED = """
## Exercice 1.A
Écrire `moyenne`.
~~~
# code de l’exercice 1
~~~
## Exercice 1.B
Voici des tests ; écrire la fonction.
~~~
assert carré(3) == 9
~~~
~~~
def carré(x):
    pass
~~~
## Exercice 2
Écrire `verifier_note`.
## Correction
Le secret est une assertion.
~~~
def verifier_note(n):
    assert 0 <= n <= 20
    return True

assert verifier_note(3)
~~~
## Exercice 3
Commenter la fonction ci-dessous.
~~~
def mystere(x):
    return x + 41
~~~
## Pour finir
Écrire une fonction qui triple un nombre.
~~~
def f(x):
    return 3 * x
~~~
## Tests
~~~
assert moyenne([1, 3]) == 2
~~~
"""


@pytest.mark.slow
def test_scattered_tests_accented_names_and_a_class_on_the_original(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    outcome, assignment = imported(tmp_path, cells_of(SCATTERED))
    assert not any("cite" in warning for warning in outcome.warnings)
    tp, text = assignment.tp, statement_of(assignment)
    assert {name: tp.numero(name) for name in tp.exercices} == {
        "moyenne": 1,
        "carré": 1,
        "verifier_note": 2,
        "mystere": 3,
        "f": 4,
    }
    assert not re.search(r"secret|<= 20|3 \* x|x \+ 41", text)
    copy = SCATTERED.replace("pass", "return x * x").replace("0 <= n", "5 <= n")
    (tmp_path / "dupont_lea.ipynb").write_bytes(notebook_bytes(cells_of(copy)))
    assert main(["corriger", "repris", "dupont_lea.ipynb", "--classe", "nsi", "--json"]) == 0
    (pupil,) = json.loads(capsys.readouterr().out)["eleves"]
    states = [answer["etat"] for answer in pupil["exercices"].values()]
    assert (states, pupil["points"]) == (["non_traite", "juste", "erreur", "a_noter", "a_noter"], 1)

    with gradebook_of(tmp_path / "nsi") as gradebook:
        place = identifier("carré"), "repris", "repris", pupil["identifiant"]
        gradebook.find_comment(*place).manual_comment = "Bravo"
        gradebook.db.commit()
    assert main(["copies", "repris", "--classe", "nsi", "--json"]) == 0
    (pupil,) = json.loads(capsys.readouterr().out)["eleves"]
    assert pupil["exercices"]["carré"]["commentaire"] == "Bravo"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "vide"),
        (b"%PDF-1.4", "PDF"),
        (json.dumps({"cells": []}).encode(), "aucun exercice"),
        (notebook_bytes([markdown("Un cours, sans rien à faire.")]), "aucun exercice"),
    ],
)
def test_an_unusable_notebook_leaves_nothing(tmp_path, data, cause):
    (tmp_path / "ancien.ipynb").write_bytes(data)
    with pytest.raises(UserError, match=cause):
        create(tmp_path, "repris", tmp_path / "ancien.ipynb")
    assert [path.name for path in tmp_path.iterdir()] == ["ancien.ipynb"]


@pytest.mark.slow
def test_an_adapted_tp_has_what_it_needs_and_takes_one_edit(tmp_path):
    outcome = create(tmp_path, "tuiles_bis", "tp3", "5,7")
    folder = outcome.notebook.parent
    text = outcome.notebook.read_text(encoding="utf-8")
    outcome.notebook.write_text(text.replace("(3 points)", "(5 points)"), encoding="utf-8")
    generate(Assignment.written_in(folder))
    assignment = Assignment.written_in(folder)
    tp, text = assignment.tp, statement_of(assignment)
    scale = {name: (tp.numero(name), exercise.points) for name, exercise in tp.exercices.items()}
    assert scale == {"score_limite": (1, 5), "sac_restant": (2, 2)}
    assert re.findall(r"### Exercice (\d)", text) == ["1", "2"]
    assert "def jokers_necessaires" in text
    assert "jeu_de_tests = [" in text
    assert not re.search("nombre_de_lettres|mot_le_plus_cher|golf", text)
    assert tp.exercices["sac_restant"].pieges
