"""Second thoughts about a teacher's own TP: a role, its name, or all of it."""

import shutil
from dataclasses import replace

from autograder.authoring import roles
from autograder.authoring.generation import generate
from autograder.authoring.naming import new_tp
from autograder.authoring.outcome import Outcome
from autograder.tp.assignment import COMPILED, Assignment
from autograder.tp.catalogue import is_shipped
from autograder.tp.cell import code
from autograder.tp.errors import UserError
from autograder.tp.notebook import notebook_bytes, read_notebook
from autograder.tp.storage import rename as move
from autograder.tp.storage import write_bytes


def set_role(tp: Assignment, name: str, role: roles.Role, points: float | None = None) -> Outcome:
    """Writes the comment in the notebook's first cell, unless the TP is then refused."""
    table = {row.name: row.lasting_name or row.name for row in roles.table_of(tp)}
    if name not in {*table, roles.THE_LESSON} or not table:
        raise UserError(f"« {name} » n’est pas une définition de « {tp.name} ».")
    if points is not None and not 0 <= points < 10_000:
        raise UserError("Les points sont un nombre positif, inférieur à 10 000.")
    before, (first, *others) = tp.written_notebook.read_bytes(), read_notebook(tp.written_notebook)
    lasting, chosen = table.get(name, name), roles.chosen_roles([first])
    _, earlier_points = chosen.get(lasting) or chosen.get(name, (role, None))
    points = earlier_points if points is None else points
    own = [name], [lasting]
    lines = [one for one in first.text.split("\n") if [*roles.chosen_roles([code(one)])] not in own]
    lines.insert(1, roles.comment(lasting if role == "given" else name, role, points))
    write_bytes(
        tp.written_notebook, notebook_bytes([replace(first, text="\n".join(lines)), *others])
    )
    try:
        return generate(Assignment.written_in(tp.home))
    except BaseException:
        write_bytes(tp.written_notebook, before)
        raise


def rename(tp: Assignment, name: str) -> Assignment:
    """Its Python files keep their names, which the copies in pupils' hands import."""
    _refuse_ours(tp)
    renamed = replace(new_tp(tp.home.parents[1], name), short=tp.short, letters=tp.letters)
    for old, new in zip(tp.versions.values(), renamed.versions.values(), strict=True):
        notebooks = {old.written_notebook, old.notebook, old.released_notebook}
        for path in (path for path in notebooks if path.is_file()):
            move(path, path.with_name(new.written_notebook.name))
    folders = [(tp.home / COMPILED / tp.name, tp.home / COMPILED / name)]
    for source, target in [*folders, (tp.home, renamed.home), (tp.outlet, renamed.outlet)]:
        if source.is_dir():
            move(source, target)
    return renamed


def delete(tp: Assignment) -> None:
    """Classes keep their own copy of it."""
    _refuse_ours(tp)
    for folder in (folder for folder in (tp.outlet, tp.home) if folder.is_dir()):
        # Hidden first, so that half a TP is never listed.
        bin_ = folder.with_name(f".{folder.name}.supprime")
        shutil.rmtree(bin_, ignore_errors=True)
        move(folder, bin_)
        shutil.rmtree(bin_, ignore_errors=True)


def _refuse_ours(tp: Assignment) -> None:
    if is_shipped(tp) and not tp.is_test:
        raise UserError(f"« {tp.name} » fait partie du cours : il ne se renomme ni ne se supprime.")
