"""A lesson under way: its room, its judges and the pupils' server. The desk shows it."""

import asyncio
import base64
import contextlib
import json
import time
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from autograder.classroom.folder import Classroom
from autograder.classroom.paths import LOCK
from autograder.distribution.archive import notebook_folder
from autograder.distribution.site.shell import built_shell
from autograder.lesson import network
from autograder.lesson.door import Door
from autograder.lesson.pupil_routes import pupil_application
from autograder.lesson.roll import Roll
from autograder.lesson.room import Room
from autograder.lesson.watch import Watch
from autograder.sandbox import build
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress


def prepare(progress: Progress) -> dict[str, bytes]:
    """All that is built once for a computer; only the site needs the Internet."""
    build.build_if_missing(progress.stage)
    return built_shell(progress)


class Lesson:
    """Slow to make, in any thread; from `open` on, it belongs to the event loop."""

    def __init__(
        self,
        classroom: Classroom,
        source: Assignment,
        progress: Progress,
        host: str | None = None,
        port: int | None = None,
    ) -> None:
        self.classroom, self.source = classroom, source
        host = host or network.EVERYWHERE
        handouts = {letter: _handout(one.loaded()) for letter, one in source.versions.items()}
        site, folder = prepare(progress), classroom.lessons
        with contextlib.ExitStack() as held:
            held.enter_context(_alone(folder))
            roll = Roll(classroom)
            try:
                self.room = Room(roll, source)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                damaged = f"Un fichier de « {folder} » est abîmé : restaurez-en une sauvegarde."
                raise UserError(damaged) from error
            self._sockets = network.listen(host, port)
            self._held = held.pop_all()
        self.door, self.watch = Door(self.room), Watch(self.room)
        self.host, self.port = host, self._sockets[0].getsockname()[1]
        origins = network.addresses(host, self.port)
        # What pupils may type, the likeliest first.
        self.addresses = [f"{one}/{self.room.board_code}" for one in origins]
        self.started_at, self.closing = time.time(), False
        self._pupils = pupil_application(self.door, handouts, site)

    def open(self) -> None:
        self._held.callback(network.Gate(self._pupils).serve(self._sockets[0]))
        self._held.callback(asyncio.create_task(self.watch.run()).cancel)

    def close(self) -> None:
        self._held.close()


def _handout(tp: Assignment) -> dict[str, Any]:
    """The site holds no TP: each pupil gets this once admitted."""
    files = notebook_folder(tp)
    statement = json.loads(files.pop(tp.released_notebook.name))
    encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
    return {"statement": statement, "files": encoded}


def _alone(folder: Path) -> contextlib.AbstractContextManager[object]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / LOCK, thread_local=False).acquire(timeout=0)
    except Timeout:
        raise UserError(
            f"Une séance est déjà en cours pour « {folder.parent.name} » : arrêtez-la d’abord, "
            "depuis sa page."
        ) from None
