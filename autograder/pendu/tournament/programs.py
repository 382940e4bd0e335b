"""Solvers handed in as `.py` files.

Intake knows only notebooks. Each program is shown to it as a one-cell notebook at the same path,
so that it finds the author by the same rules.
"""

import hashlib
import importlib.util
import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from autograder.intake.files import File, Refused, files_in, is_archive
from autograder.pendu.tournament.standings import Solver
from autograder.tp.catalogue import catalogue
from autograder.tp.text import decode

VARIABLE = "solveur"
_DISGUISE = re.compile(r"(\.py)\.ipynb", re.IGNORECASE)


class Programs:
    """`archives` go to intake; `solvers` maps a notebook in them back to its program."""

    def __init__(self, paths: Sequence[Path], exclude: Path, scratch: Path) -> None:
        self.archives: list[Path] = []
        self.solvers: dict[bytes, Solver] = {}
        self._file_names: set[str] = set()
        supplied = tuple({p.stem for tp in catalogue().values() for p in tp.folder.glob("*.py")})
        for number, path in enumerate(dict.fromkeys(path.resolve() for path in paths)):
            try:
                files = [file for file in files_in(path, exclude) if _is_program(file, supplied)]
            except Refused:
                continue  # Intake meets the same refusal, and reports it.
            if files:
                container = path if path.is_dir() or is_archive(path) else path.parent
                self._pack(files, scratch / str(number) / f"{container.name}.zip")

    def took(self, label: str) -> bool:
        """Whether this file, which intake set aside as no notebook, is one of the programs."""
        return label.rpartition("/")[2] in self._file_names

    def _pack(self, files: Sequence[File], path: Path) -> None:
        path.parent.mkdir()
        with zipfile.ZipFile(path, "w") as archive:
            for file in files:
                archive.writestr("/".join(file.parts) + ".ipynb", self._as_notebook(file.data))
                self._file_names.add(file.parts[-1])
        self.archives.append(path)

    def _as_notebook(self, data: bytes) -> bytes:
        text = _source(data)
        is_exported_notebook = re.search(rf"^{VARIABLE} *= *r?['\"]{{3}}", text, re.MULTILINE)
        stand_in = f'{VARIABLE} = "{hashlib.sha256(data).hexdigest()}"'
        cell = {
            "cell_type": "code",
            "metadata": {"nbgrader": {"grade_id": VARIABLE}},
            "source": text if is_exported_notebook else stand_in,
        }
        notebook = json.dumps({"cells": [cell], "nbformat": 4}).encode()
        if not is_exported_notebook:
            self.solvers[notebook] = Solver(text, len(data))
        return notebook


def undisguised(text: str) -> str:
    """Intake's words, with the programs' real names."""
    return _DISGUISE.sub(r"\1", text)


def _is_program(file: File, supplied: tuple[str, ...]) -> bool:
    name = file.parts[-1].lower()
    readable = not (file.system or file.problem)
    return readable and name.endswith(".py") and not name.startswith(supplied)


def _source(data: bytes) -> str:
    try:
        # A golfed solver declares its encoding, and no guess would find it.
        return importlib.util.decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        return decode(data)
