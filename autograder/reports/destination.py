"""Keeps an export from replacing a file that the teacher still needs."""

import re
import zipfile
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.classroom.paths import MANAGED
from autograder.intake.class_list import read_class_list
from autograder.intake.names import words
from autograder.reports.marks_table import CREATOR
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.text import decode

# A line of Pronote's column, after a name or not.
_MARK = re.compile(r"(.*;)?(-?\d+(,\d+)?|Abs|Disp|N\.Not)")


def check_destination(target: Path, classroom: Classroom, worksheet: Path | None) -> None:
    if reason := _objection(target.resolve(), classroom, worksheet):
        raise UserError(
            f"« {target} » {reason}.", Remedy("change", "choisir un autre fichier", value="vers")
        )


def _objection(target: Path, classroom: Classroom, worksheet: Path | None) -> str | None:
    if target.is_dir():
        return "est un dossier"
    if target.is_relative_to(classroom.root):
        top, *rest = (part.lower() for part in target.relative_to(classroom.root).parts)
        if top in MANAGED.split() or (top == "rapports" and rest[1:] == ["notes.csv"]):
            return "fait partie des fichiers que Dicos tient à jour"
    if not target.is_file() or not target.stat().st_size:
        return None
    if worksheet is not None and worksheet.exists() and target.samefile(worksheet):
        return "est la feuille de Moodle elle-même"
    if target.suffix.lower() not in ("", ".csv", ".tsv", ".txt", ".xlsx"):
        return "existe déjà, et n’est pas un fichier de notes"
    return "contient une liste d’élèves" if _is_class_list(target) else None


def _is_class_list(path: Path) -> bool:
    """An earlier export lists pupils too, but may be replaced."""
    try:
        if len(read_class_list(path)) < 2:
            return False
    except UserError:
        return False
    if not zipfile.is_zipfile(path):
        lines = decode(path.read_bytes()).splitlines()
        return "note" not in words(lines[0]) and not all(map(_MARK.fullmatch, lines))
    import openpyxl

    with path.open("rb") as stream:
        return bool(openpyxl.load_workbook(stream, read_only=True).properties.creator != CREATOR)
