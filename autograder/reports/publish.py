"""Writes a class's pages and tables, but only those that changed.

A list beside each TP's report says what each page was made from. An outdated page is removed
before the list changes, so a page that is there and is listed as it should be is right.
"""

import contextlib
import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.classroom.results import ClassResults, PupilResult
from autograder.reports.class_report import class_report, projection_page
from autograder.reports.feedback import (
    feedback_page,
    handout_paths,
    handout_suffix,
    printable_feedback,
)
from autograder.reports.marks_table import as_csv, table_of
from autograder.reports.mistakes import commonest_mistakes
from autograder.reports.term import Term, load_term
from autograder.reports.term_page import term_page
from autograder.tp.storage import digest, read_json, write_json, write_text

_LIST = ".pages.json"
_WHOLE_CLASS = ("notes.csv", "a-projeter.html", "retours-a-imprimer.html", "rapport.html")


def report_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "rapport.html"


def marks_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "notes.csv"


def term_path(classroom: Classroom) -> Path:
    return classroom.root / "rapports" / "suivi.html"


def publish(
    classroom: Classroom, touched: Sequence[ClassResults], term: Term | None = None
) -> list[str]:
    """Gives warnings: Windows locks a file while Excel shows it, and such a file is skipped."""
    warnings = withdraw(classroom, touched)
    term = term or load_term(classroom, *touched)
    for results in touched:
        _write_missing(results, term, warnings)
    if term.tps:
        write_text(term_path(classroom), term_page(term))
    return warnings


def withdraw(classroom: Classroom, touched: Sequence[ClassResults]) -> list[str]:
    """Removes the pages that these results contradict."""
    term_path(classroom).unlink(missing_ok=True)
    return [warning for results in touched for warning in _withdraw(results)]


def _withdraw(results: ClassResults) -> list[str]:
    root, folder = results.classroom.root, results.classroom.reports(results.tp)
    held, warnings = {}, []
    with contextlib.suppress(OSError, ValueError):
        held = read_json(folder / _LIST)
    stamps = {path.relative_to(root).as_posix(): stamp for path, stamp in _stamps(results).items()}
    handouts = (p for p in folder.glob("*/*.html") if p.name.endswith(handout_suffix(results)))
    for path in (
        *(folder / name for name in _WHOLE_CLASS),
        *handouts,
        *root.glob(f"feedback/*/{results.tp}/{results.tp}.html"),
    ):
        name = path.relative_to(root).as_posix()
        try:
            if name not in stamps or held.get(name) != stamps[name]:
                path.unlink(missing_ok=True)
        except PermissionError:
            stamps[name] = ""
            warnings.append(
                f"« {path.name} » n’est pas à jour : ce fichier est sans doute ouvert dans un "
                "autre logiciel. Fermez-le, puis exportez les notes pour le récrire."
            )
    if warnings or "" in held.values():
        report_path(results).unlink(missing_ok=True)
    write_json(folder / _LIST, stamps)
    return warnings


def _stamps(results: ClassResults) -> dict[Path, str]:
    folder, names, stamps = results.classroom.reports(results.tp), handout_paths(results), {}
    for pupil in results.graded:
        stamps[results.classroom.feedback(pupil.student, results.tp)] = stamp = _stamp(
            results, pupil
        )
        stamps[folder / names[pupil.name]] = stamp
    people = [(p.name, p.state, p.exempt, p.newcomer, p.matched, p.file) for p in results.pupils]
    facts = (
        [*stamps.values()],
        people,
        results.all_alerts,
        results.ignored,
        results.moves,
        results.questions,
    )
    whole = ascii((facts, sorted(results.dismissed), results.title, results.classroom.root.name))
    return stamps | {folder / name: digest(whole.encode()) for name in _WHOLE_CLASS}


def _stamp(results: ClassResults, pupil: PupilResult) -> str:
    answers = [
        (r.exercise.nom, r.verdict, r.answer, r.manual, r.bonus, r.comment) for r in pupil.exercises
    ]
    person = pupil.name, pupil.partners, pupil.retake, pupil.mark, pupil.provisional, pupil.letter
    return digest(ascii((results.edition, results.title, person, answers)).encode())


def _write_missing(results: ClassResults, term: Term, warnings: list[str]) -> None:
    folder, names = results.classroom.reports(results.tp), handout_paths(results)
    for pupil in results.graded:
        paths = results.classroom.feedback(pupil.student, results.tp), folder / names[pupil.name]
        if not all(map(Path.exists, paths)):
            page = feedback_page(results, pupil)
            for path in paths:
                write_text(path, page)
    mistakes = functools.cache(lambda: commonest_mistakes(results))
    makers: tuple[Callable[[], str], ...] = (
        lambda: as_csv(table_of(results)),
        lambda: projection_page(results, mistakes()),
        lambda: printable_feedback(results),
        lambda: class_report(results, term, mistakes(), warnings),
    )
    for name, make in zip(_WHOLE_CLASS, makers, strict=True):
        if not (folder / name).exists():
            write_text(folder / name, make())
