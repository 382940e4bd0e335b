"""Which of the bank's themes a solution exercises, from the shape of its code."""

import ast
import functools
from collections.abc import Callable, Iterator

_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


@functools.cache
def theme_of(solution: str) -> str | None:
    try:
        tree = ast.parse(solution)
    except (SyntaxError, ValueError):
        return None
    return next((theme for theme, shows in _SIGNS if any(map(shows, ast.walk(tree)))), None)


def _in_loop(sign: Callable[[ast.AST], bool]) -> Callable[[ast.AST], bool]:
    return lambda node: isinstance(node, ast.For | ast.While) and any(map(sign, ast.walk(node)))


def _targets(node: ast.AST) -> Iterator[ast.expr]:
    for part in ast.walk(node):
        if isinstance(part, ast.Assign):
            yield from part.targets


def _accumulator(node: ast.AST) -> ast.expr | None:
    """The `x` of `x += …` or `x = x + …`."""
    match node:
        case ast.AugAssign(target=target):
            return target
        case ast.Assign(targets=[target], value=ast.BinOp(left=left)):
            text = ast.unparse(left)
            return target if text == ast.unparse(target) or ".get(" in text else None
    return None


def _appended_to(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr="append")):
            return owner
    return None


def _reads_csv(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "csv"


def _inverts(node: ast.AST) -> bool:
    match node:
        case ast.For(target=ast.Tuple(elts=[_, ast.Name(id=value)])):
            keys = (t.slice for t in _targets(node) if isinstance(t, ast.Subscript))
            return value in map(ast.unparse, keys)
    return False


def _beats_a_record(node: ast.AST) -> bool:
    if not isinstance(node, ast.If):
        return False
    orders = [c for c in ast.walk(node.test) if isinstance(c, ast.Compare)]
    sides = [s for c in orders if isinstance(c.ops[0], _ORDERS) for s in (c.left, *c.comparators)]
    updated = {ast.unparse(target) for line in node.body for target in _targets(line)}
    return any(ast.unparse(side) in updated for side in sides)


def _merges(node: ast.AST) -> bool:
    match node:
        case ast.Assign(targets=[ast.Subscript() as target], value=value):
            read = [part for part in ast.walk(value) if isinstance(part, ast.Subscript)]
            key = ast.unparse(target.slice)
            owners = {ast.unparse(part.value) for part in read if ast.unparse(part.slice) == key}
            return len(owners) > 1
    return False


def _reads_a_field(node: ast.AST) -> bool:
    match node:
        case ast.Subscript(slice=ast.Constant(value=str())):
            return True
    return False


def _keeps_some(node: ast.AST) -> bool:
    if isinstance(node, ast.comprehension):
        return bool(node.ifs)
    return isinstance(node, ast.If) and (
        any(_appended_to(part) for part in ast.walk(node))
        or any(isinstance(target, ast.Subscript) for target in _targets(node))
    )


def _uses_an_entry(node: ast.AST) -> bool:
    return isinstance(node, ast.Dict) or (
        isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn)
    )


# The most particular first.
_SIGNS: tuple[tuple[str, Callable[[ast.AST], bool]], ...] = (
    ("table", _reads_csv),
    ("inverser", _inverts),
    ("regrouper", _in_loop(lambda node: isinstance(_appended_to(node), ast.Subscript))),
    ("fusionner", _in_loop(_merges)),
    ("compter", _in_loop(lambda node: isinstance(_accumulator(node), ast.Subscript))),
    ("meilleur", _in_loop(_beats_a_record)),
    ("enregistrements", _in_loop(_reads_a_field)),
    ("sommer", _in_loop(lambda node: isinstance(_accumulator(node), ast.Name))),
    ("filtrer", _in_loop(_keeps_some)),
    ("filtrer", lambda node: isinstance(node, ast.comprehension) and _keeps_some(node)),
    ("chercher", _in_loop(lambda node: isinstance(node, ast.If))),
    ("modifier", _uses_an_entry),
)
