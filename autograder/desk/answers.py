"""The class's answers to a question, as the teacher marks them: equal ones in one pile."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from markupsafe import Markup

from autograder.classroom.results import ClassResults, ExerciseResult, PupilResult
from autograder.desk.pictures import pictures_of, without_links
from autograder.distribution import markup
from autograder.reports.listing import listing
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from autograder.tp.markers import solution_of
from autograder.tp.text import french_number

_NUMBER = r"(\d{1,4}(?:[.,]\d{0,4})?|[.,]\d{1,4})"
_POINTS = re.compile(rf"{_NUMBER}(?:/{_NUMBER})?")
_SECTIONS = {"a_noter": "À noter à la main", "juste": "Justes", "non_traite": "Sans réponse"}


@dataclass
class Pile:
    result: ExerciseResult
    pictures: list[str]
    pupils: list[PupilResult] = field(default_factory=list)

    @property
    def text(self) -> str:
        return without_links(self.result.answer)

    @property
    def sheets(self) -> list[str]:
        """What a mark is written on: a copy, or one pupil's share of it."""
        sheets = (f"{p.copy}/{p.student if p.apart else ''}" for p in self.pupils)
        return list(dict.fromkeys(sheets))

    @property
    def section(self) -> str:
        """After the grader's verdict, so that a mark by hand moves no answer on the page."""
        verdict = self.result.verdict
        return _SECTIONS.get(verdict.etat) or verdict.titre or "Fausses, sans cause reconnue"


def pile_of(results: ClassResults, pupil: PupilResult, result: ExerciseResult) -> Pile:
    tp, pictures = results.assignment.version(pupil.letter), []
    # A written answer that is only a picture may pass for a blank one.
    if pupil.original and result.verdict.etat in ("a_noter", "non_traite"):
        ids = {str(tp.answer_cell(name).grade_id) for name in tp.tp.exercices}
        own = tp.answer_cell(result.exercise.nom).grade_id
        pictures = pictures_of(pupil.original, result.answer, own, ids)
    return Pile(result, pictures, [pupil])


def sections_of(results: ClassResults, exercise: str) -> list[tuple[str, list[Pile]]]:
    """What waits, then the mistakes from the commonest. No order follows the class list's."""
    piles: dict[object, Pile] = {}
    for pupil in results.graded:
        for result in (one for one in pupil.exercises if one.exercise.nom == exercise):
            pile = pile_of(results, pupil, result)
            lines = [line.rstrip() for line in pile.text.splitlines() if line.strip()]
            written = results.assignment.answer_cell(exercise).kind != "code"
            text = " ".join(pile.text.split()) if written else "\n".join(lines)
            marked = (result.points, result.state, result.marked_by_hand, result.comment)
            key = (pupil.letter, text, *pile.pictures, pile.section, marked)
            if piles.setdefault(key, pile) is not pile:
                piles[key].pupils.append(pupil)
    sections: dict[str, list[Pile]] = defaultdict(list)
    for pile in sorted(piles.values(), key=lambda p: (p.pupils[0].letter, -len(p.pupils), p.text)):
        sections[pile.section].append(pile)
    ranks = dict(zip(_SECTIONS.values(), (-1, 1, 2), strict=True))
    sizes = {title: sum(len(pile.pupils) for pile in held) for title, held in sections.items()}
    return sorted(sections.items(), key=lambda one: (ranks.get(one[0], 0), -sizes[one[0]]))


def brief(tp: Assignment, exercise: str) -> tuple[Markup, Markup]:
    """The question, then the expected answer and the teacher's notes on it."""
    answer, graded = tp.answer_cell(exercise), tp.graded_cell(exercise)
    before = tp.cells[: tp.cells.index(answer)]
    wordings = [cell for cell in before if cell.role == "lesson" and cell.kind == "markdown"]
    titled = [rank for rank, cell in enumerate(wordings) if re.search(r"(?m)^#+ ", cell.text)]
    notes = takewhile(lambda cell: cell.role == "teacher", tp.cells[tp.cells.index(graded) + 1 :])
    solved = [answer, *(note for note in notes if note.kind == "markdown")]
    # An earlier release left an answer's pictures in the cell of its question.
    pictures = {name: held for cell in wordings[-1:] for name, held in cell.attachments.items()}
    solved = [
        replace(cell, text=solution_of(cell.text), attachments={**pictures, **cell.attachments})
        for cell in solved
    ]
    return shown(wordings[max(titled, default=-1) :], tp.folder), shown(solved, tp.folder)


def shown(cells: Iterable[Cell], folder: Path) -> Markup:
    """A teacher's cells; a pupil's Markdown is never interpreted."""
    return Markup().join(
        listing(cell.text)
        if cell.kind == "code"
        else Markup(markup.prose(cell.text, folder, dict(cell.attachments)))
        for cell in cells
        if cell.text.strip()
    )


def read_points(typed: str, scale: float | None) -> float | None:
    """`0,5`, `1,5/3` out of 3, or any fraction of one point. A bonus has no `scale`."""
    if not typed.strip():
        return None
    found = _POINTS.fullmatch("".join(typed.split()))
    top, bottom = (n and float(n.replace(",", ".")) for n in found.groups()) if found else (None, 0)
    if top is None or not (bottom is None or (bottom and scale in (1, bottom))):
        raise UserError(f"« {typed} » n’est pas une note : écrivez par exemple 1 ou 0,5.")
    points = float(top) / float(bottom) if bottom and scale == 1 else float(top)
    if scale is not None and points > scale:
        raise UserError(
            f"Cette question est notée sur {french_number(scale)} : au-delà, donnez un bonus."
        )
    return points
