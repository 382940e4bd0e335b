"""The class's own copy of a TP, which its marks depend on."""

import hashlib
from pathlib import Path

from autograder.course.catalogue import notebook_of, released_folder
from autograder.course.markers import TEACHER_TAG
from autograder.course.source import read_source
from autograder.grading.classroom import Classroom, Record
from autograder.storage import write_bytes


def refresh_snapshot(classroom: Classroom, record: Record, folder: Path) -> str | None:
    """Follows the TP in `folder` unless that would lose something; if so, says why not."""
    snapshot = classroom.source(folder.name)
    wanted, held = _files(folder), _files(snapshot)
    warning = None
    if held != wanted and record.source_digest and notebook_of(snapshot).is_file():
        if _graded_cells(folder) != _graded_cells(snapshot) and record.copies:
            warning = "Les exercices de ce TP ont changé depuis la première correction"
        elif _edited_by_hand(held, wanted, record.source_digest):
            warning = "Ce TP a été modifié dans le dossier de la classe"
    if warning is None:
        _mirror(wanted, snapshot)
        record.source_digest = " ".join(map(_digest, wanted.values()))
        held = wanted
    # The sandbox can read this folder, so it gets no notebook but the statement.
    released = {name: data for name, data in held.items() if name.suffix != ".ipynb"}
    statement = notebook_of(released_folder(folder))
    if warning is None and statement.is_file():
        released[Path(statement.name)] = statement.read_bytes()
    _mirror(released, classroom.release(folder.name))
    return warning and f"{warning} : c’est la version de « {snapshot} » qui sert."


def _files(folder: Path) -> dict[Path, bytes]:
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        private = any(p[0] == "." or p in (TEACHER_TAG, "__pycache__") for p in name.parts)
        draft = path.suffix == ".ipynb" and path != notebook_of(folder)
        if path.is_file() and not private and not draft:
            files[name] = path.read_bytes()
    return files


def _mirror(files: dict[Path, bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_bytes(folder / name, data)


def _graded_cells(folder: Path) -> set[tuple[str | None, str]]:
    return {(cell.grade_id, cell.role) for cell in read_source(folder) if cell.exercise}


def _edited_by_hand(held: dict[Path, bytes], wanted: dict[Path, bytes], written: str) -> bool:
    """A file is neither the one that we wrote, nor the one that we were about to write."""
    return any(
        name in wanted and data != wanted[name] and _digest(data) not in written
        for name, data in held.items()
    )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
