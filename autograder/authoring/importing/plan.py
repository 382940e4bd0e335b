"""What an import has found: the correction's definitions, and the statement that goes with them."""

import ast
import builtins
import contextlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from autograder.authoring import wording
from autograder.authoring.compiler import names
from autograder.authoring.compiler.statements import has_asserts
from autograder.authoring.importing.pieces import Piece, as_prose, is_stub, shape_of
from autograder.authoring.roles import Role
from autograder.tp.cell import code, markdown
from autograder.tp.headings import sections_of

Kind = Literal["fonction", "classe", "méthode", "variable", "code", "texte", "choix"]
ASKED, TO_FILL = "l’énoncé la demande", "elle est à compléter"
TRIAL, VARIANT = "ses appels servent de tests", "c’est une autre version de la réponse"
UNANSWERED, LESSON = "le corrigé n’y répond pas", "elle est dans le cours"
WRITTEN, MAY_ANSWER = "c’est une réponse rédigée", "il peut donner une réponse"


@dataclass(eq=False)
class Slot:
    """A place in the statement, and what pupils find there: nothing, if `text` is `None`."""

    piece: Piece
    text: str | None


@dataclass(eq=False)
class Item:
    """A line of the table. `target` is its Python name, if it has one; `pieces` are its answer."""

    kind: Kind
    target: str
    pieces: list[Piece]
    slot: Slot
    role: Role
    reason: str
    solved: bool = True
    # Unique: `depiler` for `Pile.depiler`, `f_2`, `question_3`.
    name: str = ""
    points: float | None = None
    # From its first words. Given by its rank, it would become another one after an edit.
    lasting_name: str = ""
    # The text that leads to an exercise, by which the next edition knows it.
    asked: str | None = None

    @property
    def is_exercise(self) -> bool:
        return self.role in ("graded", "by_hand")

    @property
    def defined(self) -> str:
        return self.target.partition(".")[0]

    @property
    def method(self) -> str:
        return self.target.partition(".")[2]

    @property
    def starter(self) -> str:
        """A method as the statement has it."""
        return self.slot.piece.with_text(self.slot.text or "").method_text(self.method)

    @property
    def text(self) -> str:
        whole = "\n".join(piece.text for piece in self.pieces)
        return (self.pieces[0].method_text(self.method) or whole).strip("\n")


