"""Formgrader on one class, with the pages following the gradebook."""

from autograder.classroom.database import awaiting_marks
from autograder.classroom.folder import Classroom
from autograder.classroom.reading import graded_tps, load_results
from autograder.distribution.lab import launch
from autograder.formgrader.routes import routes
from autograder.formgrader.watching import watching
from autograder.tp.catalogue import match_name
from autograder.tp.errors import UserError


def serve(classroom: Classroom, typed: str | None, port: int | None, browser: bool) -> None:
    tps = graded_tps(classroom)
    if not tps:
        raise UserError(f"Aucun TP n’a encore été corrigé dans « {classroom.root} ».")
    if typed is None:
        tp = next((tp for tp in reversed(tps) if awaiting_marks(classroom, tp)), tps[-1])
    else:
        tp = match_name(typed, tps)
    with classroom.locked():
        # Refuses an interrupted run, and puts back a deleted nbgrader_config.py.
        load_results(classroom, tp)
        classroom.write_register(classroom.read_register())
    with watching(classroom):
        launch(
            classroom.root,
            first_page(classroom, tp),
            name="Formgrader",
            formgrader=True,
            routes=routes(classroom),
            port=port,
            browser=browser,
        )


def first_page(classroom: Classroom, tp: str) -> str:
    """The first copy that awaits a mark, or else the list of copies."""
    waiting = awaiting_marks(classroom, tp)
    return f"formgrader/submissions/{waiting[0]}/" if waiting else f"formgrader/gradebook/{tp}/{tp}"
