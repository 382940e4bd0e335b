"""Values and calls, written as the course writes them."""

from typing import Any

from autograder.authoring.bank.model import Arguments
from autograder.authoring.literals import literal

WIDTH = 96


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
