"""A class's results as every page and export sees them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.classroom.folder import Classroom
from autograder.classroom.register import Keep, Move
from autograder.grading.questions import WAITING, Question, Ruling
from autograder.intake.copies import Ignored
from autograder.kit.exercices.exercice import Exercice
from autograder.kit.expliquer.verdict import Verdict
from autograder.tp.assignment import Assignment
from autograder.tp.doubts import Remedy
from autograder.tp.text import rounded


@dataclass(frozen=True)
class Alert:
    """Something for the teacher to look at. `key` is what `changes.dismiss` takes."""

    key: str
    text: str
    remedy: Remedy | None = None
    # The copy that the remedy bears on, or else the one that it is about.
    copy: int | None = None
    # The pupil or the file that it is about.
    subject: str = ""
    kind: str = ""

    @property
    def suggestion(self) -> str | None:
        """If attributing `copy` answers it: the likely name, or an empty one."""
        action = self.remedy and self.remedy.action
        names = self.remedy.value if self.remedy and action == "attribute" else ""
        return names if action in ("attribute", "add_partner") else None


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
    """`verdict` is the grader's. `manual`, `bonus` and `comment` are the teacher's."""

    exercise: Exercice
    number: int | None
    verdict: Verdict
    answer: str
    faulty_line: int | None = None
    manual: float | None = None
    bonus: float | None = None
    comment: str = ""
    # `manual` was given to an earlier answer.
    outdated: bool = False
    # In a copy made of modules, where `answer` starts.
    file: str = ""
    first_line: int = 1

    @property
    def automatic(self) -> float | None:
        return None if self.verdict.etat == "a_noter" else self.verdict.points

    @cached_property
    def points(self) -> float:
        return ((self.automatic or 0) if self.manual is None else self.manual) + (self.bonus or 0)

    @cached_property
    def state(self) -> str:
        if self.manual is None or self.manual == self.automatic:
            return self.verdict.etat
        return "juste" if self.manual >= self.exercise.points else "faux"

    @property
    def marked_by_hand(self) -> bool:
        return self.manual is not None

    @property
    def waiting(self) -> bool:
        return self.state == "a_noter"

    @property
    def to_mark(self) -> bool:
        """Not if it only waits for the answer to a question."""
        return (self.waiting and self.verdict != WAITING) or self.outdated


@dataclass(frozen=True)
class PupilResult:
    """One pupil's copy of one TP. `student` is the pupil's id."""

    name: str
    state: Literal["corrigee", "absente", "illisible"]
    student: str = ""
    file: str | None = None
    original: Path | None = None
    exercises: tuple[ExerciseResult, ...] = ()
    # What was mended in the copy, then how it came to be this pupil's.
    repairs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    matched: bool = True
    partners: tuple[str, ...] = ()
    # Ids among `ClassResults.copies`: the one that counts, then all of this pupil's.
    copy: int | None = None
    versions: tuple[int, ...] = ()
    # Why it is unreadable comes first.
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
    # After a retake, the copies that this one beats.
    attempts: tuple["PupilResult", ...] = ()
    # The pupil has left the class list; or joined it after the TP was set, and has no copy.
    departed: bool = False
    newcomer: bool = False
    # No copy counts, but a file that could not be graded bears the pupil's name.
    set_aside: bool = False
    half_even: bool = False

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(alert.text for alert in self.alerts)

    @property
    def maximum(self) -> float:
        return sum(result.exercise.points for result in self.exercises)

    @cached_property
    def points(self) -> float:
        return sum(result.points for result in self.exercises)

    @cached_property
    def mark(self) -> float | None:
        """Out of 20, for a graded copy only."""
        if not self.maximum:
            return None
        mark = 20 * self.points / self.maximum
        return round(mark, 2) if self.half_even else rounded(mark)

    @property
    def pending(self) -> float:
        """The points that wait for the teacher."""
        return sum(result.exercise.points for result in self.exercises if result.waiting)

    @property
    def contenders(self) -> list["PupilResult"]:
        """The attempts that may beat this copy once they are marked."""
        waiting, mark = (one for one in self.attempts if one.pending), self.mark or 0
        return [one for one in waiting if 20 * (one.points + one.pending) > mark * one.maximum]

    @property
    def provisional(self) -> bool:
        return bool(self.pending or self.contenders)


@dataclass(frozen=True, eq=False)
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
    coefficient: float = 1
    own_title: str = ""
    edition: str = ""
    # By copy, what waits for the teacher's decision; then what they have decided.
    questions: tuple[Question[int], ...] = ()
    rulings: tuple[Ruling, ...] = ()

    def waiting_on(self, question: Question[int]) -> list[PupilResult]:
        return [p for p in self.pupils if any(a.copy in question.given for a in (p, *p.contenders))]

    @property
    def title(self) -> str:
        return self.own_title or self.assignment.tp.titre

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
            (result.exercise.nom, pupil.name if one.apart or one.copy is None else one.copy)
            for pupil in self.graded
            for one in (pupil, *pupil.contenders)
            for result in one.exercises
            if result.to_mark
        }

    @property
    def graded(self) -> tuple[PupilResult, ...]:
        return tuple(pupil for pupil in self.pupils if pupil.state == "corrigee")
