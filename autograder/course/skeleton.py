"""A small working TP, for a teacher to make their own."""

import re
import string
import tempfile
from pathlib import Path

from anyascii import anyascii

from autograder.course.bundle import KIT_FILE, bundle
from autograder.course.catalogue import COURSE, folders_in, released_folder
from autograder.course.lesson_plan import PLAN
from autograder.errors import UserError
from autograder.storage import write_text

_TEMPLATES = Path(__file__).parent / "templates" / "nouveau"
_LONGEST_NAME = 40
# The name starts that of a Python module, and names a folder on every system.
_NAME = re.compile(rf"[a-z][a-z0-9_]{{0,{_LONGEST_NAME - 1}}}")
# Windows's devices, and the folders that are never released.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|prof|feedback")


def create_tp(root: Path, name: str) -> Path:
    """Makes `root/corrections/name`, whole or not at all."""
    _check_name(name)
    folder = root / "corrections" / name
    # `dicos generer` would replace what the second one holds.
    for taken in (folder, released_folder(folder)):
        if any(path.name.lower() == name for path in taken.parent.glob("*")):
            raise UserError(
                f"« {taken.relative_to(root)} » existe déjà, et reste intact : choisissez un autre "
                "nom."
            )
    files = {
        f"{name}.ipynb": _filled("notebook.ipynb.tmpl", name),
        f"{name}_exercices.py": _filled("exercices.py.tmpl", name),
        str(PLAN): _filled("fiche.toml.tmpl", name),
        KIT_FILE: bundle(),
    }
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        draft = Path(scratch) / name
        for path, text in files.items():
            write_text(draft / path, text)
        draft.rename(folder)
    return folder


def _filled(template: str, name: str) -> str:
    text = (_TEMPLATES / template).read_text(encoding="utf-8")
    return string.Template(text).substitute(nom=name)


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        close = "_".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))
        example = close if _NAME.fullmatch(close) and not _is_reserved(close) else "mon_tp"
        raise UserError(
            f"Le nom d’un TP commence par une lettre et compte au plus {_LONGEST_NAME} minuscules "
            f"sans accent, chiffres ou tirets bas : par exemple « {example} »."
        )
    if _is_reserved(name):
        raise UserError(
            f"Le nom « {name} » est réservé par Dicos ou par Windows : choisissez par exemple "
            f"« {name}_bis »."
        )


def _is_reserved(name: str) -> bool:
    shipped = [folder.name for folder in folders_in(COURSE / "corrections")]
    return name in shipped or bool(_RESERVED.fullmatch(name))
