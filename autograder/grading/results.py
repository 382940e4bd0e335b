"""A class's results as the reports see them: the gradebook's marks, with the verdicts behind."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.course.assignment import Assignment
from autograder.grading.classroom import Classroom
from autograder.intake.copies import Ignored
from autograder.kit.exercice import Exercice
from autograder.kit.verdict import Verdict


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

    @property
    def points(self) -> float:
        return sum(result.points for result in self.exercises)

    @property
    def mark(self) -> float | None:
        """Out of 20, for a graded copy only."""
        maximum = sum(result.exercise.points for result in self.exercises)
        return round(20 * self.points / maximum, 2) if maximum else None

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

    @property
    def tp(self) -> str:
        return self.assignment.name

    @property
    def maximum(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def graded(self) -> tuple[PupilResult, ...]:
        return tuple(pupil for pupil in self.pupils if pupil.state == "corrigee")
