"""A pupil's folder of statements, kept up to date without touching any work."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from autograder.distribution.statement import companion_files
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import tps_in, tps_of_class
from autograder.tp.errors import UserError
from autograder.tp.storage import read_json, write_bytes, write_json

# The digest of each file as we delivered it: whatever differs, of any kind, is someone's work.
DELIVERED = ".dicos-lab.json"


def update_working_copy(root: Path, sources: Collection[Assignment]) -> list[Path]:
    """Copies the statements of `sources` into `root`.

    Returns the changed files that are worth a word: the kit's, and those with a newer version.
    """
    _refuse_corrections(root, sources)
    statements = [tp for tp in sources if tp.released_notebook.is_file()]
    if not statements:
        raise UserError("Il n’y a aucun énoncé à ouvrir : lancez d’abord « dicos generer ».")
    root.mkdir(parents=True, exist_ok=True)
    delivered, kept = _read_delivered(root), []
    for tp in statements:
        notebook = {tp.released_notebook.name: tp.released_notebook.read_bytes()}
        for file, data in (notebook | companion_files(tp)).items():
            name = f"{tp.name}/{file}"
            copy, latest = root / name, _digest(data)
            if not copy.exists() or _digest(copy.read_bytes()) in (latest, delivered.get(name)):
                write_bytes(copy, data)
                delivered[name] = latest
            elif copy.suffix == ".py" or delivered.get(name, latest) != latest:
                kept.append(copy)
    write_json(root / DELIVERED, delivered)
    return kept


def _refuse_corrections(root: Path, sources: Collection[Assignment]) -> None:
    folder = root.resolve()
    parents = {f.resolve().parent for tp in sources for f in (tp.home, tp.outlet)}
    overlaps = any(p.is_relative_to(folder) or folder.is_relative_to(p) for p in parents)
    if overlaps or tps_in(folder) or tps_of_class(folder):
        raise UserError(
            f"Le dossier « {root} » contient des corrigés ou les originaux du cours : choisissez "
            "un dossier de travail à part, avec --dossier."
        )


def _read_delivered(root: Path) -> dict[str, str]:
    try:
        return dict(read_json(root / DELIVERED))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
