"""A class's results as the reports see them: the gradebook's marks, with the verdicts behind."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.classroom.folder import Classroom
from autograder.classroom.register import Keep
from autograder.intake.copies import Ignored
from autograder.kit.exercices.exercice import Exercice
from autograder.kit.expliquer.verdict import Verdict
from autograder.tp.assignment import Assignment
from autograder.tp.text import french_number


@dataclass(frozen=True)
class Alert:
    """Something for the teacher to look at. `key` is what `Dismiss` takes."""

    key: str
    text: str
    # How to answer it from the command line; `text` cites no option.
    advice: str = ""
    copy: int | None = None
    # If attributing `copy` answers it: the likely name, or an empty one.
    suggestion: str | None = None
    # The pupil or the file that it is about.
    subject: str = ""

    @property
    def with_advice(self) -> str:
        return f"{self.text} {self.advice}".strip()


@dataclass(frozen=True)
class Move:
    """A mark that the last operation changed."""

    name: str
    before: float
    after: float | None

    @property
    def sentence(self) -> str:
        before = french_number(self.before)
        if self.after is None:
            return f"{self.name} avait {before} et n’a plus de note."
        return f"La note de {self.name} passe de {before} à {french_number(self.after)}."


@dataclass(frozen=True)
class CopyInfo:
    """A file that the class holds. `label` is `file`, numbered if another has the same name."""

    id: int
    file: str
    label: str
    original: Path
    pupils: tuple[str, ...]
    counts_for: tuple[str, ...]
    state: Literal["comptee", "remplacee", "a_attribuer", "retiree", "ecartee"]
    blank: bool = False
    unreadable: str | None = None
    apart: bool = False


@dataclass(frozen=True)
class ExerciseResult:
    """`points` and `state` take the teacher's mark into account; `verdict` is the grader's."""

    exercise: Exercice
    number: int | None
    points: float
    state: str
    verdict: Verdict
    answer: str
    faulty_line: int | None
    marked_by_hand: bool
    comment: str

    @property
    def waiting(self) -> bool:
        return self.state == "a_noter"


@dataclass(frozen=True)
class PupilResult:
    """`student` is nbgrader's id, and `None` for a pupil with no copy."""

    name: str
    state: Literal["corrigee", "absente", "illisible"]
    student: str | None = None
    file: str | None = None
    original: Path | None = None
    exercises: tuple[ExerciseResult, ...] = ()
    # What was mended, then what the teacher should look at (why it is unreadable comes first).
    repairs: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    matched: bool = True
    partners: tuple[str, ...] = ()
    # Ids among `ClassResults.copies`: the one that counts, then all of this pupil's.
    copy: int | None = None
    versions: tuple[int, ...] = ()
    # `flags` holds their texts.
    alerts: tuple[Alert, ...] = ()
    # An exempt pupil is `absente`, with or without a copy.
    exempt: bool = False
    # If so, `exercises` are not the class's.
    own_exercises: bool = False
    retake: Keep | None = None
    apart: bool = False
    # In a test, the version that the copy answers: see `Assignment.version`.
    letter: str = ""
    # Each wrong answer's exercise, with each other version in which it would be right.
    elsewhere: tuple[tuple[str, str], ...] = ()

    @property
    def maximum(self) -> float:
        return sum(result.exercise.points for result in self.exercises)

    @property
    def points(self) -> float:
        return sum(result.points for result in self.exercises)

    @property
    def mark(self) -> float | None:
        """Out of 20, for a graded copy only."""
        return round(20 * self.points / self.maximum, 2) if self.maximum else None

    @property
    def provisional(self) -> bool:
        return any(result.waiting and result.exercise.points for result in self.exercises)


@dataclass(frozen=True)
class ClassResults:
    """Pupils come in the order of the class list (`roster`), then the others by name."""

    classroom: Classroom
    assignment: Assignment
    # Those that were set, challenges included.
    exercises: tuple[Exercice, ...]
    pupils: tuple[PupilResult, ...]
    roster: tuple[str, ...]
    ignored: tuple[Ignored, ...]
    copies: tuple[CopyInfo, ...] = ()
    # About the files in `ignored`.
    alerts: tuple[Alert, ...] = ()
    moves: tuple[Move, ...] = ()
    dismissed: frozenset[str] = frozenset()
    # The day of the first grading, in ISO form, if it is known.
    date: str = ""

    @property
    def tp(self) -> str:
        return self.assignment.name

    @property
    def maximum(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def all_alerts(self) -> tuple[Alert, ...]:
        return (*(alert for pupil in self.pupils for alert in pupil.alerts), *self.alerts)

    @property
    def to_mark(self) -> set[tuple[str, int | str]]:
        """Each waiting answer's exercise and copy. A pair's answer is marked once."""
        return {
            (result.exercise.nom, pupil.name if pupil.apart or pupil.copy is None else pupil.copy)
            for pupil in self.graded
            for result in pupil.exercises
            if result.waiting
        }

    @property
    def graded(self) -> tuple[PupilResult, ...]:
        return tuple(pupil for pupil in self.pupils if pupil.state == "corrigee")
