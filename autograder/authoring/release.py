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
from autograder.tp.assignment import load_assignment
from autograder.tp.bundle import KIT_FILE, bundle
from autograder.tp.catalogue import COMPILED, exercises_file, notebook_of, released_folder
from autograder.tp.errors import UserError
from autograder.tp.storage import write_bytes
from autograder.tp.versions import stem_of

_TEXT_SUFFIXES = (".ipynb", ".py", ".md", ".txt", ".csv")


def generated_files(folder: Path) -> dict[Path, bytes]:
    """What the TP in `folder` should have generated, by path."""
    assignment = load_assignment(folder)
    sheet = sheet_files(assignment)
    beside = {KIT_FILE: bundle().encode()}
    for word_list in words.FOLDER.glob("*.txt"):
        if (folder / word_list.name).exists():
            beside[word_list.name] = word_list.read_bytes()
    files = sheet | {folder / name: data for name, data in beside.items()}
    released = _release(folder, beside)
    exercises = assignment.tp.exercices.items()
    secret = [n for n, e in exercises if isinstance(e, Variable) and assignment.hidden.get(n)]
    if secret and (declarations := exercises_file(folder)):
        line = f"\ntp.confirmer_a_la_correction({', '.join(map(repr, secret))})\n"
        released[Path(declarations.name)] += line.encode()
    return files | {released_folder(folder) / name: data for name, data in released.items()}


def outdated(folder: Path) -> dict[Path, bytes | None]:
    """The files to write, and with `None` those to delete."""
    return changes_for(folder, generated_files(folder))


def changes_for(folder: Path, wanted: dict[Path, bytes]) -> dict[Path, bytes | None]:
    changes: dict[Path, bytes | None] = {
        path: data
        for path, data in wanted.items()
        if not path.is_file() or _content(path) != _with_unix_lines(path, data)
    }
    strays = [path for path in released_folder(folder).glob("[!.]*") if path.is_file()]
    strays += [path for path in (folder / COMPILED).rglob("*") if path.is_file()]
    # A notebook that we did not put there may be someone's work.
    return changes | {p: None for p in strays if p not in wanted and p.suffix != ".ipynb"}


def apply(changes: dict[Path, bytes | None]) -> None:
    for path, data in changes.items():
        if data is None:
            path.unlink()
        else:
            write_bytes(path, data)


def _release(folder: Path, beside: dict[str, bytes]) -> dict[Path, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        name = stem_of(folder)
        source = root / "source" / name
        # Other notebooks are drafts or copies of the correction: they must not be released.
        shutil.copytree(folder, source, ignore=shutil.ignore_patterns(*IGNORED, "*.ipynb"))
        shutil.copyfile(notebook_of(folder), notebook_of(source))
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
                f"nbgrader refuse le TP « {folder.name} » : vérifiez le type, l’identifiant et les "
                "points de ses cellules."
            ) from error
        release = root / "release" / name
        return {p.relative_to(release): _content(p) for p in release.rglob("*") if p.is_file()}


def _content(path: Path) -> bytes:
    return _with_unix_lines(path, path.read_bytes())


def _with_unix_lines(path: Path, data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n") if path.suffix in _TEXT_SUFFIXES else data
