"""What lasts as long as the desk's server."""

import asyncio
import contextlib
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.classroom.folder import Classroom
from autograder.classroom.upkeep import class_name
from autograder.lesson.server import Lesson
from autograder.reports.jobs import publish_outdated
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError

_IDLE_SECONDS = 3


class Notice(NamedTuple):
    """What an action answers. `undo` is the address that takes it back."""

    text: str
    tone: Literal["right", "partly", "wrong"] = "right"
    details: tuple[str, ...] = ()
    undo: str = ""
    remedy: Remedy | None = None
    classroom: Classroom | None = None


@dataclass
class Office:
    """`root` holds the class folders, and `scratch` what the browser has sent."""

    root: Path
    scratch: Path
    token: str
    lessons: dict[Classroom, Lesson] = field(default_factory=dict)
    # The class whose lesson the desk was started for: stopping it stops the desk.
    reason: Classroom | None = None
    # JupyterLab and its port, once a TP has been opened in it.
    editor: tuple[subprocess.Popen[bytes], int] | None = None
    # Kept until the browser comes for them.
    notices: list[Notice] = field(default_factory=list)
    stopped: asyncio.Event = field(default_factory=asyncio.Event)
    _stale: dict[Classroom, asyncio.TimerHandle] = field(default_factory=dict)

    @property
    def classes(self) -> dict[str, Classroom]:
        # `os.access`: the folder that holds a class may also hold other people's.
        folders = (path for path in sorted(self.root.glob("*")) if os.access(path, os.X_OK))
        found = (Classroom(folder.resolve()) for folder in folders)
        return {classroom.root.name: classroom for classroom in found if classroom.exists}

    def new_class(self, typed: str) -> Classroom:
        """A free place for it: nothing is written yet."""
        name = class_name(typed)
        if name.casefold() in map(str.casefold, self.classes):
            raise UserError(f"La classe « {name} » existe déjà.")
        if (self.root / name).is_file() or any((self.root / name).glob("[!.]*")):
            raise UserError(f"« {self.root / name} » existe déjà : choisissez un autre nom.")
        return Classroom(self.root / name)

    def publish_when_idle(self, classroom: Classroom) -> None:
        """Marks come a keystroke apart, and the class's pages take longer than that to write."""
        if timer := self._stale.get(classroom):
            timer.cancel()
        loop = asyncio.get_running_loop()
        self._stale[classroom] = loop.call_later(
            _IDLE_SECONDS, lambda: loop.run_in_executor(None, self._publish, classroom)
        )

    def forget(self) -> None:
        """After an erasing: files that were dropped and never graded may be that pupil's."""
        for deposit in self.scratch.iterdir():
            shutil.rmtree(deposit, ignore_errors=True)

    def close(self) -> None:
        for lesson in self.lessons.values():
            lesson.close()
        if self.editor:
            self.editor[0].terminate()
        for classroom in self._stale:
            self._publish(classroom)

    def _publish(self, classroom: Classroom) -> None:
        # Pages that cannot be written say that they are withdrawn, and opening one says why.
        with contextlib.suppress(UserError, OSError):
            if classroom in self.classes.values():
                publish_outdated(classroom)
