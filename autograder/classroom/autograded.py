"""The repaired notebook that nbgrader's Formgrader shows."""

from typing import Any

from autograder.grading.answers import Answer, MarkedCopy
from autograder.intake.repair import Piece
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.notebook import as_notebook


def autograded_notebook(assignment: Assignment, marked: MarkedCopy) -> dict[str, Any]:
    cells = [_pupil_cell(piece) for piece in marked.others if piece.slot < 0]
    for slot, cell in enumerate(assignment.statement):
        others = [piece for piece in marked.others if piece.slot == slot]
        if cell.role != "name" or not others:
            cells.append(_statement_cell(cell, marked.answers.get(cell.exercise or "")))
        cells += map(_pupil_cell, others)
    return as_notebook([]) | {"cells": cells}


def _statement_cell(cell: Cell, answer: Answer | None) -> dict[str, Any]:
    text, outputs = cell.released_text, []
    if answer is not None and cell.role == "test":
        shown = answer.verdict.vue(str(cell.exercise)).texte
        outputs = [{"output_type": "stream", "name": "stdout", "text": shown}]
    elif answer is not None and answer.text:
        text = answer.text if cell.kind == "code" else _as_plain_text(answer.text)
    metadata = {"nbgrader": cell.metadata["nbgrader"]} if cell.exercise else {}
    return _cell(cell.kind, text, metadata, outputs)


def _pupil_cell(piece: Piece) -> dict[str, Any]:
    if piece.kind == "code":
        return _cell("code", piece.text, {}, [])
    return _cell("markdown", _as_plain_text(piece.text), {}, [])


def _as_plain_text(text: str) -> str:
    """Formgrader renders Markdown with its HTML, in a page that can change marks."""
    escaped = "".join(c if c.isalnum() or c in " ,.’" else f"&#{ord(c)};" for c in text)
    return f'<div style="white-space:pre-wrap">{escaped}</div>'


def _cell(kind: str, text: str, metadata: dict[str, Any], outputs: list[Any]) -> dict[str, Any]:
    cell: dict[str, Any] = {"cell_type": kind, "metadata": metadata, "source": text}
    return cell | {"execution_count": None, "outputs": outputs} if kind == "code" else cell
