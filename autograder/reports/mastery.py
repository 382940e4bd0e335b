"""Mastery of the programme's capacities, over all the TP that a class has handed in."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.course.programme import CAPACITIES
from autograder.errors import UserError
from autograder.grading.results import ClassResults, ExerciseResult
from autograder.intake.names import name_key
from autograder.kit.exercice import Redaction


@dataclass
class Score:
    """Points earned over points at stake."""

    earned: float = 0
    possible: float = 0

    def add(self, result: ExerciseResult) -> None:
        self.earned += min(max(result.points, 0), result.exercise.points)
        self.possible += result.exercise.points

    @property
    def share(self) -> float | None:
        return self.earned / self.possible if self.possible else None


@dataclass
class Capacity:
    label: str
    overall: Score = field(default_factory=Score)
    by_tp: dict[str, Score] = field(default_factory=dict)
    by_pupil: dict[str, Score] = field(default_factory=dict)

    def share_of(self, name: str) -> float | None:
        return self.by_pupil.get(name_key(name), Score()).share


@dataclass(frozen=True)
class Mastery:
    tps: list[str]
    capacities: list[Capacity]
    # By TP, why it could not be read.
    left_out: dict[str, str]


def success_rates(results: ClassResults) -> dict[str, float | None]:
    scores = {exercise.nom: Score() for exercise in results.exercises}
    for _, result in _settled(results):
        scores[result.exercise.nom].add(result)
    return {name: score.share for name, score in scores.items()}


def mastery(current: ClassResults) -> Mastery:
    capacities = {code: Capacity(label) for code, label in CAPACITIES.items()}
    tps: list[str] = []
    left_out: dict[str, str] = {}
    for results in _every_tp(current, left_out):
        tps.append(results.tp)
        for key, result in _settled(results):
            for code in result.exercise.capacites:
                capacity = capacities.setdefault(code, Capacity(code))
                capacity.overall.add(result)
                capacity.by_tp.setdefault(results.tp, Score()).add(result)
                capacity.by_pupil.setdefault(key, Score()).add(result)
    return Mastery(tps, [one for one in capacities.values() if one.overall.possible], left_out)


def _settled(results: ClassResults) -> list[tuple[str, ExerciseResult]]:
    """Answers whose mark is known, with their pupil's key.

    Until a written question is marked, only its blank answers have a mark: it is left out whole.
    """
    answers = [(name_key(p.name), result) for p in results.graded for result in p.exercises]
    unmarked = {
        result.exercise.nom
        for _, result in answers
        if result.waiting and isinstance(result.exercise, Redaction)
    }
    return [(key, r) for key, r in answers if not r.waiting and r.exercise.nom not in unmarked]


def _every_tp(current: ClassResults, left_out: dict[str, str]) -> Iterator[ClassResults]:
    # Imported late: it brings nbgrader, which those who only want a page's path can do without.
    from autograder.grading.reading import graded_tps, load_results

    for tp in sorted({current.tp, *graded_tps(current.classroom)}):
        try:
            yield current if tp == current.tp else load_results(current.classroom, tp)
        except UserError as error:
            left_out[tp] = str(error)
