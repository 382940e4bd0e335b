"""A TP's released files, checked to be what `dicos generer` made of its correction."""

from pathlib import Path

from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.notebook import read_notebook


def read_statement(tp: Assignment) -> list[str]:
    """The text of each released cell. A statement that someone worked in may hold answers."""
    path = tp.released_notebook
    try:
        cells = read_notebook(path)
        blank = not any(cell.outputs for cell in cells) and all(
            _is_blank(cell.text, source) for cell, source in zip(cells, tp.statement, strict=True)
        )
    except (FileNotFoundError, UserError, ValueError):
        blank = False
    if not blank:
        raise UserError(
            f"L’énoncé « {path} » est absent, a été modifié ou ne correspond plus au corrigé : "
            f"refaites-le avec « dicos generer {tp.name} », depuis « {tp.home.parents[1]} »."
        )
    return [cell.text for cell in cells]


def _is_blank(text: str, cell: Cell) -> bool:
    # nbgrader also cuts mark schemes out of text cells, which `released_text` leaves in.
    return "BEGIN MARK SCHEME" in cell.text or text.split() == cell.released_text.split()


def files_under(folder: Path) -> dict[str, Path]:
    """By relative name, without what Python and Jupyter leave behind."""
    found = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def companion_files(tp: Assignment) -> dict[str, Path]:
    """What goes beside the notebook; a file with no source is someone's work, not the TP's."""
    return {
        name: path
        for name, path in files_under(tp.released).items()
        if (tp.folder / name).is_file()
        and path.suffix != ".ipynb"
        and not name.startswith(f"{TEACHER_TAG}/")
    }
