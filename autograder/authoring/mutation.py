"""Small faults sown in a solution, one at a time."""

import ast
import copy
from collections.abc import Iterator, Sequence
from typing import Any

_SWAPS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_COMPARISONS: list[type] = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
_SIBLINGS = {"min": "max", "max": "min", "keys": "values", "values": "keys"}


def _changed(node: Any, **fields: Any) -> Any:
    mutant = copy.copy(node)
    vars(mutant).update(fields)
    return mutant


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=str(value)):
            yield ast.Constant(value + "x")
        case ast.Constant(value=None):
            yield ast.Constant("")
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                for swap in _SWAPS.get(type(operator), ()):
                    yield _changed(node, ops=[*operators[:index], swap(), *operators[index + 1 :]])
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator) | ast.AugAssign(op=operator):
            yield from (_changed(node, op=swap()) for swap in _SWAPS.get(type(operator), ()))
        case ast.UnaryOp(op=ast.Not()):
            yield node.operand
        case ast.If():
            yield from (_changed(node, test=ast.Constant(value)) for value in (True, False))
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Delete | ast.Expr):
        yield ast.Pass()


def _slips(node: ast.AST, variables: Sequence[str]) -> Iterator[ast.AST]:
    """What beginners mistype, beyond an operator or a constant."""
    match node:
        case ast.Name(id=name, ctx=ast.Load()) if name in variables:
            yield from (ast.Name(other, ast.Load()) for other in variables if other != name)
            yield ast.Constant(1)
        case ast.Name(id=name) if name in _SIBLINGS:
            yield ast.Name(_SIBLINGS[name], ast.Load())
        case ast.Attribute(attr=name) if name in _SIBLINGS:
            yield _changed(node, attr=_SIBLINGS[name])
        case ast.Compare(ops=[operator]) if type(operator) in _COMPARISONS:
            others = [other for other in _COMPARISONS if not isinstance(operator, other)]
            yield from (_changed(node, ops=[other()]) for other in [*others, ast.In])
        case ast.BinOp(left=left, right=right):
            yield from (left, right, _changed(node, left=right, right=left))
        case ast.BoolOp(values=values):
            yield from values
        case ast.Subscript(ctx=ast.Load()):
            yield ast.Constant(1)
        case ast.Call(func=ast.Attribute(attr="copy", value=original)):
            yield original
        case ast.Call(func=ast.Name(), args=arguments):
            yield from (*arguments, ast.Constant(1))
        case ast.Assign(
            targets=[ast.Name() | ast.Attribute() | ast.Subscript() as target], value=value
        ):
            yield ast.AugAssign(target, ast.Add(), value)
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.For(iter=walked):
            for cut in ("1:", ":-1", "::-1"):
                shorter = ast.parse(f"list({ast.unparse(walked)})[{cut}]", mode="eval").body
                yield _changed(node, iter=shorter)


def _moves(block: list[ast.stmt]) -> Iterator[tuple[str, list[ast.stmt]]]:
    """`(description, block)` with one statement indented, unindented or swapped with the next."""
    for index, statement in enumerate(block):
        before, after = block[:index], block[index + 1 :]
        for field in (
            ("body", "orelse") if isinstance(statement, ast.If | ast.For | ast.While) else ()
        ):
            inner = getattr(statement, field)
            if not inner:
                continue
            rest = _changed(statement, **{field: inner[:-1] or [ast.Pass()]})
            yield f"{_first_line(inner[-1])} -> unindented", [*before, rest, inner[-1], *after]
            if after:
                longer = _changed(statement, **{field: [*inner, after[0]]})
                yield f"{_first_line(after[0])} -> indented", [*before, longer, *after[1:]]
            if before:
                longer = _changed(statement, **{field: [before[-1], *inner]})
                yield f"{_first_line(before[-1])} -> moved in", [*before[:-1], longer, *after]
        if after:
            yield (
                f"{_first_line(statement)} -> moved down",
                [*before, after[0], statement, *after[1:]],
            )


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _mutate(
    node: ast.AST, slips: bool, variables: Sequence[str] = ()
) -> Iterator[tuple[str | None, ast.AST]]:
    """Pairs of a description and a copy of `node` with one change."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if slips and isinstance(node, ast.FunctionDef):
        names = [n for n in ast.walk(node) if isinstance(n, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        variables = sorted({a.arg for a in node.args.args} | stored or {"_"})
    for variant in (*_variants(node), *(_slips(node, variables) if variables else ())):
        yield None, variant
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns"):
            continue
        if variables and field in ("body", "orelse") and isinstance(value, list):
            for move, block in _moves(value):
                yield move, _changed(node, **{field: block})
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            for description, mutant in (
                _mutate(child, slips, variables) if isinstance(child, ast.AST) else ()
            ):
                if description is None and isinstance(child, ast.stmt):
                    description = f"{_first_line(child)} -> {_first_line(mutant)}"
                replaced = [*children[:index], mutant, *children[index + 1 :]]
                new = replaced if isinstance(value, list) else mutant
                yield description, _changed(node, **{field: new})


def mutants(source: str, slips: bool = False) -> Iterator[tuple[str, str]]:
    """`("old line -> new line", program)` for each fault inside a function.

    `slips` adds wrong variables, dropped terms and misplaced lines; many change nothing.
    """
    tree = ast.parse(source)
    outside = {_first_line(node) for node in tree.body}
    for description, mutant in _mutate(tree, slips):
        if description and description.partition(" -> ")[0] not in outside:
            yield description, ast.unparse(mutant)
