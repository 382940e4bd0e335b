"""Fills in Moodle's grading worksheet. A row whose pupil is in doubt is left as it is."""

import html
import re
from pathlib import Path

from autograder.errors import UserError
from autograder.grading.results import ClassResults, PupilResult
from autograder.intake.directory import Directory
from autograder.intake.names import tidy
from autograder.reports.marks_table import comments, csv_cell, csv_text
from autograder.reports.rendering import listed
from autograder.reports.worksheet import Participant, number_in, read_worksheet

# How our comments start, which tells them from those that the teacher typed in Moodle.
_OURS = "Correction du notebook."


def fill_worksheet(results: ClassResults, path: Path, warnings: list[str]) -> str:
    sheet = read_worksheet(path)
    rows = _rows_by_pupil(results, sheet.participants)
    graded = [pupil for pupil in results.graded if pupil.matched]
    if not any(pupil.name in rows for pupil in graded):
        raise UserError(
            f"Aucun nom de la feuille « {path.name} » n’est celui d’une copie corrigée : est-ce "
            "bien la feuille de cette classe ?"
        )
    replaced, kept = [], []
    for pupil in graded:
        if row := rows.get(pupil.name):
            former = row["Note"]
            row["Note"] = _scaled(results, pupil, row["Note maximale"])
            if former not in ("", "-") and number_in(former) != number_in(row["Note"]):
                replaced.append(f"{pupil.name} ({tidy(former)})")
            if not _comment(row, pupil):
                kept.append(pupil.name)
    matched = {row["Identifiant"] for row in rows.values()}
    unknown = [
        tidy(r["Nom complet"]) for r in sheet.participants if r["Identifiant"] not in matched
    ]
    for problem, names in (
        (
            "À saisir dans Moodle, faute d’une ligne sûre dans la feuille",
            [f"{p.name} ({csv_cell(p.mark)} sur 20)" for p in graded if p.name not in rows],
        ),
        ("Dans la feuille, mais sans copie reconnue", unknown),
        ("La note déjà présente dans la feuille est remplacée pour", replaced),
        ("Le commentaire déjà présent dans la feuille est conservé pour", kept),
    ):
        if names:
            warnings.append(f"{problem} : {listed(names)}.")
    for row in sheet.participants:
        row["Nom complet"] = csv_cell(row["Nom complet"])
    return csv_text([sheet.header, *(row.cells for row in sheet.participants)], ",")


def _rows_by_pupil(results: ClassResults, rows: list[Participant]) -> dict[str, Participant]:
    pupils = {pupil.name: pupil for pupil in results.pupils if pupil.matched}
    directory = Directory(pupils)
    claims: dict[str, list[Participant]] = {}
    for row in rows:
        match = directory.find(row["Nom complet"])
        if len(match.pupils) == 1 and not match.extra:
            names = list(match.pupils)
        else:
            names = [name for name in match.possible if _handed_in(pupils[name], row)]
        if len(names) == 1:
            claims.setdefault(names[0], []).append(row)
    for name, found in claims.items():
        if len(found) > 1:
            claims[name] = [row for row in found if _handed_in(pupils[name], row)]
    return {name: found[0] for name, found in claims.items() if len(found) == 1}


def _handed_in(pupil: PupilResult, row: Participant) -> bool:
    """Moodle's zip names each folder after the participant's number, which settles homonyms."""
    number = re.sub(r"\D", "", row["Identifiant"])
    return f"_{number}_assignsubmission" in (pupil.file or "")


def _scaled(results: ClassResults, pupil: PupilResult, maximum: str) -> str:
    """Moodle refuses a mark above the maximum, and reads the decimal sign that it wrote."""
    share = min(max(pupil.points / results.maximum, 0), 1) if results.maximum else 0
    mark = f"{share * (number_in(maximum) or 0):.2f}"
    return mark if "." in maximum else mark.replace(".", ",")


def _comment(row: Participant, pupil: PupilResult) -> bool:
    """False if the teacher's comments had to give way to one already there."""
    if "Feedback" not in row.columns:
        return True
    if row["Feedback"] and _OURS not in row["Feedback"][: len(_OURS) + 10]:
        return not comments(pupil)
    lines = comments(pupil)
    if pupil.provisional:
        lines.insert(0, "Note provisoire : des réponses restent à noter.")
    # Moodle reads this column as HTML, and ignores it when empty.
    if lines or row["Feedback"]:
        row["Feedback"] = html.escape(" ".join([_OURS, *lines]), quote=False)
    return True
