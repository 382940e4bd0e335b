"""Formgrader's page for one copy: in French, offline, with the answers to mark first."""

from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbgrader.server_extensions.formgrader.handlers import template_path
from pygments.formatters import HtmlFormatter

from autograder.classroom.autograded import marked_copy_in
from autograder.classroom.database import awaiting_marks, read_marks, submission_ids
from autograder.classroom.folder import Classroom
from autograder.formgrader.converters import locate
from autograder.grading.answers import MarkedCopy
from autograder.reports.freshness import STAMP
from autograder.tp.assignment import Assignment
from autograder.tp.markers import solution_of
from autograder.tp.text import listed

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
        with classroom.locked():
            assignment = classroom.assignment(tp)
            marks = read_marks(classroom, tp)[0].get(student, {})
            place = _place(classroom, tp, student)
        marked = marked_copy_in(nb) if "dicos" in nb.metadata else MarkedCopy()
        assignment = assignment.version(marked.letter)
        by_hand = {name for name, m in marks.items() if m.automatic is None or m.needs_manual}
        # The server's root is the class folder or one above it.
        class_path = resources["notebook_path"].replace("\\", "/").rpartition("autograded/")[0]
        resources["dicos"] = place | {
            "questions": [
                _question(assignment, name, nb)
                for name in assignment.tp.exercices
                if assignment.graded_cell(name).grade_id in by_hand
            ],
            "mends": {
                assignment.graded_cell(name).grade_id: answer.verdict.retouche
                for name, answer in marked.answers.items()
            },
            "stamp": f"{class_path}rapports/{tp}/{STAMP}",
            "css": HtmlFormatter().get_style_defs(".highlight"),  # type: ignore[no-untyped-call]
        }
        return nb, resources


def _place(classroom: Classroom, tp: str, student: str) -> dict[str, Any]:
    """Whose copy this is, and its neighbours. A pair that shares its marks counts once."""
    register, ids = classroom.read_register(), submission_ids(classroom, tp)
    record = register.records[tp]
    seat = record.seats.get(student)
    authors = [one for one, its in record.seats.items() if seat and its.copy == seat.copy]
    apart = seat is not None and len(authors) > 1 and record.copies[seat.copy].apart
    team = [student] if apart or not authors else authors
    own = {ids[one] for one in team if one in ids}
    firsts: dict[int | str, str] = {}
    for one in sorted(ids, key=ids.__getitem__):
        if classroom.autograded(one, tp).is_file():
            its = record.seats.get(one)
            shared = its.copy if its and not record.copies[its.copy].apart else one
            firsts.setdefault(shared, ids[one])
    order = list(firsts.values())
    rank = next((n for n, one in enumerate(order) if one in own), 0)
    others = [one for one in awaiting_marks(classroom, tp) if one not in own]
    later = [one for one in others if one > ids[student]]
    return {
        "name": listed([register.students.get(one, one) for one in team]),
        "number": seat.copy if seat else "",
        "shared": len(team) > 1,
        "apart": apart,
        "partners": [(register.students[o], ids[o]) for o in authors if o not in team and o in ids],
        "rank": rank + 1,
        "total": len(order),
        "before": order[rank - 1] if rank else None,
        "after": next(iter(order[rank + 1 :]), None),
        "next": next(iter(later or others), None),
        "others": len(others),
    }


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
            if cell.metadata.get("nbgrader", {}).get("grade_id")
            in (answer.grade_id, graded.grade_id)
        ],
        [
            f"```python\n{solution}\n```" if answer.kind == "code" else solution,
            *(note.text for note in notes if note.kind == "markdown"),
        ],
    )
