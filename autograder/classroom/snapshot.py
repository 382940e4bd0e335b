"""The class's own copy of a TP, which its marks depend on."""

from collections.abc import Collection, Iterable
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.classroom.register import Record
from autograder.tp.assignment import Assignment
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.storage import digest, write_bytes

Files = dict[Path, bytes]


def why_not_follow(classroom: Classroom, record: Record, tp: Assignment) -> str | None:
    """The class follows `tp` unless that would lose something."""
    snapshot = classroom.assignment(tp.name)
    wanted, held = tp_files(tp), tp_files(snapshot)
    if held == wanted or not record.source_digest or not snapshot.notebook.is_file():
        return None
    if _graded_cells(tp) != _graded_cells(snapshot) and record.given:
        reason = "Les exercices de ce TP ont changé depuis la première correction"
    elif _edited_by_hand(held, wanted, record.source_digest):
        reason = "Ce TP a été modifié dans le dossier de la classe"
    else:
        return None
    return f"{reason} : c’est la version de « {snapshot.home} » qui sert."


def next_snapshot(classroom: Classroom, record: Record, tp: Assignment) -> Files:
    """The TP's files, and those that the teacher added to the class's copy. Notes their digest."""
    wanted = tp_files(tp)
    added = {
        name: data
        for name, data in tp_files(classroom.assignment(tp.name)).items()
        # Former declarations would be loaded in place of the new ones.
        if digest(data) not in record.source_digest and not name.match("*_exercices.py")
    }
    record.source_digest = " ".join(map(digest, wanted.values()))
    return added | wanted


def write_snapshot(classroom: Classroom, tp: str, files: Files) -> None:
    source, release = classroom.source(tp), classroom.release(tp)
    _mirror(files, source, tp_files(classroom.assignment(tp)))
    # The sandbox can read this folder, so it gets no notebook but the statement.
    released = {name: data for name, data in files.items() if name.suffix != ".ipynb"}
    _mirror(released, release, _files_in(release, ()))


def write_statement(classroom: Classroom, tp: Assignment) -> None:
    for letter, version in tp.versions.items():
        statement = version.released_notebook
        if statement.is_file():
            path = classroom.release(tp.name) / letter / statement.name
            write_bytes(path, statement.read_bytes())


def tp_files(tp: Assignment) -> Files:
    return _files_in(tp.folder, [version.notebook for version in tp.versions.values()])


def _files_in(folder: Path, notebooks: Collection[Path]) -> Files:
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        private = any(p[0] == "." or p in (TEACHER_TAG, "__pycache__") for p in name.parts)
        draft = path.suffix == ".ipynb" and path not in notebooks
        if path.is_file() and not private and not draft:
            files[name] = path.read_bytes()
    return files


def _mirror(files: Files, folder: Path, held: Iterable[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in set(held) - set(files):
        (folder / name).unlink()
    for name, data in files.items():
        write_bytes(folder / name, data)


def _graded_cells(tp: Assignment) -> set[tuple[str | None, str]]:
    if tp.letters:
        # A test drawn again keeps the names of its exercises, but not their parameters.
        return {
            (letter, cell.released_text.partition("\n")[0])
            for letter, version in tp.versions.items()
            for cell in version.cells
            if cell.exercise
        }
    return {(cell.grade_id, cell.role) for cell in tp.cells if cell.exercise}


def _edited_by_hand(held: Files, wanted: Files, written: str) -> bool:
    """A file is neither the one that we wrote, nor the one that we were about to write."""
    return any(
        name in wanted and data != wanted[name] and digest(data) not in written
        for name, data in held.items()
    )
