"""Formgrader's page for one copy: in French, offline, with the answers to mark first."""

from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbgrader.server_extensions.formgrader.handlers import template_path
from pygments.formatters import HtmlFormatter

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.markers import solution_of
from autograder.formgrader.converters import locate
from autograder.grading.gradebook import awaiting_marks, read_marks

TEMPLATE_FOLDERS = [str(Path(__file__).with_name("templates")), template_path]


@dataclass(frozen=True)
class Question:
    """An exercise that only the teacher can mark. All but `cells` is Markdown."""

    wording: str
    # Indices in the copy: the answer, then its test if it has one.
    cells: list[int]
    expected: list[str]


class MarkingPage(Preprocessor):
    """Gives the template `resources.dicos`."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        classroom, student, tp = locate(Path(resources["metadata"]["path"], "copy.ipynb"))
        assignment = load_assignment(classroom.source(tp))
        marks = read_marks(classroom, tp)[0].get(student, {})
        by_hand = {name for name, m in marks.items() if m.automatic is None or m.needs_manual}
        waiting = awaiting_marks(classroom, tp)
        others = [one for one in waiting if one != resources["submission_id"]]
        later = [one for one in others if one > resources["submission_id"]]
        resources["dicos"] = {
            "name": classroom.read_register().students.get(student, student),
            "questions": [
                _question(assignment, name, nb)
                for name in assignment.tp.exercices
                if assignment.graded_cell(name).grade_id in by_hand
            ],
            "next": next(iter(later or others), None),
            "others": len(others),
            "css": HtmlFormatter().get_style_defs(".highlight"),  # type: ignore[no-untyped-call]
        }
        return nb, resources


def _question(assignment: Assignment, name: str, nb: NotebookNode) -> Question:
    answer, graded = assignment.answer_cell(name), assignment.graded_cell(name)
    before = assignment.cells[: assignment.cells.index(answer)]
    after = assignment.cells[assignment.cells.index(graded) + 1 :]
    wordings = [c.text for c in before if c.role == "lesson" and c.kind == "markdown"]
    notes = takewhile(lambda cell: cell.role == "teacher", after)
    solution = solution_of(answer.text)
    return Question(
        "".join(wordings[-1:]),
        [
            index
            for index, cell in enumerate(nb.cells)
            if cell.metadata.get("nbgrader", {}).get("grade_id") in (name, graded.grade_id)
        ],
        [
            f"```python\n{solution}\n```" if answer.kind == "code" else solution,
            *(note.text for note in notes if note.kind == "markdown"),
        ],
    )
