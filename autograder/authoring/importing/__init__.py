"""A correction that was not written for us, to a TP. docs/importer.md gives the rules."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace

from autograder.authoring.compiler.identity import questions_of
from autograder.authoring.compiler.outline import with_private_cells, with_programs_wrapped
from autograder.authoring.compiler.stubs import with_bodies_marked
from autograder.authoring.importing.alone import plan_alone
from autograder.authoring.importing.assembling import Import
from autograder.authoring.importing.compared import plan_compared
from autograder.authoring.importing.drafting import ImportedOutline, question
from autograder.authoring.importing.pieces import Piece, pieces_of
from autograder.authoring.importing.plan import Plan
from autograder.authoring.roles import table_of
from autograder.tp import markers
from autograder.tp.assignment import STATEMENT, Assignment
from autograder.tp.cell import NAME_CELL, Cell, markdown
from autograder.tp.notebook import read_notebook

_AUTOTEST = re.compile(r"^([ \t]*)#+ *(?:HASHED +)?AUTOTEST +(.*)$", re.M)
_OUR_CALLS = re.compile(
    r"(?s)try:\s+from \w+_exercices import .*|^(?:verifier|indice|bilan)\([\"\w]*\)$", re.M
)


def imported(
    tp: Assignment, written: Sequence[Cell], earlier: Sequence[Cell], unconfined: bool
) -> Import:
    """`written` are the cells of its notebook; `earlier`, those that pupils may already have."""
    statement = read_notebook(tp.home / STATEMENT) if (tp.home / STATEMENT).is_file() else None
    # Unlike the statement, the table has the questions that the teacher gave or hid.
    known = [question(r.name, r.kind, r.asked) for r in table_of(tp) if r.asked is not None]
    plan = plan_of(written, statement)
    outline = ImportedOutline(plan, written, known or list(questions_of(earlier)))
    return Import(tp.name, outline, tp.home, unconfined)


def plan_of(written: Sequence[Cell], statement: Sequence[Cell] | None = None) -> Plan:
    cells = _prepared(written)
    if statement is not None:
        return plan_compared(_pieces(_prepared([markdown(""), *statement])), _pieces(cells))
    if any(cell.marks.get("solution") or cell.marks.get("task") for cell in cells):
        blank = [part for cell in cells for part in _released(cell)]
        return plan_compared(_pieces(blank), _pieces(cells))
    return plan_alone(_pieces(with_programs_wrapped(cells)))


def _prepared(cells: Sequence[Cell]) -> list[Cell]:
    """Ranks are kept. What is private, or was added by us, is emptied."""
    ours = any(_OUR_CALLS.match(cell.text) for cell in cells)
    prepared = []
    for cell in with_private_cells(cells, corrections=False):
        text = _AUTOTEST.sub(
            lambda m: "\n".join(m[1] + c.strip() for c in m[2].split(";")), cell.text
        )
        text = _OUR_CALLS.sub("", text) if ours and cell.kind == "code" else text
        gone = cell.private or cell.grade_id == NAME_CELL or (ours and "Maj + Entrée" in text)
        prepared.append(Cell("raw", "") if gone else replace(cell, text=text))
    return [Cell("raw", ""), *prepared[1:]]


def _pieces(cells: Sequence[Cell]) -> list[Piece]:
    return [piece for piece in pieces_of(cells) if piece.cell.kind != "raw" or piece.text]


def _released(cell: Cell) -> list[Cell]:
    """As nbgrader would release it. A task has no cell for its answer."""
    text = markers.without_hidden_tests(markers.without_mark_scheme(cell.text))
    if cell.marks.get("solution"):
        alone = cell.kind == "code" and re.findall(r"(?m)^(?:def|class) (\w+)", text) == [
            cell.exercise
        ]
        text = markers.stub_of(with_bodies_marked(text) if alone else text, cell.kind)
    if cell.kind == "code" and "nose.tools" in text:
        # It no longer runs on today's Python.
        nodes = (node for piece in pieces_of([replace(cell, text=text)]) for node in piece.body)
        text = "\n".join(line for line in map(ast.unparse, nodes) if "nose.tools" not in line)
    room = [markdown(markers.TEXT_STUB)] * bool(cell.marks.get("task"))
    return [replace(cell, text=text), *room]
