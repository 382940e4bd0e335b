"""Plain data as JSON. What comes back may be forged, so decoding trusts nothing."""

import dataclasses
import functools
import importlib
import pkgutil
import types
import typing
from typing import Any

from autograder.kit import observer
from autograder.sandbox.guest import facts

_ROOM = pkgutil.iter_modules(observer.__path__, f"{observer.__name__}.")
_RECORDS: dict[str, Any] = {
    name: kind
    for module in (facts, *(importlib.import_module(found.name) for found in _ROOM))
    for name, kind in vars(module).items()
    if isinstance(kind, type) and dataclasses.is_dataclass(kind)
}
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_SCALARS = frozenset([type(None), bool, int, float, str])


def encode(value: Any) -> Any:
    """A scalar, or a list whose head names the type."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is dict:
        parts = [part for pair in value.items() for part in pair]
    else:
        parts = vars(value).values() if kind.__name__ in _RECORDS else value
    return [kind.__name__, *[part if type(part) in _SCALARS else encode(part) for part in parts]]


def decode(data: Any) -> Any:
    """The reverse of `encode`; anything else raises."""
    if type(data) in _SCALARS:
        return data
    name, parts = data[0], [part if type(part) in _SCALARS else decode(part) for part in data[1:]]
    if name == "dict":
        return dict(zip(parts[::2], parts[1::2], strict=True))
    if name in _COLLECTIONS:
        return _COLLECTIONS[name](parts)
    for part, (classes, hint) in zip(parts, _field_types(name), strict=True):
        if type(part) not in classes and not conforms(part, hint):
            raise TypeError(name)
    return _RECORDS[name](*parts)


@functools.cache
def _field_types(name: str) -> list[tuple[tuple[Any, ...], Any]]:
    """For each field, the classes that it may plainly have, and its whole annotation."""
    hints = typing.get_type_hints(_RECORDS[name]).values()
    return [(h.__args__ if isinstance(h, types.UnionType) else (h,), h) for h in hints]


def conforms(value: Any, hint: Any) -> bool:
    if hint is Any or type(value) is hint:
        return True
    if isinstance(hint, types.UnionType):
        return any(conforms(value, option) for option in hint.__args__)
    origin, items = typing.get_origin(hint), typing.get_args(hint)
    if origin is not type(value):
        return False
    if origin is tuple and items[-1] is not ...:
        return len(value) == len(items) and all(map(conforms, value, items))
    return all(conforms(item, items[0]) for item in value)
