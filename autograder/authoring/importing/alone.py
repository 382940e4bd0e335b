"""The statement of a correction that comes without one: closed until opened."""

import ast
import re
from collections.abc import Sequence

from autograder.authoring import wording
from autograder.authoring.compiler import names
from autograder.authoring.compiler.shapes import kept_call
from autograder.authoring.compiler.statements import has_asserts
from autograder.authoring.importing.pieces import Piece, is_stub
from autograder.authoring.importing.plan import (
    ASKED,
    LESSON,
    MAY_ANSWER,
    TO_FILL,
    TRIAL,
    VARIANT,
    WRITTEN,
    Item,
    Plan,
    Slot,
    assigned,
    changed_methods,
    is_data,
)
from autograder.authoring.importing.replies import with_replies_apart
from autograder.authoring.importing.tasks import Task, tasks_in
from autograder.tp.choices import choices_in
from autograder.tp.markers import is_starter

_IN_AN_EXERCISE = "elle précède la consigne"


def plan_alone(pieces: Sequence[Piece]) -> Plan:
    """A script has no lesson. Nor has a notebook whose text sets no work."""
    pieces = list(with_replies_apart(pieces))
    plan = _Closing(pieces, everything=any(piece.cell.file for piece in pieces)).plan
    found = any(item.is_exercise for item in plan.items)
    return plan if found else _Closing(pieces, everything=True).plan


