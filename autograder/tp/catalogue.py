"""Where the TP are: in the current folder's `corrections/`, then in the course that we ship."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.tp.errors import UserError
from autograder.tp.text import decode
from autograder.tp.versions import (
    first_version,
    is_test,
    letter_of,
    stem_of,
    versions_of,
    whole_of,
)

_INSTALLED = Path(__file__).parents[2] / "dicos_cours"
# The folder that holds `corrections/` and `notebooks/`: beside the package in a wheel.
COURSE = _INSTALLED if (_INSTALLED / "corrections").is_dir() else Path(__file__).parents[2]
# Inside the folder of a TP written the short way: what it was compiled to, and from what.
COMPILED = ".dicos"
DIGEST = ".empreinte"
# In the declarations of an adapted TP, in place of each exercise's points.
SET_BY_HEADINGS = "SELON_LE_NOTEBOOK"


@dataclass(frozen=True)
class OwnTP:
    """`notebook` is what the teacher edits; `ready`, whether its statement follows it."""

    name: str
    folder: Path
    notebook: Path
    ready: bool


def notebook_of(folder: Path) -> Path:
    """For a test, that of its first version."""
    folder = first_version(folder)
    return folder / f"{stem_of(folder)}.ipynb"


def released_folder(folder: Path) -> Path:
    """What pupils get of the TP whose source is `folder`."""
    whole = whole_of(folder)
    return written_folder(whole).parents[1] / "notebooks" / whole.name / letter_of(folder)


def written_folder(folder: Path) -> Path:
    """Where the teacher writes the TP that the engine reads in `folder`."""
    return folder.parents[1] if folder.parent.name == COMPILED else folder


def is_short(folder: Path) -> bool:
    """Whether the engine can only read this TP once it is compiled."""
    declarations = exercises_file(folder)
    if declarations is None or folder.parent.name in (COMPILED, "source"):
        return declarations is None
    return SET_BY_HEADINGS.encode() in declarations.read_bytes()


def engine_folder(folder: Path) -> Path:
    return folder / COMPILED / folder.name if is_short(folder) else folder


def written_files(folder: Path) -> dict[Path, bytes]:
    """What a teacher's folder holds beside its notebooks, by relative path."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        name: (folder / name).read_bytes()
        for name in names
        if not any(part[0] == "." or part == "__pycache__" for part in name.parts)
        if name.suffix != ".ipynb" and name.name not in ("dicos_kit.py", "fiche.md")
    }


def digest_of(folder: Path) -> str:
    """Running the notebook, which stores outputs in it, changes nothing."""
    text = decode(notebook_of(folder).read_bytes()).lstrip("\ufeff")
    try:
        cells = json.loads(text)["cells"]
        written = [("".join(c["source"]).strip(), c["metadata"].get("tags") or []) for c in cells]
    except (ValueError, LookupError, TypeError, AttributeError):
        # The compiler reads more forms than this: in those, any change counts.
        written = [(text, [])]
    digest = hashlib.sha256(repr([cell for cell in written if cell[0]]).encode())
    for name, data in written_files(folder).items():
        digest.update(data.replace(b"\r\n", b"\n") if name.suffix == ".py" else b"")
    return digest.hexdigest()


def is_compiled(folder: Path) -> bool:
    stored = folder / COMPILED / DIGEST
    fresh = stored.is_file() and stored.read_bytes() == digest_of(folder).encode()
    return fresh and notebook_of(engine_folder(folder)).is_file()


def own_tps(root: Path) -> list[OwnTP]:
    shipped = (COURSE / "corrections").resolve()
    return [
        OwnTP(folder.name, folder, notebook_of(folder), _is_ready(folder))
        for folder in folders_in(root / "corrections")
        if folder.parent.resolve() != shipped or is_short(folder)
    ]


def _is_ready(folder: Path) -> bool:
    statements = (notebook_of(released_folder(one)) for one in versions_of(folder).values())
    return all(map(Path.is_file, statements)) and (not is_short(folder) or is_compiled(folder))


def folders_in(parent: Path) -> list[Path]:
    found = [path for path in parent.glob("*") if notebook_of(path).is_file()]
    return sorted(found, key=lambda path: (not path.name.startswith("tp"), path.name))


def catalogue(*also: Path) -> dict[str, Path]:
    """Source folders by name; a teacher's own TP hides ours of the same name."""
    known: dict[str, Path] = {}
    for parent in (Path.cwd() / "corrections", COURSE / "corrections", *also):
        for folder in map(engine_folder, folders_in(parent)):
            if exercises_file(folder) is not None:
                known.setdefault(folder.name, folder)
    return known


def open_tps() -> list[Path]:
    """What « all the TP » means for pupils: a test is handed out only by name."""
    return [folder for folder in catalogue().values() if not is_test(folder)]


def exercises_file(folder: Path) -> Path | None:
    return next(iter(sorted(first_version(folder).glob("*_exercices.py"))), None)


def find(typed: str, *also: Path) -> Path:
    """The source folder for a name (`tp2_scrabble`, `TP2`, `scrabble`) or a path."""
    path = Path(typed)
    if len(path.parts) > 1:
        folder = whole_of((path.parent if path.suffix == ".ipynb" else path).resolve())
        if folder.parent.name != "notebooks" and notebook_of(folder).is_file():
            return _readable(folder)
    own = {folder.name: folder for folder in folders_in(Path.cwd() / "corrections")}
    known = catalogue(*also) | own
    return _readable(written_folder(known[match_name(path.stem, known)]))


def _readable(folder: Path) -> Path:
    if is_short(folder) and not is_compiled(folder):
        raise UserError(
            f"L’énoncé de « {folder.name} » n’a pas été produit depuis la dernière modification "
            "de son notebook : produisez-le d’abord."
        )
    return engine_folder(folder)


def match_name(typed: str, names: Iterable[str]) -> str:
    names = list(names)
    word = typed.lower().replace("-", "_").replace(" ", "")
    exact = [name for name in names if name.lower() == word]
    matches = exact or [n for n in names if {word, f"tp{word}"} & set(n.lower().split("_"))]
    if len(matches) > 1:
        raise UserError(
            f"« {typed} » désigne plusieurs TP : choisissez parmi {', '.join(matches)}."
        )
    if not matches:
        raise UserError(f"Le TP « {typed} » est inconnu : choisissez parmi {', '.join(names)}.")
    return matches[0]