@dataclass
class Plan:
    """`pieces` are the code to run. A statement that the teacher wrote is `given`."""

    pieces: list[Piece]
    slots: list[Slot]
    given: bool
    items: list[Item] = field(default_factory=list)

    @property
    def is_corrected(self) -> bool:
        return any(item.is_exercise and item.solved for item in self.items)

    def emptied(self) -> list[Item]:
        """The definitions that stay in the statement, without their code."""
        hidden = (item for item in self.items if item.role == "hidden" and item.slot.text)
        return [item for item in hidden if item.target and not item.method and not self.given]

    def give(self, item: Item) -> None:
        """Pupils get it as the correction has it."""
        slot = item.slot
        if item.method:
            text, starter = slot.text or "", item.starter
            slot.text = text.replace(starter, item.text, 1) if starter else f"{text}\n{item.text}"
        elif own := [one for one in self.slots if one.piece in item.pieces]:
            for one in own:
                one.text = one.piece.text
            slot.text = slot.text if slot in own else None
        elif slot not in self.slots or slot.piece.shape != item.pieces[0].shape:
            slot.text = item.text
            self.slots += [slot] * (slot not in self.slots)

    def is_free(self, slot: Slot) -> bool:
        return not any(item.slot is slot and item.is_exercise for item in self.items)

    def define(self, piece: Piece, slot: Slot, role: Role, reason: str) -> Item:
        kind: Kind = "classe" if piece.text.startswith("class") or piece.methods else "fonction"
        role = "by_hand" if piece.is_trial and role == "graded" else role
        self.items.append(Item(kind, piece.name, [piece], slot, role, reason, not piece.has_holes))
        return self.items[-1]

    def methods(self, piece: Piece, slot: Slot, own: Iterable[str], role: Role, why: str) -> None:
        for name in own:
            target, solved = f"{piece.name}.{name}", not is_stub(piece.methods[name])
            self.items.append(Item("méthode", target, [piece], slot, role, why, solved))

    def words(self, pieces: list[Piece], slot: Slot, role: Role, reason: str) -> None:
        self.items.append(Item("texte", "", pieces, slot, role, reason))

    def free_code(self, pieces: list[Piece], slot: Slot, wanted: Collection[str]) -> None:
        """The `wanted` variables that this code builds, or else the whole of it."""
        solved = not any(piece.has_holes for piece in pieces)
        variables = [name for name in assigned(pieces) if name in wanted]
        self.items += [
            Item("variable", n, pieces, slot, "graded", ASKED, solved) for n in variables
        ]
        if not variables:
            reason = "ce code ne porte pas de nom"
            self.items.append(Item("code", "", pieces, slot, "by_hand", reason, solved))

    def insert(self, rank: int, prose: bool = False) -> Slot:
        """A place for an answer that the statement has no cell for."""
        piece = Piece(markdown(""), -1, "prose") if prose else Piece(code(""), -1, "comment")
        piece.cell = replace(
            piece.cell, tags=self.slots[max(rank - 1, 0)].piece.cell.tags if self.slots else ()
        )
        self.slots.insert(rank, Slot(piece, ""))
        return self.slots[rank]

    def add_unanswered(self) -> None:
        """What is asked and has no solution. Beside a statement, only announced points count."""
        corrected = self.is_corrected
        if corrected and self.given:
            for item in (item for item in self.items if item.is_exercise and not item.solved):
                item.role, item.reason = "given", UNANSWERED
        else:
            self._add_tested_names()
            self._add_blank_cells()
        for section in reversed(sections_of(as_prose([slot.piece for slot in self.slots]))):
            slots = self.slots[section.cell : section.end]
            if (section.points or not corrected) and all(map(self.is_free, slots)):
                text = "\n".join(slot.piece.prose for slot in slots)
                prose = not wording.to_write(text) and all(s.piece.kind == "prose" for s in slots)
                self._unanswered("texte" if prose else "code", self.insert(section.end, prose))

    def _unanswered(self, kind: Kind, slot: Slot, name: str = "") -> None:
        self.items.append(Item(kind, name, [slot.piece], slot, "by_hand", UNANSWERED, False))

    def _add_tested_names(self) -> None:
        """The text names it, assertions use it, and nothing defines it."""
        nodes = [node for piece in self.pieces for node in piece.body]
        bound = {*vars(builtins), *(name for node in nodes for name in names.bound(node))}
        tests = ast.Module([node for node in nodes if has_asserts(node)], [])
        called = {ast.unparse(node.func) for node in ast.walk(tests) if isinstance(node, ast.Call)}
        missing = set() if "*" in bound else names.read(tests) - bound
        for citing in list(self.slots):
            for name in (name for name in wording.cited(citing.piece.prose) if name in missing):
                missing.remove(name)
                below = self.slots[self.slots.index(citing) + 1 :]
                first = next((slot for slot in below if slot.piece.kind != "prose"), citing)
                blank = first.piece.is_blank and self.is_free(first)
                slot = first if blank else self.insert(self.slots.index(citing) + 1)
                stub = code(f"def {name}(): pass" if name in called else f"{name} = ...")
                piece = Piece(stub, slot.piece.origin, "definition" if name in called else "code")
                self.pieces.insert(0, piece)
                kind: Kind = "classe" if name[0].isupper() else "fonction"
                kind = kind if name in called else "variable"
                self.items.append(Item(kind, name, [piece], slot, "graded", ASKED, solved=False))

    def _add_blank_cells(self) -> None:
        """One under a text that asks is the place of the answer that follows, or an exercise."""
        text = ""
        for rank, slot in enumerate(self.slots):
            if slot.piece.kind == "prose" or not self.is_free(slot):
                text = slot.piece.prose * self.is_free(slot)
            elif slot.piece.is_blank and wording.may_ask(f"{text}\n{slot.piece.prose}"):
                below = takewhile(
                    lambda one: not wording.orders(one.piece.prose), self.slots[rank + 1 :]
                )
                near, asked = list(below), wording.to_write(text)
                later = (i for i in self.items if i.is_exercise and i.slot in self.slots[rank:])
                answers = [item for item in later if item.slot in near or item.target in asked][:1]
                if answers and answers[0].slot.piece.kind != "prose" and not self.given:
                    home = answers[0].slot
                    slot.text, home.text = home.text, None
                    for item in (item for item in self.items if item.slot is home):
                        item.slot = slot
                elif not answers:
                    name = next((n for n in asked if all(p.name != n for p in self.pieces)), "")
                    self._unanswered("fonction" if name else "code", slot, name)
                text = ""


def changed_methods(before: Piece, after: Piece) -> list[str]:
    shapes = {name: shape_of(node) for name, node in before.methods.items() if not is_stub(node)}
    return [name for name, node in after.methods.items() if shapes.get(name) != shape_of(node)]


def assigned(pieces: Sequence[Piece]) -> list[str]:
    """The variables that this code sets or fills; a loop's own are not results."""
    nodes = (node for piece in pieces for node in piece.body if not has_asserts(node))
    simple = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)
    parts = (part for node in nodes for part in names.in_scope(node) if isinstance(part, simple))
    found = (name for part in parts for name in sorted(names.bound(part) | names.changed(part)))
    return list(dict.fromkeys(found))


def is_data(node: ast.stmt) -> bool:
    """`notes = [12, 15]`."""
    with contextlib.suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return (
            isinstance(node, ast.Assign)
            and not is_stub(node)
            and bool([ast.literal_eval(node.value)])
        )
    return False
