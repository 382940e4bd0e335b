"""The forms that a test takes."""

import ast
import copy
from collections.abc import Iterable, Sequence

from autograder.authoring.compiler import names

RESULT = "resultat"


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
    if isinstance(test, ast.Call) and ast.unparse(test.func) == "print" and len(test.args) == 1:
        test = test.args[0]
    match test:
        case ast.Compare(ast.Call(ast.Name()), [ast.Eq()], [value]) if not names.read(value):
            return ast.copy_location(ast.Assert(test), node)
    return node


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
