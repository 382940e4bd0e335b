"""What an import has found, as the exercises that the compiler knows: names, options, points."""

import ast
import contextlib
import functools
import itertools
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from autograder.authoring.compiler import names
from autograder.authoring.compiler.directives import Directive, directives_of
from autograder.authoring.compiler.identity import Question, kept_names
from autograder.authoring.compiler.outline import FOR_ALL, Draft, Nature, Outline, free_name, slug
from autograder.authoring.compiler.points import points_by_draft
from autograder.authoring.compiler.statements import Program, Statement, examples_in
from autograder.authoring.importing.pieces import Piece, as_prose
from autograder.authoring.importing.plan import LESSON, Item, Plan
from autograder.authoring.roles import THE_LESSON, Role, chosen_roles, comment
from autograder.tp.cell import NAME_CELL, Cell, NotebookError, code, name_in
from autograder.tp.choices import choices_in
from autograder.tp.headings import Section, sections_of
from autograder.tp.storage import digest

# How we name what has no Python name.
_MADE_UP = {"texte": "question", "code": "question", "choix": "choix"}
_NATURES: dict[str, Nature] = {
    "fonction": "function",
    "classe": "class",
    "méthode": "class",
    "choix": "choice",
    "texte": "written",
}


def question(name: str, kind: str, asked: str) -> Question:
    return Question(name, _MADE_UP.get(kind, ""), [asked])


