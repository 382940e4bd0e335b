"""What a correction shows, by the way it behaves, to be no part of its exercise."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from autograder.grading.inputs import Steps, text_of
from autograder.grading.shapes import is_number, parts_of
from autograder.grading.traits import NEGATIVE, TIE, UNSORTED
from autograder.kit.expliquer.cas import Cas, Essai, identiques


@dataclass(frozen=True)
class Probe:
    """A case that nobody wrote, and what sets it apart from the examples."""

    steps: Steps
    traits: tuple[str, ...]
    case: Cas

    @property
    def text(self) -> str:
        return text_of(self.steps)

    def has(self, *traits: str) -> bool:
        return any(trait.startswith(traits) for trait in self.traits)


def preconditions(
    probes: Sequence[Probe], correction: Callable[[list[Cas]], list[Essai]]
) -> list[str]:
    """The traits that are not worth a question. `probes` hold the correction's results."""

    def depends_on(change: Callable[[Any], Any], cases: list[Cas]) -> bool:
        twins = [Cas(*map(change, case.arguments), attendu=case.attendu) for case in cases]
        return not all(identiques(one.obtenu, one.attendu) for one in correction(twins))

    calls = [probe for probe in probes if type(probe.case) is Cas]
    # A search or a merge: its examples are sorted, and so must its data be.
    unsorted = [p.case for p in calls if p.has(UNSORTED) and len(p.case.arguments) > 1]
    # A sort that leaves equals in no set order has no rule about them for pupils to follow.
    tied = [probe.case for probe in calls if probe.has(TIE)]
    anyhow = {kept for case in tied for kept in _orders_kept(case)} == {True, False}
    found = {
        UNSORTED: bool(unsorted) and depends_on(_in_order, unsorted),
        TIE: anyhow and depends_on(lambda v: v[::-1] if type(v) is list else v, tied),
    }
    # A count: to the correction, fewer than none is the same as none.
    for trait in {one for probe in calls for one in probe.traits if one.startswith(NEGATIVE)}:
        cases, rank = [p.case for p in calls if trait in p.traits], int(trait.split()[-1])
        if all(type(case.arguments[rank]) is int for case in cases):
            found[trait] = not depends_on(lambda v: max(v, 0) if type(v) is int else v, cases)
    return [trait for trait, holds in found.items() if holds]


def _in_order(value: Any) -> Any:
    with contextlib.suppress(TypeError):
        if isinstance(value, list | tuple):
            return type(value)(sorted(value))
    return value


def _orders_kept(case: Cas) -> Iterator[bool]:
    """For neighbours of a sorted table that share a number, whether they came in that order."""
    table = next((one for one in case.arguments if type(one) is list), [])
    for one, other in pairwise(case.attendu if type(case.attendu) is list else ()):
        shared = zip(parts_of(one), parts_of(other), strict=False)
        single = table.count(one) == table.count(other) == 1
        if single and any(a == b and is_number(a) for a, b in shared):
            yield table.index(one) < table.index(other)
