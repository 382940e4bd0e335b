"""Gives a heading to each exercise of a notebook that was not written for us."""

import re
from collections.abc import Sequence
from dataclasses import replace

from autograder.authoring.compiler import Cell, markdown
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.solutions import is_stub
from autograder.tp import headings
from autograder.tp.choices import CORRECTION

_ASKS = re.compile(
    r"\b([ée]cri[rv]|compl[ée]t|programme[rz]|impl[ée]ment|code[rz]|cr[ée]e[rz]|d[ée]fini(r|ssez)"
    r"|r[ée]alise[rz]|propose[rz]|modifie[rz]|corrige[rz]|à faire|à vous|write|implement)",
    re.I,
)
_SHOWS = re.compile(r"\b(voici|exemple|fournie?|on (vous )?donne|on considère)\b", re.I)
_MENDS = re.compile(r"compl[ée]t|corrig|modifi", re.I)
_ORDER = re.compile(
    r"\b([ÉE]cri(re|vez)|Compl[ée]te[rz]|Programme[rz]|Impl[ée]mente[rz]|Cr[ée]e[rz]) "
    r"(une|la) (fonction|classe)"
)
TITLE = "#### Exercice"


def is_asked(outline: Outline, draft: Draft) -> bool:
    """Whether the text above it tells pupils to write it."""
    prose = outline.prose(replace(draft.section, end=draft.cell))
    named = _ASKS.search(prose) and re.search(rf"\b{draft.name}\b", prose)
    above = [cell for cell in outline.cells[: draft.cell] if cell.text != TITLE][-1:]
    return bool(named) or any(map(_orders, above)) or _has_starter(outline.cells[draft.cell])


def _orders(cell: Cell) -> bool:
    """« Écrire une fonction qui… », which need not name it; or « Solution »."""
    return cell.kind == "markdown" and bool(_ORDER.search(cell.text) or CORRECTION.match(cell.text))


def is_shown(outline: Outline, draft: Draft) -> bool:
    """Whether the text just above gives it to read: « la fonction ci-dessous »."""
    above = outline.cells[draft.cell - 1]
    points_at = re.search(r"(fonction|code|programme|classe) (ci-dessous|suivante?)", above.text)
    return above.kind == "markdown" and bool(points_at) and not _MENDS.search(above.text)


def _has_starter(cell: Cell) -> bool:
    return bool(re.search(r"^\s*#\| ", cell.text, re.M))


def titled(cells: Sequence[Cell]) -> list[Cell]:
    """With nbgrader's metadata, its answer cells are the exercises; without, what is tested."""
    sections = headings.sections_of([replace(cell, marks={}) for cell in cells])
    answers = [i for i, c in enumerate(cells) if c.marks.get("solution") or c.marks.get("task")]
    starts = answers or _tested(cells, has_headings=bool(sections))
    result = list(cells)
    untitled = [index for index in starts if not any(index in section for section in sections)]
    for index in reversed(untitled):
        floor = max([-1, *(start for start in starts if start < index)])
        _add_heading(result, index, floor)
    return result


def _tested(cells: Sequence[Cell], has_headings: bool) -> list[int]:
    # As one long exercise, whose text names nothing.
    code = [Cell("code", c.text, c.tags) if c.kind == "code" else Cell("raw", "") for c in cells]
    outline = Outline([markdown("# Exercice"), *code])
    statements = outline.program.statements
    tried = {name for statement in statements if statement.test for name in statement.reads}
    found = [s.cell - 1 for s in statements if s.binds & tried and not s.test and is_stub(s)]
    drafts = {draft.answer[0]: draft for draft in outline.drafts}
    for statement in (s for s in statements if s.defines or s in drafts):
        index, draft = statement.cell - 1, drafts.get(statement)
        above = [c.text for c in cells[max(0, index - 3) : index] if c.kind == "markdown"]
        asked = bool(above and _ASKS.search("\n".join(above[-2:])))
        name = draft.name if draft else statement.defines
        named = asked and re.search(rf"\b{name}\b", "\n".join(above))
        ordered = index and statement.defines and _orders(cells[index - 1])
        shown = bool(above and _SHOWS.search(above[-1])) and not asked
        tested = draft and draft.tests and statement.defines
        likely = tested and (asked or not (has_headings or shown))
        if named or ordered or likely or _has_starter(cells[index]):
            found.append(index)
    # If all of it reads like a lesson, the teacher must still mean what is tested.
    anyway = [draft.cell - 1 for draft in outline.drafts if draft.tests and not has_headings]
    return sorted(set(found or anyway))


def _add_heading(cells: list[Cell], index: int, floor: int) -> None:
    """A heading that announces points becomes the exercise's; else one goes above its text."""
    for rank in range(index, floor, -1):
        cell = cells[rank]
        lines = cell.text.split("\n")
        for number, line in headings.prose_lines(cell.text) if cell.kind == "markdown" else ():
            if re.match(r"#{2,} ", line) and headings.without_points(line) != line:
                lines[number] = re.sub(r"^#+ ", r"\g<0>Exercice : ", line)
                cells[rank] = replace(cell, text="\n".join(lines))
                return
    above = cells[index - 1] if index - 1 > floor else None
    if above and above.kind == "markdown" and not re.search(r"^\s*(#|<h\d)", above.text, re.M):
        index -= 1
    cells.insert(index, markdown(TITLE))
