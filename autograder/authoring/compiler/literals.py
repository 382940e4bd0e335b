"""Values as Python text, the same on every run."""

import math
from typing import Any

_SCALARS = (type(None), bool, int, str)
_DEEPEST = 18
_MOST_PARTS = 5000


class NotPlain(ValueError):
    """The value cannot cross into the sandbox, or back."""


def literal(value: Any, exact: bool = True, depth: int = 0) -> str:
    """Unless `exact`, a `Counter` or a named tuple is written as what it derives from."""
    kind = type(value)
    if kind in _SCALARS and not (kind is int and value.bit_length() >= 4000):
        return repr(value)
    if kind is float:
        return repr(value) if math.isfinite(value) else f"float('{value}')"
    base = next((b for b in (dict, list, tuple, set, frozenset) if isinstance(value, b)), None)
    if base is None or (exact and kind is not base) or depth > _DEEPEST:
        raise NotPlain(kind.__name__)
    parts = [literal(part, exact, depth + 1) for part in value]
    if base is dict:
        values = (literal(part, exact, depth + 1) for part in value.values())
        return "{" + ", ".join(map("{}: {}".format, parts, values)) + "}"
    if base is list:
        return f"[{', '.join(parts)}]"
    if base is tuple:
        return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
    inside = "{" + ", ".join(sorted(parts)) + "}" if parts else ""
    return inside if base is set and parts else f"{base.__name__}({inside})"


def is_plain(value: Any, exact: bool = True) -> bool:
    """And small enough to be written in a test: a table of thousands of rows is not."""
    parts = [value]
    for part in parts:
        if isinstance(part, dict | list | tuple | set | frozenset):
            parts += [*part, *part.values()] if isinstance(part, dict) else part
        if len(parts) > _MOST_PARTS:
            return False
    try:
        literal(value, exact)
    except NotPlain:
        return False
    return True
