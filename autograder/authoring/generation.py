"""From what a teacher wrote to what pupils get, provided that the correction passes."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring import release
from autograder.authoring.compiler import Compiled, NotebookError, compile_notebook
from autograder.authoring.compiler.layout import Entry
from autograder.authoring.lesson_plan import plan_warnings
from autograder.authoring.outcome import Outcome
from autograder.authoring.sheet import SHEET
from autograder.authoring.trial import Trial
from autograder.authoring.typical_answers import CORPUS
from autograder.authoring.weak_tests import weak_tests
from autograder.tp import freshness
from autograder.tp.assignment import COMPILED, Assignment
from autograder.tp.bundle import KIT_FILE
from autograder.tp.errors import UserError
from autograder.tp.headings import sections_of
from autograder.tp.notebook import read_notebook
from autograder.tp.storage import write_bytes
from autograder.tp.text import counted, decode

_DERIVED = re.compile("(choix|question|programme)_")
_KINDS = {
    "Fonction": "fonction",
    "Procedure": "fonction qui affiche",
    "Programme": "programme qui lit",
    "CodeRelu": "code noté à la main",
    "Assertions": "assertions à écrire",
    "Choix": "question à choix",
    "Redaction": "réponse rédigée",
    "class": "classe",
    "variable": "variable",
    "declared": "exercice repris du cours",
}


class CorrectionFails(UserError):
    """The teacher's own answers to `names` do not earn their points."""

    def __init__(self, sentence: str, names: dict[str, str]) -> None:
        super().__init__(sentence)
        self.names = names


def generate(tp: Assignment, write: bool = True) -> Outcome:
    """Nothing is written unless all is well; without `write`, nothing is written at all."""
    if tp.letters and not tp.letter:
        return _generate_versions(tp, write)
    outcome = Outcome(tp.name, tp.written_notebook)
    with tempfile.TemporaryDirectory() as scratch:
        with _naming(tp):
            compiled = _compiled(tp) if tp.short else None
        stage = Assignment(Path(scratch, tp.name).resolve(), Path(scratch, ".released").resolve())
        assignment = tp if compiled is None else _staged(tp, compiled, stage)
        wanted = release.generated_files(assignment)
        statement = _under(assignment.released, wanted)
        for name, data in statement.items():
            write_bytes(stage.released / name, data)
        entries = compiled.entries if compiled else []
        outcome.found = list(map(_described, entries))
        outcome.warnings = [
            *(compiled.warnings if compiled else _heading_warnings(assignment)),
            *_renamed(tp, entries),
            *plan_warnings(assignment.folder, assignment.tp),
            *_tried(assignment, stage.released, entries, (tp.home / CORPUS).is_file()),
        ]
        if compiled is not None:
            wanted = _placed(
                tp, freshness.written_files(stage.folder) | _under(stage.folder, wanted), compiled
            )
            wanted |= {tp.released / name: data for name, data in statement.items()}
    changes = release.changes_for(tp, wanted)
    outcome.changed = list(changes)
    if write:
        release.apply(changes)
    return outcome


def _generate_versions(whole: Assignment, write: bool) -> Outcome:
    """Only a version that the teacher has edited is tried again."""
    outcome = Outcome(whole.name, whole.written_notebook)
    changes: dict[Path, bytes | None] = {}
    for letter, version in whole.versions.items():
        stored, digest = version.folder / freshness.DIGEST, freshness.digest_of(version).encode()
        try:
            whole.version(letter)
            if not stored.is_file() or stored.read_bytes() != digest:
                warnings = generate(version, write=False).warnings
                outcome.warnings += [f"Version {letter}. {warning}" for warning in warnings]
                changes[stored] = digest
        except UserError as error:
            raise UserError(f"Version {letter}. {error}") from error
        changes |= release.outdated(version)
    outcome.changed = [path for path in changes if path.name != freshness.DIGEST]
    if write:
        release.apply(changes)
    return outcome


@contextlib.contextmanager
def _naming(tp: Assignment) -> Iterator[None]:
    try:
        yield
    except NotebookError as error:
        text = str(error)
        raise UserError(
            f"Dans « {tp.written_notebook.name} », {text[0].lower()}{text[1:]}"
        ) from error


def _library(tp: Assignment) -> Path | None:
    """An adapted TP's declarations."""
    return min(tp.home.glob("*_exercices.py"), default=None)


def _compiled(tp: Assignment) -> Compiled:
    declarations = _library(tp)
    library = decode(declarations.read_bytes()) if declarations else None
    return compile_notebook(tp.name, read_notebook(tp.written_notebook), tp.home, library)


def _staged(tp: Assignment, compiled: Compiled, stage: Assignment) -> Assignment:
    files = freshness.written_files(tp.home)
    if declarations := _library(tp):
        del files[Path(declarations.name)]
    for name, data in (files | {Path(n): data for n, data in compiled.files.items()}).items():
        write_bytes(stage.folder / name, data)
    return stage


