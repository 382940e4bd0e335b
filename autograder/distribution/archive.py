"""A TP's flat folder as a zip: the same files always give the same bytes."""

import io
import json
import zipfile
from pathlib import Path

from autograder.distribution.destination import CORRECTION, SIGNATURE
from autograder.distribution.statement import (
    companion_files,
    files_under,
    read_statement,
    worked_cells,
)
from autograder.tp.assignment import SOURCE, STATEMENT, Assignment
from autograder.tp.catalogue import is_shipped
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.notebook import as_notebook

_UNIX = 3


def notebook_folder(tp: Assignment, ending: str = "") -> dict[str, bytes]:
    """The statement, or the correction that `ending` names, and what goes beside it."""
    read_statement(tp)
    files, for_pupils = companion_files(tp), ending != CORRECTION
    notebook = _readable_correction(tp, for_pupils) if ending else tp.released_notebook.read_bytes()
    files[f"{tp.stem}{ending}.ipynb"] = notebook
    if for_pupils:
        return files
    notes = files_under(tp.folder / TEACHER_TAG)
    files |= {f"{TEACHER_TAG}/{n}": data for n, data in notes.items() if not n.endswith(".toml")}
    # What a colleague's import needs to make the same TP.
    written = [tp.written_notebook, tp.home / STATEMENT, *tp.home.glob("*_exercices.py")]
    for path in () if is_shipped(tp) or tp.letter else filter(Path.is_file, written):
        files[(SOURCE / path.relative_to(tp.home)).as_posix()] = path.read_bytes()
    return files


def _readable_correction(tp: Assignment, for_pupils: bool) -> bytes:
    cells = worked_cells(tp, for_pupils)
    notebook = as_notebook(cells)
    for stored, cell in zip(notebook["cells"], cells, strict=True):
        stored |= {"outputs": cell.outputs} if cell.outputs and cell.role != "test" else {}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = SIGNATURE.encode()
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
