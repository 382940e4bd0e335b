"""What makes a class folder an nbgrader course: its `nbgrader_config.py` calls this."""

from pathlib import Path

from sqlalchemy import URL
from traitlets.config import Config

from autograder.authoring.preprocessors import configure_release
from autograder.classroom.folder import Classroom
from autograder.classroom.reading import graded_tps
from autograder.formgrader import converters
from autograder.formgrader.guard import guard_marks
from autograder.reports.jobs import refresh_pages
from autograder.tp.errors import UserError


def configure_class(config: Config, config_file: str) -> None:
    """Every class folder ever made holds a call to this function."""
    classroom = Classroom(Path(config_file).resolve().parent)
    try:
        # The gradebook may be missing or behind, and nbgrader is about to read it.
        refresh_pages(classroom, *graded_tps(classroom))
    except UserError as error:
        # nbgrader logs any other error, and goes on without this configuration.
        raise SystemExit(str(error)) from None
    config.CourseDirectory.root = str(classroom.root)
    config.CourseDirectory.db_url = URL.create(
        "sqlite", database=str(classroom.gradebook_path)
    ).render_as_string()
    config.ExchangeFactory.list = converters.NoExchange
    configure_release(config, with_gradebook=True)

    config.Autograde.exporter_class = converters.ConfinedAutograde
    config.Autograde.sanitize_preprocessors = []
    config.Autograde.autograde_preprocessors = []
    config.Autograde.post_convert_hook = converters.refresh_after_autograde
    # The sandbox reads the kit and the data in `release/`: no need for them beside each copy.
    config.Autograde.exclude_overwriting = {
        tp.name: [str(path.relative_to(tp)) for path in tp.rglob("*")]
        for tp in classroom.root.glob("source/*")
    }
    # nbgrader's default is read-only, and Windows cannot replace such a file.
    config.Autograde.permissions = 644
    config.GenerateFeedback.exporter_class = converters.Feedback
    config.GenerateFeedback.preprocessors = []

    config.FormgradeExtension.debug = False
    guard_marks(classroom)
