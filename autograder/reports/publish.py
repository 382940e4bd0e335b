"""Writes every page and table of one TP."""

import logging
from collections.abc import Iterator
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.classroom.results import ClassResults
from autograder.reports.class_report import class_report, projection_page
from autograder.reports.feedback import (
    HANDOUTS,
    feedback_writer,
    handout_names,
    handout_suffix,
    printable_feedback,
)
from autograder.reports.freshness import is_published, stamp_of, term_path, write_stamp
from autograder.reports.marks_table import as_csv, table_of
from autograder.reports.mistakes import commonest_mistakes
from autograder.reports.term import Term, load_term
from autograder.reports.term_page import term_page
from autograder.tp.storage import write_text


def report_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "rapport.html"


def marks_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "notes.csv"


def publish(results: ClassResults, term: Term | None = None) -> None:
    """Feedback pages, the class report, the table of marks and the term's page.

    Windows locks a file while Excel shows it. Such a file is skipped, and the teacher told: on
    standard error and at the top of the report.
    """
    folder, mistakes = results.classroom.reports(results.tp), commonest_mistakes(results)
    write_text(folder / "a-projeter.html", projection_page(results, mistakes))
    warnings = []
    for path, text in _files(results):
        try:
            if text is None:
                path.unlink(missing_ok=True)
            else:
                write_text(path, text)
        except PermissionError:
            warnings.append(
                f"« {path.name} » n’est pas à jour : ce fichier est sans doute ouvert dans un "
                "autre logiciel. Fermez-le, puis exportez les notes pour le récrire."
            )
            logging.getLogger(__name__).warning("Attention : %s", warnings[-1])
    term = term or load_term(results.classroom, results)
    write_text(report_path(results), class_report(results, term, mistakes, warnings))
    _write_term(term)
    write_stamp(folder, stamp_of([results]), warnings)


def publish_outdated(classroom: Classroom) -> Term:
    """Brings the pages of every readable TP up to date; quick if they already are."""
    with classroom.locked():
        term = load_term(classroom)
        outdated = [results for results in term.tps if not is_published(results)]
        for results in outdated:
            publish(results, term)
        if term.tps and not outdated:
            _write_term(term)
    return term


def publish_term(classroom: Classroom) -> None:
    _write_term(load_term(classroom))


def _write_term(term: Term) -> None:
    path = term_path(term.classroom)
    write_text(path, term_page(term))
    write_stamp(path.parent, stamp_of(term.tps))


def _files(results: ClassResults) -> Iterator[tuple[Path, str | None]]:
    """Each file with its text, or with `None` if it has become stale."""
    folder, names = results.classroom.reports(results.tp), handout_names(results)
    # Stale files go first: where case is ignored, an old spelling and the new one are one file.
    for path in sorted((folder / HANDOUTS).glob("*.html")):
        if path.name.endswith(handout_suffix(results)) and path.name not in names.values():
            yield path, None
    page_of = feedback_writer(results)
    for pupil in results.pupils:
        page = page_of(pupil) if pupil.state == "corrigee" else None
        if pupil.student is not None:
            yield results.classroom.feedback(pupil.student, results.tp), page
        if page is not None:
            yield folder / HANDOUTS / names[pupil.name], page
    yield folder / "retours-a-imprimer.html", printable_feedback(results)
    yield marks_path(results), as_csv(table_of(results))
