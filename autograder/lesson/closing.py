"""The end of the lesson: the saved copies go through the same intake and grader as a zip's."""

import asyncio
import json
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.classroom import changes
from autograder.classroom.results import ClassResults
from autograder.classroom.run import Request
from autograder.intake.name_cell import typed_names
from autograder.lesson.roll import Pupil
from autograder.lesson.room import Room, Team
from autograder.lesson.schedule import GRACE_SECONDS
from autograder.lesson.server import Lesson
from autograder.reports.jobs import grade_and_publish
from autograder.tp.cell import NAME_CELL, Cell, identified
from autograder.tp.errors import UserError
from autograder.tp.notebook import as_notebook
from autograder.tp.progress import Progress
from autograder.tp.storage import digest
from autograder.tp.text import listed

_SIGNATURE = re.compile(r"^(?:nom|binome) *=.*\n?", re.M)
# A team, the pupils for whom its notebook counts, and that notebook.
_Copy = tuple[Team, list[Pupil], bytes]


async def finish(lesson: Lesson, progress: Progress) -> ClassResults:
    room, schedule, now = lesson.room, lesson.room.schedule, time.time()
    lesson.closing, schedule.ended_at = True, schedule.ended_at or now
    try:
        room.save()
        if any(team.online for team in room.active):
            progress.stage("Réception des derniers enregistrements")
            await asyncio.sleep(schedule.ended_at + GRACE_SECONDS - now)
        copies = list(_copies(room, progress))
        if not copies:
            raise UserError("Aucune copie n’a encore été enregistrée par un élève de la liste.")
        results = await asyncio.to_thread(_grade, lesson, copies, progress)
        for team, _, data in copies:
            team.collected, team.help_since = digest(data), None
        room.save()
        return results
    finally:
        lesson.closing = False


def _copies(room: Room, progress: Progress) -> Iterator[_Copy]:
    """The intake might take a name that has left the list for a classmate's."""
    for team in room.active:
        if team.saves.latest is None:
            continue
        authors, cells = room.authors(team), team.saves.latest.cells
        for pupil in (one for one in authors if one.id not in room.roll.pupils):
            progress.warn(f"{pupil.name} n’est plus dans la liste : sa copie n’a pas été ramassée.")
        if len(team.pupils) == 1 and not room.schedule.timed and (named := typed_names(cells)[1]):
            progress.warn(
                f"{team.names[0]} a écrit « {listed(named)} » comme binôme, sans entrer à deux. "
                "Pour que sa copie compte pour les deux, ouvrez-la et changez ses auteurs."
            )
        if authors := [one for one in authors if one.id in room.roll.pupils]:
            signed = _signed(cells, [one.name for one in authors])
            yield team, authors, json.dumps(as_notebook(signed)).encode()


def _grade(lesson: Lesson, copies: list[_Copy], progress: Progress) -> ClassResults:
    record = lesson.classroom.read_register().records.get(lesson.source.name)
    # Giving a copy again would overrule what the teacher has since decided about it.
    held = {Path(copy.original).parent.name for copy in record.given} if record else set()
    with tempfile.TemporaryDirectory() as scratch:
        files: list[Path] = []
        known: list[changes.Change] = []
        for team, authors, data in copies:
            if digest(data) not in held or digest(data) != team.collected:
                ids = tuple(one.id for one in authors)
                files.append(path := Path(scratch) / f"{'_'.join(ids)}.ipynb")
                path.write_bytes(data)
                known.append(changes.attribute(path.name, ids, proved=True))
                # The version that the pupil was given, whatever the copy now says.
                known += [changes.set_version(path.name, team.version)] if team.version else []
        tp, root = str(lesson.source.home), lesson.classroom.root
        return grade_and_publish(Request(tp, files, root, confirmed=True, changes=known), progress)


def _signed(cells: Sequence[Cell], names: Sequence[str]) -> list[Cell]:
    """With the names proved at the door, whatever was typed: like copies then stay two copies."""
    signature = f"nom = {names[0]!r}\nbinome = {' '.join(names[1:])!r}\n"
    if all(cell.grade_id != NAME_CELL for cell in cells):
        cells = [identified("code", "", NAME_CELL), *cells]
    return [
        replace(cell, text=signature + _SIGNATURE.sub("", cell.text))
        if cell.grade_id == NAME_CELL
        else cell
        for cell in cells
    ]
