"""A test comes in versions, `NOM/A/`, `NOM/B/`…, which are one TP for the class.

Each version is a whole TP folder. All have the same exercise names and points.
"""

from pathlib import Path
from string import ascii_uppercase

USUAL_VERSIONS = 4
MOST_VERSIONS = 40
# As a spreadsheet names its columns.
LETTERS = (*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase))[:MOST_VERSIONS]
# The folders that hold TP, in a course and in a class.
_SHELVES = ("corrections", "notebooks", "source", "release")


def letter_of(folder: Path) -> str:
    """Empty unless `folder` is one version of a test."""
    shelved = folder.parent.name not in _SHELVES and folder.parent.parent.name in _SHELVES
    return folder.name if shelved and folder.name in LETTERS else ""


def whole_of(folder: Path) -> Path:
    """The test that `folder` is a version of; any other TP is its own whole."""
    return folder.parent if letter_of(folder) else folder


def stem_of(folder: Path) -> str:
    """What its notebook and hand-outs are called: `tp2_scrabble`, or `ds1_B`."""
    return f"{folder.parent.name}_{folder.name}" if letter_of(folder) else folder.name


def versions_of(folder: Path) -> dict[str, Path]:
    """Each version's folder, by its letter; an ordinary TP has one, with no letter."""
    if (folder / f"{stem_of(folder)}.ipynb").is_file() or not folder.is_dir():
        return {"": folder}
    held = {path.name for path in folder.iterdir()}
    found = {letter: folder / letter for letter in LETTERS if letter in held}
    whole = {k: path for k, path in found.items() if (path / f"{stem_of(path)}.ipynb").is_file()}
    return whole or {"": folder}


def first_version(folder: Path) -> Path:
    """It stands for the test wherever only what the versions share matters."""
    return next(iter(versions_of(folder).values()))


def is_test(folder: Path) -> bool:
    """Whether pupils sit it alone, between a start and an end that the teacher gives."""
    return "" not in versions_of(folder)
