"""A class has one lesson at a time, which the desk can find and stop."""

import contextlib
import urllib.request
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.classroom.folder import Classroom
from autograder.tp.errors import UserError
from autograder.tp.storage import read_json, write_json

_LOCK, _NOTICE = ".verrou", ".en-cours.json"
_SECONDS_TO_STOP = 10


@dataclass(frozen=True)
class Running:
    """`pupils` and `teacher` are addresses; the second holds the token."""

    tp: str
    pupils: str
    teacher: str


def lessons_folder(classroom: Classroom) -> Path:
    return classroom.root / "seances"


@contextlib.contextmanager
def alone(classroom: Classroom) -> Iterator[Path]:
    """The folder of the class's lessons, which one server at a time may write to."""
    folder = lessons_folder(classroom)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # `running` may be holding it for an instant.
        lock = FileLock(folder / _LOCK).acquire(timeout=0.3)
    except Timeout:
        raise UserError(
            f"Une séance est déjà en cours pour « {classroom.root.name} » : arrêtez-la d’abord, "
            "depuis sa page."
        ) from None
    with lock:
        (folder / _NOTICE).unlink(missing_ok=True)
        try:
            yield folder
        finally:
            (folder / _NOTICE).unlink(missing_ok=True)


def post(classroom: Classroom, lesson: Running) -> None:
    write_json(lessons_folder(classroom) / _NOTICE, asdict(lesson))


def running(classroom: Classroom) -> Running | None:
    folder = lessons_folder(classroom)
    try:
        lesson = Running(**read_json(folder / _NOTICE))
        # A killed server leaves its notice behind, but not its lock.
        with FileLock(folder / _LOCK, timeout=0):
            return None
    except Timeout:
        return lesson
    except (OSError, UserError, ValueError, TypeError):
        return None


def stop(classroom: Classroom) -> None:
    """Presses the teacher's own button, and waits for the server to let go of the class."""
    if (lesson := running(classroom)) is None:
        return
    origin, _, token = lesson.teacher.partition("/?")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    # The server may stop before it answers.
    with contextlib.suppress(OSError):
        direct.open(f"{origin}/action", f"action=stop&{token}".encode(), _SECONDS_TO_STOP).close()
    try:
        with FileLock(lessons_folder(classroom) / _LOCK, timeout=_SECONDS_TO_STOP):
            return
    except Timeout:
        raise UserError("La séance ne s’est pas arrêtée : voyez ce que dit sa page.") from None
