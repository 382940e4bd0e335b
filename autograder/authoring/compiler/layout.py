"""The correction as nbgrader reads it: answer cells, checks, and headings that tell the truth."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from autograder.authoring.compiler.frame import Entry, Frame, marks
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.compiler.statements import Statement
from autograder.authoring.compiler.stubs import answer_text
from autograder.tp import headings
from autograder.tp.cell import NAME_CELL, TEST_SUFFIX, Cell
from autograder.tp.markers import TEACHER_TAG, stub_of


class Layout:
    def __init__(
        self,
        outline: Outline,
        entries: list[Entry],
        numbers: Mapping[headings.Section, int],
        module: str,
    ) -> None:
        self._outline, self._program, self._entries = outline, outline.program, entries
        self._numbers = numbers
        self._references = headings.new_numbers(outline.sections, numbers)
        bound = {name for s in self._program.statements if not s.imports for name in s.binds}
        self._frame = Frame(outline, module, bound)
        self._answers = {s for entry in entries for s in entry.draft.answer}
        self._removed = self._test_statements()

    def cells(self, exam: bool = False) -> list[Cell]:
        cells: list[Cell] = []
        framed = any(cell.marks.get("grade_id") == NAME_CELL for cell in self._outline.cells)
        first = self._outline.cells[0]
        # The opening follows the title, but does not part a statement from its answer.
        asks = f"`{self._entries[0].draft.name}" in first.text
        titled = first.kind == "markdown" and self._outline.section_of(0) is None and not asks
        places = {entry.draft: self._check_place(entry.draft) for entry in self._entries}
        for index in range(len(self._outline.cells)):
            if index == titled and not framed:
                cells += (
                    self._frame.setup(alone=True) if exam else self._frame.opening(self._entries)
                )
            cells += self._compiled(index)
            for entry in self._entries:
                cells += self._frame.checks(entry) if places[entry.draft] == index else []
        return [*cells, *([] if framed else self._frame.closing()), *self._frame.listed_files()]

    def _test_statements(self) -> set[Statement]:
        """The tests and what only they need: the check stands in their place."""
        tests = {test for entry in self._entries for test in entry.draft.tests}
        removed = {s for s in self._program.statements if s.hidden or s in tests}
        removed |= {s for s in self._program.statements if self._outline.belongs_to_tests(s)}
        removed -= self._answers | {s for s in removed - tests if s.test and not s.hidden}
        staying = [s for s in self._program.statements if s not in removed and s.lines]
        # A solution's helper is needed by nothing that pupils receive.
        needed = self._program.needed_by(s for s in staying if s.reads)
        return removed - {s for s in needed if not s.hidden and s not in tests}

    def _compiled(self, index: int) -> Iterator[Cell]:
        cell = self._outline.cells[index]
        entries = [entry for entry in self._entries if entry.draft.cell == index]
        options = {d.line for d in self._outline.directives if d.cell == index}
        if cell.grade_id == NAME_CELL:
            yield self._frame.name_cell(cell, self._outline.is_test)
        elif cell.graded:
            yield self._with_points(cell)
        elif cell.kind == "code" and not cell.private:
            yield from self._code(index, cell, entries, options)
        elif cell.kind == "markdown":
            text = self._prose(index, entries[0].draft if entries else None, options)
            yield from self._frame.question(replace(cell, text=text), entries[0]) if entries else ()
            yield from [replace(cell, text=text)] if text.strip() and not entries else ()
        else:
            yield cell

    def _with_points(self, cell: Cell) -> Cell:
        name = str(cell.marks.get("grade_id")).removesuffix(TEST_SUFFIX)
        points = {entry.draft.name: entry.points for entry in self._entries}
        if not cell.marks.get("grade") or name not in points:
            return cell
        return replace(cell, marks={**cell.marks, "points": points[name]})

    def _prose(self, index: int, draft: Draft | None, options: set[int]) -> str:
        original = self._outline.cells[index].text.split("\n")
        text = draft.choices.statement if draft and draft.choices else "\n".join(original)
        dropped = {original[number - 1] for number in options}
        titles = {}
        for section in (section for section in self._outline.sections if section.cell == index):
            points = sum(e.points for e in self._entries if e.draft.section is section)
            titles[section.heading] = headings.rewritten(
                section, self._numbers.get(section), points
            )
        return "\n".join(
            titles.get(line) or headings.with_references(line, self._references)
            for line in text.split("\n")
            if line not in dropped
        )

    def _code(
        self, index: int, cell: Cell, entries: list[Entry], options: set[int]
    ) -> Iterator[Cell]:
        lines = cell.text.split("\n")
        statements = [s for s in self._program.statements if s.cell == index and s.lines]
        gone = set(options)
        for statement in (s for s in statements if s in self._removed):
            gone.update(statement.lines, _comments_above(lines, statement.lines.start))
        gone -= {number for s in statements if s in self._answers for number in s.lines} - options
        hiding = [
            d.line for d in self._outline.directives if (d.cell, d.key) == (index, "tests cachés")
        ]
        ends = [
            d.line
            for d in self._outline.directives
            if (d.cell, d.key) == (index, "end hidden test")
        ]
        for line in hiding:
            gone.update(range(line, next((end for end in ends if end > line), len(lines) + 1)))
        start = 1
        for entry in entries:
            stop = self._end_of_answer(entry, lines, statements, last=entry is entries[-1])
            kept = [number for number in range(start, stop) if number not in gone]
            helpers = [s for s in statements if s.lines.start in kept and self._is_secret(s)]
            yield from self._frame.examples(entry, self._outline.prose(entry.draft.section))
            text = answer_text(lines, kept, entry.draft, helpers)
            yield Cell("code", text, marks=marks(entry.draft.name, solution=True))
            start = stop
        rest = "\n".join(lines[n - 1] for n in range(start, len(lines) + 1) if n not in gone)
        has_code = re.search(r"^\s*[^\s#]", rest, re.M)
        if has_code or not (entries or gone):
            yield from _without_solutions(
                replace(cell, text=rest.strip("\n") if gone or entries else rest)
            )

    def _end_of_answer(
        self, entry: Entry, lines: list[str], statements: list[Statement], last: bool
    ) -> int:
        """The number of the first line after it, and after the helpers that follow it."""
        end = entry.draft.answer[-1].lines[-1]
        helpers = [s.lines[-1] for s in statements if last and self._is_secret(s)]
        end = max([end, *helpers])
        while end < len(lines) and re.match(r"\s+#|\s*$|.*END SOLUTION", lines[end]):
            end += 1
        opened = "\n".join(lines[:end])
        if opened.count("BEGIN SOLUTION") > opened.count("END SOLUTION"):
            closing = (n for n in range(end, len(lines)) if "END SOLUTION" in lines[n])
            end = next(closing, len(lines) - 1) + 1
        return end + 1

    def _is_secret(self, helper: Statement) -> bool:
        """A function beside a solution, that neither the lesson nor a test calls."""
        if not helper.defines or helper in self._answers or helper in self._removed:
            return False
        solutions = {entry.draft.cell for entry in self._entries}
        users = (s for s in self._program.statements if helper.defines in s.reads)
        return all(s.cell in solutions and s.defines for s in users)

    def _check_place(self, draft: Draft) -> int | None:
        if draft.nature in ("written", "declared"):
            return None
        later = [e.draft.cell for e in self._entries if e.draft.cell > draft.cell]
        limit = min([draft.section.end, *later])
        return max([draft.cell, *(test.cell for test in draft.tests if test.cell < limit)])


def _comments_above(lines: list[str], number: int) -> Iterator[int]:
    while number > 1 and lines[number - 2].startswith("#") and "SOLUTION" not in lines[number - 2]:
        number -= 1
        yield number


def _without_solutions(cell: Cell) -> Iterator[Cell]:
    """A solution that earns no mark is still not for pupils."""
    if "BEGIN SOLUTION" in cell.text:
        yield replace(cell, text=stub_of(cell.text, "code"))
        yield replace(cell, tags=(*cell.tags, TEACHER_TAG))
    else:
        yield cell
