"""Which exercises of the practice series to advise, from the causes confirmed in a copy."""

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

_MOST = 3
_BY_NAME = {item.name: item for item in ITEMS}


@dataclass(frozen=True)
class Advice:
    item: Item
    # The answers that call for it.
    after: tuple[ExerciseResult, ...]


def practice_for(pupil: PupilResult, results: ClassResults) -> list[Advice]:
    """For each confirmed cause, its question, and an exercise on the answer's theme."""
    marked = [result for result in pupil.exercises if result.exercise.points]
    caused = [
        r for r in marked if r.state in ("faux", "erreur", "trop_long") and r.verdict.diagnostic
    ]
    done = {result.exercise.nom for result in marked if result.state == "juste"}
    seen = {result.exercise.nom for result in marked if result.state != "non_traite"}
    mark = pupil.mark or 0
    level = WITH_BLANKS if mark < 10 else GUIDED if mark < 15 else FROM_SPECIFICATION

    def ladder(result: ExerciseResult) -> list[Item]:
        """The exercises on this answer's theme: new ones first, from the nearest to the level."""
        theme = _theme(result, results)
        own = [i for i in ITEMS if i.family.name == theme and i.level and i.name not in done]
        return sorted(own, key=lambda item: (item.name in seen, abs((item.level or 0) - level)))

    exercises = _commonest([(item, r) for r in caused for item in ladder(r)[:1]])
    questions = _commonest([(item, r) for r in caused for item in _remedies(r, seen)])
    chosen = [*exercises[:2], *questions[:1], *exercises[2:], *questions[1:]]
    return sorted(chosen[:_MOST], key=lambda advice: advice.item.number)


def class_practice(results: ClassResults) -> list[tuple[Item, int]]:
    """Those advised to the most pupils, and to how many."""
    given = (advice for pupil in results.graded for advice in practice_for(pupil, results))
    counts = Counter(advice.item.name for advice in given)
    return [(_BY_NAME[name], count) for name, count in counts.most_common(_MOST)]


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
