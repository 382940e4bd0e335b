"""Takes in a mark or a comment as soon as nbgrader has committed it, and rewrites the pages."""

from pathlib import Path
from typing import Any

from nbgrader.api import Comment, Grade
from sqlalchemy import event
from sqlalchemy.orm import Session

from autograder.classroom.folder import Classroom
from autograder.reports.jobs import refresh_pages

_MARKED = "dicos_marked"
_guarded: dict[Path, Classroom] = {}


def guard_marks(classroom: Classroom) -> None:
    """From now on, in this process. nbgrader opens its sessions itself, so we listen to all."""
    if not _guarded:
        event.listen(Session, "before_flush", _notice)
        event.listen(Session, "after_commit", _take_in)
    _guarded[classroom.gradebook_path] = classroom


def _notice(session: Session, *_: Any) -> None:
    if any(isinstance(row, Grade | Comment) and session.is_modified(row) for row in session.dirty):
        session.info[_MARKED] = _guarded.get(Path(session.get_bind().engine.url.database or ""))


def _take_in(session: Session) -> None:
    if classroom := session.info.pop(_MARKED, None):
        refresh_pages(classroom)
