"""Draws values of the same shape as a few samples: numbers, texts, tables, trees, calls."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random
from typing import Any

_SEQUENCES = (list, tuple, set)
_TALLEST_TREE = 3


@dataclass(frozen=True)
class Made:
    """A call, such as a constructor's."""

    name: str
    arguments: tuple[Any, ...]

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.arguments))})"


@dataclass(frozen=True)
class Verbatim:
    """Code that is not a value, and is kept as it is."""

    text: str

    def __repr__(self) -> str:
        return self.text


def parts_of(value: Any) -> Sequence[Any]:
    if isinstance(value, Made):
        return value.arguments
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, _SEQUENCES) else ()


def within(values: Iterable[Any]) -> Iterator[Any]:
    """These values, and all that they hold."""
    for value in values:
        yield value
        yield from within(parts_of(value))


def smaller(value: Any) -> Iterator[Any]:
    """With a part taken out, somewhere."""
    if isinstance(value, dict):
        items = list(value.items())
        yield from map(dict, _shorter(items) if not _is_record(value, [value], 0) else ())
        yield from (value | {key: less} for key, part in items for less in smaller(part))
    elif isinstance(value, Made | list | tuple):
        parts = list(parts_of(value))
        changed = [
            [*parts[:rank], less, *parts[rank + 1 :]]
            for rank, part in enumerate(parts)
            for less in smaller(part)
        ]
        if isinstance(value, Made):
            yield from (part for part in parts if _kind(part) == _kind(value))
            yield from (Made(value.name, tuple(one)) for one in changed)
        else:
            fewer = () if _is_record(value, [value], 0) else _shorter(parts)
            yield from map(type(value), [*fewer, *changed])


