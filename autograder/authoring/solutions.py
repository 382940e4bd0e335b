"""A notebook often leaves a function to pupils, then gives its solution further down."""

import ast
import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from autograder.authoring.compiler import Cell, names
from autograder.authoring.compiler.statements import Program, Statement, has_blanks
from autograder.tp.choices import CORRECTION, questions_in
from autograder.tp.headings import heading_level, prose_lines, sections_of
from autograder.tp.markers import BEGIN, CODE_STUB, END, TEACHER_TAG

_OPENING = re.compile(r"""def\s.*?:[ \t]*(?:#[^\n]*)?\n(?:\s*r?("{3}|'{3}).*?\1[ \t]*\n?)?""", re.S)


def is_stub(statement: Statement) -> bool:
    """Blanks, or a function with nothing in it."""
    if statement.broken or "raise NotImplementedError" in statement.text:
        return True
    definitions = [n for n in ast.walk(statement.node) if isinstance(n, names.DEFINITIONS)]
    return has_blanks(statement.node) or any(
        all(map(_does_nothing, node.body)) and not getattr(node, "bases", None)
        for node in definitions
    )


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Pass) or bool(
        re.match("raise NotImpl|return( None)?$", ast.unparse(node))
    )


def with_corrections_hidden(cells: Sequence[Cell]) -> list[Cell]:
    """The text under a heading « Correction », which then no longer ends the exercise above it."""
    result = [part for cell in cells for part in questions_in(cell)]
    ends = {section.end for section in sections_of(result)}
    hiding = False
    for index, cell in enumerate(result):
        if cell.kind == "markdown" and not cell.marks:
            titled = any(heading_level(line) for _, line in prose_lines(cell.text))
            if titled:
                hiding = bool(CORRECTION.match(cell.text)) and (hiding or index in ends)
            if hiding:
                result[index] = replace(cell, tags=(*cell.tags, TEACHER_TAG))
    return result


def with_solutions_in_place(cells: Sequence[Cell]) -> list[Cell]:
    """Each solution goes where pupils write, and what they started from stays their start."""
    program = Program([replace(cell, marks={}) for cell in cells], [])
    statements = [statement for statement in program.statements if statement.lines]
    lines = [cell.text.split("\n") for cell in cells]
    solved: set[Statement] = set()
    for stub in reversed([s for s in statements if s.defines and is_stub(s)]):
        later = [s for s in statements if s.defines == stub.defines and s.cell > stub.cell]
        later = later[: next((rank for rank, s in enumerate(later) if is_stub(s)), len(later))]
        shared = stub.broken and sum(s.cell == stub.cell for s in statements) > 1
        if later and not shared and not cells[later[0].cell].marks:
            solved.update(later)
            where = slice(stub.lines.start - 1, stub.lines.stop - 1)
            needs = _helpers(later[0], stub, statements)
            solved.update(needs)
            text = _merged("\n".join(lines[stub.cell][where]), later[0])
            # One item for each line, so that the other statements of the cell keep their place.
            lines[stub.cell][where] = [
                "\n\n".join([*(need.text for need in needs), text]),
                *["\0"] * (len(stub.lines) - 1),
            ]
    private = _corrections(cells, statements, solved)
    for solution in (s for s in solved if s.cell not in private and s.defines):
        for number in solution.lines:
            lines[solution.cell][number - 1] = "\0"
    return [
        replace(cell, text=f"{cell.text}\n# prof")
        if index in private and cell.kind == "code"
        else replace(cell, tags=(*cell.tags, TEACHER_TAG))
        if index in private
        else replace(cell, text="\n".join(line for line in lines[index] if line != "\0"))
        for index, cell in enumerate(cells)
    ]


def _helpers(solution: Statement, stub: Statement, statements: list[Statement]) -> list[Statement]:
    """What the solution's own cell defines for it."""
    known = {name for s in statements if s.cell <= stub.cell for name in s.binds}
    beside = [s for s in statements if s.cell == solution.cell and not s.binds & known]
    needs = [solution]
    for need in needs:
        needs += [s for s in beside if s.binds & need.reads and s not in needs]
    return [statement for statement in beside if statement in needs[1:]]


def _merged(stub: str, solution: Statement) -> str:
    given, own = _OPENING.search(f"{stub}\n"), _OPENING.match(solution.text)
    if not given or not own or not isinstance(solution.node, ast.FunctionDef):
        starter = "\n".join(f"#| {line}".rstrip() for line in stub.split("\n"))
        return f"{BEGIN}\n{starter}\n{solution.text}\n{END}"
    header, _, documentation = given[0].partition("\n")
    start, body = textwrap.dedent(stub[given.end() :]).strip("\n"), solution.text[own.end() :]
    indent = " " * solution.node.body[0].col_offset
    opening = own[0]
    if given[1] and re.findall(r"\w+", header) == re.findall(r"\w+", opening.partition("\n")[0]):
        opening = f"{header}\n{textwrap.indent(textwrap.dedent(documentation), indent)}"
    start = CODE_STUB if start in ("", "pass") else start
    starter = "".join(f"{indent}#| {line}".rstrip() + "\n" for line in start.split("\n"))
    return stub[: given.start()] + opening + starter + body


def _corrections(
    cells: Sequence[Cell], statements: list[Statement], solved: set[Statement]
) -> set[int]:
    """The cells of moved solutions and those under « Correction », unless the rest needs them."""
    found = {statement.cell for statement in solved}
    labels = [
        index
        for index, cell in enumerate(cells[:-1])
        if cell.kind == "markdown" and CORRECTION.match(cell.text) and not cell.marks
        if cells[index + 1].kind == "code" or index + 2 in found
    ]
    found |= {index + 1 for index in labels if not heading_level(cells[index + 1].text)}
    moved = {name for statement in solved for name in statement.binds}
    for index in sorted(found, reverse=True):
        own = [s for s in statements if s.cell == index]
        wanted = {n for s in statements if s.cell > index and s.cell not in found for n in s.reads}
        unmoved = [s for s in own if not s.binds <= moved]
        answers = any(s.defines for s in unmoved) and not solved.intersection(own)
        if answers or any(s.test for s in own) or any(s.binds & wanted for s in unmoved):
            found.remove(index)
    return {index for index in found if not cells[index].marks} | set(labels)
