"""The class folders that the desk knows: those directly in its own folder."""

import re
from pathlib import Path, PureWindowsPath

from autograder.classroom.folder import Classroom
from autograder.intake.names import tidy
from autograder.tp.errors import UserError

# What Windows refuses, and the bracket, which nbgrader takes for a pattern.
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\[\]]|^\.|\.$')
_LONGEST_NAME = 60


def classes_in(root: Path) -> dict[str, Classroom]:
    """By name, the one last graded first."""
    registers = sorted(root.glob("*/classe.json"), key=lambda path: -path.stat().st_mtime)
    return {path.parent.name: Classroom(path.parent.resolve()) for path in registers}


def new_class(root: Path, typed: str) -> Classroom:
    """Nothing is created until copies are graded."""
    name = tidy(typed)
    if not name:
        raise UserError("Donnez un nom à la classe, par exemple « 1re NSI ».")
    if _FORBIDDEN.search(name) or len(name) > _LONGEST_NAME or PureWindowsPath(name).is_reserved():
        raise UserError(
            f"« {name} » ne peut pas nommer un dossier : choisissez un nom court, fait de "
            "lettres, de chiffres, d’espaces et de tirets."
        )
    if name.casefold() in map(str.casefold, classes_in(root)):
        raise UserError(f"La classe « {name} » existe déjà : choisissez-la dans le menu.")
    if (root / name).is_file() or any((root / name).glob("[!.]*")):
        raise UserError(f"« {root / name} » existe déjà : donnez un autre nom à la classe.")
    return Classroom(root / name)
