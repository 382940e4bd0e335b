"""Finds a notebook's exercises: their answers, their tests and their options."""

import ast
import keyword
import re
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from anyascii import anyascii

from autograder.authoring.compiler.directives import HIDDEN_END, Directive, directives_of
from autograder.authoring.compiler.identity import Question
from autograder.authoring.compiler.shapes import bare_call
from autograder.authoring.compiler.statements import Program, Statement, is_tester
from autograder.tp.cell import Cell
from autograder.tp.choices import (
    CORRECTION,
    Choices,
    choices_in,
    has_boxes,
    model_answer_in,
)
from autograder.tp.headings import Section, sections_of
from autograder.tp.markers import TEACHER_TAG

Nature = Literal["function", "class", "variable", "choice", "written", "declared"]
_FOR_THE_TEACHER = re.compile(r"[\s#*_>]*Pour le professeur\b", re.I)
FOR_ALL = ("modifie", "interdit", "tout ou rien", "réponse visible", "patience", "capacités")
_MAKE_AN_EXERCISE = ("tirage", "saisie", "à la main", "sans solution", "démasque")
_ABOUT_CELLS = ("tests cachés", HIDDEN_END, "fourni", "prof", "joindre", "mode contrôle")


@dataclass(eq=False)
class Draft:
    """An exercise as written. `answer` are the statements that pupils must write."""

    name: str
    nature: Nature
    section: Section
    cell: int
    answer: list[Statement] = field(default_factory=list)
    tests: list[Statement] = field(default_factory=list)
    # Bare calls, which stand for tests where there are none: the solution gives the results.
    calls: list[Statement] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)
    choices: Choices | None = None
    # What it asks for, where that is not its name: `f` for `f_2`, or `Pile.depiler`.
    target: str = ""

    @property
    def defined(self) -> str:
        return self.target.partition(".")[0] or self.name

    def options(self, key: str) -> list[Directive]:
        return [directive for directive in self.directives if directive.key == key]

    @property
    def solved(self) -> bool:
        return not self.options("sans solution")


def slug(text: str, words: int = 6) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", anyascii(text).lower())[:words])


def with_programs_wrapped(cells: Sequence[Cell]) -> list[Cell]:
    wrapped = any(directive.key == "saisie" for directive in directives_of(cells, []))
    return Outline(cells).cells if wrapped else list(cells)


