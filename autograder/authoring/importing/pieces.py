"""A notebook or a script, cut so that each definition, comment and run of code stands alone."""

import ast
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from autograder.authoring import wording
from autograder.authoring.compiler import names
from autograder.authoring.compiler.directives import HIDDEN_END, directives_of
from autograder.authoring.compiler.shapes import as_meant
from autograder.authoring.compiler.statements import has_blanks, is_trial, parse, without_magics
from autograder.authoring.compiler.stubs import with_bodies_marked
from autograder.sandbox.guest.splitting import split_cell
from autograder.tp.cell import Cell, markdown
from autograder.tp.choices import questions_in
from autograder.tp.headings import one_heading_a_cell
from autograder.tp.markers import CODE_STUB, solution_of, stub_of

Kind = Literal["prose", "comment", "definition", "code"]
_DEFINITION = re.compile(r"(?:@.*\n)*(?:async +)?(?:def|class) +(\w+)")
_HOLE = re.compile(r"\.\.\.|___|…|\?\?|(?i:[àa] compl[ée]ter)")


@dataclass(eq=False)
class Piece:
    """`cell` holds its own text; `origin` is the rank of the cell that it was cut from."""

    cell: Cell
    origin: int
    kind: Kind
    # It is the whole of its cell.
    whole: bool = False
    # It follows `# tests cachés`.
    hidden: bool = False
    # What the teacher's own markers leave of it.
    marked: str | None = None
    # Words that nothing shows to be the statement's.
    reply: bool = False

    @property
    def text(self) -> str:
        return self.cell.text

    @cached_property
    def name(self) -> str:
        found = _DEFINITION.match(self.text) if self.kind == "definition" else None
        return found[1] if found else ""

    @cached_property
    def body(self) -> list[ast.stmt]:
        """Empty if Python cannot read it."""
        try:
            return list(map(as_meant, parse(self.text).body)) if self.is_code else []
        except (SyntaxError, ValueError):
            return []

    @property
    def is_code(self) -> bool:
        return self.kind in ("definition", "code")

    @cached_property
    def is_trial(self) -> bool:
        """`def test_somme():`, or a class of unittest."""
        return self.kind == "definition" and any(map(is_trial, self.body))

    @cached_property
    def has_holes(self) -> bool:
        """The only evidence that code is a start for pupils, and not a solution."""
        if self.is_code and not self.body:
            return bool(_HOLE.search(re.sub(r'(?s)("{3}|\'{3}).*?\1', "", self.text)))
        return any(map(is_stub, self.body)) and not (self.is_trial and ">>>" in self.text)

    @cached_property
    def is_blank(self) -> bool:
        """A cell left for an answer."""
        idle = self.kind == "comment" or (bool(self.body) and all(map(_does_nothing, self.body)))
        return idle and (self.whole or self.kind == "code")

    @cached_property
    def methods(self) -> dict[str, ast.FunctionDef]:
        body = (n for node in self.body if isinstance(node, ast.ClassDef) for n in node.body)
        return {node.name: node for node in body if isinstance(node, ast.FunctionDef)}

    @cached_property
    def prose(self) -> str:
        """What it says in words. A comment that labels an exercise reads as a heading."""
        if self.kind != "comment":
            return self.text if self.kind == "prose" else ""
        lines = (line.strip("#%-=/ \t") for line in self.text.split("\n"))
        return "\n".join(f"## {line}" if wording.is_label(line) else line for line in lines).strip()

    @cached_property
    def shape(self) -> str:
        """The same, whatever the spacing, the comments and the docstrings."""
        return " ".join(map(shape_of, self.body) if self.body else self.text.split())

    @cached_property
    def emptied(self) -> str:
        """A definition without its solution."""
        if self.marked is not None:
            return self.marked
        if not self.body:
            header = self.text.partition("\n")[0].partition("):")[0].rstrip("): ")
            return (
                self.text
                if self.has_holes
                else f"{header}{')' * ('(' in header)}:\n    {CODE_STUB}"
            )
        marked = with_bodies_marked(self.text, spared=is_stub)
        return stub_of(marked, "code") if marked != self.text else marked

    @property
    def is_demonstration(self) -> bool:
        """A function with no parameter that does nothing but print."""
        node = self.body[0] if self.body else None
        plain = isinstance(node, ast.FunctionDef) and not node.args.args
        return plain and all(
            ast.unparse(line).startswith("print(") for line in getattr(node, "body", ())
        )

    def hides(self, node: ast.stmt) -> bool:
        return _is_hidden(self.cell, node.lineno, self.hidden)

    def with_text(self, text: str) -> "Piece":
        return replace(self, cell=replace(self.cell, text=text), whole=False)

    def method_text(self, name: str) -> str:
        return self.written(self.methods[name]) if name in self.methods else ""

    def written(self, node: ast.stmt) -> str:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
        return "\n".join(self.text.split("\n")[first - 1 : node.end_lineno])


