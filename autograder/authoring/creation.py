"""A new TP of the teacher's own, ready to hand out and to grade, or nothing at all."""

import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.authoring.adapting import adapt
from autograder.authoring.generation import generate
from autograder.authoring.importing.sources import bring_in
from autograder.authoring.naming import new_tp
from autograder.authoring.outcome import Outcome
from autograder.authoring.template import TEMPLATE
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import COURSE, find, match_name, tps_in
from autograder.tp.cell import code
from autograder.tp.errors import UserError
from autograder.tp.notebook import notebook_bytes
from autograder.tp.progress import Progress
from autograder.tp.storage import keep_out_of_git, rename, write_bytes


def create(
    root: Path,
    name: str,
    origin: Path | str | None = None,
    exercises: str | None = None,
    statement: Path | None = None,
    test: bool = False,
    progress: Progress | None = None,
    unconfined: bool = False,
) -> Outcome:
    """`origin` is a correction's path or a TP's name. With nothing, the TP is a small model."""
    tp, source = new_tp(root, name), _source(origin)
    if exercises is not None and source is None:
        raise UserError("On ne peut choisir des exercices qu’en partant d’un TP du cours.")
    if statement is not None and source is not None:
        raise UserError(f"« {source.name} » a déjà son énoncé : n’en donnez pas un autre.")
    with installing(tp) as draft:
        notes = Outcome(name, tp.written_notebook)
        if source is not None:
            cells = adapt(draft, source, exercises, notes)
        elif isinstance(origin, Path) or statement:
            cells = bring_in(draft, Path(origin) if origin else None, statement)
        else:
            cells = list(TEMPLATE)
        cells[1:1] = [code("# mode contrôle")] * test
        write_bytes(draft.written_notebook, notebook_bytes(cells))
        outcome = generate(draft, progress=progress, unconfined=unconfined)
    outcome.found += notes.found
    outcome.warnings += notes.warnings
    return replace(outcome, notebook=tp.written_notebook, changed=[])


@contextlib.contextmanager
def installing(tp: Assignment) -> Iterator[Assignment]:
    """The same TP in a hidden folder, which takes its place once it is whole."""
    stage = tp.home.absolute().parents[1] / f".brouillon-{tp.name}"
    shutil.rmtree(stage, ignore_errors=True)
    draft = replace(tp, home=stage / "corrections" / tp.name, outlet=stage / "notebooks" / tp.name)
    try:
        keep_out_of_git(stage)
        draft.home.mkdir(parents=True)
        yield draft
        for folder in (draft.home, draft.outlet) if tp.letters else ():
            keep_out_of_git(folder)
        # Killed between the two, it is a TP whose statement has yet to be generated.
        for made, place in ((draft.home, tp.home), (draft.outlet, tp.outlet)):
            place.parent.mkdir(exist_ok=True)
            rename(made, place)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _source(origin: Path | str | None) -> Assignment | None:
    """The TP to adapt, if `origin` is one. `tp3` is still ours beside a teacher's `tp3_court`."""
    shipped = tps_in(COURSE)
    if isinstance(origin, str):
        with contextlib.suppress(UserError):
            return shipped[match_name(origin, shipped)]
        return find(origin)
    if origin is None:
        return None
    if origin.stem.endswith("_CORRIGE") and origin.stem.removesuffix("_CORRIGE") in shipped:
        return shipped[origin.stem.removesuffix("_CORRIGE")]
    folder = origin.resolve() if origin.is_dir() else origin.resolve().parent
    if origin.stem != folder.name or not any(folder.glob("*_exercices.py")):
        return None
    if folder.parent.name == "notebooks":
        raise UserError(
            f"« {origin.name} » est un énoncé produit par Dicos, sans ses solutions : partez "
            "de son corrigé, dans le dossier « corrections »."
        )
    return find(str(folder)) if folder.parent.name == "corrections" else None
