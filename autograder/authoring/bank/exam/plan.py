"""What all the versions of a test share: its themes, levels, names and points."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from anyascii import anyascii

from autograder.authoring.bank.families import FAMILIES, PATTERNS
from autograder.authoring.bank.families.faults import Derived
from autograder.authoring.bank.family import Family, Pattern
from autograder.authoring.bank.model import (
    FROM_SPECIFICATION,
    GUIDED,
    LEVEL_NAMES,
    WITH_BLANKS,
    Rule,
)
from autograder.tp.errors import UserError
from autograder.tp.text import counted

TOTAL = 20
USUAL_MINUTES, FEWEST_MINUTES, MOST_MINUTES = 55, 15, 120
# The rest goes to opening the notebook and handing it in.
_WORKING_SHARE = 0.92
# Beyond that, a theme has too few rules to keep versions apart.
_MOST_OF_A_THEME = 2
_MINUTES_OF_CREDIT = 6
# The function to write, where the theme's own name will not do.
_FUNCTIONS = {
    "modifier": "mettre_a_jour",
    "sommer": "calculer",
    "enregistrements": "choisir",
    "table": "classer",
    "corriger": "a_corriger",
}


@dataclass(frozen=True)
class Slot:
    """One exercise of the test, before a version gives it a rule."""

    name: str
    family: Family
    # Whose function is to be written, mended or tested.
    pattern: Pattern
    level: int
    points: float
    twists: int

    @property
    def minutes(self) -> int:
        return self.family.minutes[self.level - 1]

    @property
    def label(self) -> str:
        return f"{self.family.title} ({LEVEL_NAMES[self.level]}, {counted(self.points, 'point')})"

    @property
    def rules(self) -> list[Rule]:
        """All equally hard."""
        kind = self.pattern.name, self.twists
        return [rule for rule in self.family.rules if (rule.pattern, rule.twists) == kind]


@dataclass(frozen=True)
class Plan:
    slots: tuple[Slot, ...]
    # Fewer than were asked for, if the themes cannot fill them.
    minutes: int


def read_themes(typed: Iterable[str]) -> list[str]:
    """From names or titles, as a teacher types them."""
    known = {_plain(text): name for name, one in FAMILIES.items() for text in (name, one.title)}
    themes = []
    for part in filter(str.strip, re.split("[,;]", ",".join(typed))):
        for word in [part] if _plain(part) in known else part.split():
            if _plain(word) not in known:
                raise UserError(
                    f"Le thème « {word} » est inconnu : choisissez parmi {', '.join(FAMILIES)}."
                )
            themes.append(known[_plain(word)])
    return [name for name in FAMILIES if name in themes]


def _plain(text: str) -> str:
    return re.sub(r"\W", "", anyascii(text).lower()).removesuffix("s")


def make_plan(themes: Sequence[str], minutes: int, dice: Random) -> Plan:
    """Every theme given has an exercise. With none given, they are drawn."""
    if not FEWEST_MINUTES <= minutes <= MOST_MINUTES:
        raise UserError(f"Un contrôle dure de {FEWEST_MINUTES} à {MOST_MINUTES} minutes.")
    budget = minutes * _WORKING_SHARE
    families = _families(themes, budget, dice)
    levels = _levels(families, budget)
    spent = [family.minutes[level - 1] for family, level in zip(families, levels, strict=True)]
    needed = 5 * math.ceil(sum(spent) / _WORKING_SHARE / 5)
    if sum(spent) > budget:
        raise UserError(
            f"Ces thèmes demandent au moins {needed} minutes : retirez-en, ou allongez le contrôle."
        )
    slots: list[Slot] = []
    for family, level, points in zip(families, levels, _points(spent), strict=True):
        rank = 1 + sum(slot.family is family for slot in slots)
        name = _FUNCTIONS.get(family.name, family.name) + f"_{rank}" * (rank > 1)
        shown = [slot.pattern for slot in slots if slot.family is not slot.pattern]
        pattern = _pattern(family, themes, families, shown, dice)
        slots.append(Slot(name, family, pattern, level, points, _twists(family, pattern, dice)))
    return Plan(tuple(slots), min(minutes, needed))


def _families(themes: Sequence[str], budget: float, dice: Random) -> list[Family]:
    """In the order of the course."""
    pool = [FAMILIES[name] for name in themes or FAMILIES]
    chosen: list[Family] = []
    for family in dice.sample(pool, len(pool)) * _MOST_OF_A_THEME:
        fits = sum(one.minutes[GUIDED - 1] for one in (*chosen, family)) <= budget
        if fits or len(chosen) < max(len(themes), 2):
            chosen.append(family)
    return sorted(chosen, key=pool.index)


def _levels(families: Sequence[Family], budget: float) -> list[int]:
    """Help dwindles from the first exercise to the last, as far as time allows."""
    count = len(families)
    ends = max(1, count // 4)
    levels = [WITH_BLANKS] * ends + [GUIDED] * (count - 2 * ends) + [FROM_SPECIFICATION] * ends

    def spent() -> int:
        return sum(one.minutes[level - 1] for one, level in zip(families, levels, strict=True))

    while spent() > budget and max(levels) > WITH_BLANKS:
        levels[levels.index(max(levels))] -= 1
    for rank in reversed(range(1, count)):
        if levels[rank] < min([*levels[rank + 1 :], FROM_SPECIFICATION]):
            levels[rank] += 1
            levels[rank] -= spent() > budget
    return levels


def _points(minutes: Sequence[int]) -> list[float]:
    """In halves. They grow more slowly than the time, so that easy exercises still count."""
    weights = [one + _MINUTES_OF_CREDIT for one in minutes]
    halves = [1] * len(minutes)
    for _ in range(2 * TOTAL - len(minutes)):
        halves[max(range(len(minutes)), key=lambda n: weights[n] / (halves[n] + 0.5))] += 1
    return [half / 2 if half % 2 else half // 2 for half in halves]


def _pattern(
    family: Family,
    themes: Sequence[str],
    written: Sequence[Family],
    shown: Sequence[Family],
    dice: Random,
) -> Pattern:
    """Supplied code should be about what was taught, and show the way to no other exercise."""
    if not isinstance(family, Derived):
        return PATTERNS[family.name]
    patterns = dice.sample(family.patterns, len(family.patterns))
    return min(patterns, key=lambda one: (one in shown, one in written, one.name not in themes))


def _twists(family: Family, pattern: Pattern, dice: Random) -> int:
    """The difficulty that has the most rules, to keep versions apart."""
    cores = {rule.core: rule.twists for rule in family.rules if rule.pattern == pattern.name}
    counts = Counter(cores.values())
    return dice.choice([twists for twists in counts if counts[twists] == max(counts.values())])
