"""`corrections/` to `notebooks/`: every generated file, from its source."""

import logging
import shutil
import tempfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.authoring.preprocessors import IGNORED, configure_release
from autograder.authoring.sheet import sheet_files
from autograder.kit.exercices.exercice import Variable
from autograder.tp import words
from autograder.tp.assignment import COMPILED, Assignment
from autograder.tp.bundle import KIT_FILE, bundle, without_advice
from autograder.tp.errors import UserError
from autograder.tp.storage import write_bytes
from autograder.tp.text import decode

_TEXT_SUFFIXES = (".ipynb", ".py", ".md", ".txt", ".csv")


def generated_files(assignment: Assignment) -> dict[Path, bytes]:
    """What the TP should have generated, by path."""
    folder = assignment.folder
    sheet = sheet_files(assignment)
    scripts = (path for path in folder.glob("*.py") if path.name != KIT_FILE)
    code = [decode(path.read_bytes()) for path in scripts] + [c.text for c in assignment.cells]
    beside = {KIT_FILE: bundle(code, explainer=not assignment.tp.controle).encode()}
    for word_list in words.FOLDER.glob("*.txt"):
        if (folder / word_list.name).exists():
            beside[word_list.name] = word_list.read_bytes()
    files = sheet | {folder / name: data for name, data in beside.items()}
    released = _release(assignment, beside)
    if assignment.tp.controle and (declared := assignment.declarations):
        released[Path(declared.name)] = without_advice(released[Path(declared.name)])
    exercises = assignment.tp.exercices.items()
    secret = [n for n, e in exercises if isinstance(e, Variable) and assignment.hidden.get(n)]
    if secret and (declarations := assignment.declarations):
        line = f"\ntp.confirmer_a_la_correction({', '.join(map(repr, secret))})\n"
        released[Path(declarations.name)] += line.encode()
    return files | {assignment.released / name: data for name, data in released.items()}


def outdated(tp: Assignment) -> dict[Path, bytes | None]:
    """The files to write, and with `None` those to delete."""
    return changes_for(tp, generated_files(tp))


def changes_for(tp: Assignment, wanted: dict[Path, bytes]) -> dict[Path, bytes | None]:
    changes: dict[Path, bytes | None] = {
        path: data
        for path, data in wanted.items()
        if not path.is_file() or _content(path) != _with_unix_lines(path, data)
    }
    strays = [path for path in tp.released.glob("[!.]*") if path.is_file()]
    strays += [path for path in (tp.home / COMPILED).rglob("*") if path.is_file()]
    # A notebook that we did not put there may be someone's work.
    return changes | {p: None for p in strays if p not in wanted and p.suffix != ".ipynb"}


def apply(changes: dict[Path, bytes | None]) -> None:
    for path, data in changes.items():
        if data is None:
            path.unlink()
        else:
            write_bytes(path, data)


def _release(tp: Assignment, beside: dict[str, bytes]) -> dict[Path, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        name = tp.stem
        source = root / "source" / name
        # Other notebooks are drafts or copies of the correction: they must not be released.
        shutil.copytree(tp.folder, source, ignore=shutil.ignore_patterns(*IGNORED, "*.ipynb"))
        shutil.copyfile(tp.notebook, source / tp.notebook.name)
        for file, data in beside.items():
            (source / file).write_bytes(data)
        config = Config()
        configure_release(config, with_gradebook=False)
        course = CourseDirectory(config=config, root=str(root), assignment_id=name)
        log = logging.getLogger(__name__)
        log.disabled = True
        try:
            GenerateAssignment(course, config=config, log=log).start()
        except NbGraderException as error:
            raise UserError(
                f"nbgrader refuse le TP « {tp.stem} » : vérifiez le type, l’identifiant et les "
                "points de ses cellules."
            ) from error
        release = root / "release" / name
        return {p.relative_to(release): _content(p) for p in release.rglob("*") if p.is_file()}


def _content(path: Path) -> bytes:
    return _with_unix_lines(path, path.read_bytes())


def _with_unix_lines(path: Path, data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n") if path.suffix in _TEXT_SUFFIXES else data
