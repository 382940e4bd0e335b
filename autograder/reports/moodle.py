"""Fills in Moodle's grading worksheet. A row whose pupil is in doubt is left as it is.

What Moodle does with the file is in `mod/assign/feedback/offline/`: `importgradeslib.php` reads it
and `locallib.php` decides which rows to skip.
"""

import html
import re
from collections import defaultdict
from pathlib import Path

from autograder.classroom.results import ClassResults, PupilResult
from autograder.intake.directory import Directory
from autograder.intake.moodle import submitter_of
from autograder.intake.names import tidy, words
from autograder.reports.marks_table import comments, csv_cell, csv_text
from autograder.reports.worksheet import Participant, number_in, read_worksheet
from autograder.tp.doubts import Doubt
from autograder.tp.errors import UserError
from autograder.tp.text import listed

# How our comments start, which tells them from those that the teacher typed in Moodle.
_OURS = "Correction du notebook."
_MONTHS = "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre"

# Moodle takes 0 for « no change ». It keeps five decimals, and shows this as 0.
_ZERO = "0.00001"
_REMARKS = {
    "no-row": "À saisir dans Moodle, faute d’une ligne sûre dans la feuille",
    "one-row": "La ligne anonyme d’un binôme ne note qu’un élève ; saisissez l’autre dans Moodle",
    "locked": "Moodle a verrouillé la note, et ignorerait la nouvelle, pour",
    "exempt": "Malgré la dispense, une note reste à effacer dans Moodle pour",
    "no-copy": "Dans la feuille, mais sans copie reconnue",
    "replaced": "La note déjà présente dans la feuille est remplacée pour",
    "kept": "Le commentaire déjà présent dans la feuille est conservé pour",
    "zero": "Moodle n’importe pas un 0 ; la feuille porte donc 0,00001, qu’il affiche 0, pour",
}
_TICK = (
    "Moodle ignore une ligne qu’il croit avoir modifiée depuis le téléchargement de la feuille. "
    "Si son aperçu l’annonce, déposez-la de nouveau en cochant la case qui autorise à modifier les "
    "données « modifiées plus récemment dans Moodle »."
)


def fill_worksheet(results: ClassResults, path: Path, warnings: list[Doubt]) -> str:
    sheet = read_worksheet(path)
    rows = _rows_by_pupil(results, sheet.participants)
    graded = [pupil for pupil in results.graded if pupil.matched]
    if not any(pupil.name in rows for pupil in graded):
        raise _no_match(path, sheet.participants)
    dated = any(re.search(r"\d", row["Date"]) for row in rows.values())
    remarks: dict[str, list[str]] = defaultdict(list)
    for pupil in graded:
        row, with_mark = rows.get(pupil.name), f"{pupil.name} ({csv_cell(pupil.mark)} sur 20)"
        if row is None:
            remarks["no-row"].append(with_mark)
        elif words(row["Modifiable"]) in [("non",), ("no",)]:
            remarks["locked"].append(with_mark)
        else:
            if sum(other is row for other in rows.values()) > 1:
                remarks["one-row"].append(with_mark)
            _fill(row, pupil, remarks)
    for pupil in results.pupils:
        if pupil.exempt and pupil.name in rows and rows[pupil.name]["Note"] not in ("", "-"):
            remarks["exempt"].append(pupil.name)
    matched = {row.number for row in rows.values()}
    remarks["no-copy"] = [row.label for row in sheet.participants if row.number not in matched]
    warnings += [
        Doubt.of(kind, _REMARKS[kind] + " : {names}.", names=listed(names))
        for kind, names in remarks.items()
        if names
    ]
    if "Date" not in sheet.participants[0].columns:
        undated = "Moodle refuse une feuille sans colonne « Dernière modification (note) »."
        warnings.append(Doubt("no-date", undated))
    if dated:
        warnings.append(Doubt("dated", _TICK))
    for row in sheet.participants:
        row["Nom complet"] = csv_cell(row["Nom complet"])
        if "Grade" in sheet.header and number_in(row["Note"]):
            # A French spreadsheet has been there, and an English site would read 9,5 as 9.
            row["Note"] = row["Note"].replace(",", ".")
    return csv_text([sheet.header, *(row.cells for row in sheet.participants)], ",")


