"""A TP's released files, checked to be what `dicos generer` made of its correction."""

from pathlib import Path

from autograder.tp.catalogue import notebook_of, released_folder
from autograder.tp.errors import UserError
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.source import SourceCell, read_source
from autograder.tp.storage import read_json
from autograder.tp.versions import whole_of


def read_statement(folder: Path) -> list[str]:
    """The text of each released cell. A statement that someone worked in may hold answers."""
    path = notebook_of(released_folder(folder))
    expected = [cell for cell in read_source(folder) if cell.role != "teacher"]
    try:
        cells = read_json(path)["cells"]
        texts = ["".join(cell["source"]) for cell in cells]
        blank = not any(cell.get("outputs") for cell in cells) and all(
            _is_blank(text, cell) for text, cell in zip(texts, expected, strict=True)
        )
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        blank = False
    if not blank:
        folder = whole_of(folder)
        raise UserError(
            f"L’énoncé « {path} » est absent, a été modifié ou ne correspond plus au corrigé : "
            f"refaites-le avec « dicos generer {folder.name} », depuis « {folder.parents[1]} »."
        )
    return texts


def _is_blank(text: str, cell: SourceCell) -> bool:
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


def companion_files(folder: Path) -> dict[str, Path]:
    """What goes beside the notebook; a file with no source is someone's work, not the TP's."""
    return {
        name: path
        for name, path in files_under(released_folder(folder)).items()
        if (folder / name).is_file()
        and path.suffix != ".ipynb"
        and not name.startswith(f"{TEACHER_TAG}/")
    }
