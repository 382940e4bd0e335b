"""The best use that a pupil can make of another paper's answers, judged by the kit."""

import functools
from dataclasses import dataclass
from random import Random

from autograder.authoring.bank.cases import program
from autograder.authoring.bank.exam.notebook import exercises
from autograder.authoring.bank.exam.plan import USUAL_MINUTES, make_plan
from autograder.authoring.bank.exam.spreading import spread, stakes_of
from autograder.authoring.bank.model import Exercise
from autograder.authoring.bank.practice.series import solved_cores
from tests.bank.test_families import share


@dataclass(frozen=True, eq=False)
class Paper:
    exercises: list[Exercise]
    points: list[float]
    families: list[str]
    stakes: dict[str, float]


def draw(seed, versions, themes=(), minutes=USUAL_MINUTES, after=()):
    """As `create_exam` does, without writing anything."""
    plan = make_plan(themes, minutes, Random(f"plan {seed}"))
    outsiders = [dict.fromkeys(solved_cores(), 0), *(paper.stakes for paper in after)]
    return [
        Paper(
            exercises(plan, rules, f"{seed} {number}"),
            [slot.points for slot in plan.slots],
            [slot.family.name for slot in plan.slots],
            stakes_of(plan.slots, rules),
        )
        for number, rules in enumerate(spread(plan.slots, versions, outsiders, Random(seed)))
    ]


def earned(source, target):
    return sum(
        points * max(_share(exercise, answer) for answer in source.exercises)
        for exercise, points in zip(target.exercises, target.points, strict=True)
    )


def lines_of(paper):
    """In the functions that the pupil writes."""
    written = (
        e for e, f in zip(paper.exercises, paper.families, strict=True) if f == e.rule.pattern
    )
    return sum(one.solution.count("\n") - 1 for one in written)


_program = functools.cache(program)


def _share(exercise, answer):
    if bool(exercise.faulty) != bool(answer.faulty):
        return 0
    if not exercise.faulty:
        # The kit is slow to say no: spare it the answers that pass under half of the cases.
        run, missed = _program(answer.solution, exercise.modifies), 0
        for case in exercise.hidden:
            missed += run(*map(_copied, case.arguments)) != case.expected
            if 2 * missed > len(exercise.hidden):
                return 0
    return share(exercise, answer.solution)


def _copied(value):
    return value.copy() if isinstance(value, dict | list) else value
