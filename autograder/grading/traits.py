"""What may make a case fall outside an exercise: the things that preconditions are about."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from autograder.grading.shapes import Made, is_number, is_sorted, parts_of, within

UNSORTED, TIE, NEGATIVE = "unsorted", "tie", "negative"
_SIZED = (list, tuple, dict, str, set)


def traits_of(values: Sequence[Any]) -> set[str]:
    """`values` are the calls and the data of one case. A trait names the argument that has it."""
    traits = set()
    for value in values:
        arguments = value.arguments if isinstance(value, Made) else (value,)
        for rank, argument in enumerate(arguments):
            traits |= {f"list {rank}"} if type(argument) is list else set()
            traits |= {f"{trait} {rank}" for one in within([argument]) for trait in _own(one)}
        for (rank, one), (other_rank, other) in permutations(enumerate(arguments), 2):
            traits |= {f"{trait} {rank} {other_rank}" for trait in _relations(one, other)}
    return traits


def _own(value: Any) -> Iterator[str]:
    if is_number(value) and value <= 0:
        yield NEGATIVE if value else "zero"
    if value is None or value in ("", [], (), {}, set()):
        yield "empty"
    if isinstance(value, list | tuple | dict):
        parts = parts_of(value)
        columns = [[p for p in c if is_number(p)] for c in zip(*map(parts_of, parts), strict=False)]
        if any(len(set(map(repr, one))) < len(one) for one in (parts, *columns)):
            yield TIE
        if isinstance(value, list | tuple) and all(map(is_number, parts)) and not is_sorted(parts):
            yield UNSORTED
        if parts and all(isinstance(row, list) for row in parts):
            yield "square" if {len(row) for row in parts} == {len(parts)} else "oblong"


def _relations(one: Any, other: Any) -> Iterator[str]:
    if is_number(one) and is_number(other):
        yield "less" if one < other else "equal" if one == other else "more"
    elif is_number(one) and isinstance(other, _SIZED) and not 0 <= one < len(other):
        yield "no index"
    elif type(one) is type(other) and isinstance(one, list | tuple) and len(one) > len(other):
        yield "longer"
    if isinstance(other, _SIZED) and not parts_of(one) and type(one) in map(type, other):
        yield "present" if one in other else "absent"