def _no_match(path: Path, rows: list[Participant]) -> UserError:
    if any(row.name for row in rows):
        return UserError(
            f"Aucun nom de la feuille « {path.name} » n’est celui d’une copie corrigée : est-ce "
            "bien la feuille de cette classe ?"
        )
    return UserError(
        f"La feuille « {path.name} » est anonyme, et aucun de ses numéros n’est celui d’une copie "
        "corrigée : révélez les identités dans Moodle, puis téléchargez-la de nouveau."
    )


def _rows_by_pupil(results: ClassResults, rows: list[Participant]) -> dict[str, Participant]:
    pupils = {pupil.name: pupil for pupil in results.pupils if pupil.matched}
    directory = Directory(pupils)
    claims: dict[str, list[Participant]] = defaultdict(list)
    for row in rows:
        match = directory.find(row.name)
        if len(match.pupils) == 1 and not match.extra:
            names = list(match.pupils)
        else:
            possible = match.possible if row.name else pupils
            names = [name for name in possible if _handed_in(pupils[name], row)]
        # Either pupil of a pair may be behind an anonymous row: no matter, if they got the same.
        given = {(pupils[name].mark, *comments(pupils[name])) for name in names}
        if len(names) == 1 or (not row.name and len(given) == 1):
            for name in names:
                claims[name].append(row)
    for name, found in claims.items():
        if len(found) > 1:
            claims[name] = [row for row in found if _handed_in(pupils[name], row)]
    return {name: found[0] for name, found in claims.items() if len(found) == 1}


def _handed_in(pupil: PupilResult, row: Participant) -> bool:
    """Moodle's zip gives the participant's number, or a group's, which is not to be trusted."""
    submitter = submitter_of((pupil.file or "").split("/"))
    if submitter is None or submitter.number != row.number:
        return False
    return submitter.anonymous or not set(words(submitter.label)).isdisjoint(words(row.name))


def _fill(row: Participant, pupil: PupilResult, remarks: dict[str, list[str]]) -> None:
    former = row["Note"]
    # Moodle refuses a mark above the maximum, and reads a decimal point in every language.
    share = min(max((pupil.mark or 0) / 20, 0), 1)
    row["Note"] = f"{share * (number_in(row['Note maximale']) or 0):.2f}"
    row["Date"] = _for_strtotime(row["Date"])
    if former not in ("", "-") and number_in(former) != number_in(row["Note"]):
        remarks["replaced"].append(f"{pupil.name} ({tidy(former)})")
    if not number_in(row["Note"]):
        row["Note"] = _ZERO
        remarks["zero"].append(pupil.name)
    if not _comment(row, pupil):
        remarks["kept"].append(pupil.name)


def _for_strtotime(date: str) -> str:
    """Moodle cannot read back the French date that it wrote, and then skips the row as outdated."""
    found = re.search(r"(\d+) ([a-z]+) (\d{4}) (\d+) (?:h )?(\d+)$", " ".join(words(date)))
    if found is None or found[2] not in _MONTHS.split():
        return date
    day, month, year, hour, minute = found.groups()
    return f"{year}-{_MONTHS.split().index(month) + 1:02}-{day:0>2} {hour:0>2}:{minute}"


def _comment(row: Participant, pupil: PupilResult) -> bool:
    """False if the teacher's comments had to give way to one already there."""
    if row["Feedback"] and _OURS not in row["Feedback"][: len(_OURS) + 10]:
        return not comments(pupil)
    lines = comments(pupil)
    if pupil.provisional:
        lines.insert(0, "Note provisoire : des réponses restent à noter.")
    # Moodle reads this column as HTML, and ignores it when empty.
    if lines or row["Feedback"]:
        row["Feedback"] = html.escape(" ".join([_OURS, *lines]), quote=False)
    return True
