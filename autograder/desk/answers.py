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
from autograder.grading.questions import WAITING
from autograder.kit.exercices.exercice import Redaction
from autograder.reports.listing import listing
from autograder.reports.rendering import look
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from autograder.tp.markers import solution_of

_NUMBER = re.compile(r"\d{1,4}(?:[.,]\d{0,4})?|[.,]\d{1,4}")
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
        return list(dict.fromkeys(map(sheet_of, self.pupils)))

    @property
    def tone(self) -> str:
        """Without the teacher's mark. An answer that waits on a question is not theirs to mark."""
        automatic = replace(self.result, manual=None, bonus=None)
        return "blank" if automatic.verdict == WAITING else look(automatic).style

    @property
    def section(self) -> str:
        """After the grader's verdict, so that a mark by hand moves no answer on the page."""
        verdict = self.result.verdict
        if verdict == WAITING:
            return "En attente de votre réponse à une question"
        return _SECTIONS.get(verdict.etat) or verdict.titre or "Fausses, sans cause reconnue"


def sheet_of(pupil: PupilResult) -> str:
    """What a mark is written on: a copy, or one pupil's share of it."""
    return f"{pupil.copy}/{pupil.student if pupil.apart else ''}"


def every_attempt(results: ClassResults) -> list[PupilResult]:
    return [one for pupil in results.graded for one in (pupil, *pupil.attempts)]


def pile_of(results: ClassResults, pupil: PupilResult, result: ExerciseResult) -> Pile:
    tp, pictures = results.assignment.version(pupil.letter), []
    # A written answer that is only a picture may pass for a blank one.
    if pupil.original and (result.automatic is None or isinstance(result.exercise, Redaction)):
        pictures = pictures_of(pupil.original, tp, result.exercise.nom, result.answer.strip())
    return Pile(result, pictures, [pupil])


def sections_of(results: ClassResults, exercise: str) -> list[tuple[str, list[Pile]]]:
    """What waits, then the mistakes from the commonest. No order follows the class list's."""
    piles: dict[object, Pile] = {}
    for pupil in (one for best in results.graded for one in (best, *best.contenders)):
        for result in (one for one in pupil.exercises if one.exercise.nom == exercise):
            pile = pile_of(results, pupil, result)
            lines = [line.rstrip() for line in pile.text.splitlines() if line.strip()]
            written = results.assignment.answer_cell(exercise).kind != "code"
            text = " ".join(pile.text.split()) if written else "\n".join(lines)
            marked = (
                result.automatic,
                result.manual,
                result.bonus,
                result.comment,
                result.outdated,
            )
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


def read_number(typed: str) -> float:
    if not _NUMBER.fullmatch(typed := typed.strip()):
        raise UserError(f"« {typed} » n’est pas un nombre : écrivez par exemple 1 ou 0,5.")
    return float(typed.replace(",", "."))


def read_points(typed: str, scale: float | None) -> float | None:
    """`0,5`, `1,5/3` out of 3, or any fraction of one point. A bonus has no `scale`."""
    if not typed.strip():
        return None
    points, *over = map(read_number, typed.split("/", 1))
    if over and not (over[0] and scale in (1, over[0])):
        raise UserError(f"« {typed} » n’est pas une fraction du barème.")
    return points / over[0] if over and scale == 1 else points
