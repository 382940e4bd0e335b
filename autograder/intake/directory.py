"""Finding pupils from the way someone wrote their names."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.intake.names import PARTICLES, ascii_only, name_key, without_rank, words

_LONGEST_NAME = 8  # in words
_MISSPELT = 0.85  # difflib's ratio for about one wrong letter in eight


@dataclass(frozen=True)
class Match:
    """`pupils` are named in full: two for a pair. Otherwise the text fits each of `candidates`."""

    pupils: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    extra: frozenset[str] = frozenset()  # words left over beside `pupils`

    @property
    def possible(self) -> tuple[str, ...]:
        return self.pupils or self.candidates


@dataclass(frozen=True)
class _Pupil:
    name: str
    key: str  # shared by homonyms
    words: frozenset[str]
    essential: frozenset[str]
    glued: frozenset[str]  # `delatourlea`, `leadelatour`, `lecurzoe`…
    abridged: frozenset[str]  # `ldupont`, `dupontl`, `delatour`…

    @classmethod
    def named(cls, name: str) -> "_Pupil":
        parts = words(without_rank(name))[:_LONGEST_NAME]
        essential = frozenset(parts) - PARTICLES
        halves = _halves(parts)
        slugged = _halves(words(ascii_only(without_rank(name)))[:_LONGEST_NAME])
        return cls(
            name,
            name_key(without_rank(name)),
            frozenset(parts),
            essential if len(essential) > 1 else frozenset(parts),
            frozenset(left + right for left, right in halves + slugged),
            frozenset(
                form for one, other in halves for form in (one, one + other[0], other[0] + one)
            ),
        )


class Directory:
    """The pupils known so far. `noise` holds the words to overlook in a file's name."""

    def __init__(self, names: Iterable[str], noise: frozenset[str] = frozenset()) -> None:
        self._noise = noise
        self._pupils: dict[str, _Pupil] = {}
        for name in names:
            self.add(name)

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._pupils

    def copy(self) -> "Directory":
        return Directory((pupil.name for pupil in self._pupils.values()), self._noise)

    def add(self, name: str) -> str:
        """The name as it was first spelt."""
        return self._pupils.setdefault(name_key(name), _Pupil.named(name)).name

    def find(self, text: str) -> Match:
        key = name_key(text)
        if not key:
            return Match()
        same = tuple(pupil.name for pupil in self._pupils.values() if pupil.key == key)
        if same:
            return Match(pupils=same) if len(same) == 1 else Match(candidates=same)
        return self._named_in_full(text) or Match(candidates=self._named_in_part(text))

    def misspelt(self, text: str) -> tuple[str, ...]:
        """Only ever suggested: Léa and Léo are one letter apart."""
        matcher = difflib.SequenceMatcher(b="".join(words(text)))
        return tuple(
            pupil.name
            for pupil in self._pupils.values()
            if any(_is_close(matcher, form) for form in pupil.glued)
        )

    def _named_in_full(self, text: str) -> Match | None:
        parts = words(text)
        present = frozenset(parts)
        runs = {
            "".join(parts[start:end]): frozenset(parts[start:end])
            for start in range(len(parts))
            for end in range(start + 1, min(start + _LONGEST_NAME, len(parts)) + 1)
        }
        used: dict[str, frozenset[str]] = {}
        for pupil in self._pupils.values():
            if pupil.essential and pupil.essential <= present:
                used[pupil.name] = pupil.words & present
            elif not pupil.glued.isdisjoint(runs):
                used[pupil.name] = runs[min(pupil.glued.intersection(runs))]
        # In `martin_jean-pierre`, MARTIN Jean-Pierre hides MARTIN Jean.
        found = {name: own for name, own in used.items() if not any(own < o for o in used.values())}
        if not found:
            return None
        needed = [word for own in found.values() for word in own - PARTICLES]
        if len(found) > 1 and any(needed.count(word) > parts.count(word) for word in needed):
            return Match(candidates=tuple(found))
        own = frozenset(needed)
        extra = frozenset(word for word in self._telling(parts) if len(word) > 1) - own
        extra = extra.difference(*found.values())
        if _lengthens_the_name(text, own, extra):
            return Match(candidates=tuple(found))
        return Match(pupils=tuple(found), extra=extra)

    def _named_in_part(self, text: str) -> tuple[str, ...]:
        parts = [word for word in words(text) if word.isalpha() and word not in self._noise]
        telling = frozenset(self._telling(parts))
        if all(len(word) < 2 for word in telling):
            return ()
        return tuple(
            pupil.name
            for pupil in self._pupils.values()
            if (telling <= pupil.words or "".join(parts) in pupil.abridged)
            and not any(map(str.isdigit, pupil.words))
        )

    def _telling(self, parts: Iterable[str]) -> list[str]:
        return [w for w in parts if w.isalpha() and w not in self._noise and w not in PARTICLES]


def _halves(parts: tuple[str, ...]) -> list[tuple[str, str]]:
    halves = [("".join(parts[:cut]), "".join(parts[cut:])) for cut in range(1, len(parts))]
    return halves + [(right, left) for left, right in halves]


def _lengthens_the_name(text: str, own: frozenset[str], extra: frozenset[str]) -> bool:
    """`martin_jean-pierre` may not be MARTIN Jean, whereas `martin_jean_chez-moi` is."""
    tokens = [frozenset(words(token)) for token in re.split(r"[_\s]+", text)]
    return len(tokens) > 1 and any(token & own and token & extra for token in tokens)


def _is_close(matcher: "difflib.SequenceMatcher[str]", form: str) -> bool:
    matcher.set_seq1(form)
    ratios = (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)
    return all(ratio() >= _MISSPELT for ratio in ratios)
