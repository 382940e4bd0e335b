"""Chooses, among all of a copy's statements, those that one answer needs.

Trials, demonstrations and scratch work are never run, so they cannot hang or break anything.
"""

import builtins
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.course.markers import solution_of
from autograder.intake.repair import Piece, Repaired
from autograder.kit.fonction import Fonction
from autograder.sandbox.guest.facts import Facts, Split
from autograder.sandbox.session import Statement

_BUILTINS = frozenset(vars(builtins))
_DEFINITIONS = ("def", "stub", "import", "star")


@dataclass(frozen=True, eq=False)
class Block:
    """A code cell: the pupil's, or with no `piece` the teacher's."""

    filename: str
    slot: int
    split: Split
    piece: Piece | None = None

    @property
    def own(self) -> bool:
        return self.piece is not None and self.piece.origin == "own"

    @cached_property
    def steps(self) -> list["Step"]:
        return [Step(self, facts) for facts in self.split.statements if facts.nature != "trial"]


@dataclass(frozen=True, eq=False)
class Step:
    block: Block
    facts: Facts

    @cached_property
    def changes(self) -> set[str]:
        return {*self.facts.binds, *self.facts.mutates}

    @property
    def statement(self) -> Statement:
        block = self.block
        return Statement(block.filename, block.split.text, self.facts.first, self.facts.last)


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    # Names that the answer uses, and that some other cell of the pupil's would have spoilt.
    protected: frozenset[str] = frozenset()

    @cached_property
    def names(self) -> set[str]:
        return {name for step in self.steps for name in step.facts.reads}


class CopyCode:
    def __init__(
        self, assignment: Assignment, repaired: Repaired, split: Callable[[str], Split]
    ) -> None:
        self._assignment = assignment
        statement = assignment.statement
        self._slots = {c.exercise: slot for slot, c in enumerate(statement) if c.role == "answer"}
        self.pupil_blocks = [
            Block(f"<cellule {piece.rank + 1}>", piece.slot, split(piece.text), piece)
            for piece in repaired.pieces
            if piece.kind == "code" and not (piece.slot >= 0 and _is_name_cell(piece, assignment))
        ]
        # An answer cell left untouched supplies its starting code, like a cell of the lesson.
        answered = {block.slot for block in self.pupil_blocks if block.own}
        supplied = [
            Block(f"<énoncé {slot + 1}>", slot, split(cell.released_text))
            for slot, cell in enumerate(statement)
            if cell.kind == "code" and "raises-exception" not in cell.tags
            if cell.role == "lesson" or (cell.role == "answer" and slot not in answered)
        ]
        self._blocks = sorted([*supplied, *self.pupil_blocks], key=lambda block: block.slot)
        self._supplied = {n for b in supplied for step in b.steps for n in step.facts.binds}
        self.solutions = {
            str(name): Block(f"<corrigé {name}>", slot, split(solution_of(statement[slot].text)))
            for name, slot in self._slots.items()
        }
        self._functions = {str(name) for name in self._slots if _is_function(assignment, str(name))}
        self.attempts = {str(name): self._attempts(str(name)) for name in self._slots}

    def is_own(self, name: str, block: Block) -> bool:
        return block.own and block.slot == self._slots[name]

    def contenders(self, name: str) -> list[Block]:
        """The last real attempt in the answer's own cell, then the last one made elsewhere."""
        last = {self.is_own(name, block): block for block in self.attempts[name]}
        return [last[own] for own in (True, False) if own in last]

    def program(self, name: str, attempt: Block, chosen: Mapping[str, Block]) -> Program:
        """`attempt`, after what it needs. `chosen` gives the cell to use for other exercises."""
        own = [step for step in attempt.steps if not self._overwrites_function(step, name)]
        own += self._continuation(name, attempt)
        defined = {name, *(bound for step in own for bound in step.facts.binds)}
        blocks = {*self._blocks, *chosen.values()} - {step.block for step in own} - {attempt}
        eligible, spoilt = [], set()
        seen: set[str] = set()
        for block in sorted(blocks, key=lambda b: (b.slot, b.piece.rank if b.piece else -1)):
            late = block.slot > self._slots[name]
            for step in block.steps:
                forbidden = self._forbidden(step, name, chosen)
                spoilt |= forbidden - set(step.facts.binds if step.facts.nature == "def" else ())
                # What comes after the exercise may add names, not change them.
                if not forbidden and not (late and step.changes & (seen | defined)):
                    eligible.append(step)
                    seen |= set() if late else set(step.facts.binds)
        # With no trace of the name, the whole cell is run: it may be misspelt there.
        whole = name not in self._functions or not any(name in s.facts.binds for s in own)
        steps = _needed(name, [*eligible, *own], own if whole else [])
        program = Program(steps)
        return Program(steps, frozenset(spoilt & program.names))

    def as_written(self, name: str, attempt: Block) -> Program:
        """The copy with no protection, in case a change to the statement's data was meant."""
        rank = attempt.piece.rank if attempt.piece else 0
        supplied = [b for b in self._blocks if b.piece is None and b.slot < self._slots[name]]
        edited = {b.slot for b in self.pupil_blocks if b.piece and b.piece.origin == "edited"}
        earlier = [b for b in self.pupil_blocks if b.piece and b.piece.rank < rank]
        blocks = sorted([*(b for b in supplied if b.slot not in edited), *earlier], key=_slot)
        steps = [step for block in [*blocks, attempt] for step in block.steps]
        return Program(_needed(name, steps, []))

    def _attempts(self, name: str) -> list[Block]:
        stub = _code_of(self._assignment.answer_cell(name).released_text)
        natures = ("def",) if name in self._functions else ("def", "other")
        broken = re.compile(rf"^\s*(?:[Dd]ef +{name}\b|{name} *=)", re.M)

        def is_attempt(block: Block) -> bool:
            if _code_of(block.split.text) == stub:
                return False
            binders = [s.facts.nature for s in block.steps if name in s.facts.binds]
            if self.is_own(name, block):
                real = [s for s in block.steps if s.facts.nature not in ("stub", "import")]
                elsewhere = all(set(s.facts.binds) & set(self._slots) - {name} for s in real)
                return bool(block.split.syntax_error) or not elsewhere
            if block.split.syntax_error and broken.search(block.split.text):
                return True
            return any(nature in natures for nature in binders)

        found = [block for block in self.pupil_blocks if is_attempt(block)]
        # Half of a split cell may hold only a helper or a trial.
        defining = [
            block
            for block in found
            if broken.search(block.split.text) or any(name in s.facts.binds for s in block.steps)
        ]
        return sorted(defining or found, key=lambda block: block.piece.rank if block.piece else 0)

    def _overwrites_function(self, step: Step, name: str) -> bool:
        """`signature = signature("abc")`, or the stub left below the real definition."""
        if name not in step.facts.binds or step.facts.nature == "def":
            return False
        others = [s.facts.nature for s in step.block.steps if name in s.facts.binds and s != step]
        return "def" in others or (step.facts.nature == "stub" and bool(others))

    def _continuation(self, name: str, attempt: Block) -> list[Step]:
        """A variable may be built over the cells between its own and its check."""
        if name in self._functions or attempt.piece is None:
            return []
        return [
            step
            for block in self.pupil_blocks
            if block.piece and block.slot == attempt.slot and block.piece.rank > attempt.piece.rank
            if block not in self.attempts[name]
            for step in block.steps
        ]

    def _forbidden(self, step: Step, target: str, chosen: Mapping[str, Block]) -> set[str]:
        """The names that this step has no business changing."""
        block, changes = step.block, step.changes
        answers = [name for name, cell in chosen.items() if cell is block]
        if block.piece is None:
            # A stub gives way to the pupil's answer; a lesson's cell is always right.
            stub = block.slot in self._slots.values() and not answers
            return changes & {*chosen, target} if stub else set()
        forbidden = {
            name
            for name in changes & set(self._slots)
            if name not in answers or self._overwrites_function(step, name)
        }
        if not any(name not in self._functions for name in answers):
            forbidden |= changes & self._supplied - set(self._slots)
        if step.facts.nature not in _DEFINITIONS:
            forbidden |= changes & _BUILTINS
        return forbidden


