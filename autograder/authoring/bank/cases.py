"""Chooses examples that settle a rule, and hidden cases that the other rules fail."""

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from autograder.authoring.bank.lookalikes import lookalikes
from autograder.authoring.bank.model import Arguments, Case, Draft

HIDDEN_CASES = 15
# Half marks start at two cases in three.
MOST_PASSED_BY_ANOTHER_CORE = 9
_POOL = 90
_MOST_EXAMPLES = 6
_ATTEMPTS = 100

Program = Callable[..., Any]


class Unsettled(AssertionError):
    """The cases drawn do not tell this rule from the others; another seed will."""


def program(code: str, modifies: bool = False) -> Program:
    """One of the bank's own functions, giving its result, or the error that stopped it."""
    namespace: dict[str, Any] = {}
    exec(code, namespace)
    function = list(namespace.values())[-1]

    def result(*arguments: Any) -> Any:
        try:
            if not modifies:
                return function(*arguments)
            first = copy.copy(arguments[0])
            function(first, *arguments[1:])
            return first
        except Exception as error:
            return error

    return result


@dataclass(frozen=True)
class _Trial:
    case: Case
    # The ranks of the wrong programs that fail this case.
    refutes: frozenset[int]

    @property
    def length(self) -> int:
        return len(repr((self.case.arguments, self.case.expected)))


class Chooser:
    """`far` programs, buggy or of another core, must earn nothing; `near` ones miss a detail."""

    def __init__(self, draft: Draft, far: Sequence[str], near: Sequence[str], dice: Random) -> None:
        self._draft, self._dice = draft, dice
        self._right = program(draft.solution, draft.modifies)
        self._wrong = [program(code, draft.modifies) for code in (*far, *near)]
        self._far = frozenset(range(len(far)))
        self._near = frozenset(range(len(far), len(self._wrong)))

    def examples(self) -> tuple[Case, ...]:
        """A typical call, then as few as it takes to rule out every wrong program."""
        programs = [*self._wrong, *self._doubtful()]
        edges = self._try(self._draft.edges[:1], programs)
        survey = self._try([*self._draft.edges, *self._draw(_POOL)], programs)
        required = self._far | self._near
        wrong = required.union(*(trial.refutes for trial in survey))
        # With a threshold, the first two often keep everything and nothing: show one in between.
        fewest = 3 if self._draft.shares_data else 2
        best: list[_Trial] = []
        best_left = wrong
        for _ in range(_ATTEMPTS):
            pool = self._try(self._draw_examples(), programs)
            pool = [trial for trial in pool if trial not in edges and _is_round(trial.case)]
            chosen: list[_Trial] = []
            left = wrong.difference(*(trial.refutes for trial in edges))
            while pool and (left or len(chosen) < fewest) and len(chosen + edges) < _MOST_EXAMPLES:
                chosen.append(self._most_telling(pool, chosen, left))
                pool.remove(chosen[-1])
                left -= chosen[-1].refutes
            if not left & required and len(left) < len(best_left):
                best, best_left = chosen + edges, left
            if not best_left:
                break
        if not best:
            raise Unsettled(f"No examples settle {self._draft.name}:\n{self._draft.solution}")
        return tuple(trial.case for trial in best)

    def _doubtful(self) -> list[Program]:
        nothing = self._right(*self._draft.edges[0])

        def right_only_when_empty(*arguments: Any) -> Any:
            result = self._right(*arguments)
            return ValueError() if arguments[0] and result == nothing else result

        codes = dict.fromkeys(lookalikes(self._draft))
        programs = [program(code, self._draft.modifies) for code in codes]
        # Where the other arguments can leave nothing of the data, an example shows it.
        return programs + [right_only_when_empty] * self._draft.shares_data

    def _draw_examples(self) -> list[Arguments]:
        drawn = self._draw(_POOL // 2)
        if not self._draft.shares_data:
            return [*drawn, *self._draft.edges]
        data = max((arguments[0] for arguments in drawn[:4]), key=_variety)
        return [(data, *arguments[1:]) for arguments in drawn]

    def hidden(self, examples: Sequence[Case]) -> tuple[Case, ...]:
        """Shortest first, so that feedback shows a small case."""
        shown = [case.arguments for case in examples]
        for _ in range(_ATTEMPTS):
            pool = self._try((a for a in self._draw(_POOL) if a not in shown), self._wrong)
            chosen = self._try((a for a in self._draft.edges[1:] if a not in shown), self._wrong)
            pool = [trial for trial in pool if trial not in chosen]
            # A rule about the empty dictionary alone shows in the examples only.
            near = self._near & frozenset().union(*(trial.refutes for trial in pool))
            while len(chosen) < HIDDEN_CASES:
                chosen.append(self._most_useful(pool, chosen))
                pool.remove(chosen[-1])
            if all(_passed(rank, chosen) <= MOST_PASSED_BY_ANOTHER_CORE for rank in self._far) and (
                all(_passed(rank, chosen) < HIDDEN_CASES for rank in near)
            ):
                return tuple(trial.case for trial in sorted(chosen, key=lambda t: t.length))
        raise Unsettled(f"No cases single out {self._draft.name}:\n{self._draft.solution}")

    def _most_telling(
        self, pool: list[_Trial], chosen: list[_Trial], left: frozenset[int]
    ) -> _Trial:
        results = [trial.case.expected for trial in chosen]

        def merit(trial: _Trial) -> tuple[float, ...]:
            expected = trial.case.expected
            look = min(_variety(expected), 4) + _variety(trial.case.arguments) - trial.length / 12
            settled = len(trial.refutes & (left if chosen else self._far))
            return bool(chosen or expected), settled, expected not in results, look

        return max(pool, key=merit)

    def _most_useful(self, pool: list[_Trial], chosen: list[_Trial]) -> _Trial:
        worth = {rank: 2.0 ** (_passed(rank, chosen) - 6) for rank in self._far}
        for rank in self._near:
            # Caught twice, and if possible no more: a missed detail should keep its half marks.
            worth[rank] = 20 if len(chosen) - _passed(rank, chosen) < 2 else -0.5
        # Among a few only, or all the cases would look alike.
        few = self._dice.sample(pool, min(len(pool), 8))
        return max(few, key=lambda trial: sum(worth[rank] for rank in trial.refutes))

    def _draw(self, count: int) -> list[Arguments]:
        return [self._draft.draw(self._dice) for _ in range(count)]

    def _try(self, drawn: Iterable[Arguments], programs: list[Program]) -> list[_Trial]:
        trials = []
        for arguments in {repr(arguments): arguments for arguments in drawn}.values():
            expected = self._right(*arguments)
            if isinstance(expected, Exception):
                raise expected
            failing = (r for r, wrong in enumerate(programs) if wrong(*arguments) != expected)
            trials.append(_Trial(Case(arguments, expected), frozenset(failing)))
        return trials


def _is_round(case: Case) -> bool:
    return not isinstance(case.expected, float) or case.expected == round(case.expected, 2)


def _variety(value: Any) -> int:
    """How many different words and numbers it holds."""
    return len(set(re.findall(r"\w+", repr(value))))


def _passed(rank: int, trials: list[_Trial]) -> int:
    return sum(rank not in trial.refutes for trial in trials)
