"""nbgrader's `autograde` and `generate_feedback`, buttons included, done our way.

They are exporters rather than preprocessors because an exporter gets the file unread, and nbformat
refuses many real copies.
"""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException
from nbgrader.exchange.abc import ExchangeList

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from autograder.formgrader.submission import grade_submission
from autograder.reports.feedback import feedback_page
from autograder.reports.jobs import refresh_pages
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress


def locate(notebook: str | Path) -> tuple[Classroom, str, str]:
    """The class, pupil and TP of `<class>/<step>/<student>/<tp>/<name>.ipynb`."""
    folder = Path(notebook).parent
    return Classroom(folder.parents[2].resolve()), folder.parent.name, folder.name


class _FileExporter(Exporter, Progress):
    extension: str

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        try:
            return self.text_for(Path(filename)), {**resources, "output_extension": self.extension}
        except UserError as error:
            self.warn(str(error))
            raise NbGraderException(str(error)) from None

    def text_for(self, notebook: Path) -> str:
        raise NotImplementedError

    def warn(self, sentence: str, remedy: Remedy | None = None) -> None:
        """The converter's log is the one that Formgrader shows."""
        (self.parent or self).log.warning("%s", sentence)


class ConfinedAutograde(_FileExporter):
    extension = ".ipynb"

    def text_for(self, notebook: Path) -> str:
        classroom, student, tp = locate(notebook)
        # nbgrader converts twice: the submitted file, then the result.
        if notebook.parents[2].name == "submitted":
            grade_submission(classroom, student, tp, self)
        return classroom.autograded(student, tp).read_text(encoding="utf-8")


class Feedback(_FileExporter):
    extension = ".html"

    def text_for(self, notebook: Path) -> str:
        classroom, student, tp = locate(notebook)
        results = load_results(classroom, tp)
        for pupil in results.graded:
            if pupil.student == student:
                return feedback_page(results, pupil)
        raise UserError(f"La copie de « {student} » n’est pas corrigée : lancez d’abord Autograde.")


def refresh_after_autograde(notebooks: list[str], **_: str) -> None:
    classroom, _student, tp = locate(notebooks[0])
    refresh_pages(classroom, tp)


class NoExchange(ExchangeList):  # type: ignore[misc]
    """Copies never come through nbgrader's exchange, which Formgrader would look for."""

    def start(self) -> list[Any]:
        return []
