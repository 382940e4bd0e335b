"""The files that a teacher gives for an import: notebooks, scripts, folders or archives."""

import contextlib
import graphlib
import itertools
import os
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.authoring.importing.pieces import pieces_of
from autograder.authoring.roles import SETTINGS
from autograder.tp import limits
from autograder.tp.assignment import ORIGIN, SOURCE, STATEMENT, Assignment
from autograder.tp.bundle import KIT_FILE
from autograder.tp.cell import FILE_TAG, Cell, code
from autograder.tp.errors import UserError
from autograder.tp.notebook import Unreadable, notebook_bytes, read_cells, read_notebook
from autograder.tp.storage import write_bytes
from autograder.tp.text import decode

_MOST_BYTES = 100 * limits.MEGABYTE
_MOST_LOOKED_AT = 5000
_SECTION = re.compile(r"^#[ -]*PYODIDE *: *(\w+)[ -]*#?[ \t]*$", re.M)


def bring_in(draft: Assignment, correction: Path | None, statement: Path | None) -> list[Cell]:
    """Puts the statement and the data in the TP's folder, and gives the cells of its notebook."""
    given = correction or statement
    assert given is not None
    with _opened(given) as solved, _opened(statement) as blank:
        if cells := _ours(draft, solved):
            return cells
        theirs = _documents(blank, leaving=solved if correction else None) if blank else {}
        ours = _documents(solved, leaving=blank if correction else None)
        pairs = _pairs(ours, theirs, given) if blank else dict.fromkeys(_chosen(ours, given), "")
        cells = [cell for name in pairs for cell in ours[name]]
        asked = [cell for name in pairs.values() if name for cell in theirs[name]]
        if not blank and _SECTION.search(cells[0].text if cells else ""):
            cells, asked = _in_sections(cells[0])
        text = "\n".join(cell.text for cell in [*cells, *asked])
        sources = {*pairs, *pairs.values(), KIT_FILE}
        files = _data(solved, text, sources) | (_data(blank, text, sources) if blank else {})
        listed = list(_files(blank, solved)) if blank and blank.is_dir() else []
        listed = [p for p in listed if p.as_posix() not in sources and p.suffix != ".ipynb"]
        for name, path in (files | {name: blank / name for name in listed if blank}).items():
            write_bytes(draft.home / name, path.read_bytes())
    if asked:
        write_bytes(draft.home / STATEMENT, notebook_bytes(asked))
    return [
        code("\n".join([SETTINGS, *(f"# joindre\xa0: {p.as_posix()}" for p in listed)])),
        *cells,
    ]


@contextlib.contextmanager
def _opened(path: Path | None) -> Iterator[Path]:
    """An archive as a folder."""
    if path is not None and not path.exists():
        raise UserError(f"« {path} » est introuvable.")
    if path is None or path.suffix.lower() != ".zip":
        yield path and path.resolve()  # type: ignore[misc]
        return
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                    raise UserError(f"« {path.name} » dépasse {limits.in_megabytes(_MOST_BYTES)}.")
                archive.extractall(scratch)
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise UserError(f"« {path.name} » n’est pas une archive lisible.") from error
        inside = list(Path(scratch).glob("[!._]*"))
        yield inside[0] if len(inside) == 1 and inside[0].is_dir() else Path(scratch)


def _ours(draft: Assignment, path: Path) -> list[Cell]:
    """A corrected archive that we made holds the TP as its author wrote it."""
    folder = path if path.is_dir() else path.parent
    written = min((folder / SOURCE).glob("*.ipynb"), default=None)
    if written is None or not (path.is_dir() or path.stem.startswith(f"{written.stem}_")):
        return []
    for name in _files(folder):
        made = (
            name.name == KIT_FILE or name.name.endswith("_exercices.py") or name.suffix == ".ipynb"
        )
        if name.is_relative_to(SOURCE) and folder / name != written:
            write_bytes(draft.home / name.relative_to(SOURCE), (folder / name).read_bytes())
        elif not made:
            write_bytes(draft.home / name, (folder / name).read_bytes())
    if any(draft.home.glob("*_exercices.py")):
        write_bytes(draft.home / ORIGIN, b"")
    return list(read_notebook(written))


def _files(folder: Path, leaving: Path | None = None) -> Iterator[Path]:
    """Relative paths, the nearest first."""
    seen = itertools.count()
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(n for n in folders if n[0] not in "._" and Path(parent, n) != leaving)
        for name in sorted(
            name for name in files if name[0] != "." and Path(parent, name) != leaving
        ):
            if next(seen) > _MOST_LOOKED_AT:
                return
            yield Path(parent, name).relative_to(folder)


def _documents(path: Path, leaving: Path | None) -> dict[str, tuple[Cell, ...]]:
    """By file name. A script is one cell, which comes after those of the modules it imports."""
    paths = (
        [path] if path.is_file() else sorted([*path.glob("[!.]*.py"), *path.glob("[!.]*.ipynb")])
    )
    paths = [one for one in paths if one == path or (one != leaving and one.name != KIT_FILE)]
    found = {one.name: _read(one) for one in paths}
    if path.suffix == ".py" and all(p.is_trial for p in pieces_of(found[path.name]) if p.name):
        # A file of tests: the modules that it tries are the correction.
        tried = (one for one in path.parent.glob("*.py") if _imports(found[path.name], one.name))
        found |= {one.name: _read(one) for one in tried if one != leaving}
    needs = {name: [other for other in found if _imports(found[name], other)] for name in found}
    with contextlib.suppress(graphlib.CycleError):
        return {name: found[name] for name in graphlib.TopologicalSorter(needs).static_order()}
    return found