def _under(parent: Path, files: dict[Path, bytes]) -> dict[Path, bytes]:
    return {p.relative_to(parent): data for p, data in files.items() if p.is_relative_to(parent)}


def _placed(tp: Assignment, staged: dict[Path, bytes], compiled: Compiled) -> dict[Path, bytes]:
    """The digest comes last: an interrupted write leaves a TP that is known to be outdated."""
    staged = staged | {Path(name): data for name, data in compiled.files.items()}
    files = {tp.folder / name: data for name, data in staged.items()}
    if SHEET in staged:
        files[tp.home / SHEET] = staged[SHEET]
    if _library(tp):
        files[tp.home / KIT_FILE] = staged[Path(KIT_FILE)]
    digest = freshness.digest_of(tp).encode()
    return files | {tp.home / COMPILED / freshness.DIGEST: digest}


def _tried(assignment: Assignment, released: Path, entries: list[Entry], proven: bool) -> list[str]:
    """`proven`: the TP has a corpus of wrong answers, which its tests are known to catch."""
    unsolved = [entry.draft.name for entry in entries if not entry.draft.solved]
    trial = Trial(assignment, released)
    unchecked, failures = trial.correction(unsolved)
    if failures:
        name, message = next(iter(failures.items()))
        others = f" (et {counted(len(failures) - 1, 'autre')})" if len(failures) > 1 else ""
        raise CorrectionFails(
            f"Le corrigé de « {assignment.name} » n’obtient pas tous ses points, et aucun énoncé "
            f"n’a été produit. Exercice « {name} »{others} : {message}",
            failures,
        )
    warnings = [*unchecked, *trial.blank_statement()]
    if unsolved:
        warnings.append(
            f"Sans solution, ces tests n’ont pas été contrôlés : {_listed(unsolved)}. Si vous en "
            "écrivez une, retirez la ligne `# sans solution`, qui donne sa cellule aux élèves."
        )
    own = [e.draft.name for e in entries if e.draft.nature != "declared" and e.draft.solved]
    names = own if entries else [] if proven else list(assignment.tp.exercices)
    exposed = [e.draft.name for e in entries if e.declaration.examples and not e.declaration.hidden]
    if exposed:
        warnings.append(
            f"Sans test caché, recopier les exemples suffit pour avoir les points : "
            f"{_listed(exposed)}. Ajoutez des assertions sous une ligne `# tests cachés`"
            + ("." if set(exposed) <= set(unsolved) else ", ou une ligne `# tirage : …`.")
        )
    return warnings + [sentence for name in names for sentence in weak_tests(trial, name)]


def _renamed(tp: Assignment, entries: list[Entry]) -> list[str]:
    """A question is named after its heading, which a teacher rewords without a thought."""
    if not entries or not tp.notebook.is_file():
        return []
    before = {cell.exercise for cell in read_notebook(tp.notebook)} - {None}
    now = {entry.draft.name for entry in entries}
    gone, new = (sorted(filter(_DERIVED.match, map(str, s))) for s in (before - now, now - before))
    if not gone or not new or not before & now:
        return []
    return [
        f"{_listed(new)} remplace {_listed(gone)}. Si des élèves ont déjà l’ancien énoncé, leurs "
        f"réponses compteront pour 0 : ajoutez alors `<!-- nom : {gone[0]} -->` sous le titre."
    ]


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _heading_warnings(assignment: Assignment) -> list[str]:
    """In a TP that is not compiled, numbers and points are written by hand."""
    cells, tp, warnings = assignment.cells, assignment.tp, []
    for section in sections_of(cells):
        inside = assignment.cells[section.cell : section.end]
        names = [str(cell.exercise) for cell in inside if cell.role in ("answer", "written")]
        points = sum(tp.exercices[name].points for name in names)
        number = str(tp.numero(names[0]) or "") if names else ""
        if names and section.points is not None and section.points != round(points, 6):
            worth = counted(points, "point")
            warnings.append(f"Le titre « {section.label} » est faux : l’exercice vaut {worth}.")
        if number and section.written_number not in ("", number):
            warnings.append(f"Le titre « {section.label} » est faux : c’est l’exercice {number}.")
    return warnings


def _described(entry: Entry) -> str:
    draft, declaration = entry.draft, entry.declaration
    kind = _KINDS.get(draft.nature) if declaration.kind != "CodeRelu" else None
    parts = [kind or _KINDS[declaration.kind], counted(entry.points, "point")]
    if declaration.examples or declaration.hidden:
        parts.append(counted(len(declaration.examples), "test visible", "tests visibles"))
        parts.append(counted(len(declaration.hidden), "caché"))
    label = f"Exercice {entry.number}" if entry.number else "Facultatif"
    return f"{label}, `{draft.name}` : {', '.join(parts)}."