def _shorter(items: Any) -> Iterator[Any]:
    for width in sorted({len(items) // 2, 1} - {0}, reverse=True):
        yield from (items[:start] + items[start + width :] for start in range(0, len(items), width))


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def is_sorted(value: Any) -> bool:
    try:
        return list(value) == sorted(value)
    except TypeError:
        return False


class Drawing:
    """One case. `size` bounds its lengths; `constants` are those that the correction mentions."""

    def __init__(self, dice: Random, size: int, constants: Sequence[Any]) -> None:
        self._dice, self._size, self._constants = dice, size, constants
        self._signs = dice.choice([(1,)] * 6 + [(-1,), (1, -1)])
        # With few zeros and ties, which a long case would otherwise always have.
        self._plain = dice.random() < 0.6
        self._as_list = dice.random() < 0.2
        # So that one argument is often found in another.
        self._drawn: list[Any] = []

    def like(self, samples: Sequence[Any], depth: int = 0) -> Any:
        if depth > min(self._size, _TALLEST_TREE):
            samples = [one for one in samples if _is_hollow(one)] or samples
        model = self._dice.choice(samples)
        peers = [one for one in samples if _kind(one) == _kind(model)]
        if isinstance(model, bool):
            return self._dice.random() < 0.5
        if is_number(model) or isinstance(model, str):
            return self._scalar(peers, depth)
        if depth > 2 * _TALLEST_TREE or not any(map(parts_of, peers)):
            return model
        if _is_record(model, peers, depth):
            return self._record(model, peers, depth)
        if isinstance(model, dict):
            return self._mapping(peers, depth)
        return self._sequence(peers, depth)

    def _record(self, model: Any, peers: Sequence[Any], depth: int) -> Any:
        nodes = [one for one in within(peers) if _frame(one) == _frame(model)]
        # A constructor's argument that is left out is mostly `None`.
        fields = [list(field) for field in zip_longest(*map(parts_of, nodes))]
        # In a tree, any branch may be as long as any other.
        branches = [f for f in fields if all(one in nodes or _is_hollow(one) for one in f)]
        grown = [one for field in branches for one in field]
        grown += [model] if any(one in nodes for one in grown) else []
        drawn = [self.like(grown if f in branches else f, depth + 1) for f in fields]
        if isinstance(model, Made):
            while len(drawn) > min(len(one.arguments) for one in nodes) and drawn[-1] is None:
                drawn.pop()
            return Made(model.name, tuple(drawn))
        return dict(zip(model, drawn, strict=True)) if type(model) is dict else type(model)(drawn)

    def _sequence(self, peers: Sequence[Any], depth: int) -> Any:
        items = [item for peer in peers for item in peer]
        drawn = [self.like(items, depth + 1) for _ in range(self._length())]
        if all(map(is_sorted, peers)) and self._dice.random() < 0.7:
            with contextlib.suppress(TypeError):
                drawn.sort()
        # Where the example has a tuple, a function is often meant for lists too.
        return (
            drawn
            if depth == 1 and type(peers[0]) is tuple and self._as_list
            else type(peers[0])(drawn)
        )

    def _mapping(self, peers: Sequence[Any], depth: int) -> dict[Any, Any]:
        keys, values = [k for one in peers for k in one], [v for p in peers for v in p.values()]
        drawn = {
            self.like(keys, depth + 1): self.like(values, depth + 1) for _ in range(self._length())
        }
        if all(isinstance(one, list) and all(item in keys for item in one) for one in values):
            # A graph, whose edges lead to its own vertices.
            return {key: [k for k in drawn if k in ends] for key, ends in drawn.items()}
        return drawn

    def _length(self) -> int:
        return self._dice.randint(self._size // 3, self._size)

    def _scalar(self, peers: Sequence[Any], depth: int) -> Any:
        kind = _kind(peers[0])
        again = [one for one in self._drawn if _kind(one) == kind and (kind is int or one in peers)]
        if again and self._dice.random() < (0.05 if self._plain else 0.25):
            return self._dice.choice(again)
        for _ in range(5 if self._plain else 1):
            value = self._text(peers, depth) if kind is str else self._number(peers)
            if value and value not in self._drawn:
                break
        self._drawn.append(value)
        return value

    def _number(self, peers: Sequence[float]) -> float:
        dice, sizes = self._dice, [int(abs(one)) for one in peers if abs(one) < 1e18] or [9]
        bounds = [one for one in self._constants if is_number(one) and 2 < one <= 2 * max(sizes)]
        number: float = dice.choice(
            [
                dice.randint(0, 3),
                dice.randint(1, min(max(*sizes, 3), 3 + 2 * self._size)),
                dice.randint(min(sizes), max(sizes) + 1),
                dice.choice(bounds or sizes) + dice.choice([0, 0, -1, 1]),
            ]
        )
        if any(isinstance(one, float) for one in peers):
            number += dice.choice([0.0, 0.5])
        return number * dice.choice((1, -1) if min(peers) < 0 else self._signs)

    def _text(self, peers: Sequence[str], depth: int) -> str:
        dice, model = self._dice, self._dice.choice(peers)
        # Inside a table, a text is a label rather than a thing to work on.
        if depth > 1 or not model or dice.random() < 0.25:
            return model
        letters = "".join(peers)
        if all(len(one) == 1 for one in peers):
            return dice.choice(letters + "".join(one for one in self._drawn if type(one) is str))
        if " " in model.strip():
            return " ".join(dice.choices(" ".join(peers).split(), k=self._length()))
        letters += "".join(one for one in self._constants if isinstance(one, str) and len(one) < 9)
        return "".join(dice.choices(dice.choices(letters, k=4), k=self._length()))


def _kind(value: Any) -> object:
    if isinstance(value, Made):
        return value.name
    return int if is_number(value) else type(value)


def _frame(value: Any) -> object:
    size = isinstance(value, Made) or len(parts_of(value))
    return _kind(value), tuple(value) if isinstance(value, dict) else size


def _is_hollow(value: Any) -> bool:
    return value is None or (isinstance(value, (*_SEQUENCES, dict, Made)) and not parts_of(value))


def _is_record(model: Any, peers: Sequence[Any], depth: int) -> bool:
    """Whether each of its places has a meaning of its own."""
    if isinstance(model, Made) or len({_kind(part) for part in parts_of(model)}) > 1:
        return not isinstance(model, set)
    alike = len(peers) > 1 and len(set(map(_frame, peers))) == 1 and not isinstance(model, set)
    return (alike and depth > 1) or (isinstance(model, tuple) and (alike or len(model) == 2))
