"""A TP's released files, checked to be what `dicos generer` made of its correction."""

from dataclasses import replace
from pathlib import Path

from autograder.authoring.companions import handed_out
from autograder.tp import words
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell, shown_in
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.freshness import edited_files
from autograder.tp.notebook import read_notebook


def read_statement(tp: Assignment) -> list[str]:
    """The text of each released cell. A statement that someone worked in may hold answers."""
    path, remedy = tp.released_notebook, Remedy("generate", "le refaire", tp=tp.name)
    try:
        cells = read_notebook(path)
        blank = all(
            cell.text.split() == source.released_text.split()
            and shown_in(cell.text, cell.attachments) == cell.attachments
            and not cell.outputs
            for cell, source in zip(cells, tp.statement, strict=True)
        )
    except (FileNotFoundError, UserError, ValueError):
        blank = False
    if not blank:
        problem = "est absent, a été modifié ou ne correspond plus au corrigé"
        raise UserError(f"L’énoncé « {path} » {problem}.", remedy)
    for name in edited_files(tp):
        raise UserError(f"« {name} » a changé depuis l’énoncé de « {tp.name} ».", remedy)
    return [cell.text for cell in cells]


def worked_cells(tp: Assignment, for_pupils: bool) -> list[Cell]:
    return [
        replace(cell, text=text, attachments=shown_in(text, cell.attachments))
        for cell in tp.cells
        if (text := cell.worked_text(for_pupils)) is not None
    ]


def files_under(folder: Path) -> dict[str, bytes]:
    """By relative name, without what Python and Jupyter leave behind."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def companion_files(tp: Assignment) -> dict[str, bytes]:
    """What goes beside the notebook. An earlier release put there every file of the teacher's."""
    found = {Path(name): data for name, data in files_under(tp.released).items()}
    # A file with no source is someone's work, not the TP's.
    own = {name for name in found if (tp.folder / name).is_file() and name.suffix != ".ipynb"}
    lists = {name for name in own if (words.FOLDER / name).is_file()}
    return {name.as_posix(): found[name] for name in sorted(lists | handed_out(tp, own - lists))}
