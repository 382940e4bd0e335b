"""From what a teacher wrote to what pupils get, provided that the correction passes."""

import itertools
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from autograder.authoring import release
from autograder.authoring.compiler import Compiled, NotebookError, compile_notebook
from autograder.authoring.compiler.frame import Entry
from autograder.authoring.importing import imported
from autograder.authoring.importing.assembling import Import
from autograder.authoring.lesson_plan import plan_warnings
from autograder.authoring.outcome import Outcome
from autograder.authoring.roles import IMPORTED, TABLE
from autograder.authoring.sheet import SHEET
from autograder.authoring.trial import Trial
from autograder.authoring.typical_answers import CORPUS
from autograder.authoring.weak_tests import weak_tests
from autograder.tp import freshness
from autograder.tp.assignment import COMPILED, ORIGIN, Assignment
from autograder.tp.bundle import KIT_FILE
from autograder.tp.errors import UserError
from autograder.tp.headings import sections_of
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.notebook import read_notebook
from autograder.tp.progress import Progress
from autograder.tp.storage import keep_out_of_git, write_bytes
from autograder.tp.text import counted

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


def generate(
    tp: Assignment, write: bool = True, progress: Progress | None = None, unconfined: bool = False
) -> Outcome:
    """Nothing is written unless all is well; without `write`, nothing is written at all."""
    progress, outcome = progress or Progress(), Outcome(tp.name, tp.written_notebook)
    if tp.letters and not tp.letter:
        return _generate_versions(tp, write)
    with tempfile.TemporaryDirectory() as scratch:
        source = _source(tp, progress, unconfined) if tp.short else None
        for attempt in itertools.count():
            stage = Assignment(Path(scratch, str(attempt), tp.name), Path(scratch, f".{attempt}"))
            compiled = source.compiled() if isinstance(source, Import) else source
            assignment = tp if compiled is None else _staged(tp, compiled, stage)
            wanted = release.generated_files(assignment, unconfined)
            statement = _under(assignment.released, wanted)
            for name, data in statement.items():
                write_bytes(stage.released / name, data)
            trial = Trial(assignment, stage.released, unconfined)
            progress.stage("Correction du corrigé")
            if not isinstance(source, Import) or not source.revise(trial):
                break
        outcome.warnings = [
            *(compiled.warnings if compiled else _heading_warnings(assignment)),
            *plan_warnings(assignment.folder, assignment.tp),
        ]
        outcome.table = list(compiled.table if compiled else ())
        if not outcome.table:
            entries = compiled.entries if compiled else []
            outcome.found = list(map(_described, entries))
            outcome.warnings += _tried(trial, entries, (tp.home / CORPUS).is_file(), progress)
        for name in freshness.written_files(tp.written_notebook.parent):
            if name.parts[0] != TEACHER_TAG and not name.name.endswith("_exercices.py"):
                (outcome.given if name in statement else outcome.kept).append(name.as_posix())
        if compiled is not None:
            wanted = _placed(
                tp, freshness.written_files(stage.folder) | _under(stage.folder, wanted), compiled
            )
            wanted = {tp.released / name: data for name, data in statement.items()} | wanted
        is_test = assignment.is_test
    changes = release.changes_for(tp, wanted)
    outcome.changed = list(changes)
    if write:
        _write(tp, changes, is_test)
    return outcome


def _write(tp: Assignment, changes: dict[Path, bytes | None], is_test: bool) -> None:
    for folder in (tp.home, tp.outlet) if is_test else ():
        keep_out_of_git(folder)
    release.apply(changes)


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
        _write(whole, changes, is_test=True)
    return outcome


def _library(tp: Assignment) -> Path | None:
    """An adapted TP's declarations."""
    return min(tp.home.glob("*_exercices.py"), default=None)


def _source(tp: Assignment, progress: Progress, unconfined: bool) -> Compiled | Import:
    cells = read_notebook(tp.written_notebook)
    editions = [path for path in (tp.notebook, tp.released_notebook) if path.is_file()]
    earlier = read_notebook(editions[0]) if editions else ()
    progress.stage("Exécution du corrigé")
    try:
        if cells and cells[0].text.startswith(IMPORTED):
            return imported(tp, cells, earlier, unconfined)
        return compile_notebook(tp.name, cells, tp.home, _library(tp), False, earlier, unconfined)
    except NotebookError as error:
        raise UserError(f"« {tp.written_notebook.name} ». {error}", error.remedy) from error


def _staged(tp: Assignment, compiled: Compiled, stage: Assignment) -> Assignment:
    files = freshness.written_files(tp.home)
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
        files[tp.home / ORIGIN] = b""
    if compiled.table:
        files[tp.home / TABLE] = json.dumps(list(map(asdict, compiled.table))).encode()
    digest = freshness.digest_of(tp).encode()
    return files | {tp.home / COMPILED / freshness.DIGEST: digest}


def _tried(trial: Trial, entries: list[Entry], proven: bool, progress: Progress) -> list[str]:
    """`proven`: the TP has a corpus of wrong answers, which its tests are known to catch."""
    unsolved = [entry.draft.name for entry in entries if not entry.draft.solved]
    assignment = trial.assignment
    unchecked, failures = trial.correction(unsolved)
    if failures:
        name, message = next(iter(failures.items()))
        others = f" (et {counted(len(failures) - 1, 'autre')})" if len(failures) > 1 else ""
        raise UserError(
            f"Le corrigé de « {assignment.name} » n’obtient pas tous ses points, et aucun énoncé "
            f"n’a été produit. Exercice « {name} »{others} : {message}"
        )
    warnings = [
        f"Tel qu’il est donné aux élèves, le code de `{name}` rapporte déjà "
        f"{counted(points, 'point')}, s’ils y changent quoi que ce soit."
        for name, points in trial.starters().items()
    ]
    if unchecked:
        warnings.append(
            f"Le bac à sable n’a pas pu juger la solution de {_listed(unchecked)} : les réponses "
            "qui lui ressemblent seront à noter à la main, ou à corriger avec un noyau Jupyter."
        )
    if unsolved:
        warnings.append(
            f"Sans solution, ces tests n’ont pas été contrôlés : {_listed(unsolved)}. Si vous en "
            "écrivez une, retirez la ligne `# sans solution`, qui donne sa cellule aux élèves."
        )
    own = [e.draft.name for e in entries if e.draft.nature != "declared" and e.draft.solved]
    names = own if entries else [] if proven else list(assignment.tp.exercices)
    progress.stage("Mise à l’épreuve des tests", len(names))
    for name in names:
        warnings += weak_tests(trial, name)
        progress.advance()
    return warnings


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
