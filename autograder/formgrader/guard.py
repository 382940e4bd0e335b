"""Withdraws a TP's pages before nbgrader commits a mark or a comment.

Whatever then stops the server, no page is left that contradicts the gradebook.
"""

import contextlib
from pathlib import Path
from typing import Any

from nbgrader.api import Comment, Grade
from sqlalchemy import event
from sqlalchemy.orm import Session, SessionTransaction

from autograder.classroom.folder import Classroom
from autograder.reports.freshness import withdraw

_LOCK = "dicos_lock"
_guarded: dict[Path, Classroom] = {}


def guard_pages(classroom: Classroom) -> None:
    """From now on, in this process. nbgrader opens its sessions itself, so we listen to all."""
    if not _guarded:
        event.listen(Session, "before_flush", _withdraw)
        event.listen(Session, "after_transaction_end", _unlock)
    _guarded[classroom.gradebook_path] = classroom


def _withdraw(session: Session, *_: Any) -> None:
    rows = [r for r in session.dirty if isinstance(r, Grade | Comment) and session.is_modified(r)]
    classroom = rows and _guarded.get(Path(session.get_bind().engine.url.database or ""))
    if not classroom:
        return
    with contextlib.ExitStack() as held:
        # Until the commit, or a refresh could put the former marks back.
        if _LOCK not in session.info:
            held.enter_context(classroom.locked())
        try:
            for tp in {row.assignment.name for row in rows}:
                withdraw(classroom, tp)
        except OSError:
            # nbgrader keeps its session: the refused mark must not come back with the next one.
            for row in rows:
                session.expire(row)
            raise
        session.info.setdefault(_LOCK, held.pop_all())


def _unlock(session: Session, transaction: SessionTransaction) -> None:
    if transaction.parent is None and _LOCK in session.info:
        session.info.pop(_LOCK).close()
