"""Long answers that are those of the correction, names included."""

import math
from collections import Counter
from collections.abc import Iterator

from autograder.kit.exercices.exercice import Redaction
from autograder.reports.copying.copies import LONG_PROSE, Answer, Copy
from autograder.reports.copying.fact import Exhibit, Fact, where

# In tokens. A shorter function has too few ways of being written to say anything.
_LONG = 30
# All the code of a copy, when none of it differs.
_WHOLE = 70
# Each time an answer grows by so many tokens, half as many pupils find it unaided.
_HALVING = 10
_UNLIKELY = 1 / 300


def from_the_correction(copies: list[Copy]) -> Iterator[Fact]:
    whole = {copy for copy in copies if _is_whole(copy)}
    # What many classmates have, say from the board, is no surprise in one more copy.
    others = [copy for copy in copies if copy not in whole]
    answered = Counter(name for copy in others for name in _long(copy))
    found = Counter(name for copy in others for name, a in _long(copy).items() if _same_code(a))
    for copy in copies:
        long = _long(copy)
        odds = [
            max(0.5 ** (answer.given.size / _HALVING), (found[name] - 1) / (answered[name] or 1))
            for name, answer in long.items()
            if _same_code(answer)
        ]
        chance = math.comb(len(long), len(odds)) * math.prod(odds)
        if copy in whole or chance < _UNLIKELY or any(map(_same_prose, copy.answers.values())):
            exhibits = tuple(
                _exhibit(copy, answer)
                for answer in copy.answers.values()
                if _same_prose(answer) or (_chosen(answer) and _same_code(answer))
            )
            yield Fact(
                "corrige", (copy,), f"Même réponse que le corrigé {where(exhibits)}.", exhibits
            )


def _chosen(answer: Answer) -> int:
    """The correction's size if it leaves room for choice: a value or a puzzle leaves none."""
    free = answer.result.exercise.points and answer.expected.names - answer.supplied.names
    return answer.expected.size if free else 0


def _long(copy: Copy) -> dict[str, Answer]:
    return {name: answer for name, answer in copy.answers.items() if _chosen(answer) >= _LONG}


def _is_whole(copy: Copy) -> bool:
    exercises = (result.exercise for pupil in copy.pupils for result in pupil.exercises)
    answers = [
        copy.answers.get(exercise.nom)
        for exercise in exercises
        if exercise.points and not isinstance(exercise, Redaction)
    ]
    same = [answer for answer in answers if answer and _same_code(answer)]
    return len(same) == len(answers) and sum(map(_chosen, same)) >= _WHOLE


def _same_code(answer: Answer) -> bool:
    return answer.given.code == answer.expected.code


def _same_prose(answer: Answer) -> bool:
    prose = answer.expected.prose if answer.cell.role == "written" else ""
    return len(prose) >= LONG_PROSE and prose in answer.given.prose


def _exhibit(copy: Copy, answer: Answer) -> Exhibit:
    sides = (copy.label, answer.result.answer), ("Le corrigé", answer.correction)
    return Exhibit(answer.result, "", sides)
