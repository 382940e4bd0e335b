"""Answers given inside a question's own cell, as in the notebook that its teacher wrote."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from autograder.intake.repair import alike
from autograder.tp.cell import Cell, NotebookError, identified
from autograder.tp.choices import choices_in, model_answer_in


def with_answer_cells(statement: Sequence[Cell], cells: Sequence[Cell]) -> Iterator[Cell]:
    """Ticked boxes and « Réponse : … » move to the answer's cell, if the copy has none."""
    present = {cell.grade_id for cell in cells}
    lacking = [
        (question, answer)
        for question, answer in pairwise(statement)
        if answer.role in ("answer", "written") and answer.grade_id not in present
    ]
    for cell in cells:
        yield cell
        for question, answer in lacking if cell.kind == "markdown" and not cell.grade_id else ():
            asked, given = _given(cell.text, answer)
            if given not in question.text and alike(asked, question.text):
                yield identified(answer.kind, given, answer.grade_id)
                break


def _given(text: str, answer: Cell) -> tuple[str, str]:
    """The question, and the text of its answer's cell."""
    if answer.role == "written":
        return model_answer_in(text) or ("", "")
    try:
        ticked = choices_in(text, 0) if '= "?"' in answer.released_text else None
    except NotebookError:
        ticked = None
    return (ticked.statement, f'{answer.exercise} = "{ticked.right}"') if ticked else ("", "")