class ImportedOutline(Outline):
    """Its cells are the statement's, for their headings; its program is the correction."""

    def __init__(self, plan: Plan, written: Sequence[Cell], earlier: Sequence[Question]) -> None:
        self.plan, self.written, self.warnings = plan, written, []
        places = {slot: rank for rank, slot in enumerate(plan.slots)}
        plan.items.sort(key=lambda item: places.get(item.slot, len(places)))
        self.directives = directives_of([replace(cell, marks={}) for cell in written], [])
        self._name(earlier)
        chosen = chosen_roles(written)
        for item in plan.items:
            self._choose(item, chosen)
        if not any(item.is_exercise for item in plan.items):
            raise NotebookError("ce corrigé ne laisse aucun exercice à faire")
        self._ranks = {slot: rank for rank, slot in enumerate(plan.slots)}
        self.cells = as_prose([slot.piece for slot in plan.slots])
        self.sections = sections_of(self.cells)
        self._nowhere = Section(
            0, 0, 0 if self.sections else len(self.cells), "", "", None, "", False
        )
        self.examples = list(self._examples_in_words())
        self.pieces = [*_in_running_order(plan.pieces), *self.examples]
        cells = [code(p.text) if p.is_code else Cell("raw", "") for p in self.pieces]
        hiding = [
            Directive("tests cachés", "", r, 0) for r, p in enumerate(self.pieces) if p.hidden
        ]
        self.program = Program(cells, hiding + directives_of(cells, []), every_call=True)
        self.draft_of = {item: self._draft(item) for item in plan.items if item.is_exercise}
        self.drafts = list(self.draft_of.values())
        self._share_options()

    def belongs_to_tests(self, statement: Statement) -> bool:
        return statement.hidden

    def statements_of(self, pieces: Sequence[Piece]) -> list[Statement]:
        return [s for s in self.program.statements if s.lines and self.pieces[s.cell] in pieces]

    def points(self) -> dict[Draft, float]:
        """Those of nbgrader's cells, else of the headings, unless a comment says otherwise."""
        self.sections.append(self._nowhere)
        points = dict.fromkeys(self.drafts, 1.0)
        for section in self.sections:
            own = [draft for draft in self.drafts if draft.section is section]
            points |= dict.fromkeys(own, round((section.points or len(own)) / max(len(own), 1), 2))
        with contextlib.suppress(NotebookError):
            points = points_by_draft(self)
        self.sections.remove(self._nowhere)
        points |= self._marked_points()
        chosen = {d: item.points for item, d in self.draft_of.items() if item.points is not None}
        return {draft: int(n) if n == int(n) else n for draft, n in (points | chosen).items()}

    def numbers(self) -> dict[Draft, int]:
        """The teacher's own; what has none comes after them."""
        found = {d: re.match(r"\d{1,4}", d.section.written_number) for d in self.drafts}
        numbers = {draft: int(number[0]) for draft, number in found.items() if number}
        given: dict[object, int] = {}
        for draft in (draft for draft in self.drafts if draft not in numbers):
            key = draft if draft.section is self._nowhere else draft.section
            numbers[draft] = given.setdefault(key, max(numbers.values(), default=0) + 1)
        return numbers

    def _name(self, earlier: Sequence[Question]) -> None:
        items, questions = self.plan.items, {}
        starts = {i: f"{i.kind}_{slug(i.text, 3)}" for i in items if i.solved and not i.target}
        for item, start in starts.items():
            mark = digest(item.text.encode(errors="replace"))[:4]
            item.lasting_name = start if [*starts.values()].count(start) == 1 else f"{start}_{mark}"
        for item in items:
            above = itertools.takewhile(
                functools.partial(operator.is_not, item.slot), self.plan.slots
            )
            text = ["", *(slot.piece.prose for slot in above if slot.piece.prose)][-1]
            marks = item.slot.piece.cell.marks
            if marks.get("grade") and marks.get("solution") and item.is_exercise:
                # Copies of an nbgrader statement know the cell by this name.
                item.name = re.sub(r"[^\w-]", "_", name_in(str(marks.get("grade_id") or "")))
            if item.is_exercise and not item.name:
                item.asked = text
                questions[question(item.target.rpartition(".")[2], item.kind, text)] = item
        for known, name in kept_names(earlier, list(questions)).items():
            questions[known].name = name
        for item in sorted((i for i in items if not i.name), key=lambda i: not i.is_exercise):
            taken = {NAME_CELL, *(other.name for other in items)}
            taken |= {f"{name}_test" for name in taken} | {n.removesuffix("_test") for n in taken}
            owner, _, method = item.target.rpartition(".")
            stem = item.target if not (owner and item.is_exercise) else method
            if owner and item.is_exercise and (method in taken or method.startswith("_")):
                stem = f"{owner}_{method.strip('_')}"
            if not stem and item.is_exercise:
                word = _MADE_UP[item.kind]
                stem = next(n for k in itertools.count(1) if (n := f"{word}_{k}") not in taken)
            item.name = free_name(stem or item.lasting_name or item.kind, taken)

    def _choose(self, item: Item, chosen: Mapping[str, tuple[Role, float | None]]) -> None:
        """The teacher's comments come before our rules."""
        role, first = item.role, item.pieces[0]
        options = {d.key for d in self.directives if d.cell == first.origin and not first.hidden}
        role = "by_hand" if "à la main" in options and item.is_exercise else role
        role = "given" if "fourni" in options else role
        if "sans solution" in options and item.is_exercise:
            item.solved, item.slot.text = False, first.text
        if any(d.key == "démasque" and d.value == item.target for d in self.directives):
            role = "hidden" if first.hidden else "given"
        if item.reason == LESSON:
            role = chosen.get(THE_LESSON, (role, None))[0]
        role, item.points = chosen.get(item.lasting_name) or chosen.get(item.name, (role, None))
        if item.lasting_name not in ("", *chosen) and chosen.get(item.name, ("",))[0] == "given":
            raise NotebookError(
                f"un numéro peut changer de question : au lieu de `{comment(item.name, 'given')}`, "
                f"écrivez `{comment(item.lasting_name, 'given')}` pour donner ce qui commence ainsi"
            )
        if role != item.role:
            item.role, item.reason = role, "vous l’avez demandé"
        if item.role == "graded" and item.kind in ("code", "texte"):
            item.role, item.reason = "by_hand", "rien ne permet de l’essayer"
        if item.role == "given":
            self.plan.give(item)
        elif item.is_exercise:
            item.name = item.name.replace(".", "_")
            self.plan.slots += [item.slot] * (item.slot not in self.plan.slots)
            self.plan.pieces += [p for p in item.pieces if p.name and p not in self.plan.pieces]
            if item.slot.text is None and first.name and not self.plan.given:
                item.slot.text = first.emptied

    def _examples_in_words(self) -> Iterator[Piece]:
        """The doctests and assertions that only the statement's text holds."""
        asked = {item.defined for item in self.plan.items if item.is_exercise}
        run = "\n".join(piece.text for piece in self.plan.pieces if piece.is_code)
        for slot in self.plan.slots:
            text = re.sub(r"(?m)^\s*(?:```|~~~).*$|\"{3}|'{3}", "", slot.text or "")
            found = [s for s in examples_in(text, 0) if f">>> {s.example}" not in run]
            lines = [statement.text for statement in found]
            lines += re.findall(r"(?m)^assert .*", text) if slot.piece.kind == "prose" else []
            if asked.intersection(re.findall(r"\w+", " ".join(lines))):
                yield Piece(code("\n".join(lines)), -1, "code")

    def _draft(self, item: Item) -> Draft:
        rank = self._ranks[item.slot]
        section = self.section_of(rank) or self._nowhere
        draft = Draft(item.name, _NATURES.get(item.kind, "variable"), section, rank)
        draft.target = item.target
        statements = self.statements_of(item.pieces)
        draft.answer = [s for s in statements if s.defines or not item.pieces[0].name]
        if item.kind == "variable":
            draft.answer = [
                s for s in draft.answer if self.program.touches(s) and not (s.hidden or s.test)
            ]
        if item.kind == "choix":
            draft.choices = choices_in(item.pieces[0].text, item.pieces[0].origin)
        if item.role == "graded" and item.kind != "choix" and not draft.answer:
            item.role, item.reason = "by_hand", "Python ne comprend pas son code"
        keys = ["à la main"] * (item.role == "by_hand") + ["sans solution"] * (not item.solved)
        draft.directives = [Directive(key, "", rank, 0) for key in keys]
        return draft

    def _share_options(self) -> None:
        """An option is for the last exercise above it; above them all, for each."""
        pieces = self.plan.pieces
        starts = {
            d: pieces.index(i.pieces[0]) for i, d in self.draft_of.items() if i.pieces[0] in pieces
        }
        for option in directives_of([replace(piece.cell, marks={}) for piece in pieces], []):
            origin = pieces[option.cell].origin
            same = [d for d, start in starts.items() if pieces[start].origin == origin]
            above = [d for d in same or starts if starts[d] <= option.cell]
            if option.key in ("fourni", "à la main", "sans solution", "tests cachés", "nom"):
                continue
            if option.key in FOR_ALL and not same and not above:
                owners = self.drafts
            else:
                owners = sorted(above, key=starts.__getitem__)[-1:] or same[:1]
            for draft in owners:
                draft.directives.append(replace(option, cell=origin))
        for item, draft in self.draft_of.items():
            if draft.options("démasque"):
                item.role = "graded"
                draft.directives = [d for d in draft.directives if d.key != "à la main"]

    def _marked_points(self) -> dict[Draft, float]:
        points: dict[Draft, float] = {}
        for origin in dict.fromkeys(slot.piece.origin for slot in self.plan.slots):
            slots = [slot for slot in self.plan.slots if slot.piece.origin == origin]
            worth = str(slots[0].piece.cell.marks.get("points") or 0).replace(",", ".")
            end = self._ranks[slots[-1]] + bool(slots[0].piece.cell.marks.get("task"))
            above = [draft for draft in self.drafts if draft.cell <= end]
            words = set(re.findall(r"\w+", " ".join(slot.piece.text for slot in slots)))
            named = [draft for draft in above if draft.defined in words]
            for draft in (
                (named or above)[-1:]
                if re.fullmatch(r"\d+(\.\d+)?", worth) and float(worth)
                else ()
            ):
                points[draft] = points.get(draft, 0) + float(worth)
        return points


def _in_running_order(pieces: Sequence[Piece]) -> list[Piece]:
    """Tests may stand above what they try."""
    defined: dict[str, int] = {}
    for rank, piece in enumerate(pieces):
        for name in (name for node in piece.body for name in names.bound(node)):
            defined.setdefault(name, rank)

    def place(rank: int) -> float:
        piece = pieces[rank]
        if piece.is_trial:
            return len(pieces) if piece.cell.file else max(rank, *_needs(piece, defined, pieces))
        return rank if piece.name else max(rank, *_needs(piece, defined, pieces))

    return [pieces[rank] for rank in sorted(range(len(pieces)), key=place)]


def _needs(piece: Piece, defined: dict[str, int], pieces: Sequence[Piece]) -> list[float]:
    read = names.read(ast.Module(piece.body, []))
    return [0, *(defined[n] + 0.5 for n in read & defined.keys() if pieces[defined[n]].name)]
