"""The many ways in which teachers write the same thing; none may leak an answer in silence."""

import pytest

from autograder.authoring.compiler import NotebookError, compile_notebook
from tests.authoring.kinds import cells_of
from tests.authoring.support import loaded, statement_of
from tests.authoring.test_compiler import DOUBLE, TRIPLE
from tests.support import observer_of

EXERCISE = "## Exercice" + DOUBLE


def points(assignment):
    return [exercise.points for exercise in assignment.tp.exercices.values()]


@pytest.mark.parametrize("question", ["### Question {} ({} pts)", "**{}.** Écrire. ({} points)"])
@pytest.mark.parametrize("heading", ["## Exercice", "## Exercice (6 points)"])
def test_the_questions_of_an_exercise_give_their_points(tmp_path, heading, question):
    text = f"{heading}\n{question.format(1, 2)}{DOUBLE.format('')}{question.format(2, 4)}{TRIPLE}"
    assignment = loaded(tmp_path, cells_of(text))
    assert points(assignment) == [2, 4]
    assert "## Exercice 1 (6 points)" in statement_of(assignment)
    with pytest.raises(NotebookError, match="total"):
        compile_notebook("essai", cells_of(text.replace(heading, "## Exercice (7 points)")))


@pytest.mark.parametrize(
    "hiding",
    ["#Tests cachés :", "# --- test caché ---", "# tests secrets", "~~~\n### Tests cachés\n~~~"],
)
def test_tests_are_hidden_however_it_is_said(tmp_path, hiding):
    assignment = loaded(tmp_path, cells_of(EXERCISE.format(f"{hiding}\nassert double(40) == 80")))
    assert [case.arguments for case in assignment.hidden["double"]] == [(40,)]
    assert not any(word in statement_of(assignment) for word in ("40", "caché", "secret"))


@pytest.mark.parametrize(
    ("more", "warning"),
    [
        ("assert double(3) == 6  # test caché", "collée à la marge"),
        ("if True:\n    # interdit : sum\n    pass", "collée à la marge"),
        ("~~~\n## À faire" + TRIPLE.removesuffix("~~~\n"), "Hors de tout exercice"),
    ],
)
def test_what_pupils_would_get_by_mistake_is_pointed_out(more, warning):
    (said,) = compile_notebook("essai", cells_of(EXERCISE.format(more))).warnings
    assert warning in said
    if "marge" not in warning:
        assert not compile_notebook(
            "essai", cells_of(EXERCISE.format(f"{more}\n# fourni"))
        ).warnings


@pytest.mark.parametrize(
    "more",
    [
        "~~~\n## Exercice\nAfficher les carrés.\n~~~\nfor i in range(3):\n    print(i * i)",
        "~~~\n## Exercice : b\n~~~\nfor i in range(3):\n    print(i)",
        "~~~\nEt la moitié ?\n~~~\ndef moitie(n):\n    return n // 2",
        "~~~\nÉcrire aussi une fonction `moitie`.\n~~~\ndef moitie(n):\n    return n // 2",
        "~~~\n## À faire\nÉcrire une fonction `triple`." + TRIPLE.removesuffix("~~~\n"),
    ],
)
def test_code_that_may_answer_goes_out_only_if_the_teacher_says_so(more):
    with pytest.raises(NotebookError, match="rien ne note ce code"):
        compile_notebook("essai", cells_of(EXERCISE.format(more)))
    for said in ("fourni", "prof"):
        assert not compile_notebook(
            "essai", cells_of(EXERCISE.format(f"{more}\n# {said}"))
        ).warnings


@pytest.mark.parametrize("bullet", ["- ", "1. ", "a) ", ""])
def test_one_cell_may_hold_several_questions(tmp_path, bullet):
    assignment = loaded(tmp_path, cells_of(f"""
## Exercice (8 points)
Un ?

{bullet}[ ] non
{bullet}[x] oui

Deux ?

{bullet}[X] oui
{bullet}[ ] non

**Question 3.** Pourquoi ?

**Réponse :** secret.

Secret aussi.

4. Comment ?

**Réponse :** secret.
### Suite
**Correction :** secret.
"""))  # fmt: skip
    assert points(assignment) == [2, 2, 2, 2]
    assert [key[0] for key in assignment.hidden.values() if key] == ["B", "A"]
    text = statement_of(assignment)
    assert all(question in text for question in ("Un ?", "Deux ?", "Pourquoi", "Comment", "Suite"))
    assert "ecret" not in text
    assert "[x]" not in text.lower()


@pytest.mark.parametrize(
    ("typed", "lines"),
    [("Ada, 007", ("Ada", "007")), ("1.50, -2", ("1.50", "-2")), ('"a, b", 2', ("a, b", "2"))],
)
def test_what_is_typed_needs_no_quotes(tmp_path, typed, lines):
    text = f"## Exercice\n~~~\nprint(input() + input())\n# saisie : {typed}"
    (case,) = loaded(tmp_path, cells_of(text)).tp.exercices["programme_1"].exemples
    assert (case.arguments, case.attendu) == (lines, "".join(lines))


def test_doctests_that_print(tmp_path):
    tp = loaded(tmp_path, cells_of('''
## Exercice
~~~
def dire(n):
    """
    >>> dire(3)
    3
    """
    print(n)
~~~
## Exercice
~~~
class Boite:
    """
    >>> b = Boite()
    >>> print(b)
    []
    """
    def __str__(self):
        return "[]"
''')).tp  # fmt: skip
    for word, state in ("print", "juste"), ("return ", "faux"):
        assert tp.exercices["dire"].juger(observer_of(f"def dire(n): {word}(n)")).etat == state
    for shown, state in ("[]", "juste"), ("()", "faux"):
        answer = observer_of(f"class Boite:\n    def __repr__(self): return {shown!r}")
        assert tp.exercices["Boite"].juger(answer).etat == state


def test_a_file_that_the_solution_writes_stays_out_of_the_tp(tmp_path):
    text = EXERCISE.format("").replace(
        "    return", "    open('reponse.txt', 'w').close()\n    return"
    )
    compile_notebook("essai", cells_of(text), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_test_keeps_what_was_done_through_other_objects(tmp_path):
    source = """
class Ami:
    nombre = 0

    def __init__(self):
        Ami.nombre += 1
        self.amis = []

    def suivre(self, autre):
        self.amis.append(autre)
"""
    tests = """
a, b = Ami(), Ami()
c = Ami()
a.suivre(b)
b.suivre(c)
assert len(a.amis[0].amis) == 1
assert Ami.nombre >= 3
"""
    exercise = loaded(tmp_path, cells_of(f"## Exercice\n~~~{source}{tests}")).tp.exercices["Ami"]
    assert exercise.juger(observer_of(source)).etat == "juste"
    for line in ("Ami.nombre += 1", "self.amis.append(autre)"):
        assert exercise.juger(observer_of(source.replace(line, "pass"))).etat != "juste"
