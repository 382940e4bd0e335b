"""More cases like an exercise's examples. A case is a text: one call, or a few statements."""

import ast
import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from autograder.grading.shapes import Drawing, Made, Verbatim, smaller, within
from autograder.grading.traits import traits_of

_DRAWS = 500
_LARGEST_SIZE = 7
_LONGEST_CASE = 400
# How many cases are kept, by how many traits set them apart from the examples.
_KEPT_ORDINARY, _KEPT_BY_TRAIT, _KEPT_BY_PAIR = 60, 14, 2
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Step:
    """An expression, or its assignment to `target`."""

    value: Any
    target: str = ""

    def __str__(self) -> str:
        return f"{self.target} = " * bool(self.target) + repr(self.value)


Steps = tuple[Step, ...]


def text_of(steps: Steps) -> str:
    return "\n".join(map(str, steps))


def steps_in(text: str) -> Steps:
    """An assertion becomes the expression that it is about."""
    tree = ast.parse(text)
    reads = Counter(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    steps: list[Step] = []
    # `b = Noeud(2)` then `a = Noeud(1, b)` is one tree.
    passed = {a.id for n in ast.walk(tree) for a in _arguments(n) if isinstance(a, ast.Name)}
    inlined: dict[str, Any] = {}
    for node in tree.body:
        if isinstance(node, ast.Assign) and len(node.targets) == 1:
            target, value = ast.unparse(node.targets[0]), _value(node.value, inlined)
            if isinstance(value, Made) and target in passed and reads[target] == 2:
                inlined[target] = value
            else:
                steps.append(Step(value, target))
        elif isinstance(node, ast.Expr | ast.Assert):
            subject = _subject(node.test if isinstance(node, ast.Assert) else node.value)
            steps.append(Step(_value(subject, inlined)))
        else:
            steps.append(Step(Verbatim(ast.unparse(node))))
    return tuple(steps)


def _arguments(node: ast.AST) -> list[ast.expr]:
    return node.args if isinstance(node, ast.Call) else []


def _subject(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp):
        return _subject(test.operand)
    return test.left if isinstance(test, ast.Compare) else test


def _value(node: ast.expr, known: dict[str, Any]) -> Any:
    with contextlib.suppress(*_UNREADABLE):
        return ast.literal_eval(node)
    if isinstance(node, ast.Call) and not node.keywords:
        return Made(ast.unparse(node.func), tuple(_value(one, known) for one in node.args))
    if isinstance(node, ast.List | ast.Tuple):
        items = [_value(item, known) for item in node.elts]
        return items if isinstance(node, ast.List) else tuple(items)
    text = ast.unparse(node)
    return known.get(text, Verbatim(text))


def is_plain(values: Iterable[Any]) -> bool:
    return not any(isinstance(one, Made | Verbatim) for one in within(values))


def calls_in(code: str, name: str) -> Iterator[str]:
    """The calls to this function that a copy makes on data that it writes out."""
    known: dict[str, Any] = {}
    try:
        body = ast.parse(code).body if f"{name}(" in code else []
    except _UNREADABLE:
        return
    for statement in body:
        if isinstance(statement, ast.Assign):
            known[ast.unparse(statement.targets[0])] = _value(statement.value, known)
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
                call = _value(node, known)
                plain = isinstance(call, Made) and is_plain(call.arguments)
                if plain and len(repr(call)) < _LONGEST_CASE:
                    yield repr(call)


def constants_in(code: str) -> list[Any]:
    """A correction's thresholds and labels."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except _UNREADABLE:
        return []
    return [node.value for node in nodes if isinstance(node, ast.Constant)]


def _pattern(text: str) -> str:
    """In a collection, what matters of a number is mostly how it compares with the others."""
    ranked = sorted({int(number) for number in re.findall(r"\d+", text)})
    if not re.search(r"[\[{]|\(.*\(", text):
        return text
    return re.sub(r"\d+", lambda number: str(ranked.index(int(number[0]))), text)


def _regrown(steps: Steps, dice: Random, size: int) -> Steps:
    """A tree that is built link by link, as in `a.gauche = Noeud(2)`, takes another shape."""
    links = [step for step in steps if "." in step.target and isinstance(step.value, Made)]
    if not links:
        return steps
    nodes, sides = [links[0].target.partition(".")[0]], [s.target.split(".")[-1] for s in links]
    for _ in range(size):
        nodes.append(f"{dice.choice(nodes)}.{dice.choice(sides)}")
    grown = [replace(links[0], target=node) for node in dict.fromkeys(nodes[1:])]
    end = steps.index(links[-1])
    return (*(step for step in steps[:end] if step not in links), *grown, *steps[end + 1 :])


def simpler(steps: Steps) -> Iterator[Steps]:
    """With a statement or a part of the data less."""
    for rank, step in enumerate(steps):
        before, after = steps[:rank], steps[rank + 1 :]
        yield from [before + after] * (len(steps) > 1)
        yield from ((*before, replace(step, value=less), *after) for less in smaller(step.value))


class Inputs:
    def __init__(self, examples: Sequence[Steps], constants: Sequence[Any]) -> None:
        self._examples, self._constants = examples, constants
        self._values = [step.value for steps in examples for step in steps]
        self._seen = traits_of(self._values)

    def traits(self, steps: Steps) -> tuple[str, ...]:
        """Those that no example has."""
        return tuple(sorted(traits_of([step.value for step in steps]) - self._seen))

    def drawn(self, seed: str) -> list[Steps]:
        """The same at each run: of each sort, the smallest cases and some longer ones."""
        dice = Random(seed)
        cases = (self._draw(dice, rank % (_LARGEST_SIZE + 1)) for rank in range(_DRAWS))
        by_text = {text_of(steps): steps for steps in cases}
        sorts: dict[tuple[str, ...], list[Steps]] = defaultdict(list)
        for text in sorted(by_text, key=lambda text: (len(text), text)):
            if len(text) < _LONGEST_CASE:
                sorts[self.traits(by_text[text])].append(by_text[text])
        kept = []
        for traits, found in sorts.items():
            room = (_KEPT_ORDINARY, _KEPT_BY_TRAIT, _KEPT_BY_PAIR, 1)[min(len(traits), 3)]
            patterns = {_pattern(text_of(steps)): steps for steps in reversed(found)}
            shortest = sorted(patterns.values(), key=found.index)[: (room + 1) // 2]
            rest = [steps for steps in found if steps not in shortest]
            kept += shortest + dice.sample(rest, min(room - len(shortest), len(rest)))
        return kept

    def _draw(self, dice: Random, size: int) -> Steps:
        drawing, steps = Drawing(dice, size, self._constants), dice.choice(self._examples)
        steps = _regrown(steps, dice, size)
        actions = [step for step in steps if not step.target]
        if len(actions) > 1 and dice.random() < 0.7:
            # The same objects, another sequence of calls, and then a look at what they hold.
            sequence = dice.choices(actions, k=size) + dice.sample(actions, min(len(actions), 2))
            steps = (*(step for step in steps if step.target), *sequence)
        return tuple(replace(step, value=drawing.like(self._peers(step.value))) for step in steps)

    def _peers(self, value: Any) -> list[Any]:
        if not isinstance(value, Made):
            return [value]
        calls = (one for one in within(self._values) if isinstance(one, Made))
        return [one for one in calls if one.name == value.name]
