"""When a result is the one expected."""

import math

import pytest

from autograder.kit.expliquer.cas import identiques

SHAPES = [lambda x: x, lambda x: [(1, x)], lambda x: {"a": {"b": [x]}}, lambda x: {x, 7}]


@pytest.mark.parametrize("shape", SHAPES)
def test_rounding_is_forgiven_at_any_depth_but_a_wrong_float_is_not(shape):
    assert identiques(shape(0.1 + 0.2), shape(0.3))
    assert identiques(shape(0.1 + 0.2 - 0.3), shape(0.0))
    assert identiques(shape(math.nan), shape(float("nan")))
    for wrong in (0.3001, "0.3", None, math.inf, math.nan, 10**400):
        assert not identiques(shape(wrong), shape(0.3))


@pytest.mark.parametrize(
    ("obtained", "expected"),
    [(1, True), (10**12 + 1, 10**12), ((0.3,), [0.3]), ([0.3, 1], [0.3]), ({"b": 0.3}, {"a": 0.3})],
)
def test_nothing_else_is_forgiven(obtained, expected):
    assert not identiques(obtained, expected)