def _read(path: Path) -> tuple[Cell, ...]:
    if path.suffix.lower() == ".py":
        text = re.sub("[\0\ufeff]", "", decode(path.read_bytes()))
        return (Cell("code", "\n".join(text.splitlines()), (f"{FILE_TAG}{path.name}",)),)
    try:
        return read_cells(path.read_bytes(), whole=True)
    except Unreadable as reason:
        raise UserError(
            f"« {path.name} » n’est ni un notebook, ni un script .py. {reason.cause}"
        ) from None


def _imports(cells: Sequence[Cell], file: str) -> bool:
    line = re.compile(rf"^\s*(?:from|import) +{re.escape(file.removesuffix('.py'))}\b", re.M)
    return any(line.search(cell.text) for cell in cells if cell.file != file)


def _chosen(documents: dict[str, tuple[Cell, ...]], given: Path) -> list[str]:
    """A notebook, or else every script but the modules that only hold data."""
    notebooks = [name for name in documents if not name.lower().endswith(".py")]
    if len(notebooks) > 1 or not documents:
        held = "plusieurs notebooks : désignez le bon" if notebooks else "ni notebook ni script .py"
        raise UserError(f"« {given.name} » {'contient' if notebooks else 'ne contient'} {held}.")
    imported = {n for n in documents if any(_imports(cells, n) for cells in documents.values())}
    data = {
        name for name in imported if not re.search(r"(?m)^(def|class) ", documents[name][0].text)
    }
    return notebooks or [name for name in documents if name not in data]


def _pairs(
    ours: dict[str, tuple[Cell, ...]], theirs: dict[str, tuple[Cell, ...]], given: Path
) -> dict[str, str]:
    """Each document of the correction that differs from the statement's, and that one's name."""
    pairs = {name: name for name in ours if name in theirs}
    left = [name for name in theirs if name not in ours]
    for name in (name for name in ours if name not in theirs and left):
        pairs[name] = max(left, key=lambda other: len(_lines(ours[name]) & _lines(theirs[other])))
        left.remove(pairs[name])
    changed = [
        name for name in ours if name in pairs and _lines(ours[name]) != _lines(theirs[pairs[name]])
    ]
    holed = [n for n in pairs if any(piece.has_holes for piece in pieces_of(theirs[pairs[n]]))]
    kept = [name for name in ours if name in changed or name in holed] or _chosen(ours, given)
    if not pairs.keys() >= set(kept):
        raise UserError(f"L’énoncé ne contient rien qui corresponde à « {kept[0]} ».")
    return {name: pairs[name] for name in kept}


def _lines(cells: Sequence[Cell]) -> set[str]:
    return {line.rstrip() for cell in cells for line in cell.text.split("\n")}


def _in_sections(script: Cell) -> tuple[list[Cell], list[Cell]]:
    """A script of Pyodide-MkDocs-Theme, as a correction and its statement."""
    _, *parts = _SECTION.split(script.text)
    held = {
        name.lower(): text.strip("\n") for name, text in zip(parts[::2], parts[1::2], strict=True)
    }
    held["secrets"] = held.get("secrets", "") and f"# tests cachés\n{held['secrets']}"
    solution = "corr" if "corr" in held else "code"
    return (
        [code(held[name]) for name in ("env", solution, "tests", "secrets") if held.get(name)],
        [code(held[name]) for name in ("env", "code", "tests") if held.get(name)],
    )


def _data(source: Path, text: str, sources: set[str]) -> dict[Path, Path]:
    """The files nearby that the text, or a module that it imports, may mean."""
    folder = source if source.is_dir() else source.parent
    near = [n for n in _files(folder) if n.as_posix() not in sources and n.suffix != ".ipynb"]
    found, room, texts = {}, _MOST_BYTES, [text]
    for text in texts:
        for name in (name for name in near if name not in found and _may_mean(text, name)):
            with contextlib.suppress(OSError):
                if (size := (folder / name).stat().st_size) <= room:
                    found[name], room = folder / name, room - size
                    texts += [decode((folder / name).read_bytes())] * (name.suffix == ".py")
    return found


def _may_mean(text: str, name: Path) -> bool:
    """A path may be computed, as in `Path("data") / f"{n}.txt"`."""
    if not all(re.search(rf"\b{re.escape(part)}\b", text) for part in name.parts[:-1]):
        return False
    if name.suffix == ".py":
        imported = re.search(rf"(?m)^\s*(?:from|import) .*\b{re.escape(name.stem)}\b", text)
        return bool(imported) and not name.stem.endswith("_exercices")
    computed = rf"[}}*\"']{re.escape(name.suffix)}[\"']"
    return bool(name.suffix) and (name.name in text or bool(re.search(computed, text)))
