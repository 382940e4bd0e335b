"""Mastery of the programme's capacities, over all the TP that a class has handed in."""

import functools
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.classroom.results import ClassResults, ExerciseResult
from autograder.kit.exercices.exercice import Redaction
from autograder.reports.rendering import ACQUIRED, shown_exercises
from autograder.reports.term import Term
from autograder.tp.programme import CAPACITIES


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
    by_tp: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    # By pupil, then by TP.
    by_pupil: dict[str, dict[str, Score]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Score))
    )

    def share_of(self, student: str) -> float | None:
        scores = self.by_pupil.get(student, {}).values()
        return Score(sum(s.earned for s in scores), sum(s.possible for s in scores)).share

    def history_of(self, student: str) -> dict[str, float]:
        scores = self.by_pupil.get(student, {})
        return {tp: score.share for tp, score in scores.items() if score.share is not None}


@dataclass(frozen=True)
class Mastery:
    # By TP, its short title.
    tps: dict[str, str]
    capacities: list[Capacity]
    # By TP, why it could not be read.
    left_out: dict[str, str]

    def weakest(self, student: str) -> Capacity | None:
        shares = [(one.share_of(student), one) for one in self.capacities]
        # Rounded, as the page shows it.
        weak = [(s, one) for s, one in shares if s is not None and round(s, 2) < ACQUIRED]
        return min(weak, key=lambda pair: pair[0])[1] if weak else None


def success_rates(results: ClassResults) -> dict[str, float | None]:
    scores = {exercise.nom: Score() for exercise in shown_exercises(results)}
    for _, result in _settled(results):
        scores[result.exercise.nom].add(result)
    return {name: score.share for name, score in scores.items()}


@functools.lru_cache(maxsize=1)
def mastery(term: Term) -> Mastery:
    capacities = {code: Capacity(label) for code, label in CAPACITIES.items()}
    for results in term.tps:
        for key, result in _settled(results):
            for code in result.exercise.capacites:
                capacity = capacities.get(code) or capacities.setdefault(code, Capacity(code))
                for score in (
                    capacity.overall,
                    capacity.by_tp[results.tp],
                    capacity.by_pupil[key][results.tp],
                ):
                    score.add(result)
    titles = {results.tp: results.title for results in term.tps}
    met = [one for one in capacities.values() if one.overall.possible]
    return Mastery(titles, met, term.left_out)


def _settled(results: ClassResults) -> list[tuple[str, ExerciseResult]]:
    """Answers whose mark is known, with their pupil's id.

    Until a written question is marked, only its blank answers have a mark: it is left out whole.
    """
    answers = [(p.student, result) for p in results.graded for result in p.exercises]
    unmarked = {
        result.exercise.nom
        for _, result in answers
        if result.waiting and isinstance(result.exercise, Redaction)
    }
    return [(key, r) for key, r in answers if not r.waiting and r.exercise.nom not in unmarked]
