"""A statement as `.py` files, for Thonny: run from top to bottom, they check each answer."""

import re
from collections.abc import Iterator

from autograder.distribution.destination import CORRECTION, PUPILS_CORRECTION
from autograder.distribution.statement import companion_files, read_statement, worked_cells
from autograder.tp.assignment import STATEMENT, Assignment
from autograder.tp.cell import SCRIPT_TAG, Cell
from autograder.tp.markers import SCRIPT_STUB, TEXT_STUB
from autograder.tp.notebook import read_notebook

_OPENING = "Écrivez votre nom entre les guillemets. F5 exécute le script, et vérifie vos réponses."
_ON_CELLS = re.compile(r"(?m)^.*(?:Maj|Ctrl)\s\+\s.*$|^\*\*Une cellule ne s’arrête plus.*$")
_MAGIC = re.compile(r"(?m)^(?=[%!][%A-Za-z])")


def folders(tp: Assignment, with_corrections: bool) -> dict[str, bytes]:
    """By path: a folder for the statement, and one for each of its corrections."""
    beside = {name: path.read_bytes() for name, path in companion_files(tp).items()}
    blank = list(map(Cell.in_a_copy, tp.statement, read_statement(tp)))
    held = {tp.stem: _own_scripts(tp) or _script(tp, blank)}
    for suffix in (CORRECTION, PUPILS_CORRECTION) if with_corrections else ():
        held[tp.stem + suffix] = _script(tp, worked_cells(tp, suffix == PUPILS_CORRECTION))
    return {f"{top}/{name}": data for top in held for name, data in (beside | held[top]).items()}


def _script(tp: Assignment, cells: list[Cell]) -> dict[str, bytes]:
    return {
        f"{tp.stem}.py": "\n\n".join([f"# {_OPENING}", *_in_percent_format(cells), ""]).encode()
    }


def _own_scripts(tp: Assignment) -> dict[str, bytes]:
    """Those of the teacher's own statement stay as they are, above our checks."""
    own = read_notebook(tp.home / STATEMENT) if (tp.home / STATEMENT).is_file() else ()
    files, module = {}, tp.declarations and tp.declarations.stem
    for script in own if all(cell.file for cell in own) else ():
        names = [
            n
            for cell in tp.statement
            if SCRIPT_TAG + script.file in cell.tags
            for n in cell.answers
        ]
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
