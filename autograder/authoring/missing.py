"""A statement may test a name that it leaves wholly to pupils: this writes its first line."""

import ast
import builtins
import keyword
import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

from autograder.authoring.compiler import Cell, code
from autograder.authoring.compiler.statements import Program

_PLACEHOLDER = re.compile(r"\s*(#.*|pass|\.\.\.|raise NotImplementedError.*)?")


def with_stubs(cells: Sequence[Cell]) -> list[Cell]:
    cells = _tests_last(cells)
    result = list(cells)
    program = Program([replace(cell, marks={}) for cell in cells], [])
    known = set(vars(builtins))
    # A solution given further down leaves the name unknown until then.
    since = {name: s.cell for s in reversed(program.statements) for name in s.binds}
    tested = {statement.cell for statement in program.statements if statement.test}
    prose = "\n".join(cell.text for cell in cells if cell.kind == "markdown")
    stubs: dict[int, list[str]] = {}
    for statement in (s for s in program.statements if s.cell in tested and not s.defines):
        for call in (node for node in ast.walk(statement.node) if isinstance(node, ast.Call)):
            name = ast.unparse(call.func)
            unknown = (
                name in statement.reads - known and since.get(name, len(cells)) > statement.cell
            )
            if unknown and re.search(rf"\b{name}\b", prose):
                known.add(name)
                stubs.setdefault(statement.cell, []).append(_stub(name, call, prose))
    for test in (s for s in program.statements if s.test and s.cell not in stubs):
        variables = sorted(test.reads - known - since.keys())
        if variables and _empty_cell_above(cells, test.cell) is not None and "*" not in since:
            known.update(variables)
            stubs[test.cell] = ["\n".join(f"{name} = ..." for name in variables)]
    inserted = []
    for index, texts in sorted(stubs.items()):
        for text in texts:
            if (above := _place(cells, index, text)) is not None:
                earlier = "" if result[above] is cells[above] else f"{result[above].text}\n\n\n"
                result[above] = replace(cells[above], text=earlier + text)
            elif "*" not in since:
                inserted.append((index, code(text)))
    for index, cell in reversed(inserted):
        result.insert(index, cell)
    return result


def _tests_last(cells: Sequence[Cell]) -> list[Cell]:
    """« Voici les tests ; écrire la fonction » puts them just above it."""
    result, known = list(cells), set[str]()
    statements = Program([replace(cell, marks={}) for cell in cells], []).statements
    for index in range(len(cells) - 1):
        known.update(name for s in statements if s.cell == index for name in s.binds)
        tested = {name for s in statements if s.cell == index and s.test for name in s.reads}
        if any(s.cell == index + 1 and s.defines in tested - known for s in statements):
            result[index : index + 2] = result[index + 1], result[index]
    return result


def _place(cells: Sequence[Cell], index: int, stub: str) -> int | None:
    """The empty cell under the text that asks for it, even if the tests come much later."""
    name = re.findall(r"\w+", stub.removeprefix("def ").removeprefix("class "))[0]
    asking = [
        above
        for above in range(1, index)
        if _empty_cell_above(cells, above + 1) == above
        if cells[above - 1].kind == "markdown" and re.search(rf"\b{name}\b", cells[above - 1].text)
    ]
    return asking[-1] if asking else _empty_cell_above(cells, index)


def _empty_cell_above(cells: Sequence[Cell], index: int) -> int | None:
    above = next((i for i in reversed(range(index)) if cells[i].kind == "code"), None)
    lines = ["?"] if above is None else cells[above].text.split("\n")
    return above if all(map(_PLACEHOLDER.fullmatch, lines)) else None


def _stub(name: str, call: ast.Call, prose: str) -> str:
    if name[0].isupper() and re.search(rf"\bclasse\W+{name}\b", prose):
        return f"class {name}:\n    pass"
    count = len(call.args)
    quoted = (found.split(",") for found in re.findall(rf"\b{name}\(([^()]*)\)", prose))
    lists = ([part.partition(":")[0].strip() for part in parts] for parts in quoted)
    fitting = (p for p in lists if len(set(p)) == len(p) == count and all(map(_is_name, p)))
    return f"def {name}({', '.join(next(fitting, ascii_lowercase[:count]))}):\n    pass"


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)
