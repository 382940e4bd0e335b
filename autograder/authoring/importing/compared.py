"""A correction beside its statement: the exercises are what it adds or changes."""

import difflib
import itertools
import re
from collections.abc import Sequence

from autograder.authoring import wording
from autograder.authoring.compiler import names
from autograder.authoring.compiler.statements import has_asserts
from autograder.authoring.importing.pieces import Piece, shape_of
from autograder.authoring.importing.plan import (
    TO_FILL,
    TRIAL,
    VARIANT,
    WRITTEN,
    Item,
    Plan,
    Slot,
    assigned,
    changed_methods,
)
from autograder.tp.choices import choices_in, has_boxes

_IN_THE_STATEMENT = "elle est dans l’énoncé"


def plan_compared(statement: Sequence[Piece], correction: Sequence[Piece]) -> Plan:
    return _Comparison(statement, correction).plan


class _Comparison:
    def __init__(self, statement: Sequence[Piece], correction: Sequence[Piece]) -> None:
        self._slots = slots = [Slot(piece, piece.text) for piece in statement]
        self.plan = Plan(list(correction), list(slots), given=True)
        self._correction = correction
        self._text = "\n".join(piece.text for piece in statement)
        nodes = [(piece, node) for piece in statement for node in piece.body]
        self._shapes = {shape_of(node) for _, node in nodes}
        self._known = {n for piece, node in nodes if not piece.has_holes for n in names.bound(node)}
        self._tested = {n for _, node in nodes if has_asserts(node) for n in names.read(node)}
        self._matched: dict[Slot, Piece] = {}
        a, b = ([piece.name or piece.shape for piece in side] for side in (statement, correction))
        steps = difflib.SequenceMatcher(a=a, b=b, autojunk=False).get_opcodes()
        gaps = []
        for tag, start, end, first, last in steps:
            if tag == "equal":
                self._matched |= dict(zip(slots[start:end], correction[first:last], strict=True))
            else:
                gaps.append((start, end, correction[first:last]))
        gaps = [(i, j, [p for p in pieces if not self._is_moved(p)]) for i, j, pieces in gaps]
        for slot, piece in self._matched.items():
            self._compare(slot, piece)
        for start, end, pieces in gaps:
            self._words(start, end, [piece for piece in pieces if piece.kind == "prose"])
            for _, cell in itertools.groupby(pieces, lambda piece: piece.origin):
                self._fill(start, end, [piece for piece in cell if piece.is_code])
        for slot in (
            slot for slot in slots if slot not in self._matched and self.plan.is_free(slot)
        ):
            self._left(slot)
        self.plan.add_unanswered()

    def _is_moved(self, piece: Piece) -> bool:
        """Pairs a definition with the statement's, wherever it stands."""
        twins = [slot for slot in self._slots if piece.name and slot.piece.name == piece.name]
        for slot in sorted(twins, key=self._matched.__contains__):
            first = self._matched.get(slot)
            # The correction may repeat what pupils start from, and mend it below.
            if first is None or (first.shape == slot.piece.shape != piece.shape):
                self.plan.pieces = [other for other in self.plan.pieces if other is not first]
                self._matched[slot] = piece
                return True
        return False

    def _compare(self, slot: Slot, piece: Piece) -> None:
        plan, given = self.plan, slot.piece
        reason = TO_FILL if given.has_holes else "le corrigé la modifie"
        if not piece.name:
            if given.has_holes and not given.is_blank:
                plan.free_code([piece], slot, assigned([given]))
        elif not given.has_holes and (piece.is_trial or given.shape == piece.shape):
            plan.define(given, slot, "given", TRIAL if piece.is_trial else _IN_THE_STATEMENT)
            plan.pieces += [given] * (given.shape != piece.shape)
        elif given.methods and (changed := changed_methods(given, piece)):
            helpers = [name for name in changed if self._is_helper(name)]
            plan.methods(
                piece, slot, [n for n in changed if n not in helpers] or changed, "graded", reason
            )
            plan.methods(
                piece, slot, helpers * (helpers != changed), "hidden", "l’énoncé ne la nomme pas"
            )
        elif _arity(given) != _arity(piece) and given.body and piece.body:
            plan.define(piece, slot, "by_hand", "le corrigé change ses paramètres")
        else:
            plan.define(piece, slot, "graded", reason)

    def _names(self, name: str) -> bool:
        return (
            bool(re.search(rf"\b{name}\b", self._text))
            if name[3:]
            else name in wording.cited(self._text)
        )

    def _is_helper(self, name: str) -> bool:
        """The statement never names it, and another definition calls it."""
        users = (p for p in self._correction if p.name not in ("", name) and not p.is_trial)
        return not self._names(name) and any(
            re.search(rf"(?<!def )\b{name}\(", p.text) for p in users
        )

    def _places(self, start: int, end: int) -> list[Slot]:
        """The free cells and holes around a gap. The correction may have kept the one above."""
        near = self._slots[max(0, start - 1) : end]
        holes = (s for s in near if s.piece.is_blank or (s.piece.has_holes and not s.piece.name))
        return [slot for slot in holes if self.plan.is_free(slot)]

    def _fill(self, start: int, end: int, pieces: list[Piece]) -> None:
        """The code of one of the correction's cells, where the statement has `start` to `end`."""
        defines = sum(self._added(piece, start, end) for piece in pieces if piece.name)
        code = [piece for piece in pieces if not piece.name and self._is_new(piece)]
        if not code:
            return
        asked = "\n".join(slot.piece.prose for slot in self._slots[max(0, start - 3) : end])
        edited = [
            s for s in self._slots[start:end] if s.piece.kind == "code" and self.plan.is_free(s)
        ]
        places = self._places(start, end)
        if wording.orders(asked) and not code[0].cell.file:
            places = places or edited
        wanted = {*assigned([slot.piece for slot in places[:1] if slot.piece.has_holes])}
        wanted |= (self._tested | set(wording.cited("" if defines else asked))) - self._known
        if wanted.intersection(assigned(code)) or (places and not defines):
            self.plan.free_code(code, places[0] if places else self._insert(end), wanted)
        else:
            self.plan.items.append(Item("code", "", code, Slot(code[0], None), "hidden", TRIAL))

    def _is_new(self, piece: Piece) -> bool:
        new = [n for n in piece.body if shape_of(n) not in self._shapes and not piece.hides(n)]
        new = [node for node in new if not isinstance(node, names.IMPORTS)]
        return not piece.hidden and (not piece.body or not all(map(has_asserts, new)))

    def _added(self, piece: Piece, start: int, end: int) -> bool:
        """Whether this definition, which the statement lacks, is an exercise."""
        name, places = piece.name, self._places(start, end)
        twin = any(item.defined == name for item in self.plan.items)
        variant = any(
            wording.is_version_of(name, item.defined) for item in self.plan.items if item.target
        )
        if (twin and not places) or (variant and not self._names(name)):
            self.plan.pieces = [
                other for other in self.plan.pieces if other is not piece or not twin
            ]
            reason = VARIANT
        elif piece.hidden or (not self._names(name) and (piece.is_trial or piece.is_demonstration)):
            reason = TRIAL
        elif self._is_helper(name):
            reason = "elle sert à une réponse, et l’énoncé ne la nomme pas"
        else:
            citing = (
                r + 1
                for r, s in enumerate(self._slots)
                if s.piece.kind == "comment" and name in s.piece.text
            )
            slot = places[0] if places else self._insert(next(citing, end))
            self.plan.define(piece, slot, "graded", "le corrigé l’ajoute")
            return True
        self.plan.define(piece, Slot(piece, None), "hidden", reason)
        return False

    def _words(self, start: int, end: int, pieces: list[Piece]) -> None:
        slots = [slot for slot in self._slots[start:end] if slot.piece.kind == "prose"]
        ticked = [piece for piece in pieces if choices_in(piece.text, piece.origin)]
        for piece, slot in zip(ticked, (s for s in slots if has_boxes(s.piece.text)), strict=False):
            self.plan.items.append(
                Item("choix", "", [piece], slot, "graded", "une case est cochée")
            )
        openings = [slot.piece.text.split()[:8] for slot in slots]
        new = [p for p in pieces if p not in ticked and p.text.split()[:8] not in openings]
        rooms = [slot for slot in slots if wording.leaves_room(slot.piece.text)]
        if new and not slots and start and "?" in self._slots[start - 1].piece.prose:
            rooms = [self._insert(end, prose=True)]
        for rank, slot in enumerate(rooms[: len(new)]):
            own = new[rank : rank + 1 if rooms[rank + 1 :] else None]
            self.plan.words(own, slot, "by_hand", WRITTEN)

    def _left(self, slot: Slot) -> None:
        """What only the statement has: work without a solution, what it supplies, or tests."""
        piece, pieces = slot.piece, self.plan.pieces
        if piece.name:
            self.plan.define(
                piece, slot, "graded" if piece.has_holes else "given", _IN_THE_STATEMENT
            )
        if piece.name or (piece.kind == "code" and not piece.has_holes):
            above = self._slots[: self._slots.index(slot)]
            tries = piece.is_trial or any(map(has_asserts, piece.body))
            ranks = [
                pieces.index(self._matched[s]) + 1 for s in above if self._matched.get(s) in pieces
            ]
            pieces.insert(len(pieces) if tries and not piece.name else max(ranks, default=0), piece)

    def _insert(self, rank: int, prose: bool = False) -> Slot:
        """Before the statement's piece of that rank."""
        below = (self.plan.slots.index(slot) for slot in self._slots[rank:])
        return self.plan.insert(next(below, len(self.plan.slots)), prose)


def _arity(piece: Piece) -> list[int]:
    return [len(node.args.args) for node in piece.body if isinstance(node, names.FUNCTIONS)]
