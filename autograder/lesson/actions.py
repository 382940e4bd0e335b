"""What the buttons of the teacher's page do. Each takes the fields of its form."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.lesson.closing import Closing
from autograder.lesson.door import Door
from autograder.lesson.room import Room
from autograder.tp.errors import UserError

_MOST_MINUTES = 600

Form = Mapping[str, str]


@dataclass
class Actions:
    room: Room
    door: Door
    closing: Closing
    stopped: asyncio.Event = field(default_factory=asyncio.Event)
    _grading: asyncio.Task[None] | None = None

    def do(self, form: Form) -> None:
        action, now = form.get("action"), time.time()
        room, schedule = self.room, self.room.schedule
        match action:
            case "accept" | "refuse":
                self.door.answer(form["request"], action == "accept")
            case "helped":
                room.teams[form["team"]].help_since = None
            case "codes":
                room.roll.codes_required = not room.roll.codes_required
                room.roll.save()
            case "release":
                room.release(room.roll.ever[form["pupil"]])
            case "renamed":
                pupil = room.roll.ever[form["pupil"]]
                newcomers = {one.id: one for one in room.roll.in_doubt[pupil]}
                room.roll.rename(pupil, newcomers[form["newcomer"]])
                room.follow_renamings()
            case "left":
                room.roll.ever[form["pupil"]].successors = []
                room.roll.save()
            case "restore":
                team = room.teams[form["team"]]
                kept = {one.path.name: one for one in team.saves.kept}[form["save"]]
                room.restore(team, kept.read())
                team.saves.mark_seen()
            case "seen":
                room.teams[form["team"]].saves.mark_seen()
            case "extra":
                schedule.extra_minutes[room.roll.ever[form["pupil"]].id] = _minutes(form)
            case _ if self.closing.doing:
                raise UserError("Attendez la fin de la correction.")
            case "open":
                schedule.open(_minutes(form), now)
                self.closing.results = None
            case "close":
                schedule.close(now)
            case "resume":
                schedule.ended_at = self.closing.results = None
            case "finish":
                self.closing.doing = "Fin de la séance"
                self._grading = asyncio.create_task(self.closing.run())
            case "stop":
                self.stopped.set()
            case _:
                raise KeyError(action)
        room.save()


def _minutes(form: Form) -> int:
    typed = form["minutes"].strip() or "0"
    if not (typed.isdecimal() and len(typed) < 5 and int(typed) <= _MOST_MINUTES):
        raise UserError(f"Indiquez un nombre entier de minutes, de 0 à {_MOST_MINUTES}.")
    return int(typed)
