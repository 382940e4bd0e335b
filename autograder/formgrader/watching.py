"""Follows a gradebook that another connection writes."""

import contextlib
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

_SECONDS = 1


@contextlib.contextmanager
def watching(gradebook: Path, react: Callable[[], None]) -> Iterator[None]:
    """Calls `react` from a thread soon after each change, and on leaving if that is still due."""
    stop = threading.Event()
    database = sqlite3.connect(gradebook, timeout=60, check_same_thread=False)

    def version() -> object:
        # Not the file's date: a USB stick rounds it to two seconds.
        return database.execute("PRAGMA data_version").fetchall()

    def follow(seen: object) -> None:
        stopping = False
        while not stopping:
            stopping = stop.wait(_SECONDS)
            if (now := version()) != seen:
                seen = now
                react()

    thread = threading.Thread(target=follow, args=[version()], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        database.close()