def is_stub(node: ast.stmt) -> bool:
    if isinstance(node, names.FUNCTIONS):
        return all(map(_does_nothing, node.body)) or any(map(has_blanks, node.body))
    if isinstance(node, ast.ClassDef):
        empty = all(map(_does_nothing, node.body)) and not node.bases
        return empty or any(is_stub(p) for p in node.body if isinstance(p, names.FUNCTIONS))
    return has_blanks(node)


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return bool(re.match("pass$|raise NotImpl|return( None)?$", ast.unparse(node)))


def shape_of(node: ast.stmt) -> str:
    bare = ast.parse(ast.unparse(node))
    for part in ast.walk(bare):
        if isinstance(part, names.DEFINITIONS) and ast.get_docstring(part) is not None:
            del part.body[0]
    return ast.dump(bare)


def as_prose(pieces: Sequence[Piece]) -> list[Cell]:
    """For what reads headings and points. « Correction » does not end an exercise."""
    kept = (
        piece.prose * (not piece.reply and wording.answer_start(piece.prose) != 0)
        for piece in pieces
    )
    return [markdown(text) if text else Cell("raw", "") for text in kept]


def pieces_of(cells: Sequence[Cell]) -> list[Piece]:
    pieces = []
    modules = "|".join(re.escape(cell.module) for cell in cells if cell.file)
    for origin, cell in enumerate(cells):
        if cell.kind != "code":
            bare = replace(cell, marks={})
            parts = (one for _, part in one_heading_a_cell([bare]) for one in questions_in(part))
            pieces += [Piece(replace(one, marks=cell.marks), origin, "prose") for one in parts]
            continue
        text = _without_imports(cell.text, modules) if modules else cell.text
        marked = "BEGIN SOLUTION" in text
        own = list(_cut(replace(cell, text=solution_of(text) if marked else text), origin))
        stubs = _cut(replace(cell, text=stub_of(text, "code")), origin) if marked else ()
        starters = {stub.name: stub.text for stub in stubs if stub.name}
        for piece in own:
            piece.whole, piece.marked = len(own) == 1, starters.get(piece.name)
        pieces += own
    return pieces


def _without_imports(text: str, modules: str) -> str:
    """Modules that become one notebook share its variables."""
    text = re.sub(rf"(?m)^from +(?:{modules}) +import +(?:\([^)]*\)|.*)", "", text)
    alias = rf"(?m)^import +(?:(?:{modules}) +as +(\w+)|({modules})) *$"
    return re.sub(alias, r'\1\2 = type("module", (), globals())', text)


def _cut(cell: Cell, origin: int) -> Iterator[Piece]:
    cell = replace(cell, text=re.sub(r"\A\s*\n", "", cell.text))
    lines = cell.text.split("\n")
    statements = split_cell(without_magics(cell.text)).statements
    inside = {rank for facts in statements for rank in range(facts.first, facts.last)}
    starts: dict[int, Kind] = {}
    last: Kind | None = None
    for rank, line in enumerate(lines):
        if rank in inside or not line.strip() or (line[0] in " \t)]}" and last):
            continue
        kind: Kind = "definition" if re.match(r"@|(async +)?(def|class)\b", line) else "code"
        kind = "comment" if line.lstrip().startswith("#") else kind
        decorated = last == "definition" and lines[rank - 1].startswith("@")
        labelled = kind == "comment" and wording.is_label(line) and not lines[rank - 1].strip()
        if kind != last or labelled or (kind == "definition" and not decorated):
            starts[rank if starts else 0] = last = kind
    ranks = list(starts)
    # A remark between two statements belongs to their run.
    for above, start, below in zip(ranks, ranks[1:], ranks[2:], strict=False):
        remark = starts.get(start) == "comment" and not wording.instructions(
            "\n".join(lines[start:below])
        )
        if remark and starts.get(above, "code") == starts[below] == "code":
            del starts[start], starts[below]
    for start, end in itertools.pairwise([*(starts or [0]), len(lines)]):
        part, hidden = replace(cell, text="\n".join(lines[start:end])), _is_hidden(cell, start)
        yield Piece(part, origin, starts.get(start, "comment"), hidden=hidden)


def _is_hidden(cell: Cell, line: int, at_first: bool = False) -> bool:
    switches = [hides for number, hides in _switches(cell.text) if number <= line]
    return switches[-1] if switches else at_first


@functools.lru_cache(maxsize=8)
def _switches(text: str) -> list[tuple[int, bool]]:
    options = directives_of([Cell("code", text)], [])
    return [(o.line, o.key != HIDDEN_END) for o in options if o.key in ("tests cachés", HIDDEN_END)]
