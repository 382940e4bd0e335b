"""A TP's flat folder as a zip: the same files always give the same bytes."""

import io
import json
import zipfile
from pathlib import Path

from autograder.distribution.destination import CORRECTION, SIGNATURE
from autograder.distribution.statement import companion_files, files_under, read_statement
from autograder.tp import markers
from autograder.tp.catalogue import notebook_of, released_folder
from autograder.tp.source import read_source
from autograder.tp.storage import read_json
from autograder.tp.versions import stem_of

_UNIX = 3


def archives(folder: Path, with_corrections: bool) -> dict[str, bytes]:
    read_statement(folder)
    beside = {name: path.read_bytes() for name, path in companion_files(folder).items()}
    statement = notebook_of(released_folder(folder))
    files = {f"{stem_of(folder)}.zip": zipped(beside | {statement.name: statement.read_bytes()})}
    if with_corrections:
        stem = stem_of(folder) + CORRECTION
        for name, path in files_under(folder / markers.TEACHER_TAG).items():
            if path.suffix != ".toml":
                beside[f"{markers.TEACHER_TAG}/{name}"] = path.read_bytes()
        files[f"{stem}.zip"] = zipped(beside | {f"{stem}.ipynb": _readable_correction(folder)})
    return files


def _readable_correction(folder: Path) -> bytes:
    notebook = read_json(notebook_of(folder))
    for cell, source in zip(notebook["cells"], read_source(folder), strict=True):
        cell["source"] = markers.without_hidden_tests(markers.solution_of(source.text))
        if source.role == "test":
            cell["outputs"] = []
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
