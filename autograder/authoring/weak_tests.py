"""Sows simple slips in a solution, and tells of those that its tests let through."""

import ast
import copy
import itertools
import time
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.authoring.mutation import Slip, mutants
from autograder.authoring.trial import Trial
from autograder.kit.exercices.fonction import Fonction, Programme
from autograder.kit.expliquer.cas import Cas, Essai, identiques

_MOST_SLIPS = 14
# Of computing, for one exercise: a test that reads a whole novel takes as long for each slip.
_SECONDS = 5
_MOST_NEIGHBOURS = 150
_LONGEST_CASE = 200


def weak_tests(trial: Trial, name: str) -> list[str]:
    """A slip may be harmless: one is reported with a call that shows it, or when many survive."""
    exercise = trial.assignment.tp.exercices[name]
    if not isinstance(exercise, Fonction) or name not in trial.passed or not exercise.points:
        return []
    try:
        found = list(mutants(trial.solutions[name], slips=True))
    except SyntaxError:
        return []
    plain = _spread([one for one in found if not one[0].move])
    slips = plain + _spread([one for one in found if one[0].move])[: _MOST_SLIPS // 2]
    hidden, deadline = trial.assignment.hidden[name], time.process_time() + _SECONDS
    opening = f"Les tests de `{name}` sont trop faibles : ils acceptent"
    with trial.replacing(name) as answering:
        tried = itertools.takewhile(lambda _: time.process_time() < deadline, slips)
        survivors = [s for s in tried if exercise.juger(answering(s[1]), hidden).etat == "juste"]
        cases = _neighbours(exercise, hidden or (), trial.solutions[name]) if survivors else []
        right = exercise.jouer(answering(trial.solutions[name]), cases) if cases else []
        for slip, code in survivors if right else ():
            for good, bad in zip(right, exercise.jouer(answering(code), cases), strict=False):
                if _ended(good) and not (_ended(bad) and identiques(bad.obtenu, good.obtenu)):
                    call = f"{name}({', '.join(map(repr, good.arguments))})"
                    return [
                        f"{opening} {slip}. Un test de `{call}` le révélerait, si l’énoncé permet "
                        "cet appel."
                    ]
    survivors = [survivor for survivor in survivors if survivor in plain]
    if len(survivors) * (2 if right else 3) <= len(plain):
        return []
    count = f"{len(survivors)} des {len(plain)} erreurs essayées"
    return [f"{opening} {count}, par exemple {survivors[0][0]}."]


def _spread(slips: list[tuple[Slip, str]]) -> list[tuple[Slip, str]]:
    return slips[:: len(slips) // _MOST_SLIPS + 1]


def _ended(essai: Essai) -> bool:
    return essai.incident is None and not essai.observation.trop_long


def _neighbours(exercise: Fonction, hidden: Sequence[Cas], solution: str) -> list[Cas]:
    """Calls one step away from the tests, shortest first; none if several results may be right."""
    cases = [*exercise.exemples, *hidden]
    if (
        exercise.accepte
        or isinstance(exercise, Programme)
        or any(type(c) is not Cas for c in cases)
    ):
        return []
    calls = [case.arguments for case in cases if len(repr(case.arguments)) < _LONGEST_CASE]
    constants = [n.value for n in ast.walk(ast.parse(solution)) if isinstance(n, ast.Constant)]
    found = {}
    for call in calls[:12]:
        pool = [*_leaves(call), *constants]
        for rank, argument in enumerate(call):
            peers = [other[rank] for other in calls if len(other) > rank]
            for value in _nearby(argument, pool):
                if not (len(peers) > 1 and all(map(_is_sorted, peers))) or _is_sorted(value):
                    varied = (*call[:rank], value, *call[rank + 1 :])
                    found[repr(varied)] = varied
    texts = sorted(found, key=len)
    return [
        Cas(*found[text], attendu=None) for text in texts[:: len(texts) // _MOST_NEIGHBOURS + 1]
    ]


def _is_sorted(value: Any) -> bool:
    try:
        return isinstance(value, list) and value == sorted(value)
    except TypeError:
        return False


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaves(part)
    else:
        yield value


def _nearby(value: Any, pool: list[Any]) -> Iterator[Any]:
    if type(value) in (int, float):
        others = [n for n in pool if type(n) in (int, type(value)) and abs(n) <= abs(value) + 100]
        yield from (n for n in (value - 1, value + 1, *others) if n >= 0 or value < 0)
    elif isinstance(value, str | list | tuple) and value:
        sequence: Any = value
        yield from (sequence[::-1], sequence + sequence[:1], sequence + sequence[-1:])
        yield from (sequence[1:], sequence[:-1]) if len(value) > 1 else ()
    elif isinstance(value, dict) and value:
        yield dict(reversed(value.items()))
        yield dict.fromkeys(value, next(iter(value.values())))
    if isinstance(value, list | dict):
        for key in list(value if isinstance(value, dict) else range(len(value)))[:3]:
            for part in () if isinstance(value[key], str | tuple) else _nearby(value[key], pool):
                varied = copy.copy(value)
                varied[key] = part
                yield varied
