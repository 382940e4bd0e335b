"""Small faults sown in a solution, one at a time."""

import ast
import copy

_SWAPS = {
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


def _changed(node, **fields):
    mutant = copy.copy(node)
    vars(mutant).update(fields)
    return mutant


def _variants(node):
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


def _first_line(node):
    return ast.unparse(node).partition("\n")[0]


def _mutate(node):
    """Pairs of a description and a copy of `node` with one change."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    for variant in _variants(node):
        yield None, variant
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns"):
            continue
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            for description, mutant in _mutate(child) if isinstance(child, ast.AST) else ():
                if description is None and isinstance(child, ast.stmt):
                    description = f"{_first_line(child)} -> {_first_line(mutant)}"
                replaced = [*children[:index], mutant, *children[index + 1 :]]
                new = replaced if isinstance(value, list) else mutant
                yield description, _changed(node, **{field: new})


def mutants(source):
    """`("old line -> new line", program)` for each fault inside a function."""
    tree = ast.parse(source)
    outside = {_first_line(node) for node in tree.body}
    for description, mutant in _mutate(tree):
        if description.partition(" -> ")[0] not in outside:
            yield description, ast.unparse(mutant)
