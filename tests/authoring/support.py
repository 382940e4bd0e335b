"""Teachers' TP, written in a few lines."""

import shutil
from pathlib import Path

from autograder.authoring.compiler import compile_notebook
from autograder.tp.assignment import Assignment
from autograder.tp.notebook import notebook_bytes
from autograder.tp.storage import write_bytes
from tests.authoring.kinds import cells_of
from tests.support import notebook_of


def long_way_tp(root):
    """As the first release's `dicos nouveau mon_tp` made it."""
    source = Path(__file__).parent / "long_way" / "mon_tp"
    return shutil.copytree(source, root / "corrections" / "mon_tp")


def short_way_tp(root, text, name="essai"):
    folder = root / "corrections" / name
    write_bytes(notebook_of(folder), notebook_bytes(cells_of(text)))
    return folder


def loaded(root, cells):
    """Compiled, but neither released nor tried in the sandbox."""
    for name, data in compile_notebook("essai", cells).files.items():
        write_bytes(root / "essai" / name, data)
    return Assignment(root / "essai", root).loaded()


def statement_of(assignment):
    return "\n".join(cell.released_text for cell in assignment.statement).replace("\xa0", " ")
