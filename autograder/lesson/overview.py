"""What the teacher needs to see at a glance: the grid, who is stuck, what several get wrong."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass

from autograder.kit.expliquer.verdict import Verdict
from autograder.lesson.room import Room, Standing, Team
from autograder.lesson.saves import Kept, texts_of
from autograder.reports.rendering import LOOKS, Look
from autograder.tp.assignment import Assignment
from autograder.tp.cell import TEST_SUFFIX, name_in

_MINUTES_TO_BE_STUCK = 4
_MINUTES_A_MISTAKE_IS_CURRENT = 10


@dataclass(frozen=True)
class Box:
    """One exercise of one copy. Versions of a test share columns, not names."""

    column: int
    title: str
    standing: Standing | None
    current: bool

    @property
    def verdict(self) -> Verdict | None:
        return self.standing.answer.verdict if self.standing else None

    @property
    def look(self) -> Look:
        state = self.verdict.etat if self.verdict else "non_traite"
        return LOOKS.get(state) or LOOKS["faux"]

    @property
    def minutes_wrong(self) -> int:
        since = self.standing and self.standing.wrong_since
        return int((time.time() - since) // 60) if since else 0

    @property
    def why(self) -> str:
        return (self.verdict.titre or self.verdict.constat) if self.verdict else ""


@dataclass(frozen=True)
class Row:
    team: Team
    names: str
    boxes: list[Box]

    @property
    def current(self) -> Box | None:
        return next((box for box in self.boxes if box.current), None)

    @property
    def stuck(self) -> bool:
        box = self.current
        if not (self.team.online and box and box.standing and box.standing.wrong_since):
            return False
        return box.minutes_wrong >= _MINUTES_TO_BE_STUCK


class Overview:
    def __init__(self, room: Room) -> None:
        tp = room.tp.tp
        self.columns = [(tp.numero(name), one.titre) for name, one in tp.exercices.items()]
        self.rows = [row_of(room, team) for team in room.active]
        self.absent = [one for one in room.roll.pupils.values() if room.team_of(one) is None]
        asking = [row for row in self.rows if row.team.help_since]
        self.asking = sorted(asking, key=lambda row: row.team.help_since or 0)
        stuck = [row for row in self.rows if row.stuck]
        self.stuck = sorted(stuck, key=lambda row: -row.current.minutes_wrong if row.current else 0)
        self.online = sum(len(row.team.pupils) for row in self.rows if row.team.online)

    def tally(self, column: int) -> Counter[str]:
        return Counter(row.boxes[column].look.style for row in self.rows)

    @property
    def mistakes(self) -> list[tuple[Box, list[Row]]]:
        """Those that at least two teams in the room are making, the most shared first."""
        recent = time.time() - 60 * _MINUTES_A_MISTAKE_IS_CURRENT
        groups: dict[tuple[int, str], list[Row]] = defaultdict(list)
        for row in (row for row in self.rows if row.team.online):
            for box in row.boxes:
                one = box.standing
                current = one and one.wrong_since and (box.current or one.changed_at > recent)
                if current and box.verdict and box.verdict.diagnostic:
                    groups[box.column, box.verdict.diagnostic].append(row)
        shared = [(rows[0].boxes[column], rows) for (column, _), rows in groups.items() if rows[1:]]
        return sorted(shared, key=lambda mistake: -len(mistake[1]))[:3]


def row_of(room: Room, team: Team) -> Row:
    tp, standings = room.versions[team.version].tp, team.standings if team.saves.latest else {}
    begun = [n for n, one in standings.items() if one.answer.verdict.etat != "non_traite"]
    # Where the cursor is, if the pupil has written there; else where they last wrote.
    current = name_in(team.cell).removesuffix(TEST_SUFFIX)
    if current not in begun:
        current = max(reversed(begun), key=lambda name: standings[name].changed_at, default="")
    boxes = []
    for column, (name, exercise) in enumerate(tp.exercices.items()):
        title = f"{tp.numero(name) or 'Défi'}. {exercise.titre}"
        boxes.append(Box(column, title, standings.get(name), name == current))
    return Row(team, " et ".join(p.name for p in room.authors(team) or team.pupils), boxes)


def history_of(tp: Assignment, team: Team) -> list[tuple[Kept | None, dict[str, bool]]]:
    """The copy, then its earlier saves: the exercises begun, and whether they differ from now."""
    blank = texts_of(tp.blank_copy)
    now = texts_of(team.saves.latest.cells) if team.saves.latest else blank
    cells = {
        str(tp.answer_cell(n).grade_id): str(tp.tp.numero(n) or "Défi") for n in tp.tp.exercices
    }

    def begun(texts: dict[str, int]) -> dict[str, bool]:
        own = (cell for cell in cells if texts.get(cell) not in (None, blank.get(cell)))
        return {cells[cell]: texts[cell] != now.get(cell) for cell in own}

    return [(None, begun(now)), *((kept, begun(kept.texts)) for kept in reversed(team.saves.kept))]
