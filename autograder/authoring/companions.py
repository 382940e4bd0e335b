"""Which files go beside a statement: those that it names, opens when it runs, or lists."""

import ast
import contextlib
import re
import unicodedata
from collections.abc import Collection, Iterator
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import unquote

from autograder.tp.assignment import Assignment
from autograder.tp.bundle import KIT_FILE
from autograder.tp.markers import TEACHER_TAG, solution_of
from autograder.tp.text import decode

_LISTED = re.compile(r"^(?:#|<!--)\s*joindre\s*:\s*(.*?)\s*(?:-->)?\s*$", re.M | re.I)
_IMPORTED = re.compile(r"^\s*(?:from\s+([\w.]+)\s+import\b|import\s+([\w., ]+))", re.M)


def handed_out(tp: Assignment, files: Collection[Path], unconfined: bool = False) -> set[Path]:
    """Among these files of its folder. The correction is run only if its text leaves a doubt."""
    files = [path for path in files if path.parts[0] != TEACHER_TAG]
    ours = {KIT_FILE, tp.declarations and tp.declarations.name}
    patterns = [pattern for cell in tp.cells for pattern in _listed(cell.text)]
    given = {p for p in files if p.as_posix() in ours or any(_matches(p, one) for one in patterns)}
    texts = [cell.released_text for cell in tp.statement]
    texts += [_text(tp, path) for path in given if path.name != KIT_FILE]
    for text in texts:
        for path in [p for p in files if p not in given and _is_imported(p, text)]:
            given.add(path)
            texts.append(_text(tp, path))
    doubtful = [path for path in files if path not in given and not _answers(tp, path)]
    if not doubtful:
        return given
    named = {path for path in doubtful if any(is_named(path, text) for text in texts)}
    # A name in the statement may be that of the file which the exercise is to write.
    writes = any(re.search(r"""["'][wx]b?\+?["']|write_|\.save""", c.text) for c in tp.statement)
    opened = _opened(tp, unconfined) if writes or len(named) < len(doubtful) else {}
    return given | {path for path in doubtful if opened.get(_name(path), path in named)}


def is_named(path: Path, text: str) -> bool:
    text = unicodedata.normalize("NFC", unquote(text)).replace("\\", "/")
    return bool(re.search(rf"(?<![\w./:-])(?:\./)?{re.escape(_name(path))}(?!\.?\w)", text))


def _name(path: Path) -> str:
    return unicodedata.normalize("NFC", path.as_posix())


def _text(tp: Assignment, path: Path) -> str:
    return decode((tp.folder / path).read_bytes()) if path.suffix == ".py" else ""


def _listed(text: str) -> Iterator[str]:
    names = (name.strip(' \xa0`"') for line in _LISTED.findall(text) for name in line.split(","))
    return (unicodedata.normalize("NFC", name).replace("\\", "/").strip("/") for name in names)


def _matches(path: Path, pattern: str) -> bool:
    return any(fnmatch(_name(one), pattern) for one in (path, *path.parents[:-1]))


def _is_imported(path: Path, text: str) -> bool:
    dotted = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
    modules = re.findall(r"[\w.]+", " ".join(map(" ".join, _IMPORTED.findall(text))))
    return path.suffix == ".py" and any(f"{module}.".startswith(f"{dotted}.") for module in modules)


def _answers(tp: Assignment, path: Path) -> bool:
    """A script that defines what pupils must write is a correction, whatever mentions it."""
    defined = re.findall(r"^\s*(?:def|class)\s+(\w+)", _text(tp, path), re.M)
    return any(name in defined for cell in tp.cells for name in cell.answers.values())


def _opened(tp: Assignment, unconfined: bool) -> dict[str, bool]:
    """By name, whether a perfect copy and its tests read the file before writing it."""
    from autograder.authoring.compiler.statements import parse
    from autograder.authoring.compiler.workbench import workbench
    from autograder.kit.exercices.fonction import Fonction

    run = [solution_of(c.text) for c in tp.statement if c.kind == "code" and c.role != "test"]
    with workbench(tp.folder, unconfined) as bench:
        for text in run:
            with contextlib.suppress(SyntaxError, ValueError):
                for node in parse(text).body:
                    bench.attempt(ast.unparse(node))
        for name, exercise in tp.tp.exercices.items():
            if isinstance(exercise, Fonction):
                exercise.jouer(bench, [*exercise.exemples, *(tp.hidden.get(name) or ())])  # type: ignore[arg-type]
        opened = {_name(Path(name)): read for name, read in bench.opened().items()}
        # What stands in for Pillow or pandas opens nothing.
        quoted = re.findall(
            r"""\.(?:open|imread|load\w*|read_\w+)\(\s*["']([^"']+)""", "\n".join(run)
        )
    return dict.fromkeys(map(_name, map(Path, quoted)), True) | opened
