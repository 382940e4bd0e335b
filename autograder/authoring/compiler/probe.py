"""Watches a correction from inside the sandbox, which receives this file as text.

It imports only what the sandbox has. `...` stands for a value that is not plain data.
"""

import contextlib
import copy
import functools
import inspect
import io
import itertools
import os
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

_DEEPEST = 18
_MOST_PARTS = 5000
_MOST_WATCHED = 40
_MOST_FACTS = 16
_DRAWING = ("randint", "randrange", "choice", "choices", "sample", "uniform")
_SCALARS = (type(None), bool, int, str, float)
_CONTAINERS = (dict, list, tuple, set, frozenset)


def is_plain(value: Any, exact: bool = True) -> bool:
    """And small enough to be written in a test. Unless `exact`, a `Counter` is a `dict`."""
    parts = [(value, 0)]
    for part, depth in parts:
        kind = type(part)
        if kind in _CONTAINERS or (not exact and isinstance(part, _CONTAINERS)):
            if len(parts) + len(part) > _MOST_PARTS or depth > _DEEPEST:
                return False
            inside = [*part, *part.values()] if isinstance(part, dict) else part
            parts += [(one, depth + 1) for one in inside]
        elif kind not in _SCALARS or (kind is int and part.bit_length() >= 4000):
            return False
    return True


def _copy(value: Any, exact: bool = False) -> Any:
    return copy.deepcopy(value) if is_plain(value, exact) else ...


class Probe:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        # Whether each file was read before it was written.
        self.opened: dict[str, bool] = {}
        # How often a file that the program wrote was read back.
        self._reread = 0
        # Of the last call: the very objects, where its record holds copies.
        self.passed: tuple[Any, ...] = ()
        self.result: Any = None
        self.loops: list[list[Any]] = []
        self._chances: dict[str, random.Random] = {}
        self._watched: list[tuple[str, dict[str, Any]]] = []
        self._chance = random.getstate()
        sys.addaudithook(self._audit)

    def __call__(self, text: str) -> Any:
        try:
            code = compile(text, "<notebook>", "eval", dont_inherit=True)
        except SyntaxError:
            code = compile(text, "<notebook>", "exec", dont_inherit=True, optimize=0)
        return eval(code, self.namespace)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | os.PathLike):
            written = event == "open" and arguments[2] & os.O_TRUNC
            with contextlib.suppress(ValueError):
                first_read = self.opened.setdefault(os.path.relpath(arguments[0]), not written)
                self._reread += not first_read and not written

    def variables(self, names: list[str]) -> dict[str, Any]:
        return {n: _copy(self.namespace[n], exact=True) for n in names if n in self.namespace}

    def copy(self, value: Any) -> Any:
        return _copy(value)

    def call(self, function: Any, /, *given: Any, **named: Any) -> dict[str, Any]:
        """The fields of a `Call`. With no function, only its arguments."""
        if named and function:
            bound = inspect.signature(function).bind(*given, **named)
            given, named = bound.args, bound.kwargs
        before = _copy(given, exact=True)
        before = (...,) * len(given) + (...,) * len(named) if named or before is ... else before
        chance, self.passed, reread = random.getstate(), given, self._reread
        with contextlib.redirect_stdout(io.StringIO()) as screen:
            result = function and function(*given, **named)
        print(screen.getvalue(), end="")
        self.passed, self.result = given, result
        return {
            "arguments": before,
            "result": _copy(result),
            "after": (*map(_copy, given), *(...,) * len(named)),
            "printed": screen.getvalue(),
            "by_chance": random.getstate() != chance,
            "rereads": self._reread != reread,
        }

    def holds(self, condition: str, subject: int | None) -> bool:
        """Asserts it of the last call's result, or argument; says whether that is a boolean."""
        outcome = self.result if subject is None else self.passed[subject]
        if not eval(condition, self.namespace | {"resultat": outcome}):
            raise AssertionError(f"la solution donne {outcome!r:.100}")
        return type(outcome) is bool

    def loop(self, values: Any, most: int) -> tuple[int, int]:
        """Where these values are kept, and how many they are."""
        self.loops.append(list(itertools.islice(values, most + 1)))
        return len(self.loops) - 1, len(self.loops[-1])

    def draw(self, seed: str, expression: str) -> Any:
        chance = self._chances.setdefault(seed, random.Random(seed))
        random.seed(chance.random())
        tools = {name: getattr(chance, name) for name in _DRAWING} | {"random": random}
        self.passed = ()
        return eval(expression, tools | self.namespace | {"hasard": chance})

    def call_with(self, function: Any, value: Any, listed: bool) -> dict[str, Any]:
        """A tuple is several arguments, unless the function takes one."""
        single = len(inspect.signature(function).parameters) == 1
        several = isinstance(value, tuple) and (not single or (listed and len(value) == 1))
        return self.call(function, *copy.deepcopy(value if several else (value,)))

    def watch(self, name: str) -> None:
        """Notes the calls that this function gets, save those that it makes itself."""
        function, left = self.namespace[name], _MOST_WATCHED

        @functools.wraps(function)
        def watched(*given: Any, **named: Any) -> Any:
            nonlocal left
            if not left or self.namespace.get(name) is not watched:
                return function(*given, **named)
            self.namespace[name], left = function, left - 1
            try:
                self._watched.append((name, self.call(function, *given, **named)))
                return self.result
            finally:
                self.namespace[name] = watched if left else function

        self.namespace[name] = watched

    def news(self) -> tuple[list[tuple[str, dict[str, Any]]], bool]:
        """The calls watched since the last time, and whether chance played a part."""
        calls, before = self._watched, self._chance
        self._watched, self._chance = [], random.getstate()
        return calls, before != self._chance

    def swap(self, owner: type, name: str, text: str) -> None:
        """Replaces a method by this one, or by nothing, until `swap_back`."""
        made: dict[str, Any] = {}
        self.swap_back = functools.partial(setattr, owner, name, vars(owner)[name])
        with contextlib.suppress(SyntaxError):
            exec(text, self.namespace, made)
        setattr(owner, name, made.get(name))

    def facts(self, value: Any, public: list[str], given: list[str]) -> list[tuple[str, Any]]:
        """What can be said of a value: pairs such as `("{}[0].nom", "Ada")`.

        An object is known by how it prints, if its class is `given` to pupils.
        """
        kind = type(value)
        if kind.__name__ in given and "__str__" in vars(kind):
            with contextlib.suppress(Exception):
                return [("str({})", text)] if " at 0x" not in (text := str(value)) else []
        return list(itertools.islice(_facts(value, "{}", public.__contains__), _MOST_FACTS))


def _facts(value: Any, path: str, public: Callable[[str], bool]) -> Iterator[tuple[str, Any]]:
    if is_plain(value, exact=False):
        yield path, copy.deepcopy(value)
    elif len(path) > 30:
        return
    elif isinstance(value, list | tuple):
        yield f"len({path})", len(value)
        for rank, part in enumerate(value[:4]):
            yield from _facts(part, f"{path}[{rank}]", public)
    elif type(value).__module__ == "__main__" and hasattr(value, "__dict__"):
        for name in filter(public, vars(value)):
            yield from _facts(vars(value)[name], f"{path}.{name}", public)
