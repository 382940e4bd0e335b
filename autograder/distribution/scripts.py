"""A statement as `.py` files, for Thonny: run from top to bottom, they check each answer."""

import re
from collections.abc import Iterator

from autograder.distribution.destination import CORRECTION
from autograder.distribution.statement import companion_files, read_statement, worked_cells
from autograder.tp.assignment import STATEMENT, Assignment
from autograder.tp.cell import SCRIPT_TAG, Cell
from autograder.tp.markers import SCRIPT_STUB, TEXT_STUB
from autograder.tp.notebook import read_notebook

_OPENING = "Écrivez votre nom entre les guillemets. F5 exécute le script, et vérifie vos réponses."
_ON_CELLS = re.compile(r"(?m)^.*(?:Maj|Ctrl)\s\+\s.*$|^\*\*Une cellule ne s’arrête plus.*$")
_MAGIC = re.compile(r"(?m)^(?=[%!][%A-Za-z])")


def script_folder(tp: Assignment, ending: str = "") -> dict[str, bytes]:
    """The statement, or the correction that `ending` names, and what goes beside it."""
    blank = list(map(Cell.in_a_copy, tp.statement, read_statement(tp)))
    cells = worked_cells(tp, for_pupils=ending != CORRECTION) if ending else blank
    script = "\n\n".join([f"# {_OPENING}", *_in_percent_format(cells), ""])
    own = {} if ending else _own_scripts(tp)
    return companion_files(tp) | (own or {f"{tp.stem}.py": script.encode()})


def _own_scripts(tp: Assignment) -> dict[str, bytes]:
    """Those of the teacher's own statement stay as they are, above our checks."""
    own = read_notebook(tp.home / STATEMENT) if (tp.home / STATEMENT).is_file() else ()
    files, module = {}, tp.declarations and tp.declarations.stem
    for script in own if all(cell.file for cell in own) else ():
        cells = (cell for cell in tp.statement if SCRIPT_TAG + script.file in cell.tags)
        names = [name for cell in cells for name in cell.answers]
        checks = "".join(f'    verifier_exercice("{name}")\n' for name in names)
        footer = (
            '\n\nif __name__ == "__main__":\n    # Ces lignes vérifient vos réponses.\n'
            f"    from {module} import verifier as verifier_exercice\n\n"
        )
        files[script.file] = f"{script.text.rstrip()}\n{(footer + checks) * bool(names)}".encode()
    return files


def _in_percent_format(cells: list[Cell]) -> Iterator[str]:
    """As Jupytext, Spyder and VS Code read it."""
    for cell in cells:
        if cell.kind != "code":
            text = _ON_CELLS.sub("", cell.text.replace(TEXT_STUB, SCRIPT_STUB))
            lines = [f"# {line}".rstrip() for line in text.strip().split("\n")]
            yield from ["\n".join(["# %% [markdown]", *lines])] * bool(text.strip())
        elif "raises-exception" in cell.tags or cell.text.startswith("indice("):
            # One would stop the script, and the other show its hints unasked.
            yield "\n".join(["# %%", *(f"# {line}" for line in cell.text.split("\n"))])
        else:
            yield "# %%\n" + _MAGIC.sub("# ", cell.text)
