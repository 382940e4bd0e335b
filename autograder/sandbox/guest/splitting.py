"""Cuts a cell into statements. It runs in the guest, whose Python knows the newest syntax."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from types import CodeType

from autograder.kit.observateur import decrire_incident
from autograder.kit.observation import Incident
from autograder.sandbox.guest.facts import Facts, Split

_MUTATING_METHODS = frozenset(
    "add append clear discard extend insert pop popitem remove reverse seed setdefault sort "  # noqa: SIM905
    "subtract update".split()
)
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.M)
_MAGIC = re.compile(r"^([ \t]*)(?:%%?[a-zA-Z].*|![^=\n].*|\?[\w.?]+|[\w.]+\?\??)[ \t]*$", re.M)
_STARTS_A_STATEMENT = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_UNFINISHED = re.compile("never closed|triple-quoted|unexpected EOF")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def split_cell(text: str) -> Split:
    statements, error = _parse(text)
    if error is None:
        return Split(text, statements)
    # What IPython accepts and Python does not: magics, shell lines, a wholly indented cell.
    plain = _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", text))
    magics, plain = plain != text, textwrap.dedent(plain)
    statements, error = _parse(plain)
    return Split(plain, tuple(_salvage(plain)) if error else statements, error, magics)


def _parse(text: str) -> tuple[tuple[Facts, ...], Incident | None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return tuple(_facts(group) for group in _by_line(ast.parse(text).body)), None
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return (), decrire_incident(error, {})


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
            statements, error = _parse("\n" * start + "\n".join(lines[start : cuts[end]]))
            if error is None:
                yield from statements
                index = end
            if error is None or not _UNFINISHED.search(error.detail):
                break


def _by_line(body: list[ast.stmt]) -> list[list[ast.stmt]]:
    groups: list[list[ast.stmt]] = []
    for node in body:
        if groups and groups[-1][-1].end_lineno == node.lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _facts(group: list[ast.stmt]) -> Facts:
    code = compile(ast.Module(group, []), "", "exec", dont_inherit=True)
    binds, mutates, calls, passes = (set[str]() for _ in range(4))
    for node in _outside_functions(group):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                binds.add(name)
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                binds.add(name)
            case ast.alias():
                binds.add(node.asname or node.name.partition(".")[0])
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                mutates.add(_root(node))
            case ast.Call(func=function, args=arguments):
                passes.update(map(_root, arguments))
                if isinstance(function, ast.Name):
                    calls.add(function.id)
                elif isinstance(function, ast.Attribute) and function.attr in _MUTATING_METHODS:
                    mutates.add(_root(function))
    first = min(node.lineno for node in [group[0], *getattr(group[0], "decorator_list", ())])
    nature = "star" if "*" in binds else _nature(group[0])
    reads = set() if nature == "import" else _names(code)
    names = (tuple(sorted(found - {""})) for found in (reads, binds, mutates, calls, passes))
    return Facts(first, group[-1].end_lineno or first, *names, nature=nature)  # type: ignore[misc, arg-type]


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


def _names(code: CodeType) -> set[str]:
    """Every global that the code may read; attribute names come along, harmlessly."""
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    # Annotations are evaluated lazily: `mots: list` does not depend on a pupil's `list`.
    return set(code.co_names).union(*(_names(c) for c in nested if c.co_name != "__annotate__"))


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
        case ast.Assert() | ast.Pass() | ast.Expr(value=ast.Constant() | ast.Name()):
            return "trial"
        case ast.Expr(value=ast.Call(func=ast.Name(id="verifier" | "indice" | "bilan"))):
            return "trial"
    return "other"


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Pass | ast.Raise)
