"""A class over all its TP: each pupil's marks in order, where they are heading, who is slipping."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from autograder.classroom.folder import Classroom
from autograder.classroom.results import ClassResults, PupilResult
from autograder.intake.names import words
from autograder.tp.errors import UserError
from autograder.tp.text import counted, french_number, listed

# In points out of 20. docs/rapport.md states these rules.
TREND = 2
FALL = 3
LOW = 8
_RECENT = 3
_ENOUGH_PEERS = 4


@dataclass(frozen=True)
class Course:
    """One pupil's term. `results` has an entry for each TP that knows the pupil, in order."""

    name: str
    results: dict[str, PupilResult] = field(default_factory=dict)

    @property
    def marks(self) -> dict[str, float]:
        return {tp: one.mark for tp, one in self.results.items() if one.mark is not None}

    @property
    def mean(self) -> float | None:
        return mean_of(list(self.marks.values()))

    @property
    def provisional(self) -> bool:
        return any(one.provisional for one in self.results.values())

    @property
    def change(self) -> float | None:
        return change_in(list(self.marks.values()))


@dataclass(frozen=True)
class Term:
    classroom: Classroom
    # In the order in which they were first graded.
    tps: list[ClassResults]
    # By TP, why it could not be read.
    left_out: dict[str, str]

    @cached_property
    def courses(self) -> list[Course]:
        """The class list first. A copy that is nobody's yet makes no pupil."""
        roster = self.tps[-1].roster if self.tps else ()
        listed_ones = {words(name): Course(name) for name in roster}
        others: dict[tuple[str, ...], Course] = {}
        for results in self.tps:
            for pupil in (pupil for pupil in results.pupils if pupil.matched):
                key = words(pupil.name)
                course = listed_ones.get(key) or others.setdefault(key, Course(pupil.name))
                course.results[results.tp] = pupil
        return [*listed_ones.values(), *(others[key] for key in sorted(others))]

    @cached_property
    def means(self) -> dict[str, float]:
        """The class's, for each TP that has a mark."""
        marks = {r.tp: [c.marks[r.tp] for c in self.courses if r.tp in c.marks] for r in self.tps}
        return {tp: mean for tp, given in marks.items() if (mean := mean_of(given)) is not None}

    @property
    def mean(self) -> float | None:
        return mean_of([course.mean for course in self.courses if course.mean is not None])

    @property
    def change(self) -> float | None:
        return change_in(list(self.means.values()))

    @cached_property
    def slipping(self) -> list[tuple[Course, list[str]]]:
        """With the reasons, the lowest mean first."""
        found = [(course, list(self._worries(course))) for course in self.courses]
        return sorted((pair for pair in found if pair[1]), key=lambda pair: pair[0].mean or 0)

    def _worries(self, course: Course) -> Iterator[str]:
        tps, marks = list(course.marks), list(course.marks.values())
        # An answer that waits for the teacher must not pass for a fall.
        best = [_at_best(course.results[tp]) for tp in tps]
        before = mean_of(marks[-1 - _RECENT : -1])
        steady = len(marks) > 2 and all(best[n] < marks[m] for m, n in pairwise((-3, -2, -1)))
        steady = steady and (course.change or 0) <= -TREND
        if steady and self._stands_out(course, marks[-3] - best[-1], tps[-3:-2], tps[-1]):
            yield f"Deux baisses de suite : {', puis '.join(map(french_number, marks[-3:]))}."
        elif before is not None and self._stands_out(
            course, before - best[-1], tps[-1 - _RECENT : -1], tps[-1]
        ):
            fall = counted(round(before - marks[-1], 2), "point")
            earlier = "la précédente" if len(marks) == 2 else "la moyenne des précédentes"
            yield f"Sa dernière note, {french_number(marks[-1])}, perd {fall} sur {earlier}."
        if len(marks) > 1 and max(best[-2:]) < LOW:
            last_two = listed([french_number(mark) for mark in marks[-2:]])
            yield f"Ses deux dernières notes sont inférieures à {LOW} : {last_two}."
        if missed := self._missed(course):
            yield f"Aucune copie aux {missed} derniers TP."

    def _stands_out(self, course: Course, fall: float, earlier: list[str], last: str) -> bool:
        """A harder TP lowers everyone: a fall counts if it clearly exceeds the others'."""
        peers = [
            statistics.fmean(other.marks[tp] for tp in earlier) - other.marks[last]
            for other in self.courses
            if other is not course and {*earlier, last} <= other.marks.keys()
        ]
        usual = statistics.median(peers) if len(peers) >= _ENOUGH_PEERS else 0
        return round(fall, 2) >= FALL and round(fall - usual, 2) >= TREND

    def _missed(self, course: Course) -> int:
        """How many of the last TP have no copy, if two or more. An exemption is passed over."""
        count = 0
        for results in reversed(self.tps):
            pupil = course.results.get(results.tp)
            if pupil is not None and pupil.state != "absente":
                break
            count += pupil is None or not pupil.exempt
        return count if count > 1 else 0


def load_term(classroom: Classroom, current: ClassResults | None = None) -> Term:
    """`current` spares the reading of one TP."""
    # Imported late: those who only want a page's path can do without the gradebook.
    from autograder.classroom.reading import graded_tps, load_results

    tps, left_out = [], {}
    for tp in dict.fromkeys([*graded_tps(classroom), *([current.tp] if current else [])]):
        try:
            tps.append(current if current and tp == current.tp else load_results(classroom, tp))
        except UserError as error:
            left_out[tp] = str(error)
    return Term(classroom, tps, left_out)


def mean_of(marks: Sequence[float]) -> float | None:
    return round(statistics.fmean(marks), 2) if marks else None


def change_in(marks: Sequence[float]) -> float | None:
    """The last mark, against the mean of the few before it."""
    before = mean_of(marks[-1 - _RECENT : -1])
    return None if before is None else round(marks[-1] - before, 2)


def _at_best(pupil: PupilResult) -> float:
    waiting = sum(result.exercise.points for result in pupil.exercises if result.waiting)
    return (pupil.mark or 0) + 20 * waiting / pupil.maximum
