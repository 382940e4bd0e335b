"""A TP of the course, or some of its exercises, as a teacher's own: its headings set the marks."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.authoring.compiler import Cell, code, markdown, names
from autograder.authoring.compiler.statements import parse
from autograder.authoring.lesson_plan import PLAN
from autograder.authoring.outcome import Outcome
from autograder.tp import headings
from autograder.tp.assignment import ORIGIN, Assignment
from autograder.tp.cell import NAME_CELL
from autograder.tp.errors import UserError
from autograder.tp.freshness import written_files
from autograder.tp.markers import solution_of
from autograder.tp.selection import select_exercises
from autograder.tp.storage import write_bytes
from autograder.tp.text import decode

_HIDDEN = "### BEGIN HIDDEN TESTS\n"


def adapt(
    draft: Assignment, source: Assignment, exercises: str | None, notes: Outcome
) -> list[Cell]:
    """Copies the files of `source` as they are, and gives the cells that are kept."""
    if source.letters:
        raise UserError(f"« {source.name} » est un contrôle à versions : créez-en un autre.")
    if source.short:
        raise UserError(
            f"« {source.name} » est déjà un TP à vous : pour en faire un autre, copiez son dossier "
            "et donnez le même nom à la copie et à son notebook."
        )
    tp = source.tp
    kept = (exercises is not None and select_exercises(tp, exercises)) or list(tp.exercices)
    files = written_files(source.home) | {Path(ORIGIN): b""}
    modules = [decode(data) for name, data in files.items() if name == Path(f"{name.stem}.py")]
    cut = _Cut([cell for _, cell in headings.one_heading_a_cell(source.cells)], set(kept), modules)
    marked = [name for name in kept if tp.numero(name)]
    numbers = {str(tp.numero(name)): str(rank) for rank, name in enumerate(marked, 1)}
    if cut.dropped:
        # The steps and their minutes were those of the whole TP.
        files |= {PLAN: files[PLAN].partition(b"\n[")[0]} if PLAN in files else {}
        notes.warnings.append(
            "L’introduction et la conclusion sont celles du TP entier : relisez-les."
        )
    for name, data in files.items():
        write_bytes(draft.home / name, data)
    cells = []
    for rank, cell in enumerate(cut.cells(), 1):
        if headings.referenced_numbers(cell.text) - numbers.keys() and not cell.private:
            notes.warnings.append(f"Cellule {rank} : le texte cite un exercice retiré.")
        # All that tells its copies from those of the TP that it comes from.
        signed = f"\n# TP\xa0: {draft.name}" * (cell.grade_id == NAME_CELL)
        cells.append(replace(cell, text=headings.citing_the_original(cell.text, numbers) + signed))
    notes.found += [f"Fourni aux élèves, car la suite s’en sert : `{n}`." for n in cut.supplied]
    return cells


def _exercise(cell: Cell) -> str | None:
    return str(cell.marks["grade_id"]) if cell.marks.get("solution") else None


def _without_empty_parts(cells: list[Cell]) -> list[Cell]:
    """A heading and one paragraph, with nothing under them, introduced exercises that are gone."""
    return [
        cell
        for cell, after in itertools.pairwise([*cells, code("")])
        if not (_opens_a_part(cell) and _opens_a_part(after) and _is_brief(cell))
    ]


def _is_brief(opening: Cell) -> bool:
    """The paragraph may come with an example or a table."""
    prose = re.sub(r"(?ms)^```.*?^```|^\|[^\n]*", "", opening.text)
    return prose.strip().count("\n") <= 2


def _opens_a_part(cell: Cell) -> bool:
    return cell.kind == "markdown" and not cell.private and cell.text.startswith("## ")


def _read(cell: Cell) -> set[str]:
    try:
        return names.read(parse(cell.text)) if cell.kind == "code" else set()
    except SyntaxError:
        return set()


class _Cut:
    """Lessons stay up to the last exercise that is kept; so does the conclusion."""

    def __init__(self, cells: list[Cell], kept: set[str], modules: list[str]) -> None:
        self._cells, self._modules = cells, modules
        self._activities = {
            node.name: node
            for text in modules
            if "\ntp" not in text
            for node in ast.parse(text).body
            if isinstance(node, names.DEFINITIONS)
        }
        sections = headings.sections_of(cells)
        held = {s: {_exercise(c) for c in cells[s.cell : s.end]} - {None} for s in sections}
        whole = all(exercises <= kept for exercises in held.values())
        self.dropped = [s for s in sections if not held[s] & kept and not whole]
        last = max(s.cell for s in sections if held[s] & kept)
        self._tail = self._after(last, sections) if self.dropped else range(0)
        self.supplied: list[str] = []

    def _after(self, last: int, sections: list[headings.Section]) -> range:
        """From the end of the last kept exercise, or of its part, to the conclusion."""
        later = [section for section in sections if section.cell > last]
        if not later:
            return range(0)
        end = next(section.end for section in sections if section.cell == last)
        titled = (
            i for i in range(later[-1].cell + 1, len(self._cells)) if _opens_a_part(self._cells[i])
        )
        return range(end, next(titled, later[-1].end))

    def cells(self) -> list[Cell]:
        """From the end, so that what the rest needs is known."""
        own = {index: section for section in self.dropped for index in self._own(section)}
        kept: list[Cell] = []
        needed: set[str] = set()
        for index in reversed(range(len(self._cells))):
            cell = self._cells[index]
            if cell.marks.get("grade") and (index in own or index in self._tail):
                self._carry_helpers(cell, kept)
            elif index in self._tail and not (cell.kind == "code" and self._gives(cell, needed)):
                continue
            elif index not in own:
                kept.insert(0, cell)
                needed |= set() if cell.marks.get("grade") else self._needs(cell)
            elif index == own[index].cell:
                lesson = "\n".join(cell.text.split("\n")[: own[index].line]).rstrip()
                kept[:0] = [replace(cell, text=lesson)] if lesson else []
            elif cell.kind == "code" and not cell.private and self._gives(cell, needed):
                name = _exercise(cell)
                given = code(solution_of(cell.text)) if name else cell
                sentence = f"Exécutez cette cellule : elle fournit `{name}`, qui servira plus loin."
                kept[:0] = [markdown(sentence), given] if name else [given]
                self.supplied[:0] = [name] if name else []
                needed |= self._needs(given)
        return _without_empty_parts(kept) if self.dropped else kept

    def _own(self, section: headings.Section) -> Iterator[int]:
        """Its statement, answer and check, then its hints and its notes for the teacher."""
        indexes = range(section.cell, section.end)
        graded = [index for index in indexes if self._cells[index].graded]
        yield from range(section.cell, graded[-1] + 1 if graded else section.end)
        for index in range(graded[-1] + 1, section.end) if graded else ():
            cell = self._cells[index]
            if not (cell.private or cell.text.startswith(("indice(", "pas_a_pas("))):
                break
            yield index

    def _gives(self, cell: Cell, needed: set[str]) -> bool:
        try:
            tree = parse(cell.text)
        except SyntaxError:
            return False
        return not cell.private and bool((names.bound(tree) | {_exercise(cell)}) & needed)

    def _needs(self, cell: Cell) -> set[str]:
        """What it reads or mentions, and the answers that its activities ask for by name."""
        wanted = _read(cell)
        if _exercise(cell):
            wanted |= set(re.findall(r"\w+", "\n".join(re.findall(r"#\|.*", cell.text))))
        activities = self._activities
        reached = [activities[name] for name in wanted & activities.keys()]
        for node in reached:
            reached += [
                activities[n]
                for n in names.read(node) & activities.keys()
                if activities[n] not in reached
            ]
        texts = (
            part.value
            for node in reached
            for part in ast.walk(node)
            if isinstance(part, ast.Constant)
        )
        # An activity may also go through the declaration: `JEU = JeuDeTests("jeu_de_tests", …)`.
        declared = dict(re.findall(r'^(\w+) = \w+\(\s*"(\w+)"', "\n".join(self._modules), re.M))
        wanted |= {declared[n] for node in reached for n in names.read(node) & declared.keys()}
        return wanted | {text for text in texts if isinstance(text, str)}

    def _carry_helpers(self, dropped: Cell, kept: list[Cell]) -> None:
        """Hidden blocks share their generators: the next block inherits those still in use."""
        ranks = [
            r for r, cell in enumerate(kept) if cell.marks.get("grade") and _HIDDEN in cell.text
        ]
        if dropped.kind != "code" or not ranks:
            return
        wanted = set(itertools.chain(*(_read(kept[rank]) for rank in ranks)))
        body = ast.parse(dropped.text).body
        carried: set[ast.stmt] = set()
        while more := {node for node in body if names.bound(node) & wanted} - carried:
            carried |= more
            wanted.update(*map(names.read, more))
        lines = dropped.text.split("\n")
        texts = (lines[node.lineno - 1 : node.end_lineno] for node in body if node in carried)
        inherited = "".join("\n".join(text) + "\n\n\n" for text in texts)
        heir = kept[ranks[0]]
        kept[ranks[0]] = replace(heir, text=heir.text.replace(_HIDDEN, _HIDDEN + inherited, 1))
