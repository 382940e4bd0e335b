"""Exercises with no hidden test: generated cases cost nothing, and the teacher is asked."""

import textwrap

import pytest

from autograder.grading.marking import Marker
from autograder.grading.questions import read_rulings, settle, write_rulings
from autograder.grading.unstated import Cases, cases_for
from autograder.sandbox.wasm import WasmRuntime
from autograder.tp.cell import FILE_TAG, Cell, code, markdown
from tests.authoring.support import loaded
from tests.support import assignment


class Class:
    """One exercise, as a teacher's file gives it, and the answers of a simulated class."""

    def __init__(self, root, correction, imported=True, given="", **answers):
        cells = [markdown("## Exercice : essai (2 points)"), code(textwrap.dedent(correction))]
        self.tp, self.runtime = loaded(root, [code(given), *cells]), WasmRuntime(root / "essai")
        (self.exercise,) = self.tp.tp.exercices.values()
        self.exercise.importe = imported
        self.copies = {
            pupil: [
                cell.in_a_copy(textwrap.dedent(text) if cell.role == "answer" else None)
                for cell in self.tp.statement
            ]
            for pupil, text in answers.items()
        }
        self.rulings = []
        self.grade()

    def grade(self):
        cases = cases_for(self.tp, self.copies.values(), self.rulings)
        marker = Marker(self.tp, self.runtime, cases)
        self.marked = {pupil: marker.mark(cells) for pupil, cells in self.copies.items()}
        self.settle()

    def settle(self):
        marked, self.questions = settle(self.marked, self.rulings)
        self.answers = {pupil: one.answers[self.exercise.nom] for pupil, one in marked.items()}
        self.states = {pupil: answer.verdict.etat for pupil, answer in self.answers.items()}

    def rule(self, counts):
        self.rulings += [question.ruling(counts) for question in self.questions]
        self.settle()
        assert self.questions == []
        self.rulings.clear()
        return self.states


def maximum(start):
    loop = "    for x in t:\n        m = x if x > m else m\n"
    return f"def maxi(t):\n    m = {start}\n{loop}    return m\n"


def test_a_plain_case_is_asked_once_and_decides_the_mark(tmp_path):
    correction = maximum("t[0]") + "assert maxi([3, 9, 4]) == 9"
    group = Class(tmp_path, correction, a="maxi = max", b=maximum("0"), c=maximum("0 * 1"))
    assert group.states == {"a": "juste", "b": "a_noter", "c": "a_noter"}
    (question,) = group.questions
    said = "`maxi([-1])` : votre corrigé donne -1, 2 copies donnent 0. Ce cas compte-t-il ?"
    assert " ".join(question.text.split()) == said
    assert set(group.rule(counts=False).values()) == {"juste"}
    group.settle()
    assert group.rule(counts=True) == {"a": "juste", "b": "faux", "c": "faux"}
    assert ("Appel", "maxi([-1])") in group.answers["b"].verdict.preuve
    assert group.answers["b"].verdict.cause
    write_rulings(group.tp, [question.ruling(True)])
    assert [(one.code, one.counts) for one in read_rulings(group.tp)] == [(question.code, True)]


def test_a_negative_count_is_worth_no_question(tmp_path):
    correction = "def debut(t, k):\n    return [t[i] for i in range(k)]\n"
    sliced, bounded = "def debut(t, k):\n    return t[:k]", "def debut(t, k):\n    return t[:2]"
    group = Class(
        tmp_path, correction + "assert debut([7, 1, 5], 2) == [7, 1]", a=sliced, b=bounded
    )
    assert group.states == {"a": "juste", "b": "a_noter"}


def test_a_case_that_does_not_count_excuses_no_other_fault(tmp_path):
    correction = maximum("t[0]") + "assert maxi([3, 9, 4]) == 9"
    group = Class(
        tmp_path, correction, zero=maximum("0"), lazy="def maxi(t):\n    return max(0, *t[:2])"
    )
    group.rulings = [one.ruling(False) for one in group.questions if one.traits]
    group.grade()
    assert group.states == {"zero": "juste", "lazy": "a_noter"}


STACK = """
class Pile:
    def __init__(self):
        self.t = []
    def empiler(self, x):
        self.t.append(x)
    def depiler(self):
        return self.t.pop({})
"""
HEIGHT = "def hauteur(a):\n    return 0 if a is None else 1 + {}\n"
SUM = "def somme(t):\n    return t[0] + somme(t[1:]) if t else 0\n"
SEARCH = """def cherche(t, x):
    for e in t:
        if e == x:
            return True
    return False
"""
HOLES = "    #| for e in ...:\n    #|     if ...:\n    #|         return True\n    #| return ...\n"
COUNTDOWN = "def compte(n):\n    for i in range(n, 0, -1):\n        print(i{})\n"
BEST = "def meilleur(d):\n    return max({}, key=d.get)\n"
# The correction, an answer as right as it, and one that the examples cannot tell from them.
UNSTATED = {
    "a sequence of calls": (
        STACK.format("") + "p = Pile()\np.empiler(1)\nassert p.depiler() == 1",
        STACK.format("-1"),
        STACK.format("0"),
        "resultat",
    ),
    "a tree": (
        f"{HEIGHT.format('max(hauteur(a[1]), hauteur(a[2]))')}"
        "assert hauteur((1, (2, None, None), None)) == 2",
        HEIGHT.format("max(map(hauteur, a[1:]))"),
        HEIGHT.format("hauteur(a[1])"),
        "resultat",
    ),
    "a tie": (
        BEST.format("d") + "assert meilleur({'a': 1, 'b': 3, 'c': 2}) == 'b'",
        BEST.format("list(d)"),
        BEST.format("reversed(d)"),
        "resultat",
    ),
    "a call that a copy makes": (
        "def double(n):\n    return 2 * n\nassert double(2) == 4",
        "def double(n):\n    return n + n\nprint(double(70000))",
        "def double(n):\n    return 2 * n % 65536 if n > 0 else 2 * n",
        "resultat",
    ),
    "a changed argument": (
        "def trie(t):\n    return sorted(t)\nassert trie([2, 1]) == [1, 2]",
        "def trie(t):\n    return sorted(t[:])",
        "def trie(t):\n    t.sort()\n    return t",
        "argument",
    ),
    "printed text": (
        COUNTDOWN.format("") + "compte(3)",
        COUNTDOWN.format(", end='\\n'"),
        COUNTDOWN.format(", end=' '"),
        "affichage",
    ),
    "a number for a boolean": (
        "def impair(n):\n    return n % 2 == 1\nassert impair(3) == True",
        "def impair(n):\n    return bool(n % 2)",
        "def impair(n):\n    return n % 2",
        "booleen",
    ),
    "a loop": (
        SUM + "assert somme([1, 2]) == 3",
        SUM,
        "def somme(t):\n    return sum(t)",
        "recursivite",
    ),
    "a ready-made sort": (
        maximum("t[0]") + "assert maxi([3, -9, 4]) == 4",
        "def maxi(t):\n    return max(t)",
        "def maxi(t):\n    return sorted(t)[-1]",
        "tri",
    ),
    "a skeleton": (
        SEARCH.replace("\n", f"\n{HOLES}", 1) + "assert cherche([1, 2], 2)",
        SEARCH,
        "def cherche(t, x):\n    return x in t",
        "squelette",
    ),
}


