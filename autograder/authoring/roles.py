"""What becomes of each definition of an imported correction, and the comment that changes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from anyascii import anyascii

from autograder.tp.assignment import COMPILED, Assignment
from autograder.tp.cell import Cell
from autograder.tp.storage import read_json
from autograder.tp.text import counted

Role = Literal["graded", "by_hand", "given", "hidden"]
ROLES: dict[Role, str] = {
    "graded": "noté",
    "by_hand": "à la main",
    "given": "fourni",
    "hidden": "caché",
}
# The first cell of an imported correction, which tells it from one written as the manual says.
IMPORTED = "# corrigé importé"
SETTINGS = f"""{IMPORTED}
# Pour changer un rôle, ajoutez ici une ligne comme « # fourni : ma_fonction ». Les rôles sont
# « noté », « à la main », « fourni » et « caché » ; « (2 points) » peut suivre le nom."""
# In a comment, all the lesson's definitions.
THE_LESSON = "cours"
TABLE = Path(COMPILED, ".roles.json")
_COMMENT = re.compile(
    r"^#[ \t]*([^\W\d][\w ]*?)\s*:\s*([\w.-]+(?:, *[\w.-]+)*)\s*"
    r"(?:\((\d{1,4}(?:[.,]\d+)?)\s*(?:points?|pts?)\))?[ \t]*$",
    re.M,
)
_BY_WORD = {anyascii(word): role for role, word in ROLES.items()}


@dataclass(frozen=True)
class Row:
    """`kind` and `reason` are French; `text` is the teacher's, in `cell` of the notebook."""

    name: str
    kind: str
    role: Role
    points: float
    number: int | None
    reason: str
    cell: int
    text: str
    # What a comment calls it to give it, if its name is only a rank.
    lasting_name: str = ""
    # The text that leads to it, if our rules make it an exercise.
    asked: str | None = None

    def excerpt(self, width: int) -> str:
        """What follows the reason, so that the teacher knows which text is meant."""
        text = " ".join(self.text.split())
        if self.kind != "texte" or not text:
            return ""
        return f"\xa0: «\xa0{text[:width]}{'…' * (len(text) > width)}\xa0»"


def table_of(tp: Assignment) -> list[Row]:
    """Empty unless the TP was imported."""
    return [Row(**row) for row in read_json(tp.home / TABLE)] if (tp.home / TABLE).is_file() else []


def comment(name: str, role: Role, points: float | None = None) -> str:
    worth = "" if points is None else f" ({counted(points, 'point')})"
    return f"# {ROLES[role]}\xa0: {name}{worth}"


def chosen_roles(cells: Iterable[Cell]) -> dict[str, tuple[Role, float | None]]:
    """By name. Where two comments disagree, the first holds: the desk writes at the top."""
    chosen: dict[str, tuple[Role, float | None]] = {}
    for word, names, points in _COMMENT.findall("\n".join(cell.text for cell in cells)):
        role = _BY_WORD.get(re.sub(r"(?<=[ei])e?s?$", "", anyascii(word).lower()))
        for name in re.split(", *", names) if role else ():
            assert role is not None
            chosen.setdefault(name, (role, float(points.replace(",", ".")) if points else None))
    return chosen
