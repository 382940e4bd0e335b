"""Starts the desk, for this computer alone, and serves it until the teacher stops it."""

import asyncio
import contextlib
import logging
import secrets
import signal
import socket
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import platformdirs
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from autograder.desk.handlers import application
from autograder.desk.office import Office
from autograder.desk.visit import url
from autograder.grading.pool import stop_workers, warm_up
from autograder.lesson.network import listen
from autograder.lesson.server import Lesson
from autograder.tp.storage import digest, write_text

_LOOPBACK = "127.0.0.1"
_SECONDS_AN_ADDRESS_LASTS = 12 * 3600


def serve(
    root: Path,
    page: Sequence[str],
    port: int | None,
    announce: Callable[[str], None],
    lesson: Lesson | None = None,
) -> None:
    """`root` holds the class folders. `announce` gets the address of `page`, in parts."""
    # A mistyped address is no news for the teacher's terminal.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    root.mkdir(parents=True, exist_ok=True)
    sockets, token = _address_for(root, port)
    port = sockets[0].getsockname()[1]

    async def run(office: Office) -> None:
        server = HTTPServer(application(office))
        server.add_sockets(sockets)
        # Windows has no such signal, and a thread no signal at all.
        with contextlib.suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, office.stopped.set)
        try:
            if lesson:
                office.reason, office.lessons[lesson.classroom] = lesson.classroom, lesson
                lesson.open()
            announce(f"http://{_LOOPBACK}:{port}{url(*page) or '/'}?jeton={token}")
            await office.stopped.wait()
        finally:
            server.stop()
            office.close()
            await server.close_all_connections()

    scratch = tempfile.TemporaryDirectory(prefix="dicos-bureau-", ignore_cleanup_errors=True)
    warm_up(2)
    with scratch, contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run(Office(root, Path(scratch.name).resolve(), token)))
    stop_workers()


def _address_for(root: Path, port: int | None) -> tuple[list[socket.socket], str]:
    """The port and the token of the day's last start, so that an open page finds us again."""
    note = platformdirs.user_data_path("dicos", appauthor=False) / "bureau" / digest(bytes(root))
    last, token = "0", secrets.token_urlsafe(24)
    with contextlib.suppress(OSError, ValueError):
        if time.time() - note.stat().st_mtime < _SECONDS_AN_ADDRESS_LASTS:
            last, token = note.read_text(encoding="ascii").split()
    try:
        sockets = listen(_LOOPBACK, port) if port else bind_sockets(int(last), _LOOPBACK)
    except OSError:
        # Another desk has it, and its pages must go on finding it.
        return bind_sockets(0, _LOOPBACK), token
    with contextlib.suppress(OSError):
        note.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_text(note, f"{sockets[0].getsockname()[1]} {token}")
        note.touch()
    return sockets, token
