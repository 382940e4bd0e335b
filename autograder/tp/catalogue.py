"""Where the TP are: in the current folder's `corrections/`, then in the course that we ship."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from autograder.tp.assignment import COMPILED, Assignment
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.freshness import is_compiled

_INSTALLED = Path(__file__).parents[2] / "dicos_cours"
# The folder that holds `corrections/` and `notebooks/`: beside the package in a wheel.
COURSE = _INSTALLED if (_INSTALLED / "corrections").is_dir() else Path(__file__).parents[2]

Catalogue = dict[str, Assignment]


def tps_in(root: Path) -> Catalogue:
    """Those in `root/corrections`, by name."""
    return _by_name(map(Assignment.written_in, root.glob("corrections/[!.]*")))


def tps_of_class(root: Path) -> Catalogue:
    """A class folder's own copies."""
    homes = root.glob("source/[!.]*")
    return _by_name(Assignment.compiled(home, root / "release" / home.name) for home in homes)


def _by_name(found: Iterable[Assignment]) -> Catalogue:
    ordered = sorted(found, key=lambda tp: (not tp.name.startswith("tp"), tp.name))
    return {tp.name: tp for tp in ordered if tp.written_notebook.is_file()}


def is_shipped(tp: Assignment) -> bool:
    return not tp.short and tp.home.resolve().parent == (COURSE / "corrections").resolve()


def own_tps(root: Path) -> list[Assignment]:
    return [tp for tp in tps_in(root).values() if not is_shipped(tp)]


def catalogue(class_root: Path | None = None) -> Catalogue:
    """A teacher's own TP hides ours of the same name, and both hide a class's copy."""
    known: Catalogue = {}
    for shelf in (
        tps_in(Path.cwd()),
        tps_in(COURSE),
        tps_of_class(class_root) if class_root else {},
    ):
        known |= {name: tp for name, tp in shelf.items() if name not in known}
    return known


def ready_tps(class_root: Path | None = None) -> Catalogue:
    """Without those that were never compiled."""
    return {name: tp for name, tp in catalogue(class_root).items() if tp.declarations}


def open_tps() -> list[Assignment]:
    """What « all the TP » means for pupils: a test is handed out only by name."""
    return [tp for tp in ready_tps().values() if not tp.is_test]


def find(typed: str, known: Mapping[str, Assignment] | None = None) -> Assignment:
    """The TP that a name (`tp2_scrabble`, `TP2`, `scrabble`) or a path stands for."""
    path = Path(typed)
    tp = _at(path.resolve()) if len(path.parts) > 1 else None
    if tp is None:
        known = catalogue() if known is None else known
        tp = known[match_name(path.stem, known)]
    if tp.short and not is_compiled(tp):
        raise UserError(
            f"L’énoncé de « {tp.name} » n’a pas été produit depuis la dernière modification "
            "de son notebook.",
            Remedy("generate", "le produire", tp=tp.name),
        )
    return tp


def _at(path: Path) -> Assignment | None:
    """A typed path may lead to a TP's notebook, to a version, or to what it was compiled to."""
    folder = path.parent if path.suffix == ".ipynb" else path
    folder = folder.parents[1] if folder.parent.name == COMPILED else folder
    for home in (folder, folder.parent):
        if len(home.parents) > 1 and home.parent.name != "notebooks":
            tp = Assignment.written_in(home)
            if tp.written_notebook.is_file() and (home == folder or folder.name in tp.letters):
                return tp
    return None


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
