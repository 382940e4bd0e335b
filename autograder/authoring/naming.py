"""What a teacher's own TP may be called."""

import re
from pathlib import Path

from anyascii import anyascii

from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import COURSE, tps_in
from autograder.tp.errors import UserError

_LONGEST_NAME = 40
# The name starts that of a Python module, and names a folder on every system.
_NAME = re.compile(rf"[a-z][a-z0-9_]{{0,{_LONGEST_NAME - 1}}}")
# Windows's devices, and the folders that are never released.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|prof|feedback")


def suggest_name(text: str) -> str:
    close = "_".join(re.findall(r"[a-z0-9]+", anyascii(re.sub("[°º]", "", text)).lower()))
    return close if _NAME.fullmatch(close) and not _is_reserved(close) else "mon_tp"


def forgiven_name(typed: str) -> str:
    """Capitals, accents and spaces are forgiven; a name past mending is left to be refused."""
    close = suggest_name(typed)
    return typed if close == suggest_name("") else close


def new_tp(root: Path, name: str) -> Assignment:
    """The TP to come in `root`, provided that the name is good and free."""
    _check_spelling(name)
    tp = Assignment.written_in(root / "corrections" / name)
    # `dicos generer` would replace what the second one holds.
    for taken in (tp.home, tp.outlet):
        if any(path.name.lower() == name for path in taken.parent.glob("*")):
            raise UserError(
                f"« {Path(taken.parent.name, name)} » existe déjà, et reste intact : "
                "choisissez un autre nom."
            )
    # Last, since in a clone the teacher's own TP sit among ours.
    if _is_reserved(name):
        raise UserError(
            f"Le nom « {name} » est réservé par Dicos ou par Windows : choisissez par exemple "
            f"« {name}_bis »."
        )
    return tp


def _check_spelling(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UserError(
            f"Le nom d’un TP commence par une lettre et compte au plus {_LONGEST_NAME} minuscules "
            f"sans accent, chiffres ou tirets bas : par exemple « {suggest_name(name)} »."
        )


def _is_reserved(name: str) -> bool:
    return name in tps_in(COURSE) or bool(_RESERVED.fullmatch(name))
