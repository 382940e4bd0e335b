"""Whether what was made from a teacher's folder still follows it."""

import hashlib
from pathlib import Path

from autograder.tp.assignment import COMPILED, STATEMENT, Assignment
from autograder.tp.bundle import KIT_FILE
from autograder.tp.notebook import read_notebook

# Holds the digest of what a TP was last made from.
DIGEST = ".empreinte"


def written_files(folder: Path) -> dict[Path, bytes]:
    """What a teacher's folder holds beside its notebooks, by relative path."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        name: (folder / name).read_bytes()
        for name in names
        if not any(part[0] == "." or part == "__pycache__" for part in name.parts)
        if name.suffix != ".ipynb" and name.name not in (KIT_FILE, "fiche.md")
    }


def digest_of(tp: Assignment) -> str:
    """Running the notebook, which stores outputs in it, changes nothing."""
    paths = [tp.written_notebook, *filter(Path.is_file, [tp.home / STATEMENT])]
    written = [(c.text.strip(), list(c.tags)) for path in paths for c in read_notebook(path)]
    digest = hashlib.sha256(repr([cell for cell in written if cell[0]]).encode())
    for name, data in written_files(tp.written_notebook.parent).items():
        digest.update(data.replace(b"\r\n", b"\n") if name.suffix == ".py" else b"")
    return digest.hexdigest()


def is_compiled(tp: Assignment) -> bool:
    stored = tp.home / COMPILED / DIGEST
    fresh = stored.is_file() and stored.read_bytes() == digest_of(tp).encode()
    return fresh and tp.notebook.is_file()


def edited_files(tp: Assignment) -> list[str]:
    """The files beside its statement that the teacher has changed since."""
    ours = (KIT_FILE, tp.declarations and tp.declarations.name)
    sources = written_files(tp.written_notebook.parent)
    return [
        name.as_posix()
        for name, data in written_files(tp.released).items()
        if name.name not in ours and name in sources
        if data.replace(b"\r\n", b"\n") != sources[name].replace(b"\r\n", b"\n")
    ]


def is_ready(tp: Assignment) -> bool:
    """Whether its statement follows its correction."""
    versions = tp.versions.values()
    released = all(one.released_notebook.is_file() and not edited_files(one) for one in versions)
    return released and (not tp.short or is_compiled(tp))
