"""The table of marks, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from autograder.grading.results import ClassResults, PupilResult
from autograder.kit.exercice import Exercice
from autograder.text import french_number

Value = str | float | None

CREATOR = "Dicos"
# Pronote's words for a pupil with no mark. A spreadsheet leaves them out of an average.
NO_MARK = {"absente": "Abs", "illisible": "N.Not"}

# What a workbook cannot hold.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def as_csv(results: ClassResults) -> str:
    """As French Excel reads it: a byte order mark, semicolons and decimal commas."""
    return csv_text(([csv_cell(value) for value in row] for row in _rows(results)), ";")


def as_xlsx(results: ClassResults) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.properties.creator = CREATOR
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Notes", "B2"
    for row in _rows(results):
        sheet.append([_CONTROL.sub("", v) if isinstance(v, str) else v for v in row])
    for cells in sheet.iter_rows():
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # or openpyxl takes a leading = for a formula
    for column, title in enumerate(sheet[1], 1):
        title.font = Font(bold=True)
        title.alignment = Alignment(wrap_text=True, vertical="top")
        width = {1: 30, 3: 24, sheet.max_column: 60}.get(column, 14)
        sheet.column_dimensions[get_column_letter(column)].width = width
    for mark in sheet["B"][1:]:
        mark.font, mark.alignment = Font(bold=True), Alignment(horizontal="right")
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def csv_text(rows: Iterable[Sequence[str]], separator: str) -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return "\ufeff" + stream.getvalue()


def csv_cell(value: Value) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return "" if value is None else french_number(value)
    text = _CONTROL.sub("", value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def comments(pupil: PupilResult) -> list[str]:
    return [
        f"{f'Exercice {result.number}' if result.number else 'Défi'} : "
        + " ".join(result.comment.split())
        for result in pupil.exercises
        if result.comment.strip()
    ]


def _rows(results: ClassResults) -> list[list[Value]]:
    marked = [exercise for exercise in results.exercises if exercise.points]
    titles = [_title(results, exercise) for exercise in marked]
    total = f"Points sur {french_number(results.maximum)}"
    rows: list[list[Value]] = [["Élève", "Note sur 20", "État", total, *titles, "Commentaires"]]
    for pupil in results.pupils:
        points = {r.exercise.nom: r.points for r in pupil.exercises if not r.waiting}
        rows.append(
            [
                pupil.name,
                NO_MARK.get(pupil.state, pupil.mark),
                _state(pupil),
                round(pupil.points, 2) if pupil.state == "corrigee" else None,
                *(points.get(exercise.nom) for exercise in marked),
                " | ".join(comments(pupil)) or None,
            ]
        )
    return rows


def _title(results: ClassResults, exercise: Exercice) -> str:
    number = results.assignment.tp.numero(exercise.nom)
    return f"{number}. {exercise.nom} (sur {french_number(exercise.points)})"


def _state(pupil: PupilResult) -> str:
    graded = "note provisoire" if pupil.provisional else "corrigée"
    state = {"absente": "pas de copie", "illisible": "copie illisible"}.get(pupil.state, graded)
    return state if pupil.matched else f"{state}, à attribuer"
