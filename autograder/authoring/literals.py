"""Plain values as Python text, written as the course writes them, the same on every run."""

import json
import math
from typing import Any


def literal(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset) and value:
        inside = "{" + ", ".join(sorted(map(literal, value))) + "}"
        return inside if isinstance(value, set) else f"frozenset({inside})"
    return repr(value)
