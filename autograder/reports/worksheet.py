"""Moodle's grading worksheet, as downloaded or as a spreadsheet saved it again."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.intake import tables
from autograder.intake.names import tidy, words
from autograder.intake.tables import Unusable
from autograder.tp import limits
from autograder.tp.text import decode

_TITLES = {
    "Identifiant": ("identifiant", "identifier"),
    "Nom complet": ("nom complet", "full name"),
    "Note": ("note", "grade"),
    "Note maximale": ("note maximale", "maximum grade"),
    "Modifiable": ("la note peut etre modifiee", "grade can be changed"),
    "Date": ("derniere modification note", "last modified grade"),
    "Feedback": ("feedback par commentaires", "commentaires de feedback", "feedback comments"),
}
# There is no name when marking is anonymous.
_NEEDED = ("Identifiant", "Note", "Note maximale")
_DOWNLOAD = "téléchargez-la de nouveau depuis le devoir Moodle"


@dataclass
class Participant:
    """One row, whose `cells` are edited in place."""

    cells: list[str]
    columns: dict[str, int]

    def __getitem__(self, title: str) -> str:
        return self.cells[self.columns[title]].strip() if title in self.columns else ""

    def __setitem__(self, title: str, text: str) -> None:
        if title in self.columns:
            self.cells[self.columns[title]] = text

    @property
    def number(self) -> str:
        return re.sub(r"\D", "", self["Identifiant"])

    @property
    def name(self) -> str:
        """Empty when marking is anonymous, save for those who get `Participant 7 (Léa Roy)`."""
        return re.sub(r"^Participant\s*\d+\s*(?:\((.*)\))?$", r"\1", tidy(self["Nom complet"]))

    @property
    def label(self) -> str:
        return self.name or tidy(self["Identifiant"])


@dataclass(frozen=True)
class Worksheet:
    header: list[str]
    participants: list[Participant]


def number_in(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{1,5}([.,]\d+)?", text) else None


def read_worksheet(path: Path) -> Worksheet:
    with tables.opened(path, "feuille", _DOWNLOAD) as data:
        if data.startswith(tables.NOT_TEXT):
            raise Unusable(f"n’est pas un fichier CSV, mais un classeur ou un PDF : {_DOWNLOAD}")
        return _parse(decode(data))


def _parse(text: str) -> Worksheet:
    separator, position, columns = _find_header(text)
    if missing := next((title for title in _NEEDED if title not in columns), None):
        advice = _DOWNLOAD
        if missing == "Note maximale":
            advice = "le devoir Moodle doit être noté en points, sans barème"
        raise Unusable(f"n’a pas de colonne « {missing} » : {advice}")
    header, *rows = [*tables.csv_rows(text, separator, strict=True)][position:]
    width = len(header)
    while not header[-1].strip():
        header.pop()
    start = next(column for column, title in enumerate(header) if title.strip())
    header = [title.strip() for title in header[start:]]
    columns = _columns(header)
    participants = []
    for row in rows:
        cells = row[start:] + [""] * (start + len(header) - len(row))
        participant = Participant(cells[: len(header)], columns)
        nameless = "Nom complet" in columns and not participant["Nom complet"]
        if nameless or not re.search(r"\d$", participant["Identifiant"]):
            continue  # an empty row, a total, or the header again
        if len(row) > width or not number_in(participant["Note maximale"]):
            name = participant.label
            raise Unusable(f"a une ligne abîmée ou sans note maximale (« {name} ») : {_DOWNLOAD}")
        participants.append(participant)
    if not participants:
        raise Unusable(f"ne contient aucun participant : {_DOWNLOAD}")
    if len(participants) > limits.LIST_ROWS:
        raise Unusable(tables.TOO_LONG)
    return Worksheet(header, participants)


def _find_header(text: str) -> tuple[str, int, dict[str, int]]:
    candidates = [
        (separator, position, _columns(row))
        for separator in ",;\t|"
        for position, row in enumerate([*tables.csv_rows(text[:10_000], separator)][:30])
    ]
    return max(candidates, key=lambda found: len(found[2]), default=(",", 0, {}))


def _columns(row: list[str]) -> dict[str, int]:
    found = [" ".join(words(cell)) for cell in row]
    return {
        title: found.index(spelling)
        for title, spellings in _TITLES.items()
        for spelling in spellings
        if spelling in found
    }
