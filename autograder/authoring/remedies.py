"""Edits a notebook that was not written for us until it compiles, and says what that cost."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.authoring import from_nbgrader
from autograder.authoring.compiler import Cell, NotebookError, code
from autograder.authoring.compiler.declaring import Declaring
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.compiler.points import points_by_draft
from autograder.authoring.compiler.recording import Recorder
from autograder.authoring.compiler.refusals import check, left_in_the_open
from autograder.authoring.compiler.statements import Statement
from autograder.authoring.compiler.stubs import with_bodies_marked
from autograder.authoring.compiler.workbench import workbench
from autograder.authoring.solutions import is_stub
from autograder.authoring.titling import TITLE, is_asked, is_shown
from autograder.tp import headings

_CHANCE = {"random", "randint", "randrange", "choice", "shuffle", "sample"}
_EXAMPLE = re.compile(r"\s*#+\s*(un )?exemple\b", re.I)
_PERMISSIVE = "# Une fonction peut modifier ses arguments, comme à l’origine.\n# modifie : permis"


class Editor:
    """Each remedy edits the cells and returns true, after which the notebook is read again."""

    def __init__(self, cells: list[Cell], folder: Path) -> None:
        self._folder = folder
        self._points = {i: from_nbgrader.points_of(c) for i, c in enumerate(cells) if c.marks}
        self._answers = {i for i, c in enumerate(cells) if c.marks.get("solution")}
        self._cells = [replace(cell, marks={}) for cell in cells]
        self._ours = any(
            d.key not in ("tests cachés", "end hidden test", "à la main", "nom")
            for d in self._read().directives
        )
        self.notes: list[str] = []
        # In a statement for pupils, a function that the text does not ask for is meant as given.
        tested = [draft for draft in self._outline.drafts if draft.tests]
        self._for_pupils = 2 * sum(map(_is_stub, tested)) > len(tested)

    def _read(self) -> Outline:
        self._outline = Outline(self._cells)
        return self._outline

    def settle(self) -> bool:
        """Whether an exercise is left once everything compiles."""
        remedies = (
            self._not_answers,
            self._stubs,
            self._twins,
            self._unreadable,
            self._untested,
            self._untitle,
            self._pointless,
            self._failing,
        )
        for _ in range(20 * len(self._cells)):
            if not self._read().drafts and not self._outline.untested:
                return False
            try:
                mended = any(remedy() for remedy in remedies)
            except NotebookError as error:
                mended = self._refused(error)
            if not mended:
                return any(
                    not draft.options("à la main") for draft in self._outline.drafts
                ) or bool(self._points)
        return False

    def finished(self) -> list[Cell]:
        cells = from_nbgrader.with_points(self._outline, self._cells, self._points, self.notes)
        functions = any(d.nature == "function" for d in self._outline.drafts)
        if functions and not self._ours:
            cells.insert(self._outline.sections[0].cell, code(_PERMISSIVE))
        return [cell for cell in cells if cell.text or cell.kind == "code"]

    def left_alone(self) -> Iterator[str]:
        yield from left_in_the_open(self._outline, everything=True)
        if derived := [
            f"`{d.name}`"
            for d in self._outline.drafts
            if d.calls and not d.tests and not d.options("à la main")
        ]:
            yield (
                "Faute d’assertion, les élèves devront obtenir exactement ce que donne votre "
                f"solution sur vos appels : {', '.join(derived)}."
            )

    def give_up(self, failures: dict[str, str]) -> None:
        for draft in reversed(self._read().drafts):
            if draft.name in failures:
                why = failures[draft.name].partition(".")[0].replace("Cet essai", "un essai")
                self._unmark(
                    draft, f"dans le bac à sable, avec sa solution, {why[0].lower()}{why[1:]}"
                )

    def _append(self, index: int, line: str) -> None:
        self._edit(index, f"{self._cells[index].text.rstrip()}\n{line}")

    def _edit(self, index: int, text: str) -> None:
        self._cells[index] = replace(self._cells[index], text=text)

    def _direct(self, draft: Draft, *options: str) -> None:
        """Writes options where they belong to this answer, and to no other of its cell."""
        lines = self._cells[draft.cell].text.split("\n")
        end = draft.answer[-1].lines[-1] if not draft.answer[0].broken else len(lines)
        while end < len(lines) and re.match(r"\s+#|#+ *END SOLUTION", lines[end]):
            end += 1
        lines[end:end] = [*options, *[""] * (end < len(lines))]
        self._edit(draft.cell, "\n".join(lines))

    def _not_answers(self) -> bool:
        """Where nbgrader says which cells are answers, no other is; nor is « # Exemple »."""
        found = {d.cell for d in [*self._outline.drafts, *self._outline.untested] if d.answer}
        examples = {index for index in found if _EXAMPLE.match(self._cells[index].text)}
        others = found - self._answers if self._answers else examples
        for index in others:
            self._append(index, "# fourni")
        return bool(others)

    def _stubs(self) -> bool:
        for draft in self._outline.drafts:
            if draft.solved and not draft.options("à la main") and _is_stub(draft):
                if not draft.tests:
                    return self._unmark(draft, "il n’y a ni solution ni assertion")
                self._direct(draft, "# sans solution")
                return True
        return False

    def _twins(self) -> bool:
        """A name that is defined twice: the exercise is its first tested definition."""
        drafts = sorted(self._outline.drafts, key=lambda draft: not draft.tests)
        for rank, twin in enumerate(everyone := [*drafts, *self._outline.untested]):
            first = next((draft for draft in everyone[:rank] if draft.name == twin.name), None)
            if first not in drafts or first is None or not twin.answer or not first.answer:
                continue
            alone = (
                sum(
                    bool(s.defines or s.test) and bool(s.lines)
                    for s in self._outline.program.statements
                    if s.cell == twin.cell
                )
                == 1
            )
            if first.section is twin.section and alone:
                self._append(twin.cell, "# prof")
                return True
            self._unmark(twin, "", may_be_needed=False)
            self.notes[-1] = f"`{twin.name}` a plusieurs définitions : une seule est notée."
            return True
        return False

    def _unreadable(self) -> bool:
        outline = self._outline
        for index in outline.program.syntax_errors:
            settled = any(
                d.cell == index and d.key in ("fourni", "sans solution") for d in outline.directives
            )
            if outline.section_of(index) and not settled:
                self._edit(index, re.sub(r"\n# (à la main|nom.: .*)", "", self._cells[index].text))
                self._append(index, "# fourni")
                if re.search(r"^\s*assert\b", self._cells[index].text, re.M):
                    start = self._cells[index].text.strip().partition("\n")[0][:50]
                    self.notes.append(
                        f"Python ne comprend pas la cellule `{start}` : ses tests sont écartés."
                    )
                return True
        return False

    def _untested(self) -> bool:
        for draft in self._outline.untested:
            beside = [other for other in self._outline.drafts if other.cell == draft.cell]
            if beside:
                continue
            alone = not any(other.section is draft.section for other in self._outline.drafts)
            alone &= not self._for_pupils
            if not _is_stub(draft) and (
                is_asked(self._outline, draft)
                or (alone and not self._users(draft) and not is_shown(self._outline, draft))
            ):
                return self._unmark(draft, "aucun test ne l’essaie")
            if not any(
                d.cell == draft.cell and is_asked(self._outline, d) and not _is_stub(d)
                for d in self._outline.untested
            ):
                self._append(draft.cell, "# fourni")
                return True
        return False

    def _untitle(self) -> bool:
        """A heading of ours over what turned out not to be an exercise."""
        for section in self._outline.sections:
            used = any(
                d.section is section for d in [*self._outline.drafts, *self._outline.untested]
            )
            if self._cells[section.cell].text == TITLE and not used:
                self._edit(section.cell, "")
                return True
        return False

    def _users(self, draft: Draft) -> list[Statement]:
        statements = self._outline.program.statements
        marked = [s for d in self._outline.drafts if d is not draft for s in [*d.answer, *d.tests]]
        return [
            s
            for s in self._outline.program.needed_by(marked)
            if s in draft.answer and s in statements
        ]

    def _unmark(self, draft: Draft, why: str, may_be_needed: bool = True) -> bool:
        """Pupils still write it, without its solution; it is marked by hand or not at all."""
        outline = self._outline
        shared = any(other.cell == draft.cell and other is not draft for other in outline.drafts)
        worth = draft.section.points or any(self._points.get(test.cell) for test in draft.tests)
        by_hand = may_be_needed and not draft.options("à la main") and not draft.answer[0].broken
        if by_hand and (worth or shared or self._users(draft)):
            self._direct(draft, "# à la main", *[] if worth else ["# points : 0"])
            fate = "sera à noter à la main" if worth else "ne compte pas dans la note"
        else:
            text = re.sub(
                r"\n# (à la main|sans solution|points.: 0)", "", self._cells[draft.cell].text
            )
            secret = draft.solved and not _is_stub(draft)
            self._edit(
                draft.cell,
                with_bodies_marked(text) if secret else text,
            )
            self._append(draft.cell, "# fourni")
            fate = "ne compte pas dans la note"
        self.notes.append(f"`{draft.name}` {fate} : {why}.")
        return True

    def _failing(self) -> bool:
        """Running is what takes time, so each pass mends what it can: one answer in each cell."""
        with workbench(self._folder) as bench:
            recording = Recorder(self._outline, bench).run()
        failures = recording.failures
        touched: set[int] = set()
        broken: set[Statement] = set()
        for draft in self._outline.drafts:
            failed = [test for test in draft.tests if test in failures]
            cells = {draft.cell, *(test.cell for test in failed)}
            # It may only fail because of an earlier answer.
            needs = self._outline.program.needed_by(failed) if failed else []
            waiting = cells & touched or broken.intersection(needs)
            broken.update(draft.answer if failed else ())
            if failed and not waiting:
                touched |= cells
                self._mend(draft, {test: failures[test].problem for test in failed})
        return bool(touched) or self._undeclarable(Declaring(self._outline, recording))

    def _undeclarable(self, declaring: Declaring) -> bool:
        touched: set[int | None] = set()
        for draft in self._outline.drafts:
            try:
                declaring.declare(draft)
            except NotebookError as error:
                if touched.isdisjoint([draft.cell, error.cell]):
                    touched.update([draft.cell, error.cell])
                    self._refused(error)
        return bool(touched)

    def _mend(self, draft: Draft, problems: dict[Statement, str]) -> None:
        problem = next(iter(problems.values()))
        unknown = re.search(r"NameError \(name '(\w+)", problem)
        # A solution that lacks something is still a solution, and not for pupils.
        lacking = re.search("a besoin de|NotFound|ImportE", problem) or (
            unknown and any(f"{unknown[1]}(" in statement.text for statement in draft.answer)
        )
        if len(problems) == len(draft.tests) and lacking:
            self._unmark(draft, problem)
        elif 2 * len(problems) > len(draft.tests) and draft.answer[0].reads & _CHANCE:
            self._unmark(draft, "son résultat dépend du hasard, et ses tests en attendent un seul")
        elif 2 * len(problems) > len(draft.tests):
            self._direct(draft, "# sans solution")
            self.notes.append(
                f"Le code de `{draft.name}` échoue à la plupart de ses tests : il est donné aux "
                "élèves, à compléter ou à corriger."
            )
        else:
            for test in reversed(problems):
                self._set_aside(test)
            self.notes += [f"Un test est écarté : {problem}." for problem in problems.values()]

    def _set_aside(self, test: Statement) -> None:
        lines = self._cells[test.cell].text.split("\n")
        if test.example:
            rank = next(
                r
                for r, line in enumerate(lines)
                if test.example.strip() in line and "+SKIP" not in line
            )
            lines[rank] += "  # doctest: +SKIP"
        else:
            first, last = test.node.lineno - 1, test.node.end_lineno or test.node.lineno
            indent = re.sub(r"\S.*", "", lines[first])
            aside = [f"{indent}# écarté : {line.strip()}" for line in lines[first:last]]
            lines[first:last] = [*aside, *[f"{indent}pass"] * bool(indent)]
        self._edit(test.cell, "\n".join(lines))

    def _pointless(self) -> bool:
        """Points over nothing that is marked. Raises what else the compiler sees at a glance."""
        outline = self._outline
        for section in outline.sections:
            if section.points and not any(draft.section is section for draft in outline.drafts):
                bare = headings.without_points(section.heading)
                self._edit(
                    section.cell, self._cells[section.cell].text.replace(section.heading, bare)
                )
                return True
        check(outline)
        points_by_draft(Outline(from_nbgrader.with_points(outline, self._cells, self._points, [])))
        return False

    def _refused(self, error: NotebookError) -> bool:
        """Whatever else the compiler objects to."""
        index, outline = error.cell or 0, self._outline
        lines = self._cells[index].text.split("\n")
        bare = [headings.without_points(line) for line in lines]
        drafts = [d for d in outline.drafts if d.cell == error.cell and d.answer]
        if error.lines and (index, error.lines.start) in {
            (d.cell, d.line) for d in outline.directives
        }:
            # An ordinary comment, which happens to read like an option.
            lines[error.lines.start - 1] = f"# ({lines[error.lines.start - 1].lstrip('# ')})"
            self._edit(index, "\n".join(lines))
        elif drafts:
            named = [draft for draft in drafts if f"`{draft.name}`" in error.problem]
            self._unmark((named or drafts)[0], error.problem)
        elif bare != lines:
            self._edit(index, "\n".join(bare))
            self.notes.append(f"Un barème est retiré : {error.problem}.")
        else:
            raise error
        return True


def _is_stub(draft: Draft) -> bool:
    return any(map(is_stub, draft.answer))
