"""Puts a copy's cells back in the order of the statement, whatever happened to them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from autograder.tp.cell import Cell
from autograder.tp.markers import TEXT_STUB
from autograder.tp.text import counted

_FENCE = re.compile(r"^```.*\n?", re.M)
_DEFINITION = re.compile(r"[ \t]*def \w+ ?\(|\w+ ?= ?[\[{(\"']")
_FIRST_INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*([ \t]+)(?!def |#)\S")


@dataclass(frozen=True)
class Piece:
    """A cell that holds something of the pupil's.

    `slot` is the statement's cell that it is (`own`, or `edited` for a supplied cell), or that it
    comes after (`added`). `rank` is its position in the copy.
    """

    kind: str
    text: str
    slot: int
    rank: int
    origin: Literal["own", "edited", "added"]
    # In a copy made of modules.
    file: str = ""


@dataclass(frozen=True)
class Repaired:
    pieces: tuple[Piece, ...]
    # By written exercise: the pupil's text, empty if there is none.
    written: dict[str, str]
    repairs: tuple[str, ...]
    # The written exercises whose answer may be somewhere else.
    astray: tuple[str, ...]
    # For each cell of the copy, the statement's cell that it is.
    slots: tuple[int | None, ...]


def same_text(first: str, second: str) -> bool:
    return first.split() == second.split()


def same_code(first: str, second: str) -> bool:
    """Indentation counts: mending it may be the whole exercise."""
    return _lines_of(first) == _lines_of(second)


def _lines_of(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def repair(statement: Sequence[Cell], cells: Sequence[Cell]) -> Repaired:
    return _Repair(statement, cells).result()


class _Repair:
    def __init__(self, statement: Sequence[Cell], cells: Sequence[Cell]) -> None:
        self._statement = statement
        self._texts = [cell.released_text for cell in statement]
        prose = (cell.text for cell in statement if cell.role == "lesson" and cell.kind != "code")
        self._quoted = set("\n".join(prose).split("\n"))
        self._cells = cells
        self._repairs: list[str] = []
        self._astray: list[str] = []
        self._slots = self._identify()

    def result(self) -> Repaired:
        pieces = self._join_split_cells(self._pieces())
        foreign = not any(cell.grade_id for cell in self._cells)
        self._prose = [piece for piece in pieces if foreign and piece.kind != "code"]
        written = {
            str(cell.exercise): self._written_answer(slot, pieces)
            for slot, cell in enumerate(self._statement)
            if cell.role == "written"
        }
        self._report_structure()
        pieces.sort(key=lambda piece: (piece.slot, piece.rank))
        slots = tuple(self._slots)
        return Repaired(tuple(pieces), written, tuple(self._repairs), tuple(self._astray), slots)

    def _identify(self) -> list[int | None]:
        """For each cell of the copy, the statement's cell: by identifier, else by its text."""
        by_id = {cell.grade_id: slot for slot, cell in enumerate(self._statement) if cell.grade_id}
        by_text: dict[tuple[str, ...], list[int]] = {}
        for slot, text in enumerate(self._texts):
            by_text.setdefault(tuple(text.split()), []).append(slot)
        slots: list[int | None] = []
        last = -1
        for cell in self._cells:
            equal = by_text.get(tuple(cell.text.split()), [])
            by_order = next((slot for slot in equal if slot > last), equal[0] if equal else None)
            slots.append(by_id.get(cell.grade_id or "", by_order))
            last = last if slots[-1] is None else slots[-1]
        return slots

    def _pieces(self) -> list[Piece]:
        pieces = []
        missing = set(range(len(self._statement))) - set(self._slots)
        anchor = -1
        for rank, (cell, slot) in enumerate(zip(self._cells, self._slots, strict=True)):
            if slot is None and (slot := self._missing_slot(cell, anchor, missing)) is not None:
                missing.discard(slot)
                self._slots[rank] = slot
            anchor = anchor if slot is None else slot
            role = None if slot is None else self._statement[slot].role
            same = same_code if role and self._statement[anchor].kind == "code" else same_text
            if not cell.text.strip() or (role and same(cell.text, self._texts[anchor])):
                continue
            kind, text = str(cell.kind), cell.text
            if kind != "code" and role != "written" and self._is_code_in_disguise(text, role):
                kind, text = "code", _FENCE.sub("", text)
                self._note("Du code écrit dans une cellule de texte a été lu comme du code.")
            if role == "written" and self._is_code_in_disguise(text, role):
                # The next cell was merged into a written answer, which stays whole.
                pieces.append(Piece("code", _FENCE.sub("", text), anchor, rank, "added"))
            own = role in ("answer", "written", "name")
            origin: Literal["own", "edited", "added"] = (
                "own" if own else "added" if role is None else "edited"
            )
            pieces.append(Piece(kind, text, anchor, rank, origin, cell.file))
        return pieces

    def _missing_slot(self, cell: Cell, anchor: int, missing: set[int]) -> int | None:
        """The cell of the statement that an unknown one stands for, judging by its place."""
        slot = anchor + 1
        while slot in missing and cell.text.strip():
            expected, text = self._statement[slot], self._texts[slot]
            if expected.kind == cell.kind:
                if expected.role == "answer":
                    name = re.escape(expected.answers[str(expected.exercise)])
                    defines = re.compile(rf"^(?:(?:def|class) +{name}\b|{name} *[=:\[])", re.M)
                    # An answer with no name is known only by its place.
                    unnamed = (
                        name.startswith(("question_", "programme_"))
                        and expected.tags
                        and slot <= anchor + 2
                        and not cell.file
                    )
                    if unnamed or defines.search(cell.text):
                        return slot
                elif expected.role == "written" and slot == anchor + 1:
                    # Not the next paragraph of the lesson, in an earlier wording.
                    following = self._texts[slot + 1] if slot + 1 in missing else ""
                    if not alike(cell.text, following):
                        return slot
                elif alike(cell.text, text):
                    return slot
            slot += 1
        # A later edition of the lesson may have moved and reworded a paragraph.
        prose = (s for s in sorted(missing) if self._statement[s].role == "lesson")
        moved = (s for s in prose if cell.kind == self._statement[s].kind == "markdown")
        return next((s for s in moved if alike(cell.text, self._texts[s])), None)

    def _is_code_in_disguise(self, text: str, role: str | None) -> bool:
        # A lesson's text may quote code; only what the pupil brought counts.
        lines = (line for line in text.split("\n") if _DEFINITION.match(line))
        return role == "answer" or any(line not in self._quoted for line in lines)

    def _join_split_cells(self, pieces: list[Piece]) -> list[Piece]:
        joined: list[Piece] = []
        last_rank = -2
        for piece in pieces:
            follows = piece.rank == last_rank + 1 and joined[-1].kind == "code"
            if follows and _continues(joined[-1].text, piece.text):
                text = f"{joined[-1].text.rstrip()}\n{piece.text.strip(chr(10))}"
                head = piece if piece.origin == "own" and joined[-1].origin != "own" else joined[-1]
                joined[-1] = replace(head, text=text)
                self._note("Une cellule coupée en deux a été recollée.")
            else:
                joined.append(piece)
            last_rank = piece.rank
        return joined

    def _written_answer(self, slot: int, pieces: list[Piece]) -> str:
        """All that the pupil wrote in the cell or next to it: the teacher will read it."""
        near = [
            piece
            for piece in pieces
            if (piece.slot == slot and (piece.origin == "own" or _is_prose(piece)))
            or (piece.slot == slot - 1 and piece.origin == "added" and _is_prose(piece))
        ]
        name = self._statement[slot].exercise
        if any(piece.origin != "own" for piece in near):
            self._note(f"« {name} » : la réponse écrite hors de sa cellule y a été replacée.")
        for piece in near:
            pieces.remove(piece)
        texts = (piece.text.replace(TEXT_STUB, "").strip() for piece in near)
        answer = "\n\n".join(text for text in dict.fromkeys(texts) if text)
        if not answer and slot not in self._slots:
            # In a copy of the teacher's own notebook, it is in the cell of its question.
            above = max((one for one in self._slots if one is not None and one < slot), default=-1)
            question = self._texts[slot - 1].strip()
            own = (p.text for p in self._prose if p.slot == above or question in p.text)
            # That cell may hold several questions, which the teacher reads with their answers.
            answer = "\n\n".join(text for text in own if {*text.split("\n")} - self._quoted - {""})
        elsewhere = any(self._may_hide_an_answer(piece, slot) for piece in pieces)
        if not answer and (elsewhere or slot not in self._slots):
            self._astray.append(str(name))
        return answer

    def _may_hide_an_answer(self, piece: Piece, slot: int) -> bool:
        if piece.origin == "edited":
            longer = len(piece.text) > len(self._texts[piece.slot]) + 20
            return longer and piece.kind != "code" and abs(piece.slot - slot) == 1
        return piece.origin == "added" and _is_prose(piece)

    def _report_structure(self) -> None:
        graded = [slot for slot, cell in enumerate(self._statement) if cell.exercise]
        present = [slot for slot in self._slots if slot in graded]
        known = {cell.grade_id for cell in self._cells}
        if any(self._statement[slot].grade_id not in known for slot in present):
            self._note(
                "Des cellules avaient perdu leur identifiant : leur contenu les a désignées."
            )
        in_order = list(dict.fromkeys(present))
        if in_order != sorted(in_order):
            self._note("Des cellules déplacées ont été remises dans l’ordre de l’énoncé.")
        for slot, times in Counter(present).items():
            if times > 1:
                self._note(f"La cellule « {self._statement[slot].grade_id} » était dupliquée.")
        intact = {
            slot
            for cell, slot in zip(self._cells, self._slots, strict=True)
            if slot is not None and same_text(cell.text, self._texts[slot])
        }
        tests = [s for s in graded if self._statement[s].role == "test" and s not in intact]
        if tests:
            count = counted(len(tests), "cellule de test rétablie", "cellules de test rétablies")
            self._note(f"{count} après suppression ou modification.")

    def _note(self, sentence: str) -> None:
        if sentence not in self._repairs:
            self._repairs.append(sentence)


def alike(first: str, second: str) -> bool:
    return SequenceMatcher(None, first.split()[:200], second.split()[:200]).ratio() >= 0.5


def _is_prose(piece: Piece) -> bool:
    lines = [line.strip() for line in piece.text.split("\n") if line.strip()]
    return piece.kind != "code" or all(line.startswith("#") for line in lines)


def _continues(head: str, tail: str) -> bool:
    """Whether `tail` is the rest of a block, bracket or string that `head` leaves open."""
    if head.count('"""') % 2 or sum(map(head.count, "([{")) > sum(map(head.count, ")]}")):
        closes = sum(map(tail.count, ")]}")) > sum(map(tail.count, "([{"))
        if closes or tail.count('"""') % 2:
            return True
    last_line = head.rstrip().rpartition("\n")[2]
    if not (first := _FIRST_INDENTED.match(tail)):
        return False
    # A stray space before a trial matches no block of the cell above.
    return last_line.endswith(":") or (
        last_line[:1].isspace() and first[1] in re.findall(r"^[ \t]+(?=\S)", head, re.M)
    )
