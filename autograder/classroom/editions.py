"""The class's own edition of a TP, which its marks depend on.

The store holds its files, and the engine reads them from a temporary folder that never changes.
`source/` and `release/` only show them to nbgrader, and to a teacher who wants to edit them there.
"""

import functools
import tempfile
import threading
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from autograder.classroom.paths import Folder
from autograder.classroom.register import Record
from autograder.classroom.store import Store, encoded
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import is_shipped
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.storage import digest, write_bytes, write_text

# By path: under `source/` what the engine reads, under `release/` what pupils get.
Files = dict[str, bytes]
_KIT = "dicos_kit.py"
# In `source/`, once it has been written whole: any difference is then the teacher's.
_STAMP = ".edition"
_opened: dict[tuple[str, str], Assignment] = {}
_OPENING = threading.Lock()


def assignment_of(store: Store, tp: str, edition: str) -> Assignment:
    with _OPENING:
        if (tp, edition) not in _opened or not _opened[tp, edition].home.is_dir():
            place = Folder(Path(_scratch().name, edition))
            _write(place, tp, files_of(store, edition))
            _opened[tp, edition] = Assignment.compiled(place.source(tp), place.release(tp))
        return _opened[tp, edition]


def keep_edition(store: Store, files: Files) -> str:
    return store.keep(encoded({name: store.keep(files[name]) for name in sorted(files)}))


def keys_of(store: Store, edition: str) -> dict[str, str]:
    return store.value(edition, dict[str, str])


def files_of(store: Store, edition: str) -> Files:
    return {name: store.data(key) for name, key in keys_of(store, edition).items()}


def tp_files(tp: Assignment) -> Files:
    source = files_in(tp.folder, "source", [one.notebook for one in tp.versions.values()])
    statements = [one.released_notebook for one in tp.versions.values()]
    released = files_in(tp.released, "release", statements)
    return _with_release(source, released) if released else _with_named(source, {}, tp)


def follow(folder: Folder, store: Store, record: Record, tp: Assignment, asked: bool) -> str | None:
    """Gives the record the TP as it is now, or says why the class keeps to its own edition.

    Unless the teacher `asked`, it follows only their own edits, and only those that lose nothing.
    """
    if record.edition and record.given:
        held = assignment_of(store, tp.name, record.edition)
        if edited := _edited_in_class(folder, store, record, held):
            record.edition, record.edited = keep_edition(store, edited), True
        if tp.home.resolve() == folder.source(tp.name):
            return None
        if edited or not asked:
            if record.written == _written(tp.home) or _written(tp.folder) == _written(held.folder):
                record.written = _written(tp.home)
                return None
            if reason := _why_not_follow(record, tp, held):
                return reason
    record.edition = keep_edition(store, tp_files(tp.loaded()))
    record.written, record.edited = _written(tp.home), False
    return None


def show_edition(folder: Folder, store: Store, tp: str, edition: str) -> None:
    stamp = folder.source(tp) / _STAMP
    if not stamp.is_file() or stamp.read_bytes() != edition.encode():
        stamp.unlink(missing_ok=True)
        for name in _shown(folder, tp).keys() - keys_of(store, edition).keys():
            _place(folder, tp, name).unlink()
        _write(folder, tp, files_of(store, edition))
        write_text(stamp, edition)
    for name, key in keys_of(store, edition).items():
        if not _place(folder, tp, name).exists():
            write_bytes(_place(folder, tp, name), store.data(key))


def files_in(folder: Path, side: str, notebooks: Collection[Path] | None = None) -> Files:
    """With `notebooks`, any other notebook is a draft, and is left out."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        private = any(p[0] == "." or p in (TEACHER_TAG, "__pycache__") for p in name.parts)
        draft = path.suffix == ".ipynb" and notebooks is not None and path not in notebooks
        if path.is_file() and not private and not draft:
            files[f"{side}/{name.as_posix()}"] = path.read_bytes()
    return files


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="dicos-", ignore_cleanup_errors=True)


def _why_not_follow(record: Record, tp: Assignment, held: Assignment) -> str | None:
    if record.edited:
        return "Ce TP a été modifié dans le dossier de la classe"
    if _graded_cells(tp) != _graded_cells(held):
        return "Les exercices de ce TP ont changé depuis la première correction"
    # The change may come from an update of Dicos.
    if is_shipped(tp) or (tp.short and not record.written):
        return "Ce TP a changé depuis sa dernière correction"
    return None


def _written(folder: Path) -> str:
    """Names what an author wrote in this folder: the kit is ours."""
    files = files_in(folder, "")
    return digest(encoded({n: digest(data) for n, data in files.items() if not n.endswith(_KIT)}))


def _edited_in_class(folder: Folder, store: Store, record: Record, held: Assignment) -> Files:
    stamp, files = folder.source(held.name) / _STAMP, files_of(store, record.edition)
    if not stamp.is_file() or stamp.read_bytes() != record.edition.encode():
        return {}
    shown = files_in(stamp.parent, "source")
    changed = {
        name: data
        for name, data in shown.items()
        if files.get(name) != data and (name in files or not name.endswith(".ipynb"))
    }
    source = {name: data for name, data in (files | changed).items() if name.startswith("source/")}
    released = {name: data for name, data in files.items() if name not in source}
    return _with_named(source, released, held) if changed else {}


def _with_named(source: Files, released: Files, tp: Assignment) -> Files:
    """For want of a statement made from these files: those that its text names go with it."""
    text = "\n".join(cell.text for one in tp.versions.values() for cell in one.blank_copy)
    for name, data in source.items():
        path = PurePosixPath(name.removeprefix("source/"))
        imported = path.suffix == ".py" and f"import {path.stem}" in text
        if path.name in text or imported or path.match("*_exercices.py") or path.name == _KIT:
            released = {f"release/{path}": data} | released
    return _with_release(source, released)


def _with_release(source: Files, released: Files) -> Files:
    """The source has the last word on a file's content, but for the statement's."""
    return source | {
        name: data if name.endswith(".ipynb") else source.get(f"source{name[7:]}", data)
        for name, data in released.items()
        if not name.endswith(".ipynb") or data != source.get(f"source{name[7:]}")
    }


def _shown(folder: Folder, tp: str) -> Files:
    return files_in(folder.source(tp), "source", ()) | files_in(folder.release(tp), "release")


def _write(folder: Folder, tp: str, files: Files) -> None:
    folder.release(tp).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_bytes(_place(folder, tp, name), data)


def _place(folder: Folder, tp: str, name: str) -> Path:
    side, _, rest = name.partition("/")
    return folder.root / side / tp / rest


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
