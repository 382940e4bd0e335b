"""What marking a copy gives."""

from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.intake.repair import Piece
from autograder.kit.expliquer.verdict import Verdict
from autograder.tp.assignment import Assignment

BLANK = Verdict("non_traite", 0, "Cet exercice n’a pas été traité.")
WRITTEN = Verdict("a_noter", 0, "Cette réponse est lue par votre professeur.")
UNDECIDED = Verdict("a_noter", 0, "Cette réponse sera notée à la main par votre professeur.")


@dataclass(frozen=True)
class Answer:
    """What the pupil wrote for one exercise, and the verdict. `line` counts within `text`."""

    text: str
    verdict: Verdict
    line: int | None = None


@dataclass
class MarkedCopy:
    answers: dict[str, Answer] = field(default_factory=dict)
    # The pupil's cells that are not among the answers.
    others: list[Piece] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    # The version of a test that it was marked as.
    letter: str = ""
    # By exercise, the other versions in which a wrong answer would be right.
    elsewhere: dict[str, list[str]] = field(default_factory=dict)


def left_to_the_teacher(assignment: Assignment, names: Collection[str], why: str) -> MarkedCopy:
    """A fault of ours is never a pupil's zero."""
    answers = {name: Answer("", UNDECIDED) for name in assignment.tp.exercices if name in names}
    return MarkedCopy(answers, flags=[f"{why} : notez cette copie à la main, d’après l’original."])
