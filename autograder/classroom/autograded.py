"""The repaired notebook that Formgrader shows, with the verdicts in its metadata."""

from typing import Any

from autograder.classroom.stored_verdict import FORMAT, from_stored, to_stored
from autograder.grading.answers import Answer, MarkedCopy
from autograder.intake.repair import Piece
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from autograder.tp.notebook import as_notebook


def autograded_notebook(assignment: Assignment, marked: MarkedCopy) -> dict[str, Any]:
    cells = [_pupil_cell(piece) for piece in marked.others if piece.slot < 0]
    for slot, cell in enumerate(assignment.statement):
        others = [piece for piece in marked.others if piece.slot == slot]
        if cell.role != "name" or not others:
            cells.append(_statement_cell(cell, marked.answers.get(cell.exercise or "")))
        cells += map(_pupil_cell, others)
    notebook = as_notebook([])
    notebook["cells"] = cells
    notebook["metadata"]["dicos"] = {
        "format": FORMAT,
        "answers": {
            name: {"text": answer.text, "verdict": to_stored(answer.verdict), "line": answer.line}
            for name, answer in marked.answers.items()
        },
        "repairs": marked.repairs,
        "flags": list(map(str, marked.flags)),
    } | ({"version": marked.letter, "elsewhere": marked.elsewhere} if marked.letter else {})
    return notebook


def marked_copy_in(notebook: dict[str, Any]) -> MarkedCopy:
    stored = notebook["metadata"]["dicos"]
    if stored.get("format", 1) > FORMAT:
        raise UserError("Cette classe a été corrigée par un Dicos plus récent : mettez-le à jour.")
    answers = {
        name: Answer(answer["text"], from_stored(answer["verdict"]), answer["line"])
        for name, answer in stored["answers"].items()
    }
    version = stored.get("version", ""), stored.get("elsewhere", {})
    return MarkedCopy(answers, [], stored["repairs"], stored["flags"], *version)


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
