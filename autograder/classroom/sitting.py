"""The version of a test that each copy is marked as. A doubt is flagged, never a zero."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.classroom.register import HeldCopy
from autograder.grading.answers import UNDECIDED, MarkedCopy
from autograder.grading.workers import Job, mark_all
from autograder.intake.versions import Guess, Versions
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.doubts import Doubt


@dataclass(frozen=True)
class Sitting:
    """If the version is not `known`, `letter` only serves to lay the copy out."""

    letter: str = ""
    flag: Doubt | None = None
    known: bool = True

    def applied_to(self, marked: MarkedCopy) -> MarkedCopy:
        flags = [self.flag, *marked.flags] if self.flag else marked.flags
        if self.known:
            return replace(marked, letter=self.letter, flags=flags)
        answers = {
            name: replace(answer, verdict=UNDECIDED, line=None)
            for name, answer in marked.answers.items()
        }
        return replace(marked, answers=answers, flags=flags, elsewhere={})


def sittings(
    assignment: Assignment,
    copies: Sequence[tuple[HeldCopy, Sequence[Cell]]],
    job: Callable[[HeldCopy, str, tuple[str, ...]], Job],
) -> dict[int, Sitting]:
    """By copy. One that may answer several versions is tried on each."""
    versions, exercises = Versions(assignment), tuple(assignment.tp.exercices)
    guesses = {
        copy.id: Guess([copy.letter]) if copy.letter in assignment.letters else versions.of(cells)
        for copy, cells in copies
    }
    trials = {
        (copy.id, letter): (replace(job(copy, letter, exercises), explain=False), cells)
        for copy, cells in copies
        if len(guesses[copy.id].letters) > 1 and copy.hand_in.has_work
        for letter in guesses[copy.id].letters
    }
    points = {key: _points(marked) for key, marked in mark_all(trials)}
    return {copy.id: _sitting(assignment, copy, guesses[copy.id], points) for copy, _ in copies}


def _sitting(
    assignment: Assignment, copy: HeldCopy, guess: Guess, points: Mapping[tuple[int, str], float]
) -> Sitting:
    def doubt(kind: str, text: str) -> Doubt:
        return Doubt.worded(kind, text).mended_by(
            "set_version", "dire sa version", copy=str(copy.id)
        )

    by_hand = "Elle reste à noter : dites sa version, ou notez-la à la main."
    if not guess.letters:
        return Sitting(assignment.letters[0], doubt("foreign", f"{guess.doubt}. {by_hand}"), False)
    best = max(guess.letters, key=lambda letter: points.get((copy.id, letter), 0))
    if not guess.doubt or not copy.hand_in.has_work:
        return Sitting(best)
    if points.get((copy.id, best)) == 0:
        return Sitting(best, doubt("no-version", f"{guess.doubt}. {by_hand}"), False)
    why = ", qui lui donne le plus de points" * (len(guess.letters) > 1)
    marked_as = f"{guess.doubt} : elle est notée d’après la version {best}{why}."
    return Sitting(best, doubt("likely-version", marked_as))


def _points(marked: MarkedCopy) -> float:
    return sum(answer.verdict.points for answer in marked.answers.values())
