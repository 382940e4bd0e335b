"""A new TP of the teacher's own, ready to hand out and to grade, or nothing at all."""

import shutil
import tempfile
from pathlib import Path

from autograder.authoring.adapting import adapt
from autograder.authoring.generation import generate
from autograder.authoring.importing import import_notebook
from autograder.authoring.naming import new_tp
from autograder.authoring.outcome import Outcome
from autograder.authoring.template import TEMPLATE
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import COURSE, find, match_name, tps_in
from autograder.tp.errors import UserError
from autograder.tp.notebook import notebook_bytes
from autograder.tp.storage import write_bytes


def create(
    root: Path, name: str, origin: Path | str | None = None, exercises: str | None = None
) -> Outcome:
    """`origin` is a notebook's path or a TP's name; with neither, the TP is a small model."""
    tp = new_tp(root, name)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Assignment.written_in(Path(scratch).resolve() / "corrections" / name)
        outcome = _drafted(draft, origin, exercises)
        _install(draft, tp)
    return Outcome(name, tp.written_notebook, outcome.found, outcome.warnings)


def _drafted(draft: Assignment, origin: Path | str | None, exercises: str | None) -> Outcome:
    if isinstance(origin, str):
        return adapt(draft, _shipped_first(origin), exercises)
    if origin and origin.stem == origin.parent.name and any(origin.parent.glob("*_exercices.py")):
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
    write_bytes(draft.written_notebook, notebook_bytes(TEMPLATE))
    return generate(draft)


def _shipped_first(typed: str) -> Assignment:
    """`tp3` is still ours once the teacher has made a `tp3_court`."""
    shipped = tps_in(COURSE)
    try:
        return shipped[match_name(typed, shipped)]
    except UserError:
        return find(typed)


def _install(draft: Assignment, tp: Assignment) -> None:
    try:
        shutil.copytree(draft.outlet, tp.outlet)
        shutil.copytree(draft.home, tp.home)
    except BaseException:
        for made in (tp.home, tp.outlet):
            shutil.rmtree(made, ignore_errors=True)
        raise
