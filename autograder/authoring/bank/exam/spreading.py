"""Gives each version its rules, so that no version's answers are worth much in another.

An answer to another core earns nothing (`cases.Chooser` sees to it). So all that a version's
answers can earn elsewhere, under any names, is the points of the cores that the two share.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from autograder.authoring.bank.exam.plan import TOTAL, Slot
from autograder.authoring.bank.families.faults import Debugging
from autograder.authoring.bank.model import Rule
from autograder.tp.errors import UserError

# The points of a paper's exercises, by core.
Stakes = Mapping[str, float]

HALF = TOTAL / 2
_STARTS = 12
# What two different tests may share without it weighing on the draw.
_HARMLESS = 4
_FORBIDDEN = 1e9


def stakes_of(slots: Sequence[Slot], rules: Sequence[Rule]) -> dict[str, float]:
    return {rule.core: slot.points for slot, rule in zip(slots, rules, strict=True)}


def exposure(one: Stakes, other: Stakes) -> float:
    """The most that the answers to either paper can earn in the other."""
    shared = one.keys() & other.keys()
    return max(sum(one[core] for core in shared), sum(other[core] for core in shared))


def spread(
    slots: Sequence[Slot], count: int, outsiders: Sequence[Stakes], dice: Random
) -> list[list[Rule]]:
    """Versions share under half of the points, and with `outsiders` too if that can be done."""
    search = _Search(slots, outsiders, dice)
    versions: list[list[Rule]] = []
    used: Counter[Rule] = Counter()
    first_slip = dice.randrange(1000)
    for made in range(count):
        cores = search.next_version()
        if cores is None:
            raise UserError(
                f"Ce contrôle a trop peu d’exercices différents pour {count} versions : "
                f"demandez-en environ {made}, ou allongez-le avec plus de thèmes."
            )
        rules = []
        for slot, core in zip(slots, cores, strict=True):
            # Where a core must serve again, its details change.
            alike = [rule for rule in slot.rules if rule.core == core]
            rules.append(min(dice.sample(alike, len(alike)), key=used.__getitem__))
        used.update(rules)
        # Neighbouring versions never have the same bug to find.
        versions.append(
            [
                replace(rule, slip=first_slip + made)
                if isinstance(slot.family, Debugging)
                else rule
                for slot, rule in zip(slots, rules, strict=True)
            ]
        )
    return versions


class _Papers:
    """Indexed by core: the search compares thousands of drafts with each."""

    def __init__(self, papers: Sequence[Stakes] = ()) -> None:
        self._holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
        self._count = 0
        for stakes in papers:
            self.add(stakes)

    def add(self, stakes: Stakes) -> None:
        for core, points in stakes.items():
            self._holders[core].append((self._count, points))
        self._count += 1

    def exposures(self, stakes: Stakes) -> Iterator[float]:
        """As `exposure`, with each paper."""
        ours, theirs = [0.0] * self._count, [0.0] * self._count
        for core, points in stakes.items():
            for paper, its_points in self._holders[core]:
                ours[paper] += points
                theirs[paper] += its_points
        return filter(None, map(max, ours, theirs))


class _Search:
    def __init__(self, slots: Sequence[Slot], outsiders: Sequence[Stakes], dice: Random) -> None:
        self._slots, self._dice = slots, dice
        self._siblings, self._outsiders = _Papers(), _Papers(outsiders)
        self._cores = [list(dict.fromkeys(rule.core for rule in slot.rules)) for slot in slots]

    def next_version(self) -> list[str] | None:
        best = min((self._descend() for _ in range(_STARTS)), key=self._cost)
        if self._cost(best) >= _FORBIDDEN:
            return None
        self._siblings.add(self._stakes(best))
        return best

    def _descend(self) -> list[str]:
        """From a draw, changes one exercise at a time for as long as that helps."""
        cores = [self._dice.choice(choices) for choices in self._cores]
        cost, before = self._cost(cores), float("inf")
        while cost < before:
            before = cost
            for rank in self._dice.sample(range(len(cores)), len(cores)):
                for core in self._cores[rank]:
                    other = [*cores[:rank], core, *cores[rank + 1 :]]
                    if (its_cost := self._cost(other)) < cost:
                        cores, cost = other, its_cost
        return cores

    def _stakes(self, cores: Sequence[str]) -> Stakes:
        return {core: slot.points for slot, core in zip(self._slots, cores, strict=True)}

    def _cost(self, cores: Sequence[str]) -> float:
        stakes = self._stakes(cores)
        cost = _FORBIDDEN * (len(cores) - len(stakes))
        for shared in self._siblings.exposures(stakes):
            cost += shared**4 + _FORBIDDEN * (shared >= HALF)
        for shared in self._outsiders.exposures(stakes):
            cost += max(shared - _HARMLESS, 0) ** 4 + _FORBIDDEN / 1e4 * (shared >= HALF)
        return cost
