"""Values and calls, written as the course writes them."""

import json
from typing import Any

from autograder.authoring.bank.model import Arguments

WIDTH = 96


def literal(value: Any) -> str:
    """Like `repr`, with double quotes."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    return repr(value)


def call(name: str, arguments: Arguments) -> str:
    return f"{name}({', '.join(map(literal, arguments))})"


def assignment(name: str, value: Any) -> str:
    """A table takes a line for each row."""
    line = f"{name} = {literal(value)}"
    if not isinstance(value, list) or len(line) <= WIDTH:
        return line
    return "\n".join([f"{name} = [", *(f"    {literal(row)}," for row in value), "]"])


def equals(value: Any) -> str:
    """The end of an assertion."""
    return "is None" if value is None else f"== {literal(value)}"
