"""What is done to a class's folder as a whole."""

import contextlib
import re
from pathlib import PureWindowsPath

from autograder.classroom.folder import Classroom
from autograder.classroom.lessons import check_no_lesson
from autograder.classroom.paths import LOCK, MANAGED
from autograder.intake.names import tidy
from autograder.tp.errors import UserError

# The store last: an erasing cut short leaves a class, which can be erased again.
_OURS = (
    "rapports historique tournoi.html copies-simulees gradebook.db* grades.csv nbgrader_config.py "
    f".*.tmp {MANAGED} classe.json classe.db*"
)


def class_name(typed: str) -> str:
    """One that Windows accepts, and with no bracket, which nbgrader takes for a pattern."""
    name = tidy(typed)
    device = PureWindowsPath(name).is_reserved()
    if not re.fullmatch(r'(?!\.)[^<>:"/\\|?*\[\]]{1,60}(?<!\.)', name) or device:
        raise UserError(
            f"« {name} » ne peut pas nommer un dossier : prenez un nom court, comme « 1re NSI »."
        )
    return name


def rename_class(classroom: Classroom, typed: str) -> Classroom:
    target = classroom.root.with_name(name := class_name(typed))
    if target.exists() and not target.samefile(classroom.root):
        raise UserError(f"Un dossier s’appelle déjà « {name} ».")
    # Windows cannot rename a folder while its lock is held.
    with classroom.locked():
        check_no_lesson(classroom)
    return Classroom(classroom.root.rename(target))


def erase_class(classroom: Classroom) -> list[str]:
    """Gives the names of what is left in the folder: the teacher's own files."""
    with classroom.locked():
        check_no_lesson(classroom)
        classroom.remove(*_OURS.split())
    # In a folder that holds the teacher's repository, `.gitignore` is theirs.
    classroom.remove(LOCK, *[".gitignore"] * (not (classroom.root / ".git").exists()))
    with contextlib.suppress(OSError):
        classroom.root.rmdir()
    return sorted(path.name for path in classroom.root.glob("*"))
