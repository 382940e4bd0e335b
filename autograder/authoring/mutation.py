"""Small faults sown in a solution, one at a time."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Slip:
    """A line is replaced by `other`, or else it is moved."""

    line: str
    other: str = ""
    move: str = ""

    def __str__(self) -> str:
        if self.move:
            return f"`{self.line}` {self.move}"
        forgotten = self.other == "pass"
        return (
            f"l’oubli de `{self.line}`"
            if forgotten
            else f"`{self.other}` à la place de `{self.line}`"
        )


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


def _moves(block: list[ast.stmt]) -> Iterator[tuple[Slip, list[ast.stmt]]]:
    """The block, with one statement indented too much or too little."""
    for index, statement in enumerate(block):
        before, after = block[:index], block[index + 1 :]
        nested = isinstance(statement, ast.If | ast.For | ast.While)
        for field in ("body", "orelse") if nested else ():
            if not (inner := getattr(statement, field)):
                continue
            rest = _changed(statement, **{field: inner[:-1] or [ast.Pass()]})
            yield _moved(inner[-1], "pas assez indenté"), [*before, rest, inner[-1], *after]
            if after:
                longer = _changed(statement, **{field: [*inner, after[0]]})
                yield _moved(after[0], "trop indenté"), [*before, longer, *after[1:]]
            if before:
                longer = _changed(statement, **{field: [before[-1], *inner]})
                yield _moved(before[-1], "dans le bloc suivant"), [*before[:-1], longer, *after]


def _moved(statement: ast.stmt, move: str) -> Slip:
    return Slip(_first_line(statement), move=move)


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _mutate(node: ast.AST, slips: bool) -> Iterator[tuple[Slip | None, ast.AST]]:
    """Copies of `node` with one change, which is named once its statement is known."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    yield from ((None, variant) for variant in _variants(node))
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns"):
            continue
        if slips and field in ("body", "orelse") and isinstance(value, list):
            yield from ((move, _changed(node, **{field: block})) for move, block in _moves(value))
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            for slip, mutant in _mutate(child, slips) if isinstance(child, ast.AST) else ():
                if slip is None and isinstance(child, ast.stmt):
                    slip = Slip(_first_line(child), _first_line(mutant))
                replaced = [*children[:index], mutant, *children[index + 1 :]]
                yield slip, _changed(node, **{field: replaced if children is value else mutant})


def mutants(source: str, slips: bool = False) -> Iterator[tuple[Slip, str]]:
    """Each fault inside a function, and the program that has it. `slips` adds misplaced lines."""
    tree = ast.parse(source)
    outside = {_first_line(node) for node in tree.body}
    for slip, mutant in _mutate(tree, slips):
        if slip and slip.line not in outside:
            yield slip, ast.unparse(mutant)
