"""`corrections/` to `notebooks/`: every generated file, from its source."""

import logging
import tempfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.authoring.companions import handed_out
from autograder.authoring.preprocessors import configure_release
from autograder.authoring.sheet import sheet_files
from autograder.kit.exercices.exercice import Variable
from autograder.kit.exercices.historique import noms_de_la_cellule
from autograder.tp import words
from autograder.tp.assignment import COMPILED, Assignment
from autograder.tp.bundle import KIT_FILE, bundle, without_advice
from autograder.tp.errors import UserError
from autograder.tp.freshness import written_files
from autograder.tp.storage import write_bytes
from autograder.tp.text import decode

_TEXT_SUFFIXES = (".ipynb", ".py", ".md", ".txt", ".csv")


def generated_files(assignment: Assignment, unconfined: bool = False) -> dict[Path, bytes]:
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
    written = written_files(folder)
    given = handed_out(assignment, written.keys() - set(map(Path, beside)), unconfined)
    released = {name: _with_unix_lines(name, written[name]) for name in given}
    released |= {Path(name): data for name, data in beside.items()}
    released[Path(assignment.notebook.name)] = _release(assignment)
    if assignment.tp.controle and (declared := assignment.declarations):
        released[Path(declared.name)] = without_advice(released[Path(declared.name)])
    if declarations := assignment.declarations:
        released[Path(declarations.name)] += _known_from_the_notebook(assignment).encode()
    return files | {assignment.released / name: data for name, data in released.items()}


def _known_from_the_notebook(assignment: Assignment) -> str:
    """What the pupils' declarations must add: the hidden controls, and the cells to restore."""
    tp = assignment.tp
    variables = (name for name, one in tp.exercices.items() if isinstance(one, Variable))
    secret = [name for name in variables if assignment.hidden.get(name)]
    code = (cell for cell in assignment.statement if cell.kind == "code")
    lesson = [cell.released_text for cell in code if cell.role == "lesson"]
    first = {name: text for text in reversed(lesson) for name in noms_de_la_cellule(text)}
    needed = {first.get(name) for name in tp.lecon}
    cells = [text for text in lesson if text in needed or "_activites import " in text]
    calls = {"confirmer_a_la_correction": secret, "fournir": cells}
    lines = (f"\ntp.{name}({', '.join(map(repr, args))})\n" for name, args in calls.items() if args)
    return "".join(lines)


def outdated(tp: Assignment) -> dict[Path, bytes | None]:
    """The files to write, and with `None` those to delete."""
    return changes_for(tp, generated_files(tp))


def changes_for(tp: Assignment, wanted: dict[Path, bytes]) -> dict[Path, bytes | None]:
    changes: dict[Path, bytes | None] = {
        path: data
        for path, data in wanted.items()
        if not path.is_file() or _content(path) != _with_unix_lines(path, data)
    }
    home = tp.written_notebook.parent
    strays = [path for path in tp.released.glob("[!.]*") if path.is_file()]
    # In a sub-folder, only our own copies: a program run there may have written the others.
    strays += [tp.released / n for n in written_files(tp.released) if (home / n).is_file()]
    strays += [path for path in (tp.home / COMPILED).rglob("*") if path.is_file()]
    # A notebook that we did not put there may be someone's work.
    return changes | {p: None for p in strays if p not in wanted and p.suffix != ".ipynb"}


def apply(changes: dict[Path, bytes | None]) -> None:
    for path, data in changes.items():
        if data is None:
            path.unlink()
        else:
            write_bytes(path, data)


def _release(tp: Assignment) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        name = tp.stem
        write_bytes(root / "source" / name / tp.notebook.name, tp.notebook.read_bytes())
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
        return _content(root / "release" / name / tp.notebook.name)


def _content(path: Path) -> bytes:
    return _with_unix_lines(path, path.read_bytes())


def _with_unix_lines(path: Path, data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n") if path.suffix in _TEXT_SUFFIXES else data
