"""Which exercises of the practice series to advise, from what a copy got wrong."""

import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.authoring.bank.model import FROM_SPECIFICATION, GUIDED, WITH_BLANKS
from autograder.authoring.bank.practice.series import ITEMS, Item
from autograder.authoring.bank.recognition import theme_of
from autograder.classroom.results import ClassResults, ExerciseResult, PupilResult
from autograder.kit.exercices.assertions import Assertions
from autograder.kit.exercices.exercice import Redaction
from autograder.kit.exercices.jeu_de_tests import JeuDeTests
from autograder.tp.markers import solution_of

_FEWEST, _MOST = 2, 3
_BY_NAME = {item.name: item for item in ITEMS}


@dataclass(frozen=True)
class Advice:
    item: Item
    # The answers that call for it; none if it is there to go further.
    after: tuple[ExerciseResult, ...]


def practice_for(pupil: PupilResult, results: ClassResults) -> list[Advice]:
    """Nothing after a TP that has nothing in common with the series."""
    marked = [result for result in pupil.exercises if result.exercise.points]
    missed = [result for result in marked if result.state not in ("juste", "a_noter")]
    done = {result.exercise.nom for result in marked if result.state == "juste"}
    seen = {result.exercise.nom for result in marked if result.state != "non_traite"}
    level = _level(pupil.mark or 0)

    def ladder(result: ExerciseResult, level: int) -> list[Item]:
        """The exercises on this answer's theme: new ones first, from the nearest to this level."""
        theme = _theme(result, results)
        own = [i for i in ITEMS if i.family.name == theme and i.level and i.name not in done]
        return sorted(own, key=lambda item: (item.name in seen, abs((item.level or 0) - level)))

    # An answer that was tried says more than a blank one, which time alone may explain.
    tried = [result for result in missed if result.state != "non_traite"]
    blank = [result for result in missed if result.state == "non_traite"]
    exercises = _commonest([(item, r) for r in tried for item in ladder(r, level)[:1]])
    questions = _commonest([(item, r) for r in tried for item in _remedies(r, seen)])
    untried = [Advice(item, (r,)) for r in blank for item in ladder(r, level)[:1]]
    chosen = _distinct([*exercises[:2], *questions[:1], *exercises[2:], *questions[1:], *untried])
    if len(chosen) < _FEWEST:
        more = [Advice(item, (r,)) for r in missed for item in ladder(r, level)]
        more += [Advice(i, ()) for r in marked[::-1] for i in ladder(r, FROM_SPECIFICATION)[:1]]
        more += [Advice(i, ()) for r in marked[::-1] for i in ladder(r, FROM_SPECIFICATION)]
        chosen = _distinct([*chosen, *more])[:_FEWEST]
    return sorted(chosen[:_MOST], key=lambda advice: advice.item.number)


def class_practice(results: ClassResults) -> list[tuple[Item, int]]:
    """Those advised to the most pupils, for their mistakes if they made any, and to how many."""
    given = [advice for pupil in results.graded for advice in practice_for(pupil, results)]
    remedial = Counter(advice.item.name for advice in given if advice.after)
    counts = Counter(advice.item.name for advice in given)
    ranked = sorted(counts, key=lambda name: (-remedial[name], -counts[name], name))
    return [(_BY_NAME[name], counts[name]) for name in ranked[:_MOST]]


def _level(mark: float) -> int:
    return WITH_BLANKS if mark < 10 else GUIDED if mark < 15 else FROM_SPECIFICATION


def _theme(result: ExerciseResult, results: ClassResults) -> str | None:
    exercise = result.exercise
    item = _BY_NAME.get(exercise.nom)
    if item is not None and item.title == exercise.titre:
        return item.family.name
    if isinstance(exercise, Assertions | JeuDeTests):
        return "tester"
    if isinstance(exercise, Redaction):
        return None
    return _theme_in(results.assignment.answer_cell(exercise.nom).text)


@functools.cache
def _theme_in(correction: str) -> str | None:
    return theme_of(solution_of(correction))


def _remedies(result: ExerciseResult, seen: set[str]) -> Iterator[Item]:
    diagnosis = result.verdict.diagnostic
    return (item for item in ITEMS if diagnosis in item.remedies and item.name not in seen)


def _commonest(calls: list[tuple[Item, ExerciseResult]]) -> list[Advice]:
    """Among equals, in the order of the TP: its first exercises are its foundations."""
    answers: dict[str, list[ExerciseResult]] = {}
    for item, result in calls:
        answers.setdefault(item.name, []).append(result)
    advice = [Advice(_BY_NAME[name], tuple(after)) for name, after in answers.items()]
    return sorted(advice, key=lambda one: -len(one.after))


def _distinct(advice: list[Advice]) -> list[Advice]:
    first: dict[str, Advice] = {}
    for one in advice:
        first.setdefault(one.item.name, one)
    return list(first.values())
