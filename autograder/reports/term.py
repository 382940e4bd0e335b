"""A class over all its TP: each pupil's marks in order, where they are heading, who is slipping."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import recent_results
from autograder.classroom.results import ClassResults, PupilResult
from autograder.intake.names import words
from autograder.reports.rendering import shown_mark
from autograder.tp.errors import UserError
from autograder.tp.text import counted, french_number, listed, rounded

# In points out of 20. docs/notes.md states these rules.
TREND = 2
FALL = 3
LOW = 8
_RECENT = 3
_ENOUGH_PEERS = 4


@dataclass(frozen=True)
class Course:
    """One pupil's term. `results` has an entry for each TP that knows the pupil, in order."""

    student: str
    name: str
    coefficients: Mapping[str, float]
    results: dict[str, PupilResult] = field(default_factory=dict)

    def on(self, tp: str) -> PupilResult:
        """Even for a TP that does not know the pupil."""
        unknown = PupilResult(self.name, "absente", self.student, departed=self.departed)
        return self.results.get(tp, unknown)

    @property
    def marks(self) -> dict[str, float]:
        return {tp: one.mark for tp, one in self.results.items() if one.mark is not None}

    @property
    def settled(self) -> dict[str, float]:
        """A provisional mark makes no trend."""
        return {tp: mark for tp, mark in self.marks.items() if not self.results[tp].provisional}

    @property
    def mean(self) -> float | None:
        weights = [self.coefficients[tp] for tp in self.marks]
        return rounded(statistics.fmean(self.marks.values(), weights)) if any(weights) else None

    @property
    def provisional(self) -> bool:
        return any(one.provisional and self.coefficients[tp] for tp, one in self.results.items())

    @property
    def departed(self) -> bool:
        return any(one.departed for one in self.results.values())

    @property
    def change(self) -> float | None:
        return change_in(list(self.settled.values()))


@dataclass(frozen=True, eq=False)
class Term:
    classroom: Classroom
    # In the order in which they were first graded.
    tps: list[ClassResults]
    # By TP, why it could not be read.
    left_out: dict[str, str]

    @cached_property
    def courses(self) -> list[Course]:
        """The class list first. A copy that is nobody's yet makes no pupil."""
        coefficients = {results.tp: results.coefficient for results in self.tps}
        courses: dict[str, Course] = {}
        for results in self.tps:
            for pupil in (pupil for pupil in results.pupils if pupil.matched):
                new = Course(pupil.student, pupil.name, coefficients)
                courses.setdefault(pupil.student, new).results[results.tp] = pupil
        on_the_list = len(self.tps[0].roster) if self.tps else 0
        found = list(courses.values())
        return found[:on_the_list] + sorted(found[on_the_list:], key=lambda one: words(one.name))

    @cached_property
    def means(self) -> dict[str, float]:
        """The class's, for each TP that has a mark."""
        marks = {r.tp: [c.marks[r.tp] for c in self.courses if r.tp in c.marks] for r in self.tps}
        return {tp: mean for tp, given in marks.items() if (mean := mean_of(given)) is not None}

    @property
    def mean(self) -> float | None:
        return mean_of([c.mean for c in self.courses if c.mean is not None and not c.departed])

    @property
    def change(self) -> float | None:
        waiting = {r.tp for r in self.tps if any(p.provisional and p.matched for p in r.pupils)}
        return change_in([mean for tp, mean in self.means.items() if tp not in waiting])

    @cached_property
    def slipping(self) -> list[tuple[Course, list[str]]]:
        """With the reasons, the lowest mean first."""
        found = [
            (course, list(self._worries(course))) for course in self.courses if not course.departed
        ]
        return sorted((pair for pair in found if pair[1]), key=lambda pair: pair[0].mean or 0)

    def _worries(self, course: Course) -> Iterator[str]:
        tps, marks = list(course.settled), list(course.settled.values())
        before = mean_of(marks[-1 - _RECENT : -1])
        steady = len(marks) > 2 and all(marks[n] < marks[m] for m, n in pairwise((-3, -2, -1)))
        steady = steady and (course.change or 0) <= -TREND
        if steady and self._stands_out(course, marks[-3] - marks[-1], tps[-3:-2], tps[-1]):
            yield f"Deux baisses de suite : {', puis '.join(map(french_number, marks[-3:]))}."
        elif before is not None and self._stands_out(
            course, before - marks[-1], tps[-1 - _RECENT : -1], tps[-1]
        ):
            fall = counted(round(before - marks[-1], 2), "point")
            earlier = "la précédente" if len(marks) == 2 else "la moyenne des précédentes"
            yield f"Sa dernière note, {french_number(marks[-1])}, perd {fall} sur {earlier}."
        if len(marks) > 1 and max(marks[-2:]) < LOW:
            last_two = listed([french_number(mark) for mark in marks[-2:]])
            yield f"Ses deux dernières notes sont inférieures à {LOW} : {last_two}."
        if missed := self._missed(course):
            yield f"Aucune copie aux {missed} derniers TP."

    def _stands_out(self, course: Course, fall: float, earlier: list[str], last: str) -> bool:
        """A harder TP lowers everyone: a fall counts if it clearly exceeds the others'."""
        peers = [
            statistics.fmean(other.settled[tp] for tp in earlier) - other.settled[last]
            for other in self.courses
            if other is not course and {*earlier, last} <= other.settled.keys()
        ]
        usual = statistics.median(peers) if len(peers) >= _ENOUGH_PEERS else 0
        return round(fall, 2) >= FALL and round(fall - usual, 2) >= TREND

    def _missed(self, course: Course) -> int:
        """How many of the last TP have no copy, if two or more. An exemption is passed over."""
        count = 0
        for results in reversed(self.tps):
            count += shown_mark(course.on(results.tp)) == "Abs"
            if course.on(results.tp).state != "absente":
                break
        return count if count > 1 else 0


def load_term(classroom: Classroom, *current: ClassResults) -> Term:
    """`current` are spared a reading."""
    tps, left_out, known = [], {}, {results.tp: results for results in current}
    with classroom.reading() as store:
        register = store.register()
        for tp in dict.fromkeys([*register.records, *known]):
            try:
                tps.append(known.get(tp) or recent_results(classroom, store, register, tp))
            except UserError as error:
                left_out[tp] = str(error)
    return Term(classroom, tps, left_out)


def mean_of(marks: Sequence[float]) -> float | None:
    return rounded(statistics.fmean(marks)) if marks else None


def change_in(marks: Sequence[float]) -> float | None:
    """The last mark, against the mean of the few before it."""
    before = mean_of(marks[-1 - _RECENT : -1])
    return None if before is None else round(marks[-1] - before, 2)
