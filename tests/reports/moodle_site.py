"""A model of one Moodle assignment's worksheet, out and in, written from Moodle's source.

Out: `mod/assign/gradingtable.php`. In: `importgradeslib.php` and `process_import_grades`.
"""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

TITLES = {
    "fr": [
        "Identifiant",
        "Nom complet",
        "Note",
        "Note maximale",
        "La note peut être modifiée",
        "Dernière modification (note)",
    ],
    "en": [
        "Identifier",
        "Full name",
        "Grade",
        "Maximum grade",
        "Grade can be changed",
        "Last modified (grade)",
    ],
}
DAYS = ["lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"]
MONTHS = [
    "janvier",
    "février",
    "mars",
    "avril",
    "mai",
    "juin",
    "juillet",
    "août",
    "septembre",
    "octobre",
    "novembre",
    "décembre",
]
ENGLISH_DATE = "%A, %d %B %Y, %I:%M %p"


@dataclass
class User:
    name: str
    grade: float | None = None
    modified: datetime | None = None
    locked: bool = False


@dataclass
class Site:
    users: dict[int, User]
    language: str = "fr"
    maximum: int = 20
    decimals: int = 2
    anonymous: bool = False

    def download(self, path):
        rows = [list(TITLES[self.language])]
        for number, user in self.users.items():
            changeable = (["Oui", "Non"] if self.language == "fr" else ["Yes", "No"])[user.locked]
            marks = self._format_float(user.grade), self._format_float(self.maximum)
            date = self._userdate(user.modified)
            rows.append([f"{self._hiddenuser}{number}", user.name, *marks, changeable, date])
        with path.open("w", encoding="utf-8-sig", newline="") as stream:
            csv.writer(stream).writerows(row[:1] + row[1 + self.anonymous :] for row in rows)
        return path

    def upload(self, data):
        """With the box for records modified more recently left unticked."""
        identifier, _, grade_title, *_, date_title = TITLES[self.language]
        for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"))):
            user = self.users[int(row[identifier][len(self._hiddenuser) :])]
            grade = self._unformat_float(row[grade_title])
            limit = strtotime(row[date_title]) + timedelta(seconds=60)
            stale = user.modified is not None and user.modified > limit
            # Recent versions test the mark's truth, so they take 0 for no change.
            if grade and not (stale or user.locked or grade > self.maximum):
                user.grade = round(grade, 5)

    @property
    def grades(self):
        return [user.grade for user in self.users.values()]

    @property
    def _hiddenuser(self):
        return "Participant" if self.language == "fr" else "Participant "

    def _format_float(self, value):
        text = "" if value is None else f"{value:.{self.decimals}f}"
        return text.replace(".", ",") if self.language == "fr" else text

    def _unformat_float(self, text):
        """The language's decimal sign becomes a point, then PHP's cast reads what it can."""
        text = text.replace(",", ".") if self.language == "fr" else text
        return float(re.match(r"\d+(\.\d+)?", text)[0]) if text else None

    def _userdate(self, when):
        if when is None:
            return "-"
        if self.language == "en":
            return when.strftime(ENGLISH_DATE)
        return f"{DAYS[when.weekday()]} {when.day} {MONTHS[when.month - 1]} {when:%Y, %H:%M}"


def strtotime(text):
    """PHP 8.2 reads these two forms, and gives `false`, that is 0, for a French date."""
    for form in (ENGLISH_DATE, "%Y-%m-%d %H:%M"):
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return datetime(1970, 1, 1)
