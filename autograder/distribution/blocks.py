"""A notebook away from the screen: which cells stay, and what takes the place of the others."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.distribution import markup, spoilers
from autograder.distribution.statement import read_statement
from autograder.tp import markers
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell

# Cell tags: not for paper at all; its first paragraph answers the « Prévoir » above it.
SCREEN_TAG = "ecran"
REVEALING_TAG = "apres-prevision"

_SCREEN_CALLS = {"verifier", "indice", "bilan"}
_SCREEN_ADVICE = re.compile(
    r"(Maj|Ctrl)\s\+|votre nom\b|\ble noyau\b|`(verifier|indice|bilan|pas_a_pas\()\b"
)
_CHOICE_STUB = re.compile(r'\w+ = "\?" +#.*')
_HANDWRITTEN_LINE = 55
_MOST_LINES = 16


@dataclass(frozen=True)
class Block:
    kind: Literal["prose", "code", "output", "computer", "answer", "prediction", "teacher"]
    html: str = ""
    lines: int = 0
    """Ruled lines to write on, under `html`."""


def statement_blocks(assignment: Assignment) -> Iterator[Block]:
    released = iter(read_statement(assignment))
    tp = _Notebook(assignment)
    allowances = spoilers.allowances(tp.cells, tp.modules)
    deferred: list[str] = []
    for index, (cell, allowance) in enumerate(zip(tp.cells, allowances, strict=True)):
        if cell.role == "teacher":
            continue
        text = next(released)
        if cell.role in ("answer", "written"):
            yield _room_to_answer(cell, text)
        elif SCREEN_TAG in cell.tags:
            continue
        elif cell.kind == "markdown":
            if REVEALING_TAG in cell.tags:
                explanation, _, rest = text.strip().partition("\n\n")
                number = len(deferred) + 1
                deferred.append(tp.prose(index, f"**Explication {number}.** {explanation}"))
                text = (
                    f"*Votre prévision écrite, lisez l’explication {number}, à la fin.*\n\n{rest}"
                )
            yield Block("prose", tp.prose(index, text))
        elif not tp.is_for_the_screen(cell):
            stored = tp.outputs(index)
            shown = {"everything": stored, "pictures": markup.pictures(stored)}.get(allowance, "")
            yield from tp.example(text, shown)
            if allowance == "prediction" and stored:
                printed = stored.count("\n") if stored.startswith("<pre") else 0
                yield Block("prediction", lines=2 if printed > 1 else 1)
    if deferred:
        yield Block("prose", "<h2>Après vos prévisions</h2>" + "".join(deferred))


def correction_blocks(assignment: Assignment, for_pupils: bool = False) -> Iterator[Block]:
    tp = _Notebook(assignment)
    for index, cell in enumerate(tp.cells):
        text, outputs = cell.worked_text(for_pupils), tp.outputs(index)
        if text is None or (cell.role == "lesson" and SCREEN_TAG in cell.tags):
            continue
        if cell.role == "lesson" and cell.kind == "code":
            yield from () if tp.is_for_the_screen(cell) else tp.example(text, outputs)
        elif cell.role == "lesson":
            yield Block("prose", tp.prose(index, text))
        elif cell.role in ("teacher", "answer", "written"):
            html = markup.code(text) if cell.kind == "code" else tp.prose(index, text)
            html += f'<div class="output">{outputs}</div>' if outputs else ""
            yield Block("teacher" if cell.role == "teacher" else "answer", html)


class _Notebook:
    def __init__(self, tp: Assignment) -> None:
        self.folder = tp.folder
        self.cells = tp.cells
        self.modules = {path.stem for path in tp.folder.glob("*.py")}
        self._activities: set[str] = set()
        for cell in self.cells:
            if cell.kind == "code":
                self._activities |= spoilers.imported_from(spoilers.parsed(cell.text), self.modules)
        self._body = [
            index
            for index, cell in enumerate(self.cells)
            if cell.kind == "code" and not self.is_for_the_screen(cell)
        ] or [0]

    def outputs(self, index: int) -> str:
        return markup.outputs(list(self.cells[index].outputs))

    def prose(self, index: int, text: str) -> str:
        """Before the first example and after the last, advice about the keyboard is dropped."""
        in_the_frame = not self._body[0] <= index <= self._body[-1]
        if in_the_frame and self.cells[index].role == "lesson":
            head, *exercise = re.split(r"(?m)^(?=#+ Exercice)", text, maxsplit=1)
            kept = [line for line in head.split("\n") if not _SCREEN_ADVICE.search(line)]
            text = "\n".join(kept + exercise)
        return markup.prose(text, self.folder, dict(self.cells[index].attachments))

    def is_for_the_screen(self, cell: Cell) -> bool:
        tree = spoilers.parsed(cell.text)
        only_imports = all(isinstance(s, ast.Import | ast.ImportFrom | ast.Try) for s in tree.body)
        return (
            cell.role in ("name", "test")
            or cell.kind != "code"
            or not cell.text.strip()
            or _lone_call(tree) in _SCREEN_CALLS
            or (only_imports and bool(spoilers.imported_from(tree, self.modules)))
        )

    def example(self, code: str, outputs: str) -> Iterator[Block]:
        # The prose still speaks of the activity, so a line says where it takes place.
        if not outputs and _lone_call(spoilers.parsed(code)) in self._activities:
            yield Block("computer", markup.inline_code(code))
            return
        yield Block("code", markup.code(code))
        if outputs:
            yield Block("output", outputs)


def _lone_call(tree: ast.Module) -> str | None:
    match tree.body:
        case [ast.Expr(value=ast.Call(func=ast.Name(id=name)))]:
            return name
    return None


def _room_to_answer(cell: Cell, stub: str) -> Block:
    solution = markers.solution_of(cell.text)
    if cell.kind != "code":
        given = stub.replace(markers.TEXT_STUB, "")
        return Block("answer", markup.prose(given, Path(), {}), min(_written(solution) + 1, 10))
    if _CHOICE_STUB.fullmatch(stub.strip()):
        return Block("prose", markup.prose("Votre réponse : ……", Path(), {}))
    lines = [line for line in stub.split("\n") if line.strip() != markers.CODE_STUB]
    missing = [line for line in solution.split("\n") if line not in lines]
    if markers.CODE_STUB not in stub and not missing:
        # The right lines in the wrong order: they are all to be copied out.
        missing = lines[1:]
    # Whoever starts from nothing may well write more than the solution does.
    spare = 3 if markers.CODE_STUB in stub else 1
    room = min(_written("\n".join(missing)) + spare, _MOST_LINES)
    return Block("answer", markup.code("\n".join(lines)), room)


def _written(text: str) -> int:
    """How many lines `text` takes by hand."""
    return sum(math.ceil(len(line.strip()) / _HANDWRITTEN_LINE) for line in text.split("\n"))
