"""Keeps a class's pages up to date while another connection writes its gradebook."""

import contextlib
import sqlite3
import sys
import threading
import time
import traceback
from collections.abc import Iterator

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import graded_tps
from autograder.reports.freshness import is_published, is_withdrawn, withdraw
from autograder.reports.publish import publish_outdated
from autograder.tp.errors import UserError

_SECONDS = 0.5
_RETRY_SECONDS = 10


@contextlib.contextmanager
def watching(classroom: Classroom) -> Iterator[None]:
    """Refreshes on entering, then from a thread once the marks are still, and on leaving."""
    stop = threading.Event()

    def follow(due: float | None, seen: object) -> None:
        stopping = False
        while not stopping:
            stopping = stop.wait(_SECONDS)
            if (now := version()) != seen:
                seen, due = now, time.monotonic() + _SECONDS
            if due is not None and (stopping or due <= time.monotonic()):
                due = _next_attempt(classroom)

    def version() -> object:
        try:
            # Not the file's date: a USB stick rounds it to two seconds.
            changes = database.execute("PRAGMA data_version").fetchall()
        except sqlite3.Error as error:
            return str(error)
        # Pages are also withdrawn for a mark whose commit then fails.
        return changes, is_withdrawn(classroom)

    database = sqlite3.connect(classroom.gradebook_path, timeout=60, check_same_thread=False)
    with contextlib.closing(database):
        seen = version()
        thread = threading.Thread(target=follow, args=[_next_attempt(classroom), seen], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def _next_attempt(classroom: Classroom) -> float | None:
    return None if _refresh(classroom) else time.monotonic() + _RETRY_SECONDS


def _refresh(classroom: Classroom) -> bool:
    """Whether all went well. A failure is told in the terminal, in the pages and in Formgrader."""
    try:
        with classroom.locked():
            term = publish_outdated(classroom)
            for tp, reason in term.left_out.items():
                _tell(classroom, [tp], reason)
            return not term.left_out and all(map(is_published, term.tps))
    except UserError as error:
        reason = str(error)
    except OSError as error:
        reason = str(UserError.from_system(error))
    except Exception as error:  # the thread must outlive a fault of ours
        traceback.print_exc()
        reason = f"Dicos a rencontré une erreur imprévue ({type(error).__name__})."
    _tell(classroom, None, reason)
    return False


def _tell(classroom: Classroom, tps: list[str] | None, reason: str) -> None:
    problem = f"Les retours et le rapport n’ont pas pu être mis à jour. {reason}"
    print(problem, file=sys.stderr, flush=True)
    with contextlib.suppress(OSError, UserError), classroom.locked():
        for tp in tps or graded_tps(classroom):
            withdraw(classroom, tp, [problem])
