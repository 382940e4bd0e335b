"""What a statement may show of the outputs stored in its correction.

The correction ran with every answer in place, so an output is trusted only as far as the names
that its cell reads: see `allowances`.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from autograder.tp.cell import Cell

Allowance = Literal["everything", "pictures", "nothing", "prediction"]

_PREDICTION = re.compile(r"\bpré(voir|voyez|dire|disez)\b", re.I)
# The kit's drawings show their arguments and nothing else.
_DRAWING = "dessiner_"


def allowances(cells: Sequence[Cell], modules: set[str]) -> list[Allowance]:
    """One for each cell; `modules` are the TP's own Python files.

    A function of those modules may call the pupil's functions unseen and quote their code, so
    only its pictures pass, and none does if its result is to be predicted anywhere in the TP.
    """
    trees = [parsed(cell.text if cell.kind == "code" else "") for cell in cells]
    predicted = list(_under_a_prediction(cells))
    activities = {name for tree in trees for name in imported_from(tree, modules)}
    activities = {name for name in activities if not name.startswith(_DRAWING)}
    secret: set[str] = set()
    for tree, asked in zip(trees, predicted, strict=True):
        if asked:
            secret |= names_read(tree) & activities
    allowed: list[Allowance] = []
    for cell, tree, asked in zip(cells, trees, predicted, strict=True):
        allowance: Allowance = "everything"
        if cell.role not in ("lesson", "name") or names_read(tree) & secret:
            allowance = "nothing"
            secret |= _names_changed(tree)
        elif names_read(tree) & activities:
            allowance = "pictures"
            activities |= _names_changed(tree)
        allowed.append("prediction" if asked else allowance)
    return allowed


def parsed(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError:
        # A magic or a staged mistake: any word of it may be a name that it reads or sets.
        words = [ast.Name(word, ast.Store()) for word in re.findall(r"\w+", code)]
        return ast.Module([ast.Expr(word) for word in words], [])


def imported_from(tree: ast.AST, modules: set[str]) -> set[str]:
    return {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if getattr(node, "module", alias.name) in modules
    }


def names_read(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _under_a_prediction(cells: Sequence[Cell]) -> Iterator[bool]:
    asked = False
    for cell in cells:
        if cell.role in ("answer", "written"):
            asked = False
        elif cell.kind == "markdown" and cell.role != "teacher":
            asked = bool(_PREDICTION.search(cell.text))
        yield asked and cell.kind == "code" and cell.role == "lesson"


def _names_changed(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
        case ast.Subscript(value=owner, ctx=ast.Store() | ast.Del()):
            return names_read(owner)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            return names_read(owner)
    return {name for child in ast.iter_child_nodes(node) for name in _names_changed(child)}