class _Closing:
    def __init__(self, pieces: Sequence[Piece], everything: bool) -> None:
        self._slots = {piece: Slot(piece, piece.text) for piece in pieces}
        self.plan = Plan(list(pieces), list(self._slots.values()), given=False)
        tasks = tasks_in(pieces, everything)
        self._task_of = {piece: task for task in tasks for piece in task.code}
        self._trials = [(p, node) for p in pieces if not p.name or p.is_trial for node in p.body]
        self._tried = {name for _, node in self._trials for name in names.read(node)}
        self._bound = {
            name for piece in pieces for node in piece.body for name in names.bound(node)
        }
        examples = re.findall(r">>> (.*)", "\n".join(p.text for p in pieces if p.name))
        self._documented = set(re.findall(r"\w+", " ".join(examples)))
        # By name, the last definition met; the names that the text so far says to write.
        self._latest: dict[str, Item] = {}
        self._wanted: set[str] = set()
        for piece in pieces:
            self._wanted.update(wording.to_write(piece.prose))
            if piece.name:
                self._definition(piece, self._task_of.get(piece))
        for task in tasks:
            self._code(task)
            self._words(task)
        self._close_prose()
        self.plan.add_unanswered()
        self._open_what_is_quoted()
        self._open_a_statement()

    def _definition(self, piece: Piece, task: Task | None) -> None:
        plan, slot, earlier = self.plan, self._slots[piece], self._latest.get(piece.name)
        slot.text = None
        again = task and task.asks and earlier and task is not self._task_of.get(earlier.pieces[0])
        if piece.hidden or (
            piece.is_trial and piece.name not in self._wanted and not piece.has_holes
        ):
            plan.define(piece, slot, "hidden", TRIAL)
        elif earlier and earlier.is_exercise and not (earlier.solved or again or piece.has_holes):
            self._solve(earlier, piece)
        elif (
            earlier
            and earlier.is_exercise
            and (not again or piece.shape == earlier.pieces[0].shape)
        ):
            plan.pieces.remove(piece)
            plan.define(piece, slot, "hidden", VARIANT)
        elif piece.marked == piece.text:
            plan.define(piece, slot, "given", "vos repères la laissent aux élèves")
        elif reason := self._asked(piece, task):
            slot.text = piece.emptied
            self._exercise(piece, task, reason)
        elif (
            task
            and piece.name not in self._supplied(task)
            and any(self._asked(other, task) for other in task.code if other.name)
        ):
            plan.define(piece, slot, "hidden", "l’énoncé ne la demande pas")
        else:
            slot.text = piece.emptied
            self._latest[piece.name] = plan.define(
                piece, slot, "hidden", _IN_AN_EXERCISE if task else LESSON
            )

    def _asked(self, piece: Piece, task: Task | None) -> str:
        """Why it is an exercise, if it is."""
        if piece.has_holes:
            return TO_FILL
        if piece.marked is not None or any(map(is_starter, piece.text.split("\n"))):
            return "vous en avez marqué la solution"
        if piece.name in self._wanted - self._latest.keys():
            return ASKED
        if task is None or task.prelude or piece.is_trial or piece.name in self._supplied(task):
            return ""
        cited = set(wording.cited(task.text)) - self._supplied(task)
        beside = [other for other in task.code if other.name and not other.is_trial]
        if named := [other for other in beside if cited & {other.name, *other.methods}]:
            return ASKED if piece in named else ""
        others = [other for other in beside if other.name != piece.name]
        if any(
            wording.is_version_of(piece.name, other.name) for other in beside[: beside.index(piece)]
        ):
            return ""
        if piece.name in self._tried or ">>>" in piece.text:
            return "le corrigé l’essaie"
        helper = any(piece.name in names.read(node) for other in others for node in other.body)
        aside = any(
            other.has_holes or (task.asks and other.name in self._tried) for other in others
        )
        return "" if helper or aside else "elle répond à un exercice"

    def _supplied(self, task: Task) -> set[str]:
        """What its text offers as a tool, provided that something else is left to do."""
        tools = wording.supplied(task.text) - self._wanted
        others = any(piece.name not in {"", *tools} for piece in task.code)
        return tools if others or not task.asks else set()

    def _exercise(self, piece: Piece, task: Task | None, reason: str) -> None:
        """A class is one exercise, unless it grows, or the text names only some of its methods."""
        slot, earlier = self._slots[piece], self._latest.get(piece.name)
        cited = wording.cited(task.text) if task else []
        wanted = self._wanted if piece.name in cited else cited
        asked = [
            name for name in piece.methods if name in wanted and piece.name not in self._wanted
        ]
        if earlier and earlier.pieces[0].methods:
            changed = changed_methods(earlier.pieces[0], piece)
            asked = [name for name in changed if name in cited] or changed
        if asked and not piece.has_holes:
            others = [name for name in piece.methods if name not in asked]
            self.plan.methods(piece, slot, others, "hidden", "cet exercice ne la demande pas")
            self.plan.methods(piece, slot, asked, "graded", reason)
        else:
            self.plan.define(piece, slot, "graded", reason)
        self._latest[piece.name] = self.plan.items[-1]

    def _solve(self, item: Item, solution: Piece) -> None:
        """The solution comes further down than the start that pupils get."""
        self.plan.pieces.remove(stub := item.pieces[0])
        item.pieces, item.solved = [solution], True
        self._task_of[solution] = self._task_of.get(solution) or Task(None)
        if methods := changed_methods(stub, solution) if stub.methods else []:
            self.plan.items.remove(item)
            item.slot.text = stub.text
            self.plan.methods(solution, item.slot, methods, "graded", item.reason)
            self._latest[solution.name] = self.plan.items[-1]

    def _code(self, task: Task) -> None:
        """Imports, data and holes are given; the rest is a trial, an answer, or hidden."""
        defines = any(item.is_exercise and item.pieces[0] in task.code for item in self.plan.items)
        closed, given = [], set[str]()
        for piece in (piece for piece in task.code if not piece.name and not piece.is_blank):
            opened = [node for node in piece.body if self._is_open(node, piece, task, defines)]
            given.update(*map(names.bound, opened))
            start = piece.has_holes and not piece.hidden and all(map(_is_start, piece.body))
            kept = piece.text if start else "\n".join(map(piece.written, opened))
            self._slots[piece].text = kept or None
            rest = [node for node in piece.body if node not in opened and not self._is_trial(node)]
            rest = [
                n
                for n in rest
                if not self._keeps_a_call(n) or names.bound(n) & {*wording.cited(task.text)}
            ]
            closed += [piece] * (piece.is_code and bool(rest or not piece.body))
        tested = {n for _, node in self._trials if has_asserts(node) for n in names.read(node)}
        # Where no text sets it, code with no name counts only in a file that defines nothing.
        unset = not (task.asks or task.section or tested & {*assigned(closed)}) and self._latest
        if closed and (defines or unset or task.prelude or task.sequel):
            slot = self._slots[closed[0]]
            self.plan.items.append(
                Item("code", "", closed, slot, "hidden", "il est dans un exercice")
            )
        elif closed:
            places = [piece for piece in task.code if piece.is_blank or piece.has_holes]
            wanted = {*wording.cited(task.text), *tested} - given
            solved = [piece for piece in closed if not piece.has_holes]
            self.plan.free_code(solved or closed, self._slots[[*places, *closed][0]], wanted)

    def _is_trial(self, node: ast.stmt) -> bool:
        """An assertion, or a call to one of the file's definitions."""
        shown = isinstance(node, ast.Expr) or "__name__" in names.read(node)
        return has_asserts(node) or (
            shown and not names.read(node).isdisjoint([*self._latest, "doctest"])
        )

    def _keeps_a_call(self, node: ast.stmt) -> bool:
        """`table = charger("villes.csv")`."""
        return any(kept_call(node, name) for name in names.read(node) & self._latest.keys())

    def _is_open(self, node: ast.stmt, piece: Piece, task: Task, defines: bool) -> bool:
        """Whether pupils need this statement, and the text shows that it is not theirs to write."""
        if piece.hides(node) or isinstance(node, names.IMPORTS):
            return not piece.hides(node)
        users, bound = [], names.bound(node)
        for other, below in self._trials[self._trials.index((piece, node)) + 1 :] if bound else ():
            users += [(other, below)] * bool(bound & names.read(below) and not other.hides(below))
            bound = bound - names.bound(below)
        if not is_data(node):
            later = any(self._task_of.get(other) is not task for other, _ in users)
            asked = not defines and not names.bound(node).isdisjoint(wording.cited(task.text))
            return later and self._keeps_a_call(node) and not asked
        cited = wording.cited(task.text)
        if names.bound(node).isdisjoint(cited):
            return not self._documented.isdisjoint(names.bound(node)) or any(
                self._is_trial(n) and p.origin != piece.origin and names.read(n) & {*self._latest}
                for p, n in users
            )
        worked_on = any(not isinstance(below, ast.Expr | ast.Assert) for _, below in users)
        elsewhere = defines or worked_on or task.prelude or cited[0] not in self._bound
        return elsewhere and not wording.creates(task.text)

    def _words(self, task: Task) -> None:
        for piece in task.answers:
            self._slots[piece].text = None
        said = [piece for piece in task.answers if wording.says_more(piece.prose)]
        asked = task.section or wording.is_numbered(task.text.strip()) or wording.orders(task.text)
        if said and said[0].reply and asked and not any(piece.is_code for piece in task.code):
            self.plan.words(said, self._slots[said[0]], "by_hand", WRITTEN)
        else:
            for piece in said:
                self.plan.words([piece], self._slots[piece], "hidden", MAY_ANSWER)

    def _close_prose(self) -> None:
        exercises = (item for item in self.plan.items if item.is_exercise and item.solved)
        solved = {item.method or item.target: item.text for item in exercises}
        for piece, slot in self._slots.items():
            if piece.kind == "comment" and slot.text and wording.instructions(piece.prose):
                slot.text = wording.instructions(piece.text)
            elif piece.kind == "prose" and slot.text and choices_in(piece.text, piece.origin):
                self.plan.items.append(
                    Item("choix", "", [piece], slot, "graded", "une case est cochée")
                )
            elif piece.kind == "prose" and slot.text:
                slot.text = wording.without_solutions(piece.text, solved)
                if slot.text != piece.text:
                    self.plan.words([piece], slot, "hidden", "une solution y figure")

    def _open_what_is_quoted(self) -> None:
        prose = (slot.text or "" for slot in self.plan.slots if slot.piece.kind == "prose")
        quoted = "".join(map(wording.squeezed, prose))
        for item in self.plan.items:
            if item.role == "hidden" and item.target and wording.squeezed(item.text) in quoted:
                item.role, item.reason = "given", "votre texte en donne le code"

    def _open_a_statement(self) -> None:
        """With holes to fill or names to define, and no answer anywhere, the rest is given."""
        titles = (
            p.cell.file + p.prose.partition("\n")[0]
            for p in self._slots
            if not p.is_code or p.cell.file
        )
        announced = any(
            re.search(r"(?i)corrig[ée]\b|correction|solution|_corr", title) for title in titles
        )
        if (
            announced
            or self.plan.is_corrected
            or all(item.role != "graded" for item in self.plan.items)
        ):
            return
        for item in self.plan.items:
            labelled = item.kind == "texte" and (
                item.reason != MAY_ANSWER or wording.answer_start(item.text) == 0
            )
            if item.role == "hidden" and not labelled and item.reason != TRIAL:
                item.role, item.reason = "given", "ce fichier est un énoncé, sans solution"
            elif item.is_exercise and item.pieces[0].methods:
                item.slot.text = item.pieces[0].text


def _is_start(node: ast.stmt) -> bool:
    return (
        is_stub(node) or is_data(node) or isinstance(node, (ast.Expr, ast.Assert, *names.IMPORTS))
    )
