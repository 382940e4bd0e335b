"""The global names that a statement binds, reads and may change in place."""

import ast
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its descendants, without entering a function or a comprehension."""
    yield node
    if not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from in_scope(child)


def bound(node: ast.AST) -> set[str]:
    names = set()
    for part in in_scope(node):
        if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
            names.add(part.id)
        elif isinstance(part, ast.alias):
            names.add(part.asname or part.name.partition(".")[0])
        elif isinstance(part, (*DEFINITIONS, ast.ExceptHandler)) and part.name:
            names.add(part.name)
        elif isinstance(part, ast.arg):
            names.add(part.arg)
    return names


def imported(node: ast.AST) -> set[str]:
    """The top-level modules that it imports, inside its functions too."""
    parts = [part for part in ast.walk(node) if isinstance(part, IMPORTS)]
    dotted = (getattr(part, "module", alias.name) for part in parts for alias in part.names)
    return {name.partition(".")[0] for name in dotted if name}


def _locals(scope: ast.AST) -> set[str]:
    names = set[str]().union(*map(bound, ast.iter_child_nodes(scope)))
    return set() if isinstance(scope, ast.ClassDef) else names - _declared_global(scope)


def _declared_global(node: ast.AST) -> set[str]:
    return {name for part in ast.walk(node) if isinstance(part, ast.Global) for name in part.names}


def read(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    names = set[str]().union(*map(read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.AugAssign):
        names |= bound(node.target)
    if isinstance(node, ast.For):
        names = names - bound(node.target) | read(node.iter)
    if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        return names - _locals(node) | read(node.generators[0].iter)
    return names - _locals(node) if isinstance(node, SCOPES) else names


def changed(node: ast.AST) -> set[str]:
    """By a method, an index, an attribute or `global`."""
    names = set[str]().union(*map(changed, ast.iter_child_nodes(node)))
    target: ast.AST | None = None
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        target = None if node.func.attr in _HARMLESS_METHODS else node.func
    elif isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
        target = node
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    names |= {target.id} if isinstance(target, ast.Name) else set()
    if isinstance(node, FUNCTIONS):
        assigned = set[str]().union(*map(bound, node.body))
        names |= _declared_global(node) & assigned
    return names - _locals(node) if isinstance(node, SCOPES) else names


_HARMLESS_METHODS = frozenset([*dir(str), "get", "items", "keys", "values", "copy"])
