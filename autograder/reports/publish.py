"""Writes every page and table of one TP."""

import logging
from collections.abc import Iterator
from pathlib import Path

from autograder.grading.results import ClassResults
from autograder.reports.class_report import class_report, projection_page
from autograder.reports.feedback import (
    HANDOUTS,
    feedback_page,
    handout_names,
    handout_suffix,
    printable_feedback,
)
from autograder.reports.marks_table import as_csv
from autograder.reports.mistakes import commonest_mistakes
from autograder.storage import write_text


def report_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "rapport.html"


def marks_path(results: ClassResults) -> Path:
    return results.classroom.reports(results.tp) / "notes.csv"


def publish(results: ClassResults) -> None:
    """Feedback pages, the class report and the table of marks.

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
                "autre logiciel. Fermez-le, puis relancez la commande."
            )
            logging.getLogger(__name__).warning("Attention : %s", warnings[-1])
    write_text(report_path(results), class_report(results, mistakes, warnings))


def _files(results: ClassResults) -> Iterator[tuple[Path, str | None]]:
    """Each file with its text, or with `None` if it has become stale."""
    folder, names = results.classroom.reports(results.tp), handout_names(results)
    # Stale files go first: where case is ignored, an old spelling and the new one are one file.
    for path in sorted((folder / HANDOUTS).glob("*.html")):
        if path.name.endswith(handout_suffix(results)) and path.name not in names.values():
            yield path, None
    for pupil in results.pupils:
        page = feedback_page(results, pupil) if pupil.state == "corrigee" else None
        if pupil.student is not None:
            yield results.classroom.feedback(pupil.student, results.tp), page
        if page is not None:
            yield folder / HANDOUTS / names[pupil.name], page
    yield folder / "retours-a-imprimer.html", printable_feedback(results)
    yield marks_path(results), as_csv(results)
