"""The end of the lesson: the saved copies go through the same intake and grader as a zip's."""

import asyncio
import json
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.classroom.changes import Attribute, Change, SetVersion
from autograder.classroom.folder import Classroom
from autograder.classroom.register import slug
from autograder.classroom.results import ClassResults
from autograder.classroom.run import Request
from autograder.intake.settling import as_answer
from autograder.lesson.room import Room, Team
from autograder.lesson.schedule import GRACE_SECONDS
from autograder.reports.jobs import grade_and_publish
from autograder.tp.assignment import Assignment
from autograder.tp.cell import NAME_CELL, Cell, identified
from autograder.tp.errors import UserError
from autograder.tp.notebook import as_notebook
from autograder.tp.storage import digest

_SIGNATURE = re.compile(r"^(?:nom|binome) *=.*\n?", re.M)
# A team, the pupils for whom its notebook counts, and that notebook.
_Copy = tuple[Team, list[str], bytes]


@dataclass
class Closing:
    """Also the grader's `Progress`, which the teacher's page reads."""

    classroom: Classroom
    source: Assignment
    room: Room
    doing: str = ""
    problem: str = ""
    warnings: list[str] = field(default_factory=list)
    results: ClassResults | None = None

    def stage(self, label: str, total: int | None = None) -> None:
        self.doing = label

    def advance(self) -> None:
        """A lesson's copies take a few seconds in all: the stage says enough."""

    def warn(self, sentence: str) -> None:
        self.warnings.append(sentence)

    async def run(self) -> None:
        schedule, now = self.room.schedule, time.time()
        self.doing, self.problem, self.warnings = "Réception des derniers enregistrements", "", []
        self.results, schedule.ended_at = None, schedule.ended_at or now
        try:
            self.room.save()
            if any(team.online for team in self.room.active):
                await asyncio.sleep(schedule.ended_at + GRACE_SECONDS - now)
            copies = list(self._copies())
            self.results = await asyncio.to_thread(self._grade, copies)
            for team, _, data in copies:
                team.collected, team.help_since = digest(data), None
            self.room.save()
        except UserError as error:
            self.problem = str(error)
        except OSError as error:
            self.problem = str(UserError.from_system(error))
        except Exception as error:
            self.problem = f"La correction a échoué ({type(error).__name__}) ; rien n’est perdu."
            raise
        finally:
            self.doing = ""

    def _copies(self) -> Iterator[_Copy]:
        """The intake might take a name that has left the list for a classmate's."""
        for team in self.room.active:
            if team.saves.latest is None:
                continue
            authors, listed = self.room.authors(team), self.room.roll.pupils
            for pupil in (one for one in authors if one.id not in listed):
                self.warn(f"{pupil.name} n’est plus dans la liste : sa copie n’a pas été ramassée.")
            if names := [one.name for one in authors if one.id in listed]:
                notebook = as_notebook(_signed(team.saves.latest.cells, names))
                yield team, names, json.dumps(notebook).encode()

    def _grade(self, copies: list[_Copy]) -> ClassResults:
        if not copies:
            raise UserError("Aucune copie n’a encore été enregistrée.")
        register = self.classroom.read_register()
        record = register.records.get(self.source.name)
        # Giving a copy again would overrule what the teacher has since decided about it.
        held = {Path(copy.original).parent.name for copy in record.given} if record else set()
        with tempfile.TemporaryDirectory() as scratch:
            files: list[Path] = []
            known: list[Change] = []
            for team, names, data in copies:
                if digest(data) not in held or digest(data) != team.collected:
                    path = Path(scratch) / f"{'_'.join(map(slug, names))}.ipynb"
                    path = path.with_stem(f"{path.stem}-{len(files)}") if path.exists() else path
                    path.write_bytes(data)
                    files.append(path)
                    # The list may have been changed at the desk since the lesson began.
                    if set(names) <= set(register.roster or names):
                        answer = as_answer(names, len(names) == 1)
                        known.append(Attribute(path.name, answer, proved=True))
                    # The version that the pupil was given, whatever the copy now says.
                    known += [SetVersion(path.name, team.version)] if team.version else []
            root = self.classroom.root
            request = Request(str(self.source.home), files, root, confirmed=True, changes=known)
            return grade_and_publish(request, self)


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
