"""A family: a function from a seed and a level to an exercise."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from autograder.authoring.bank.cases import Chooser
from autograder.authoring.bank.model import (
    FROM_SPECIFICATION,
    GUIDED,
    WITH_BLANKS,
    Draft,
    Exercise,
    Rule,
)

Axes = Mapping[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Family(ABC):
    # The theme, as a teacher types it, then as pupils read it.
    name: str
    title: str
    capacities: tuple[str, ...]
    # An estimate for each level, not a measure.
    minutes: tuple[int, int, int]

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(self._rules())

    @abstractmethod
    def _rules(self) -> Sequence[Rule]: ...

    @abstractmethod
    def tell(self, seed: str, level: int, rule: Rule, name: str) -> Exercise:
        """The seed draws the story and the cases; `name` is the function that the pupil writes."""


@dataclass(frozen=True, eq=False)
class Pattern(Family):
    """The pupil writes the function. `write(dice, **options)` takes one value from each axis."""

    write: Callable[..., Draft]
    core: Axes
    details: Axes = field(default_factory=dict)
    # By value of an axis, the decisions that it adds. A test's versions all get as many.
    twists: Mapping[str, int] = field(default_factory=dict)

    def rule(self, **options: str) -> Rule:
        """An axis left out takes its first value. `write` may know easier values, for practice."""
        options = {axis: values[0] for axis, values in self._axes.items()} | options
        core = "-".join(options[axis] for axis in self.core)
        details = "-".join(options[axis] for axis in self.details)
        twists = sum(self.twists.get(options[axis], 0) for axis in self.core)
        return Rule(self.name, f"{self.name}:{core}", details, options, twists)

    def draft(self, seed: str, rule: Rule, name: str = "f") -> Draft:
        """One seed tells the same story for all the rules that can share it."""
        return replace(self.write(Random(seed), **rule.options), name=name)

    def near(self, rule: Rule) -> list[Rule]:
        """The rules that differ from this one by their details alone."""
        return [
            other
            for other in self._distinct(self.details, rule.options)
            if self.draft("", other).solution != self.draft("", rule).solution
        ]

    @property
    def _axes(self) -> Axes:
        return {**self.core, **self.details}

    def _rules(self) -> Sequence[Rule]:
        return self._distinct(self._axes, {})

    def _distinct(self, axes: Axes, fixed: Mapping[str, str]) -> list[Rule]:
        # A detail may not apply to every core.
        by_solution: dict[str, Rule] = {}
        for values in itertools.product(*axes.values()):
            rule = self.rule(**{**fixed, **dict(zip(axes, values, strict=True))})
            by_solution.setdefault(self.draft("", rule).solution, rule)
        return list(by_solution.values())

    def tell(self, seed: str, level: int, rule: Rule, name: str) -> Exercise:
        draft = self.draft(seed, rule, name)
        slips = draft.slips if rule.slip is None else [draft.sown(rule.slip)]
        rule = replace(rule, slip=None)
        # An easier rule is not for tests: it need not be told from the others.
        others = [other for other in self.rules if other.core != rule.core and rule in self.rules]
        far = [self.draft(seed, other).solution for other in others]
        far += [draft.with_slip(slip) for slip in slips if slip.right in draft.solution]
        near = [self.draft(seed, other).solution for other in self.near(rule)]
        chooser = Chooser(draft, far, near, Random(f"cases {seed}"))
        examples = chooser.examples()
        alone = level == FROM_SPECIFICATION
        hints = [*draft.hints, *[f"Une démarche possible. {' '.join(draft.steps)}"] * alone]
        return Exercise(
            **vars(replace(draft, hints=hints)),
            rule=rule,
            capacities=self.capacities + ("specification",) * alone,
            statement=_statement(draft, level),
            starter=draft.with_blanks if level == WITH_BLANKS else "",
            examples=examples,
            hidden=chooser.hidden(examples),
        )


def _statement(draft: Draft, level: int) -> str:
    if level == WITH_BLANKS:
        order = f"Remplacer chaque `...` pour compléter la fonction `{draft.call}`, qui"
    else:
        order = f"Écrire une fonction `{draft.call}` qui"
    paragraphs = [draft.context, f"{order} {draft.task}"]
    if level == GUIDED:
        steps = "\n".join(f"{rank}. {step}" for rank, step in enumerate(draft.steps, 1))
        paragraphs += ["On pourra suivre cette démarche.", steps]
    return "\n\n".join(paragraphs)
