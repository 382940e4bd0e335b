"""The forms that a test takes."""

import ast
import copy
import re
from collections.abc import Iterable, Iterator, Sequence

from autograder.authoring.compiler import names

RESULT = "resultat"
# The assertions of unittest and nose, by their name in lower case without underscores.
_ASSERTIONS = {
    "equal": "{0} == {1}",
    "equals": "{0} == {1}",
    "listequal": "{0} == {1}",
    "dictequal": "{0} == {1}",
    "notequal": "{0} != {1}",
    "true": "{0}",
    "false": "not {0}",
    "in": "{0} in {1}",
    "notin": "{0} not in {1}",
    "is": "{0} is {1}",
    "isnone": "{0} is None",
    "isinstance": "isinstance({0}, {1})",
    "almostequal": "round({0} - {1}, {places}) == 0",
}


def bare_call(node: ast.stmt, name: str) -> ast.Call | None:
    """`f(3)` or `print(f(3))`."""
    call = node.value if isinstance(node, ast.Expr) else None
    if isinstance(call, ast.Call) and ast.unparse(call.func) == "print":
        calls = [part for part in call.args if isinstance(part, ast.Call)]
        call = calls[0] if len(calls) == 1 else None
    return call if isinstance(call, ast.Call) and ast.unparse(call.func) == name else None


def kept_call(node: ast.stmt, name: str) -> ast.Call | None:
    """`r = f(3)`."""
    if isinstance(node, ast.Assign) and [type(target) for target in node.targets] == [ast.Name]:
        call = node.value
        return call if isinstance(call, ast.Call) and ast.unparse(call.func) == name else None
    return None


def as_meant(node: ast.stmt) -> ast.stmt:
    """`assert (test, "message")`, which never fails, and `print(f(2) == 4)` as assertions."""
    for part in names.in_scope(node):
        if isinstance(part, ast.Assert) and isinstance(part.test, ast.Tuple) and part.test.elts:
            condition, *message = part.test.elts
            part.test, part.msg = condition, next(iter(message), None)
    test = node.value if isinstance(node, ast.Expr) else None
    if isinstance(test, ast.Call) and (text := _as_assertion(test)):
        return ast.copy_location(ast.parse(text).body[0], node)
    if isinstance(test, ast.Call) and ast.unparse(test.func) == "print" and len(test.args) == 1:
        test = test.args[0]
    match test:
        case ast.Compare(ast.Call(ast.Name()), [ast.Eq()], [value]) if not names.read(value):
            return ast.copy_location(ast.Assert(test), node)
    return node


def _as_assertion(call: ast.Call) -> str | None:
    name = re.fullmatch(r"(?:self\.)?assert(\w+)", ast.unparse(call.func))
    kind, parts = name and name[1].replace("_", "").lower(), list(map(ast.unparse, call.args))
    if kind == "raises" and parts[1:]:
        return expecting(parts[0], f"({parts[1]})({', '.join(parts[2:])})")
    form = _ASSERTIONS.get(kind or "")
    if form is None or len(parts) <= ("{1}" in form):
        return None
    places = [ast.unparse(k.value) for k in call.keywords if k.arg == "places"] + parts[2:3] + ["7"]
    return "assert " + form.format(*(f"({part})" for part in parts), places=places[0])


def unittest_steps(case: ast.ClassDef) -> Iterator[ast.stmt]:
    """Each test after its `setUp`, with variables in place of attributes."""
    methods = {node.name: node.body for node in case.body if isinstance(node, ast.FunctionDef)}
    for name in (name for name in methods if name.startswith("test")):
        for step in [*methods.get("setUp", ()), *methods[name]]:
            yield from ast.parse(re.sub(r"\bself\.(?!assert)", "", ast.unparse(step))).body


def expecting(error: str, statement: str) -> str:
    """A test that `statement` raises `error`."""
    body = "\n".join(f"    {line}" for line in statement.split("\n"))
    return f'try:\n{body}\nexcept {error}:\n    pass\nelse:\n    assert False, "{error} attendue"'


def is_straight(loop: ast.For) -> bool:
    jumps = any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(loop))
    return not jumps and not loop.orelse


def compared_value(condition: ast.expr) -> ast.expr | None:
    """`3`, in `resultat == 3`."""
    if not isinstance(condition, ast.Compare) or len(condition.ops) != 1:
        return None
    sides: Sequence[ast.expr] = (condition.left, condition.comparators[0])
    for subject, value in (sides, sides[::-1]):
        constant = isinstance(value, ast.Constant) and isinstance(condition.ops[0], ast.Is)
        equal = constant or isinstance(condition.ops[0], ast.Eq)
        if equal and ast.unparse(subject) == RESULT and RESULT not in names.read(value):
            return value
    return None


def substituted(test: ast.expr, parts: Iterable[ast.AST]) -> ast.expr:
    """A copy with `resultat` for these nodes, which `deepcopy` takes as already copied."""
    return copy.deepcopy(test, {id(part): ast.Name(RESULT, ast.Load()) for part in parts})
