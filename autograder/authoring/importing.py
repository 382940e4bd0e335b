"""A notebook that a teacher already has, edited as little as it takes to be the short way."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.authoring import from_nbgrader
from autograder.authoring.compiler import Cell
from autograder.authoring.generation import CorrectionFails, generate
from autograder.authoring.missing import with_stubs
from autograder.authoring.outcome import Outcome
from autograder.authoring.remedies import Editor
from autograder.authoring.solutions import with_corrections_hidden, with_solutions_in_place
from autograder.authoring.titling import titled
from autograder.tp import headings
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.notebook import Unreadable, notebook_bytes, read_cells, read_notebook
from autograder.tp.storage import write_bytes

_LARGEST_FILE = 20_000_000
_FILE = re.compile(r"""["'(]([^"'()\n]{1,200}\.\w{1,5})["')]|^\s*(?:from|import)\s+(\w+)""", re.M)
_NOTHING = (
    "il faut une fonction ou une classe, suivie d’assertions ou munie de doctests, ou bien des "
    "cellules notées de nbgrader"
)


def import_notebook(draft: Assignment, path: Path) -> Outcome:
    try:
        read_cells(path.read_bytes())
    except Unreadable as reason:
        sentence = str(reason).partition(" Demandez à l’élève")[0]
        raise UserError(f"« {path.name} » : {sentence[0].lower()}{sentence[1:]}") from None
    cells = [cell for _, cell in headings.one_heading_a_cell(read_notebook(path))]
    copied = list(_copy_files(cells, path.parent, draft.home))
    draft.home.mkdir(parents=True, exist_ok=True)
    cells = with_stubs(with_corrections_hidden(from_nbgrader.converted(cells)))
    editor = Editor(titled(with_solutions_in_place(cells)), draft.home)
    while True:
        if not editor.settle():
            why = (
                " ".join([*editor.notes[:3], *editor.left_alone()])
                or f"{_NOTHING[0].upper()}{_NOTHING[1:]}."
            )
            raise UserError(f"« {path.name} » ne contient aucun exercice à corriger. {why}")
        write_bytes(draft.written_notebook, notebook_bytes(editor.finished()))
        try:
            outcome = generate(draft)
        except CorrectionFails as failure:
            editor.give_up(failure.names)
            continue
        outcome.found += [f"Fichiers joints, donnés aux élèves : {', '.join(copied)}."] * bool(
            copied
        )
        # Ours say more than those of `generate` that open alike.
        ours = dict.fromkeys([*editor.notes, *editor.left_alone()])
        others = (w for w in outcome.warnings if not w.startswith(("Faute de test", "Hors de")))
        outcome.warnings = [*ours, *others]
        return outcome


def _copy_files(cells: Sequence[Cell], source: Path, draft: Path) -> Iterator[str]:
    """Those that the notebook names, from its own folder."""
    found = _FILE.findall("\n".join(cell.text for cell in cells))
    for name in dict.fromkeys(Path(file or f"{module}.py") for file, module in found):
        ours = name.suffix == ".ipynb" or name.name.endswith("_exercices.py")
        with contextlib.suppress(OSError, ValueError):
            inside = not name.is_absolute() and ".." not in name.parts and not ours
            if (
                inside
                and (source / name).is_file()
                and (source / name).stat().st_size < _LARGEST_FILE
            ):
                write_bytes(draft / name, (source / name).read_bytes())
                yield name.as_posix()
