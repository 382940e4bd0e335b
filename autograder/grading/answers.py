"""What marking a copy gives."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from autograder.intake.repair import Piece
from autograder.kit.expliquer.verdict import Verdict
from autograder.tp.assignment import Assignment
from autograder.tp.doubts import Doubt

BLANK = Verdict("non_traite", 0, "Cet exercice n’a pas été traité.")
WRITTEN = Verdict("a_noter", 0, "Cette réponse est lue par votre professeur.")
UNDECIDED = Verdict("a_noter", 0, "Cette réponse sera notée à la main par votre professeur.")


Aspect = Literal["resultat", "argument", "affichage", "booleen", "recursivite", "tri", "squelette"]


@dataclass(frozen=True)
class Difference:
    """What an answer does on a case, or in a respect, that the teacher did not state."""

    aspect: Aspect
    call: str
    expected: str
    got: str
    # What sets the case apart from the examples.
    traits: tuple[str, ...] = ()
    stopped: bool = False
    # What the pupil reads if the case counts, where its cause was looked for.
    explained: Verdict | None = None


@dataclass(frozen=True)
class Answer:
    """What the pupil wrote for one exercise, and the verdict. `line` counts within `text`."""

    text: str
    verdict: Verdict
    line: int | None = None
    # In a copy made of modules, where `text` starts.
    file: str = ""
    first_line: int = 1
    # From the correction; where there is none, `outcomes` has what it gives on every case.
    differences: tuple[Difference, ...] = ()
    outcomes: tuple[Difference, ...] = ()


@dataclass
class MarkedCopy:
    answers: dict[str, Answer] = field(default_factory=dict)
    # The pupil's cells that are not among the answers.
    others: list[Piece] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[Doubt] = field(default_factory=list)
    # The version of a test that it was marked as.
    letter: str = ""
    # By exercise, the other versions in which a wrong answer would be right.
    elsewhere: dict[str, list[str]] = field(default_factory=dict)


def left_to_the_teacher(assignment: Assignment, names: Collection[str], why: Doubt) -> MarkedCopy:
    """A fault of ours is never a pupil's zero."""
    answers = {name: Answer("", UNDECIDED) for name in assignment.tp.exercices if name in names}
    return MarkedCopy(answers, flags=[why])
