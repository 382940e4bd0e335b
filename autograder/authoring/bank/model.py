"""An exercise of the bank, as plain data, and the draft that a family writes for one rule."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

WITH_BLANKS, GUIDED, FROM_SPECIFICATION = LEVELS = (1, 2, 3)
LEVEL_NAMES = {WITH_BLANKS: "à trous", GUIDED: "guidé", FROM_SPECIFICATION: "en autonomie"}

Arguments = tuple[Any, ...]

_BLANK = re.compile("⟦(.*?)⟧")


@dataclass(frozen=True)
class Rule:
    """What the function must do, whatever the story.

    A solution to another `core` earns nothing. One to the same `core` with other `details` (a tie,
    a bound, the empty case) has made a slip: it earns half at most.
    """

    # The family whose function this is: its own, unless the task is to debug or to test it.
    pattern: str
    core: str
    details: str
    options: Mapping[str, str] = field(compare=False, repr=False)
    # How many more decisions it asks for than the family's usual rule.
    twists: int = 0
    # In a test, for the task of debugging: which of the draft's slips is sown.
    slip: int | None = None


@dataclass(frozen=True)
class Case:
    arguments: Arguments
    expected: Any


@dataclass(frozen=True)
class Slip:
    """A beginner's bug: `wrong` in the place of `right`, within one line of the solution."""

    right: str
    wrong: str
    why: str


def early_return(result: str) -> Slip:
    why = "Placé dans la boucle, `return` l’arrêtait dès la fin du premier tour."
    return Slip(f"    return {result}", f"        return {result}", why)


def reversed_test(left: str, sign: str, right: str) -> Slip:
    why = "La comparaison était écrite à l’envers."
    return Slip(f"{left} {sign} {right}", f"{right} {sign} {left}", why)


@dataclass(frozen=True)
class Draft:
    """One rule told through one story. Texts are Markdown."""

    # `tarifs: dict, seuil: int`, then the annotation of the result, if it has a simple one.
    parameters: str
    returns: str
    context: str
    # Follows « Écrire une fonction … qui ».
    task: str
    docstring: str
    # What stands between ⟦ and ⟧ is left blank at the first level.
    body: Sequence[str]
    steps: Sequence[str]
    hints: Sequence[str]
    # For the teacher, under the solution.
    remark: str
    draw: Callable[[Random], Arguments] = field(compare=False)
    # The first is shown as an example, the others are hidden.
    edges: Sequence[Arguments] = ()
    slips: Sequence[Slip] = ()
    # For tests alone, whose versions each need their own.
    spare_slips: Sequence[Slip] = ()
    # The examples all use one first argument, which they name.
    shares_data: bool = False
    # The result is the first argument, after the call.
    modifies: bool = False
    # A construct that the exercise is there to teach.
    requires: str = ""
    name: str = "f"

    @property
    def parameter_names(self) -> list[str]:
        return [parameter.partition(":")[0] for parameter in self.parameters.split(", ")]

    @property
    def call(self) -> str:
        return f"{self.name}({', '.join(self.parameter_names)})"

    @property
    def header(self) -> str:
        result = f" -> {self.returns}" if self.returns else ""
        return f'def {self.name}({self.parameters}){result}:\n    """{self.docstring}"""'

    @property
    def solution(self) -> str:
        return self._code(r"\1")

    @property
    def with_blanks(self) -> str:
        return self._code("...")

    def sown(self, rank: int) -> Slip:
        slips = [*self.slips, *self.spare_slips]
        return slips[rank % len(slips)]

    def with_slip(self, slip: Slip) -> str:
        before, _, after = self.solution.rpartition(slip.right)
        return before + slip.wrong + after

    def _code(self, blank: str) -> str:
        lines = [f"    {_BLANK.sub(blank, line)}".rstrip() for line in self.body]
        return "\n".join([self.header, *lines])


@dataclass(frozen=True, kw_only=True)
class Exercise(Draft):
    """A draft as it is set at one level, with its cases."""

    rule: Rule
    capacities: tuple[str, ...]
    statement: str
    # Starts with the header; empty when the pupil gets the header alone.
    starter: str
    examples: tuple[Case, ...]
    hidden: tuple[Case, ...]
    half_marks: bool = True
    # For the task of writing tests: the function to catch out, and a right one.
    faulty: str = ""
    reference: str = ""
