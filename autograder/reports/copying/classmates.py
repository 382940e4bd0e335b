"""Copies that share wrong code or prose, beyond what chance does in this very class.

Beginners often make the same slip in the same words, and how often depends on the TP. So a
coincidence is weighed against those of the other pupils. The weights only choose what to show.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.reports.copying.copies import LONG_PROSE, Answer, Copy
from autograder.reports.copying.fact import Exhibit, Fact, where
from autograder.reports.copying.identical import identical_copies
from autograder.reports.copying.reading import plain_words, vocabulary
from autograder.tp.text import counted

# What more copies share is a common mistake, or comes from the board.
_RARE = 5
# In tokens.
_SHORTEST, _USUAL, _HALVING = 10, 40, 12
# Until the class shows otherwise, one pair of wrong answers in so many is the same.
_PRIOR = 100
_PER_ODD_NAME, _ODD_NAMES = 1 / 30, 3
_UNLIKELY = 1 / 2000

Pair = tuple[Copy, Copy]


@dataclass(frozen=True)
class _Shared:
    exercise: str
    holders: tuple[Copy, ...]
    remark: str
    # That two independent pupils would share it; 0 for prose.
    chance: float = 0.0


def between_classmates(copies: list[Copy]) -> Iterator[Fact]:
    wrong = {copy: _wrong_answers(copy) for copy in copies}
    shared: dict[Pair, dict[str, _Shared]] = defaultdict(dict)
    for one in sorted([*_wrong_code(wrong), *_prose(copies)], key=lambda one: -one.chance):
        for pair in _strangers(one.holders):
            shared[pair][one.exercise] = one
    linked = []
    for (a, b), found in shared.items():
        occasions = len(wrong[a].keys() & wrong[b].keys() | found.keys())
        chances = sorted(one.chance for one in found.values())
        ways = (math.comb(occasions, n) * math.prod(chances[:n]) for n in range(len(chances) + 1))
        if min(ways) < _UNLIKELY:
            linked.append((a, b))
    twins = [tuple(group) for group in identical_copies(copies) if _strangers(tuple(group))]
    yield from map(_identical, twins)
    told = {pair for group in twins for pair in _strangers(group)}
    for group in _groups(copies, [pair for pair in linked if pair not in told]):
        yield _alike(group, [one for pair in _strangers(group) for one in shared[pair].values()])


def _strangers(copies: tuple[Copy, ...]) -> list[Pair]:
    return [(a, b) for a, b in itertools.combinations(copies, 2) if not a.signed_with(b)]


def _wrong_answers(copy: Copy) -> dict[str, Answer]:
    """The correction's own code fails too when it calls a wrong function: that one is left out."""
    return {
        name: answer
        for name, answer in copy.answers.items()
        if answer.result.verdict.etat in ("faux", "erreur", "trop_long")
        and answer.given.size >= _SHORTEST
        and answer.given.shape != answer.expected.shape
    }


def _wrong_code(wrong: dict[Copy, dict[str, Answer]]) -> Iterator[_Shared]:
    by_shape: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    by_code: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    for copy, answers in wrong.items():
        for name, answer in answers.items():
            by_shape[name, answer.given.shape].append(copy)
            by_code[name, answer.given.code].append(copy)
    per_exercise = Counter(name for answers in wrong.values() for name in answers)
    occasions = sum(math.comb(count, 2) for count in per_exercise.values())
    rare = {
        (name, tuple(holders))
        for (name, _), holders in [*by_shape.items(), *by_code.items()]
        if 1 < len(holders) <= _RARE
    }
    alike = Counter(
        pair for group in by_shape.values() for pair in itertools.combinations(group, 2)
    )
    for name, holders in sorted(rare, key=lambda one: (one[0], [c.label for c in one[1]])):
        elsewhere = alike.total() - sum(alike[pair] for pair in itertools.combinations(holders, 2))
        chance = (elsewhere + 1) / (occasions + _PRIOR)
        given = [wrong[copy][name].given for copy in holders]
        if len({reading.code for reading in given}) > 1:
            remark = "Même code faux, aux noms des variables près."
        else:
            odd = _odd_names(given[0].names, holders, list(wrong))
            chance *= _PER_ODD_NAME ** min(len(odd), _ODD_NAMES)
            remark = "Même code faux."
            if odd:
                quoted = ", ni ".join(f"`{name}`" for name in odd[:_ODD_NAMES])
                remark += f" Aucune autre copie n’emploie {quoted}."
        chance *= 0.5 ** (max(given[0].size - _USUAL, 0) / _HALVING)
        yield _Shared(name, holders, remark, chance)


def _odd_names(names: frozenset[str], holders: tuple[Copy, ...], copies: list[Copy]) -> list[str]:
    known = frozenset().union(
        *(vocabulary(cell.text) for cell in holders[0].assignment.cells),
        *(copy.words for copy in copies if copy not in holders),
    )
    return sorted(name for name in names if vocabulary(name) - known)


def _prose(copies: list[Copy]) -> Iterator[_Shared]:
    holders: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    for copy in copies:
        for name, answer in copy.answers.items():
            if len(answer.given.prose) >= LONG_PROSE:
                holders[name, answer.given.prose].append(copy)
    for (name, prose), group in holders.items():
        if 1 < len(group) <= _RARE and not _is_quoted(prose, group[0]):
            written = group[0].answers[name].cell.role == "written"
            yield _Shared(name, tuple(group), "Même texte." if written else "Mêmes commentaires.")


def _is_quoted(prose: str, copy: Copy) -> bool:
    """From the question, or from the correction, which is another fact."""
    return any(prose in plain_words(cell.text) for cell in copy.assignment.cells)


def _groups(copies: list[Copy], pairs: list[Pair]) -> list[tuple[Copy, ...]]:
    group_of = {copy: frozenset([copy]) for copy in copies}
    for a, b in pairs:
        merged = group_of[a] | group_of[b]
        group_of.update(dict.fromkeys(merged, merged))
    groups = (group for group in dict.fromkeys(group_of.values()) if len(group) > 1)
    return [tuple(copy for copy in copies if copy in group) for group in groups]


def _identical(group: tuple[Copy, ...]) -> Fact:
    names = [name for name in group[0].answers if all(name in copy.answers for copy in group)]
    exhibits = tuple(_exhibit(name, group, "") for name in names)
    sentence = "Copies identiques, jusqu’aux commentaires et aux réponses rédigées."
    return Fact("identiques", group, sentence, exhibits)


def _alike(group: tuple[Copy, ...], found: list[_Shared]) -> Fact:
    order = list(group[0].assignment.tp.exercices)
    code, prose, exhibits = list[Exhibit](), list[Exhibit](), []
    for one in sorted(dict.fromkeys(found), key=lambda one: order.index(one.exercise)):
        outside = sum(copy not in group for copy in one.holders)
        also = f" On le trouve dans {counted(outside, 'autre copie', 'autres copies')}."
        holders = tuple(copy for copy in one.holders if copy in group)
        exhibits.append(_exhibit(one.exercise, holders, one.remark + (also if outside else "")))
        (code if one.chance else prose).append(exhibits[-1])
    parts = [
        f"{what} {where(some)}."
        for what, some in (("Même code faux", code), ("Même texte rédigé", prose))
        if some
    ]
    return Fact("identiques", group, " ".join(parts), tuple(exhibits))


def _exhibit(name: str, copies: tuple[Copy, ...], remark: str) -> Exhibit:
    sides = tuple((copy.label, copy.answers[name].result.answer) for copy in copies)
    return Exhibit(copies[0].answers[name].result, remark, sides)
