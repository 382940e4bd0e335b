"""What the observer makes of foreign numbers, dear loops, exits and false recursion."""

import os
import sys
import types

import pytest

from autograder.kit.api import Cas, Fonction
from autograder.kit.observer.observateur import simplifier
from tests.support import observer_of


def test_numpy_scalars_are_plain_values(monkeypatch):
    class Generic:
        def item(self):
            return True

    class Float64(float, Generic):
        pass

    monkeypatch.setitem(sys.modules, "numpy", types.SimpleNamespace(generic=Generic))
    assert repr(simplifier([Generic(), {"x": Float64(2.5)}])) == "[True, {'x': 2.5}]"


@pytest.mark.parametrize(
    "turn",
    [
        "t = t + [n]",
        "s = 'abcdefgh' * 9 + s",
        "s = s + s",
        "n = 7 ** 99 * n",
        "n = n * n",
        "t += t",
    ],
)
def test_a_loop_whose_turns_grow_dearer_is_stopped(turn):
    code = f"def f(n):\n    t, s = [1], 'a'\n    while n:\n        {turn}"
    exercise = Fonction("f", "", 1, exemples=[Cas(3, attendu=0)], patience=0.3)
    assert exercise.juger(observer_of(code)).etat == "trop_long"


@pytest.mark.parametrize("leave", ["os._exit(0)", "_exit(0)"])
def test_a_hard_exit_is_a_stop_and_spares_the_kernel(leave):
    real, code = os._exit, f"import os\nfrom os import _exit\ndef f(n):\n    {leave}"
    verdict = Fonction("f", "", 1, exemples=[Cas(3, attendu=0)]).juger(observer_of(code))
    assert ("SystemExit" in verdict.constat, os._exit) == (True, real)


LOOP = "    s = 0\n    for i in range(n + 1):\n        s += i\n"
DUMMIES = [
    f"def f(n):\n    if n > 0:\n        f(0)\n{LOOP}    return s",
    f"def f(n):\n    if n > 0:\n        f(n - 1)\n{LOOP}    return s",
    f"def f(n):\n{LOOP}    return s + f(0) if n else 0",
    f"def f(n, vrai=False):\n    if not vrai:\n        return f(n, True)\n{LOOP}    return s",
    f"def f(n, memo={{}}):\n    if n < 0:\n        f(n)\n{LOOP}    return s",
    f"def g(k):\n    return k and g(k - 1)\ndef f(n):\n    g(2)\n{LOOP}    return s",
]
RECURSIONS = [
    "def f(n):\n    return n + f(n - 1) if n else 0",
    "def f(n, s=0):\n    return f(n - 1, s + n) if n else s",
    "def f(n):\n    def g(k):\n        return k + g(k - 1) if k else 0\n    return g(n)",
    "def g(n):\n    return f(n - 1)\ndef f(n):\n    return n + g(n) if n else 0",
    "import functools\n@functools.cache\ndef f(n):\n    return n + f(n - 1) if n else 0",
    "m = {0: 0}\ndef f(n):\n    if n not in m:\n        m[n] = n + f(n - 1)\n    return m[n]",
    "def f(n, m=[None] * 99):\n    if m[n] is None:\n"
    "        m[n] = n and n + f(n - 1)\n    return m[n]",
    "def g(n, t):\n    if n:\n        t.append(n)\n        g(n - 1, t)\n"
    "def f(n):\n    t = []\n    g(n, t)\n    return sum(t)",
]


@pytest.mark.parametrize("code", DUMMIES + RECURSIONS)
def test_required_recursion_must_do_some_of_the_work(code):
    cases = [Cas(n, attendu=n * (n + 1) // 2) for n in (0, 1, 3, 6)]
    exercise = Fonction("f", "", 1, exemples=cases, exiges=["récursivité"])
    assert (exercise.juger(observer_of(code)).etat == "juste") == (code in RECURSIONS)