@pytest.mark.parametrize("case", UNSTATED)
def test_what_the_teacher_did_not_state_is_asked(tmp_path, case):
    correction, right, other, aspect = UNSTATED[case]
    group = Class(tmp_path, correction, right=right, other=other)
    assert group.states == {"right": "juste", "other": "a_noter"}
    assert [(one.aspect, list(one.given)) for one in group.questions] == [(aspect, ["other"])]
    assert group.rule(counts=False) == {"right": "juste", "other": "juste"}
    group.settle()
    assert group.rule(counts=True) == {"right": "juste", "other": "faux"}


@pytest.mark.parametrize(
    "tree", ["a = Noeud(1, Noeud(2), Noeud(3))", "a = Noeud(1)\na.g = Noeud(2)\na.d = Noeud(3)"]
)
def test_a_tree_of_objects_takes_other_shapes_and_the_case_asked_is_small(tmp_path, tree):
    node = (
        "class Noeud:\n    def __init__(s, v, g=None, d=None):\n        s.g, s.d = g, d\n# fourni"
    )
    size = "def taille(a):\n    return 0 if a is None else 1 + taille(a.g) + taille(a.{})\n"
    correction = f"{size.format('d')}{tree}\nassert taille(a) == 3"
    group = Class(tmp_path, correction, given=node, right=size.format("d"), left=size.format("g"))
    assert group.states == {"right": "juste", "left": "a_noter"}
    assert [one.call.count("Noeud") for one in group.questions] == [2]


def test_the_rules_of_a_tp_written_as_the_manual_says_stay(tmp_path):
    correction, right, other, _ = UNSTATED["a changed argument"]
    group = Class(tmp_path, correction, imported=False, right=right, other=other)
    assert (group.states, group.questions) == ({"right": "juste", "other": "faux"}, [])


def test_with_no_correction_the_copies_are_compared_with_each_other(tmp_path):
    statement = "def maxi(t):\n    pass\nassert maxi([3, 9, 4]) == 9\n# sans solution"
    group = Class(tmp_path, statement, a=maximum("t[0]"), b="maxi = max", c=maximum("0"))
    assert group.states == {"a": "juste", "b": "juste", "c": "a_noter"}
    assert group.rule(counts=True)["c"] == "faux"


def test_a_correction_that_draws_at_random_raises_no_question(tmp_path):
    die = "import random\ndef de(n):\n    return random.{}\n"
    correction = die.format("randint(1, n)") + "assert de(1) == 1"
    group = Class(tmp_path, correction, a=die.format("choice(range(n, 0, -1))"))
    assert (group.states, group.questions) == ({"a": "juste"}, [])


def test_a_tp_with_hidden_tests_takes_nothing_from_the_class():
    tp = assignment("tp2_scrabble")
    assert cases_for(tp, [[code("signature('abc')")]], []) == Cases()


def test_starter_code_that_passes_earns_nothing(tmp_path):
    given = "def un():\n    #| return 1\n    return 2 - 1\nassert un() == 1"
    starter = "def un():\n    return 1"
    group = Class(tmp_path, given, a=starter, b=f"{starter}\nprint(un())", c=f"{starter} * 1")
    assert group.states == {"a": "non_traite", "b": "non_traite", "c": "juste"}


def test_a_copy_of_modules_is_graded_with_its_own_line_numbers(tmp_path):
    correction = "def double(n):\n    return 2 * n\nassert double(2) == 4"
    group = Class(tmp_path, correction)
    main = (
        "import outils\nfrom outils import un\nx = = 1\nnom = input()\n\ndef double(n):\n    {}\n"
    )
    for body, state in ("return outils.un() * un() * 2 * n", "juste"), ("return m", "erreur"):
        files = {
            "main.py": main.format(body),
            "outils.py": "import turtle\ndef un():\n    return 1",
        }
        group.copies = {"a": [Cell("code", text, (FILE_TAG + n,)) for n, text in files.items()]}
        group.grade()
        assert group.states == {"a": state}
    answer = group.answers["a"]
    assert (answer.file, answer.first_line, answer.line) == ("main.py", 6, 2)
    assert answer.verdict.ligne.numero == 7
