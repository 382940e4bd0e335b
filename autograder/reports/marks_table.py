"""The table of marks, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from autograder.classroom.results import ClassResults, PupilResult
from autograder.kit.exercices.exercice import Exercice
from autograder.reports.mastery import mastery
from autograder.reports.rendering import shown_exercises, shown_mark
from autograder.reports.term import Term
from autograder.tp.text import counted, french_number, rounded

Value = str | float | None
Table = list[list[Value]]

CREATOR = "Dicos"

# What a workbook cannot hold.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def as_csv(table: Table) -> str:
    """As French Excel reads it: a byte order mark, semicolons and decimal commas."""
    return csv_text(([csv_cell(value) for value in row] for row in table), ";")


def as_xlsx(table: Table) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.properties.creator = CREATOR
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Notes", "B2"
    for row in table:
        sheet.append([_CONTROL.sub("", v) if isinstance(v, str) else v for v in row])
    for cells in sheet.iter_rows():
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # or openpyxl takes a leading = for a formula
    for column, title in enumerate(sheet[1], 1):
        title.font = Font(bold=True)
        title.alignment = Alignment(wrap_text=True, vertical="top")
        width = {"Élève": 30, "État": 24, "Commentaires": 60, "Remarques": 60}.get(
            str(title.value), 14
        )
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


def table_of(results: ClassResults) -> Table:
    marked = [exercise for exercise in shown_exercises(results) if exercise.points]
    titles = [_title(results, exercise) for exercise in marked]
    total = f"Points sur {french_number(results.maximum)}"
    rows: Table = [["Élève", "Note sur 20", "État", total, *titles, "Commentaires"]]
    for pupil in results.pupils:
        points = {r.exercise.nom: r.points for r in pupil.exercises if not r.waiting}
        rows.append(
            [
                pupil.name,
                shown_mark(pupil),
                _state(pupil),
                rounded(pupil.points) if pupil.state == "corrigee" else None,
                *(points.get(exercise.nom) for exercise in marked),
                " | ".join(comments(pupil)) or None,
            ]
        )
    return rows


def term_table(term: Term) -> Table:
    """For each pupil: the average, a mark out of 20 for each TP, and each capacity's share."""
    names = [
        r.tp + (f" (coef. {french_number(r.coefficient)})" if r.coefficient != 1 else "")
        for r in term.tps
    ]
    capacities = mastery(term).capacities
    skills = [f"{capacity.label} (%)" for capacity in capacities]
    rows: Table = [["Élève", "Note moyenne sur 20", *names, "Remarques", *skills]]
    for course in term.courses:
        remarks = ["a quitté la classe"] * course.departed + [
            f"{tp} : {_state(pupil)}"
            for tp, pupil in course.results.items()
            if _state(pupil) not in ("corrigée", "pas de copie", "dispense")
        ]
        marks = (shown_mark(course.on(results.tp)) for results in term.tps)
        shares = (capacity.share_of(course.student) for capacity in capacities)
        percents = (share and round(100 * share) for share in shares)
        rows.append([course.name, course.mean, *marks, " | ".join(remarks) or None, *percents])
    return rows


def _title(results: ClassResults, exercise: Exercice) -> str:
    number = results.assignment.tp.numero(exercise.nom)
    return f"{number}. {exercise.nom} (sur {french_number(exercise.points)})"


def _state(pupil: PupilResult) -> str:
    if pupil.exempt:
        return "dispense"
    if pupil.newcomer or pupil.set_aside:
        return "fichier non corrigé" if pupil.set_aside else "n’était pas dans la classe"
    graded = "note provisoire" if pupil.provisional else "corrigée"
    state = [{"absente": "pas de copie", "illisible": "copie illisible"}.get(pupil.state, graded)]
    if pupil.own_exercises and pupil.state == "corrigee":
        state.append(f"exercices aménagés (sur {counted(pupil.maximum, 'point')})")
    if pupil.retake and pupil.state == "corrigee":
        state.append("rattrapage")
    return ", ".join(state if pupil.matched else [*state, "à attribuer"])
