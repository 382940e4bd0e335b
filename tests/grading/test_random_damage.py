"""Whatever happens to a notebook's structure, no right answer is lost without a flag."""

import copy

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.grading.support import TP2, automatic_points, mark, new_cell
from tests.support import filled_copy, grade_id, solutions

SCRATCH = [
    "while True: pass",
    "valeur = None",
    "del valeur",
    "signature = score_mot = 0",
    "max = len = int = 1",
    "print(((",
    "%timeit signature('a')",
    "def score_mot(): pass",
    "    indented = 1",
    "'''",
    "\0\ud800",
]


def duplicate(cells, index, number):
    cells.insert(number % len(cells), copy.deepcopy(cells[index]))


def move(cells, index, number):
    cells.insert(number % len(cells), cells.pop(index))


def lose_metadata(cells, index, number):
    cells[index]["metadata"] = {}


def retype(cells, index, number):
    cells[index]["cell_type"] = ("code", "markdown", "raw")[number % 3]


def add_scratch(cells, index, number):
    cells.insert(index, new_cell(SCRATCH[number % len(SCRATCH)]))


def split(cells, index, number):
    lines = cells[index]["source"].split("\n")
    cut = number % len(lines)
    second = copy.deepcopy(cells[index]) | ({"metadata": {}} if number % 2 else {})
    cells[index]["source"], second["source"] = "\n".join(lines[:cut]), "\n".join(lines[cut:])
    cells.insert(index + 1, second)


def merge(cells, index, number):
    if index + 1 < len(cells):
        cells[index]["source"] += "\n\n" + cells.pop(index + 1)["source"]


def delete_a_check(cells, index, number):
    if (grade_id(cells[index]) or "").endswith("_test") and "\n" not in cells[index]["source"]:
        del cells[index]


DAMAGES = [duplicate, move, lose_metadata, retype, add_scratch, merge, delete_a_check]
NUMBERS = st.integers(0, 1000)


@settings(
    max_examples=80,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(st.tuples(st.sampled_from(DAMAGES), NUMBERS, NUMBERS), max_size=8),
    st.lists(st.tuples(st.just(split), NUMBERS, NUMBERS), max_size=2),
)
def test_no_right_answer_is_lost_in_silence(damages, splits):
    notebook = filled_copy(TP2)
    cells = notebook["cells"]
    # Splits come last: half a function moved far away is no longer a right answer.
    for damage, where, number in [*damages, *splits]:
        near_answers = [i for i, cell in enumerate(cells) if grade_id(cell) in solutions(TP2)]
        index = near_answers[where % len(near_answers)] + where % 3 - 1
        damage(cells, min(max(index, 0), len(cells) - 1), number)
    marked = mark(notebook)
    lost = {n: marked.answers[n].verdict.texte for n in automatic_points(TP2)}
    lost = {n: why for n, why in lost.items() if marked.answers[n].verdict.etat != "juste"}
    if marked.answers["cout_du_solveur"].verdict.etat != "a_noter":
        lost["cout_du_solveur"] = "blank"
    unflagged = {n: why for n, why in lost.items() if not any(n in f.text for f in marked.flags)}
    assert not unflagged