def _is_function(assignment: Assignment, name: str) -> bool:
    exercise = assignment.tp.exercices[name]
    if isinstance(exercise, Fonction):
        return not getattr(exercise, "texte", False)
    return bool(re.search(rf"^def {name}\b", assignment.answer_cell(name).text, re.M))


def _slot(block: Block) -> int:
    return block.slot


def _is_name_cell(piece: Piece, assignment: Assignment) -> bool:
    in_place = piece.origin == "own" and assignment.statement[piece.slot].role == "name"
    return in_place and not re.search(r"^(def|import|from) ", piece.text, re.M)


def _code_of(text: str) -> list[str]:
    lines = (line.partition("#")[0].rstrip() for line in text.split("\n"))
    return [line for line in lines if line]


def _needed(name: str, steps: Sequence[Step], always: Iterable[Step]) -> tuple[Step, ...]:
    """The steps that may bear on `name`, in order."""
    functions = {n: s for s in steps if s.facts.nature == "def" for n in s.facts.binds}
    constant = {n for s in steps if s.facts.nature in _DEFINITIONS for n in s.facts.binds}
    variables = {n for s in steps for n in s.facts.binds} - constant

    def effects(step: Step) -> set[str]:
        called = [functions[n] for n in step.facts.calls if n in functions]
        # A function of the notebook may change what it is given, or any global that it names.
        reached = {n for function in called for n in function.facts.reads}
        reached |= set(step.facts.passes if called else ())
        return step.changes | (reached & variables if step.block.piece else set())

    pending = {step: effects(step) for step in steps}
    kept = {*always, *(step for step in steps if step.facts.nature == "star")}
    names = {name, *(read for step in kept for read in step.facts.reads)}
    while found := [s for s, changed in pending.items() if changed & names]:
        for step in found:
            del pending[step]
            kept.add(step)
            names.update(step.facts.reads)
    return tuple(step for step in steps if step in kept)
