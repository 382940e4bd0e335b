"""Puts nbgrader's markers around what pupils must write."""

import ast
import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence

from autograder.authoring.compiler.outline import Draft
from autograder.authoring.compiler.statements import Statement, parse
from autograder.tp.markers import BEGIN, END, is_starter, solution_region, starter_lines

(_HELPERS,) = starter_lines("# Vous pouvez écrire ici des fonctions auxiliaires.")


def answer_text(
    lines: Sequence[str], kept: Sequence[int], draft: Draft, secret: Collection[Statement]
) -> str:
    """The lines whose numbers are `kept`, with the answer and its `secret` helpers marked."""
    text = {number: lines[number - 1] for number in kept}
    plain = "\n".join(text.values()).strip("\n")
    if "BEGIN SOLUTION" in plain:
        return plain
    if not draft.solved:
        # Pupils start from the cell as it is, and the correction has nothing better.
        return solution_region(plain, "")
    if draft.nature == "variable":
        tested = {name for test in draft.tests for name in test.reads}
        asked = [n for s in draft.answer for n in sorted(s.binds & tested)]
        first, last = draft.answer[0].lines.start, draft.answer[-1].lines[-1]
        starter = "\n".join(f"{name} = ..." for name in dict.fromkeys(asked))
        _mark(text, first, last, "", starter_lines(starter))
    else:
        for function in _functions(draft.answer[0].node):
            _mark_body(text, function)
    for helper in secret:
        _mark(text, helper.lines.start, helper.lines[-1], "", [_HELPERS])
    marked = "\n".join(text.values()).strip("\n")
    return re.sub(rf"\n{END}\n+{BEGIN}\n{re.escape(_HELPERS)}", "\n", marked)


def with_bodies_marked(source: str, spared: Callable[[ast.stmt], bool] = lambda _: False) -> str:
    """Marks the body of each function, unless it is `spared`."""
    if "BEGIN SOLUTION" in source:
        return source
    text = dict(enumerate(source.split("\n"), 1))
    functions = [function for node in parse(source).body for function in _functions(node)]
    for function in itertools.filterfalse(spared, functions):
        _mark_body(text, function)
    return "\n".join(text.values())


def _functions(node: ast.stmt) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
    methods = [n for n in getattr(node, "body", ()) if isinstance(n, ast.FunctionDef)]
    if isinstance(node, ast.ClassDef) and methods:
        yield from methods
    elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node


def _mark_body(
    text: dict[int, str], function: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
) -> None:
    opening, last = function.body[0], function.end_lineno or function.lineno
    line = text[opening.lineno].encode()
    head, rest = (
        part.decode() for part in (line[: opening.col_offset], line[opening.col_offset :])
    )
    if head.strip():
        # `def double(x): return 2 * x`
        indent = " " * (function.col_offset + 4)
        text[opening.lineno] = indent + rest
        _mark(text, opening.lineno, last, indent)
        text[opening.lineno] = f"{head.rstrip()}\n{text[opening.lineno]}"
        return
    first = opening.lineno
    if ast.get_docstring(function) is not None:
        first = (opening.end_lineno or first) + 1
    else:
        # The comments above the first statement explain the solution.
        while first - 1 > function.lineno and re.match(r"\s*(#|$)", text.get(first - 1, "")):
            first -= 1
    while re.match(rf"{head}\s*#", text.get(last + 1, "")):
        last += 1
    if first > last:
        text[last] += f"\n{head}{BEGIN}\n{head}{END}"
    else:
        _mark(text, first, last, head)


def _mark(
    text: dict[int, str], first: int, last: int, indent: str, starter: Sequence[str] = ()
) -> None:
    inside = [number for number in text if first <= number <= last]
    while inside[0] - 1 in text and is_starter(text[inside[0] - 1]):
        inside.insert(0, inside[0] - 1)
        starter = ()
    text[inside[0]] = "\n".join([indent + BEGIN, *starter, text[inside[0]]])
    text[inside[-1]] += f"\n{indent}{END}"