def free_name(stem: str, taken: Collection[str]) -> str:
    names = (f"{stem}_{rank}" if rank > 1 else stem for rank in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


class Outline:
    """`known` gives, by cell, the name that a question or a program had in an earlier edition."""

    def __init__(self, cells: Sequence[Cell], known: Mapping[int, str] | None = None) -> None:
        self.warnings: list[str] = []
        self._known = known or {}
        self._unnamed: set[int] = set()
        self.cells = with_private_cells(cells)
        self.sections = sections_of(self.cells)
        self._wrap_scripts()
        self.directives = directives_of(self.cells, self.warnings)
        self.program = Program(self.cells, self.directives)
        self.drafts: list[Draft] = []
        for section in self.sections:
            self.drafts += self._declared(section) or self._in_prose(section)
        candidates = self._candidates()
        self._share_tests(candidates)
        self._share_directives(candidates)
        self.drafts += [draft for draft in candidates if draft.tests or _is_forced(draft)]
        self.drafts += self._by_hand(candidates)
        for draft in candidates:
            self._collect_calls(draft)
        self.drafts.sort(key=lambda d: (d.cell, d.answer[0].lines.start if d.answer else 0))
        self.untested = [draft for draft in candidates if draft not in self.drafts]
        # An option follows the function that is asked for, not its helpers.
        for draft in candidates:
            draft.directives = []
        self._share_directives(self.drafts)
        self._name_the_questions()

    @property
    def is_test(self) -> bool:
        return any(directive.key == "mode contrôle" for directive in self.directives)

    def questions(self) -> dict[Question, Draft]:
        found, start = {}, 0
        for draft in self.drafts:
            cells = self.cells[max(start, draft.section.cell) : draft.cell + 1]
            prose = (cell.text for cell in cells if cell.kind == "markdown" and not cell.private)
            asked = [(model_answer_in(text) or [text])[0] for text in prose]
            made_up = draft.name.partition("_")[0] if draft.cell in self._unnamed else ""
            found[Question(draft.name, made_up, asked)], start = draft, draft.cell + 1
        return found

    def section_of(self, cell: int) -> Section | None:
        return next((section for section in reversed(self.sections) if cell in section), None)

    def prose(self, section: Section) -> str:
        cells = self.cells[section.cell : section.end]
        return "\n".join(c.text for c in cells if c.kind == "markdown" and not c.private)

    def belongs_to_tests(self, statement: Statement) -> bool:
        """Whether it is in a cell of tests, or among the tests that follow a solution."""
        if statement.hidden or self._is_tester(statement):
            return True
        cell = statement.cell
        if not any(test.cell == cell and test.lines for d in self.drafts for test in d.tests):
            return False
        ends = [d.answer[-1].lines.stop for d in self.drafts if d.cell == cell and d.answer]
        helper = statement.defines and any(
            statement.defines in s.reads for d in self.drafts for s in d.answer
        )
        return not ends or (statement.lines.start >= min(ends) and not helper)

    def _is_tester(self, statement: Statement) -> bool:
        asked = any((d.cell, d.key) == (statement.cell, "démasque") for d in self.directives)
        return is_tester(statement.node) and not asked

    def _wrap_scripts(self) -> None:
        """A program that reads becomes a function, which a notebook can run many times."""
        found = directives_of(self.cells, [])
        for section in self.sections:
            own = [d for d in found if d.cell in section]
            indexes = [i for i in range(section.cell, section.end) if self.cells[i].kind == "code"]
            texts = {i: self.cells[i].text for i in indexes if not self.cells[i].private}
            script = [
                i for i, text in texts.items() if re.search(r"^[^\s#].*\binput\(", text, re.M)
            ]
            script = script or [i for i, t in texts.items() if re.search(r"^\s*print\(", t, re.M)]
            reading = any(re.search(r"^def \w+\(\s*\)", text, re.M) for text in texts.values())
            if script and not reading and any(d.key == "saisie" for d in own):
                index = script[0]
                named = [d.value for d in own if d.key == "nom"]
                name = named[-1] if named else self._made_up("programme", section, index, ())
                kept = {d.line for d in own if d.cell == index}
                lines = list(enumerate(texts[index].split("\n"), 1))
                body = "\n".join(line for number, line in lines if number not in kept)
                options = "\n".join(line for number, line in lines if number in kept)
                text = f"def {name}():\n{textwrap.indent(body.strip(chr(10)), '    ')}\n{options}"
                self.cells[index] = replace(self.cells[index], text=text)

    def _made_up(self, kind: str, section: Section, cell: int, taken: Collection[str]) -> str:
        self._unnamed.add(cell)
        stem = f"{kind}_{slug(section.title) or self.sections.index(section) + 1}"
        return self._known.get(cell) or free_name(stem, {*taken, *self._known.values()})

    def _declared(self, section: Section) -> list[Draft]:
        """Those of an adapted TP, whose cells nbgrader already knows."""
        cells = enumerate(self.cells[section.cell : section.end], section.cell)
        answers = [(i, cell.marks) for i, cell in cells if cell.marks.get("solution")]
        return [Draft(str(marks.get("grade_id")), "declared", section, i) for i, marks in answers]

    def _in_prose(self, section: Section) -> list[Draft]:
        drafts = []
        for index in range(section.cell, section.end):
            cell = self.cells[index]
            if cell.kind != "markdown" or cell.private or self.section_of(index) is not section:
                continue
            if choices := choices_in(cell.text, index):
                drafts.append(Draft("", "choice", section, index, choices=choices))
            elif model_answer_in(cell.text):
                drafts.append(Draft("", "written", section, index))
            elif has_boxes(cell.text):
                self.warnings.append(
                    f"Cellule {index + 1} : aucune case n’est cochée par [x], cette liste n’est "
                    "donc pas notée."
                )
        return drafts

    def _candidates(self) -> list[Draft]:
        """The functions and classes that an exercise's cells define."""
        given = {d.cell for d in self.directives if d.key == "fourni"}
        given |= self._free_code()
        declared = {draft.section for draft in self.drafts if draft.nature == "declared"}
        found: list[Draft] = []
        for statement in self.program.statements:
            section, name = self.section_of(statement.cell), statement.defines
            if not name or not section or section in declared or statement.cell in given:
                continue
            marked = self._marked_cells(section)
            faulty = any(d.value == name for d in self.directives if d.key == "démasque")
            if (
                statement.hidden
                or faulty
                or self._is_tester(statement)
                or statement.cell not in marked
            ):
                continue
            if not self._only_serves_tests(statement, found):
                nature: Nature = "class" if isinstance(statement.node, ast.ClassDef) else "function"
                found.append(Draft(name, nature, section, statement.cell, [statement]))
        return found

    def _free_code(self) -> set[int]:
        """The cells where pupils write what they like, since the exercise has a name of its own."""
        named = {d.cell for d in self.directives if d.key == "nom"}
        return named & {d.cell for d in self.directives if d.key == "à la main"}

    def _by_hand(self, candidates: list[Draft]) -> Iterator[Draft]:
        """Code to mark by hand that defines no function."""
        taken = {draft.cell for draft in [*self.drafts, *candidates]}
        for cell in sorted({d.cell for d in self.directives if d.key == "à la main"} - taken):
            section = self.section_of(cell)
            answer = [s for s in self.program.statements if s.cell == cell and s.lines]
            alone = cell in self._free_code() or not any(d.section is section for d in candidates)
            if section and answer and alone:
                yield Draft("", "variable", section, cell, answer)

    def _marked_cells(self, section: Section) -> Sequence[int]:
        """Where a teacher uses nbgrader's markers, the other cells hold no solution."""
        indexes = range(section.cell, section.end)
        given = {d.cell for d in self.directives if d.key == "fourni"}
        marked = [i for i in indexes if "BEGIN SOLUTION" in self.cells[i].text and i not in given]
        return marked or indexes

    def _only_serves_tests(self, helper: Statement, earlier: list[Draft]) -> bool:
        """Such as `est_triee`, defined among the tests of a sort and not in its statement."""
        section = self.section_of(helper.cell)
        assert section is not None
        others = {d.name for d in earlier if d.section is section} - {helper.defines}
        users = [s for s in self.program.statements if s.test and helper.defines in s.reads]
        named = re.search(rf"\b{helper.defines}\b", self.prose(section))
        alongside = all(others & {s.defines for s in self.program.before(t)} for t in users)
        documented = any(test.example and test.cell == helper.cell for test in users)
        return bool(users) and alongside and not (named or documented)

    def _share_tests(self, candidates: list[Draft]) -> None:
        by_statement = {draft.answer[0]: draft for draft in candidates}
        for test in (statement for statement in self.program.statements if statement.test):
            stop = [s for draft in self.drafts for s in draft.answer]
            needs = self.program.before(test, stop)
            owners = [by_statement[s] for s in needs if s in by_statement]
            direct = [draft for draft in owners if draft.name in test.reads]
            variable = None if direct else self._variable(test, needs, candidates, bool(owners))
            if variable is not None:
                variable.tests.append(test)
            elif owners:
                max(
                    owners,
                    key=lambda d: (
                        d.name in test.reads and test.cell in d.section,
                        self.program.rank[d.answer[0]],
                    ),
                ).tests.append(test)

    def _variable(
        self, test: Statement, needs: list[Statement], candidates: list[Draft], applied: bool
    ) -> Draft | None:
        """The exercise whose answer is a variable that this test reads."""
        section = self.section_of(test.cell)
        if section is None or not test.lines:
            return None
        given = {d.cell for d in self.directives if d.key == "fourni"}
        marked = self._marked_cells(section)
        sources = [
            s
            for s in needs
            if s.cell in marked and s.cell not in given and s.lines and not s.hidden
            if self.program.touches(s) & test.reads and not (s.defines or s.imports or s.test)
        ]
        taken = [d for d in [*self.drafts, *candidates] if d.section is section]
        for draft in taken:
            if draft.nature == "variable" and any(s in draft.answer for s in sources):
                return draft
        explicit = isinstance(marked, list)
        rivals = [d for d in taken if d.nature in ("function", "class", "declared")]
        # `r = f(3)` beside `assert r == 6` tests `f`, unless the text asks for `r`.
        asked = any(f"`{n}`" in self.prose(section) for s in sources for n in s.binds & test.reads)
        trial = applied and not asked and sources[-1:] and sources[-1].cell == test.cell
        if not sources or (rivals and not explicit) or trial:
            return None
        cell = sources[-1].cell
        if any(draft.cell == cell for draft in rivals):
            return None
        mine = [s for s in self.program.statements if s.cell == cell and s.lines]
        mine = mine[: next((r for r, s in enumerate(mine) if s.test or s.hidden), len(mine))]
        tested = {
            n for s in self.program.statements if s.test and s.cell in section for n in s.reads
        }
        # The data at the top of the cell are given.
        while (
            len(mine) > 1 and not mine[0].binds & tested and (mine[0].imports or not mine[0].reads)
        ):
            del mine[0]
        name = min(self.program.touches(sources[-1]) & test.reads)
        if not mine:
            return None
        self.drafts.append(Draft(name, "variable", section, cell, mine))
        return self.drafts[-1]

    def _share_directives(self, drafts: list[Draft]) -> None:
        final = drafts is self.drafts
        for directive in self.directives:
            section = self.section_of(directive.cell)
            own = [draft for draft in drafts if draft.section is section]
            if directive.key in _ABOUT_CELLS:
                continue
            if own:
                _owner(directive, own).directives.append(directive)
            elif final and directive.key in FOR_ALL and self._is_preamble(directive):
                for draft in drafts:
                    draft.directives.append(directive)
            elif final:
                self.warnings.append(
                    f"Cellule {directive.cell + 1} : « {directive.key} » ne se rapporte à aucun "
                    "exercice, et reste sans effet."
                )

    def _is_preamble(self, directive: Directive) -> bool:
        return not self.sections or directive.cell < self.sections[0].cell

    def _collect_calls(self, draft: Draft) -> None:
        draft.calls = [
            statement
            for statement in self.program.statements[self.program.rank[draft.answer[0]] :]
            if statement.cell in draft.section and bare_call(statement.node, draft.name)
        ]
        # Beside a tested function, one that is merely called is asked for only if it is named.
        alone = not any(d.section is draft.section and d.tests for d in self.drafts)
        named = re.search(rf"\b{draft.name}\b", self.prose(draft.section))
        asked = draft.nature == "function" and (alone or named)
        if draft.calls and asked and draft not in self.drafts:
            self.drafts.append(draft)

    def _name_the_questions(self) -> None:
        for draft in (draft for draft in self.drafts if not draft.name):
            kind, taken = "choix" if draft.choices else "question", {d.name for d in self.drafts}
            draft.name = self._made_up(kind, draft.section, draft.cell, taken)
            for directive in draft.options("nom"):
                draft.name = directive.value
                self._unnamed.discard(draft.cell)
                valid = draft.name.isidentifier() and not keyword.iskeyword(draft.name)
                if not (valid if draft.choices else re.fullmatch(r"[\w-]+", draft.name)):
                    raise directive.refused("un nom s’écrit comme celui d’une variable")


def _is_forced(draft: Draft) -> bool:
    return any(directive.key in _MAKE_AN_EXERCISE for directive in draft.directives)


def _owner(directive: Directive, drafts: list[Draft]) -> Draft:
    """The answer that it stands just above, else the last one before it."""

    def start(draft: Draft) -> tuple[int, int]:
        return draft.cell, draft.answer[0].lines.start if draft.answer else 0

    drafts = sorted(drafts, key=start)
    place = directive.cell, directive.line
    same_cell = [draft for draft in drafts if draft.cell == directive.cell]
    above = [draft for draft in same_cell if start(draft) == (place[0], place[1] + 1)]
    earlier = [draft for draft in same_cell or drafts if start(draft) <= place]
    return (above or earlier[-1:] or same_cell or drafts)[0]


def with_private_cells(cells: Sequence[Cell], corrections: bool = True) -> list[Cell]:
    private = {d.cell for d in directives_of(cells, []) if d.key == "prof"}
    for section in sections_of(cells) if corrections else ():
        prose = (i for i in range(section.cell + 1, section.end) if cells[i].kind == "markdown")
        private |= {i for i in prose if CORRECTION.match(cells[i].text) and not cells[i].graded}
    return [
        replace(cell, tags=(*cell.tags, TEACHER_TAG))
        if index in private or (not cell.graded and _FOR_THE_TEACHER.match(cell.text))
        else cell
        for index, cell in enumerate(cells)
    ]
