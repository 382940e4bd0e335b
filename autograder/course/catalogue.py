"""Where the TP are: in the current folder's `corrections/`, then in the course that we ship."""

from collections.abc import Iterable
from pathlib import Path

from autograder.errors import UserError

_INSTALLED = Path(__file__).parents[2] / "dicos_cours"
# The folder that holds `corrections/` and `notebooks/`: beside the package in a wheel.
COURSE = _INSTALLED if (_INSTALLED / "corrections").is_dir() else Path(__file__).parents[2]


def notebook_of(folder: Path) -> Path:
    return folder / f"{folder.name}.ipynb"


def released_folder(folder: Path) -> Path:
    """What pupils get of the TP whose source is `folder`."""
    return folder.parents[1] / "notebooks" / folder.name


def folders_in(parent: Path) -> list[Path]:
    found = [path for path in parent.glob("*") if notebook_of(path).is_file()]
    return sorted(found, key=lambda path: (not path.name.startswith("tp"), path.name))


def catalogue(*also: Path) -> dict[str, Path]:
    """Source folders by name; a teacher's own TP hides ours of the same name."""
    known: dict[str, Path] = {}
    for parent in (Path.cwd() / "corrections", COURSE / "corrections", *also):
        for folder in folders_in(parent):
            if exercises_file(folder) is not None:
                known.setdefault(folder.name, folder)
    return known


def exercises_file(folder: Path) -> Path | None:
    return next(iter(sorted(folder.glob("*_exercices.py"))), None)


def find(typed: str, *also: Path) -> Path:
    """The source folder for a name (`tp2_scrabble`, `TP2`, `scrabble`) or a path."""
    known = catalogue(*also)
    path = Path(typed)
    if len(path.parts) > 1:
        folder = (path.parent if path.suffix == ".ipynb" else path).resolve()
        if folder.parent.name != "notebooks" and notebook_of(folder).is_file():
            return folder
    return known[match_name(path.stem, known)]


def match_name(typed: str, names: Iterable[str]) -> str:
    names = list(names)
    word = typed.lower().replace("-", "_").replace(" ", "")
    exact = [name for name in names if name.lower() == word]
    matches = exact or [n for n in names if {word, f"tp{word}"} & set(n.lower().split("_"))]
    if len(matches) != 1:
        raise UserError(f"Le TP « {typed} » est inconnu : choisissez parmi {', '.join(names)}.")
    return matches[0]
