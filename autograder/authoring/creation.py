"""A new TP of the teacher's own, ready to hand out and to grade, or nothing at all."""

import shutil
import tempfile
from pathlib import Path

from autograder.authoring.adapting import adapt
from autograder.authoring.generation import generate
from autograder.authoring.importing import import_notebook
from autograder.authoring.naming import new_folder
from autograder.authoring.outcome import Outcome
from autograder.authoring.template import TEMPLATE
from autograder.tp.catalogue import (
    COURSE,
    engine_folder,
    exercises_file,
    find,
    folders_in,
    match_name,
    notebook_of,
    released_folder,
)
from autograder.tp.cell import notebook_bytes
from autograder.tp.errors import UserError
from autograder.tp.storage import write_bytes


def create(
    root: Path, name: str, origin: Path | str | None = None, exercises: str | None = None
) -> Outcome:
    """`origin` is a notebook's path or a TP's name; with neither, the TP is a small model."""
    folder = new_folder(root, name)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch).resolve() / "corrections" / name
        outcome = _drafted(draft, origin, exercises)
        _install(draft, folder)
    return Outcome(name, notebook_of(folder), outcome.found, outcome.warnings)


def _drafted(draft: Path, origin: Path | str | None, exercises: str | None) -> Outcome:
    if isinstance(origin, str):
        return adapt(draft, _shipped_first(origin), exercises)
    if origin and origin == notebook_of(origin.parent) and exercises_file(origin.parent):
        if origin.resolve().parents[1].name == "notebooks":
            raise UserError(
                f"« {origin.name} » est un énoncé produit par Dicos, sans ses solutions : partez "
                "de son corrigé, dans le dossier « corrections »."
            )
        return adapt(draft, find(str(origin.resolve())), exercises)
    if exercises is not None:
        raise UserError("On ne peut choisir des exercices qu’en partant d’un TP du cours.")
    if origin is not None:
        return import_notebook(draft, origin)
    write_bytes(notebook_of(draft), notebook_bytes(TEMPLATE))
    return generate(draft)


def _shipped_first(typed: str) -> Path:
    """`tp3` is still ours once the teacher has made a `tp3_court`."""
    shipped = {folder.name: folder for folder in folders_in(COURSE / "corrections")}
    try:
        return engine_folder(shipped[match_name(typed, shipped)])
    except UserError:
        return find(typed)


def _install(draft: Path, folder: Path) -> None:
    try:
        shutil.copytree(released_folder(draft), released_folder(folder))
        shutil.copytree(draft, folder)
    except BaseException:
        for made in (folder, released_folder(folder)):
            shutil.rmtree(made, ignore_errors=True)
        raise
