"""Cuts a cell into statements. It runs in the guest, whose Python knows the newest syntax."""

import ast
import re
import warnings
from collections.abc import Iterator

from autograder.kit.observer.observateur import decrire_incident
from autograder.sandbox.guest.facts import Facts, Split
from autograder.sandbox.guest.fingerprint import names_in
from autograder.sandbox.guest.packing import pack

_STARTS_A_STATEMENT = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_UNFINISHED = re.compile("never closed|triple-quoted|unexpected EOF")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def split_cell(text: str) -> Split:
    split = _parse(text)
    if split.syntax_error is None:
        return split
    return Split(text, tuple(_salvage(text)), split.syntax_error, split.reached)


def _parse(text: str) -> Split:
    # Like a kernel: the cell is parsed whole, but compiled statement by statement.
    statements: list[Facts] = []
    error = None
    try:
        with warnings.catch_warnings(action="ignore"):
            groups = _by_line(ast.parse(text).body)
            statements.extend(_facts(group, group is groups[-1]) for group in groups)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as raised:
        error = decrire_incident(raised, {})
    return Split(text, tuple(statements), error, len(statements))


def _salvage(text: str) -> Iterator[Facts]:
    """The statements that compile by themselves: a broken trial must not cost a function."""
    lines = text.split("\n")
    cuts = [
        number
        for number, line in enumerate(lines)
        if _STARTS_A_STATEMENT.match(line) and not (number and lines[number - 1].startswith("@"))
    ]
    cuts.append(len(lines))
    index = 0
    while index < len(cuts) - 1:
        start, index = cuts[index], index + 1
        for end in range(index, len(cuts)):
            part = _parse("\n" * start + "\n".join(lines[start : cuts[end]]))
            if part.syntax_error is None:
                yield from part.statements
                index = end
            if part.syntax_error is None or not _UNFINISHED.search(part.syntax_error.detail):
                break


def _by_line(body: list[ast.stmt]) -> list[list[ast.stmt]]:
    groups: list[list[ast.stmt]] = []
    for node in body:
        if groups and groups[-1][-1].end_lineno == node.lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _facts(group: list[ast.stmt], ends_the_cell: bool) -> Facts:
    if ends_the_cell and len(group) == 1 and isinstance(group[0], ast.Expr):
        code = compile(ast.Expression(group[0].value), "", "eval", dont_inherit=True)
    else:
        code = compile(ast.Module(group, []), "", "exec", dont_inherit=True)
    binds, touches, imports = set[str](), set[str](), set[str]()
    for node in _outside_functions(group):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                binds.add(name)
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                binds.add(name)
            case ast.Import(names=aliases):
                imports.update(alias.name.partition(".")[0] for alias in aliases)
            case ast.ImportFrom(module=str(module)):
                imports.add(module.partition(".")[0])
            case ast.alias():
                binds.add(node.asname or node.name.partition(".")[0])
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute():
                touches.add(_root(node))
            case ast.Call(func=function, args=arguments) if _root(function) != "print":
                touches.update(map(_root, arguments))
    callee = ""
    match group:
        case [ast.Expr(value=ast.Call(func=ast.Name(id=name)))]:
            callee = name
    return Facts(
        min(node.lineno for node in [group[0], *getattr(group[0], "decorator_list", ())]),
        group[-1].end_lineno or group[0].lineno,
        tuple(sorted(names_in(code))),
        tuple(sorted(binds)),
        tuple(sorted(touches - {""})),
        tuple(sorted(imports)),
        _nature(group[0]) if len(group) == 1 else "other",
        callee,
        pack(code),
    )


def _outside_functions(group: list[ast.stmt]) -> Iterator[ast.AST]:
    pending: list[ast.AST] = list(group)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, (*_DEFINITIONS, ast.Lambda, ast.Constant, ast.Name)):
            pending += ast.iter_child_nodes(node)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _nature(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(body=body) if all(map(_does_nothing, body)):
            return "stub"
        case ast.Assign(value=ast.Constant(value=value)) if value is ...:
            return "stub"
        case ast.FunctionDef() | ast.ClassDef() | ast.Assign(value=ast.Lambda()):
            return "def"
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.Try(body=body) if all(_nature(inner) == "import" for inner in body):
            return "import"
        case ast.Assert() | ast.Pass() | ast.Expr(value=ast.Constant() | ast.Name()):
            return "trial"
        case ast.Expr(value=ast.Call(func=ast.Name(id="verifier" | "indice" | "bilan"))):
            return "trial"
    return "other"


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Pass | ast.Raise)
