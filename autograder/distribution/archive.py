"""A TP's flat folder as a zip: the same files always give the same bytes."""

import io
import json
import zipfile
from pathlib import Path

from autograder.distribution.destination import CORRECTION, PUPILS_CORRECTION, SIGNATURE
from autograder.distribution.statement import (
    companion_files,
    files_under,
    read_statement,
    worked_cells,
)
from autograder.tp import markers
from autograder.tp.assignment import SOURCE, STATEMENT, Assignment
from autograder.tp.catalogue import is_shipped
from autograder.tp.notebook import as_notebook

_UNIX = 3


def archives(tp: Assignment, with_corrections: bool) -> dict[str, bytes]:
    read_statement(tp)
    beside = {name: path.read_bytes() for name, path in companion_files(tp).items()}
    statement = tp.released_notebook
    files = {f"{tp.stem}.zip": zipped(beside | {statement.name: statement.read_bytes()})}
    if with_corrections:
        stem = tp.stem + PUPILS_CORRECTION
        files[f"{stem}.zip"] = zipped(beside | {f"{stem}.ipynb": _readable_correction(tp, True)})
        stem = tp.stem + CORRECTION
        for name, path in files_under(tp.folder / markers.TEACHER_TAG).items():
            if path.suffix != ".toml":
                beside[f"{markers.TEACHER_TAG}/{name}"] = path.read_bytes()
        beside |= {} if is_shipped(tp) or tp.letter else _source(tp)
        files[f"{stem}.zip"] = zipped(beside | {f"{stem}.ipynb": _readable_correction(tp, False)})
    return files


def _source(tp: Assignment) -> dict[str, bytes]:
    """What a colleague's import needs to make the same TP."""
    paths = filter(
        Path.is_file, [tp.written_notebook, tp.home / STATEMENT, *tp.home.glob("*_exercices.py")]
    )
    return {(SOURCE / path.relative_to(tp.home)).as_posix(): path.read_bytes() for path in paths}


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
