"""What makes a class folder an nbgrader course: its `nbgrader_config.py` calls this."""

from pathlib import Path

from traitlets.config import Config

from autograder.authoring.preprocessors import configure_release
from autograder.classroom.folder import Classroom
from autograder.classroom.gradebook import database_url
from autograder.formgrader import converters
from autograder.formgrader.guard import guard_pages


def configure_class(config: Config, config_file: str) -> None:
    """Every class folder ever made holds a call to this function."""
    classroom = Classroom(Path(config_file).resolve().parent)
    config.CourseDirectory.root = str(classroom.root)
    config.CourseDirectory.db_url = database_url(classroom.gradebook_path).render_as_string()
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
    guard_pages(classroom)
