"""A copy's code cells, and among them the pupil's attempts at each exercise."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.intake.repair import Piece, Repaired, same_code
from autograder.sandbox.guest.facts import Facts, Split
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.markers import solution_of

# These give a name its value at run time, where no reading finds it.
_BINDERS = {"exec", "globals"}


@dataclass(frozen=True, eq=False)
class Block:
    """A code cell: the pupil's, or with no `piece` the teacher's."""

    filename: str
    slot: int | None
    split: Split
    piece: Piece | None = None

    @property
    def statements(self) -> tuple[Facts, ...]:
        return self.split.statements

    @property
    def rank(self) -> int:
        return self.piece.rank if self.piece else -1

    def binders(self, name: str) -> list[Facts]:
        return [facts for facts in self.statements if name in facts.binds]


def texts_to_read(assignment: Assignment, cells: Sequence[Cell], repaired: Repaired) -> list[str]:
    code = [cell for cell in assignment.statement if cell.kind == "code"]
    return [
        *(
            t
            for t, c in zip(assignment.supplied, assignment.statement, strict=True)
            if c.kind == "code"
        ),
        *(solution_of(cell.text) for cell in code if cell.role == "answer"),
        *(cell.text for cell in cells if cell.kind == "code"),
        *(piece.text for piece in repaired.pieces if piece.kind == "code"),
    ]


class CopyCode:
    def __init__(
        self,
        assignment: Assignment,
        cells: Sequence[Cell],
        repaired: Repaired,
        splits: Mapping[str, Split],
    ) -> None:
        self.assignment = assignment
        self._splits, self._present = splits, set(repaired.slots)
        self.modules = {cell.module for cell in cells if cell.file}
        code = {slot: cell for slot, cell in enumerate(assignment.statement) if cell.kind == "code"}
        answers = {slot: cell for slot, cell in code.items() if cell.role == "answer"}
        self.slots = {name: slot for slot, cell in answers.items() for name in cell.answers}
        # The Python name behind each exercise: several may share one, as a class's methods do.
        self.defined = {name: answers[slot].answers[name] for name, slot in self.slots.items()}
        self.supplied = {
            slot: self._block(f"<énoncé {slot + 1}>", slot, assignment.supplied[slot])
            for slot in code
        }
        self.solutions = {
            name: self._block(f"<corrigé {name}>", slot, solution_of(code[slot].text))
            for name, slot in self.slots.items()
        }
        self.pupil_blocks = [
            self._block(f"<cellule {piece.rank + 1}>", piece.slot, piece.text, piece)
            for piece in repaired.pieces
            if piece.kind == "code"
        ]
        self.as_saved = [
            self.supplied[slot]
            if slot in code and slot is not None and same_code(c.text, code[slot].released_text)
            else self._block(f"<cellule {rank + 1}>", slot, c.text)
            for rank, (c, slot) in enumerate(zip(cells, repaired.slots, strict=True))
            if c.kind == "code"
        ]
        self.attempts = {name: self._attempts(name) for name in self.slots}

    def is_function(self, name: str) -> bool:
        return any(
            facts.nature == "def" for facts in self.solutions[name].binders(self.defined[name])
        )

    def earlier(self, name: str) -> list[str]:
        """The exercises above it whose solutions can be lent without answering it."""
        above = (other for other, slot in self.slots.items() if slot < self.slots[name])
        return [other for other in above if self.defined[other] != self.defined[name]]

    def is_own(self, name: str, block: Block) -> bool:
        in_place = block.piece is not None and block.piece.origin == "own"
        return in_place and block.slot == self.slots[name]

    def contenders(self, name: str) -> list[Block]:
        """The last real attempt in the answer's own cell, then the last one made elsewhere."""
        if len(self._homes(name)) > 1:
            return self.attempts[name][::-1]
        last = {self.is_own(name, block): block for block in self.attempts[name]}
        return [last[own] for own in (True, False) if own in last]

    def strays(self, name: str) -> list[Block]:
        """Where an answer with no name may be: by its cell or, if the copy lacks it, anywhere."""
        slot, taken = self.slots[name], {b for blocks in self.attempts.values() for b in blocks}
        lines = {line for block in self.supplied.values() for line in _code_of(block.split.text)}
        return [
            block
            for block in self.pupil_blocks
            if self.defined[name].startswith("question_") and block not in taken
            if slot not in self._present or block.slot in (slot, slot + 1)
            if not lines.issuperset(_code_of(block.split.text))
        ]

    def mentions(self, variable: str) -> bool:
        """Whether the pupil's own code may give it a value."""
        statements = (facts for block in self.pupil_blocks for facts in block.statements)
        return any({variable, "*", *_BINDERS} & {*f.binds, *f.reads} for f in statements)

    def rebinds(self, name: str) -> bool:
        """Whether anything but a `def` may give a function its name: an import, an alias."""
        statements = (facts for block in self.pupil_blocks for facts in block.statements)
        others = (facts for facts in statements if facts.nature not in ("def", "stub"))
        return any(_may_bind(facts, self.defined[name]) for facts in others)

    def is_untouched(self, name: str, filename: str) -> bool:
        """Whether the answer, defined in `filename`, is the code that was given, trials aside."""
        given, defined = self.supplied[self.slots[name]], self.defined[name]

        def work(block: Block) -> list[list[str]]:
            lines = block.split.text.split("\n")
            return [
                _code_of("\n".join(lines[facts.first - 1 : facts.last]))
                for facts in block.statements
                if facts.binds
                or _may_bind(facts, defined)
                or (defined in facts.touches and not self.is_function(name))
                # A cell of the teacher's own statement may hold several answers.
                if defined in facts.binds or not {*facts.binds} & {*self.defined.values()}
            ]

        attempts = list(self.attempts[name])
        if len(self._homes(name)) == 1 and not any(one.binders(defined) for one in attempts):
            # Its cell no longer defines it, and another may: by an alias, or within a loop.
            attempts += [
                block
                for block in self.pupil_blocks
                if block.filename == filename
                or any(_may_bind(facts, defined) for facts in block.statements)
            ]
        same = all(
            not one.split.syntax_error and all(w in work(given) for w in work(one))
            for one in attempts
        )
        return same and not self.sequels(name, None)

    def sequels(self, name: str, attempt: Block | None) -> list[Block]:
        """The later cells that go on building a variable."""
        return [
            block
            for block in self.pupil_blocks
            if not self.is_function(name) and block not in self.attempts[name]
            if attempt is None or block.rank > attempt.rank
            if any(
                self.defined[name] in f.touches and f.nature == "other" for f in block.statements
            )
        ]

    def reached_from(self, names: Iterable[str]) -> set[str]:
        """These names, and all those whose value may depend on them."""
        reached = set(names)
        pending = list(reached)
        while pending:
            found = self._feeds.get(pending.pop(), set()) - reached
            reached |= found
            pending += found
        return reached

    @cached_property
    def variables(self) -> set[str]:
        """The names that hold data, which a call may change."""
        return {n for facts in self._statements if facts.nature == "other" for n in facts.binds}

    @cached_property
    def _statements(self) -> set[Facts]:
        blocks = [*self.as_saved, *self.pupil_blocks, *self.supplied.values()]
        return {facts for block in blocks for facts in block.statements}

    @cached_property
    def _feeds(self) -> dict[str, set[str]]:
        feeds: dict[str, set[str]] = defaultdict(set)
        for facts in self._statements:
            changed = {*facts.binds, *self.variables.intersection(facts.touches)}
            for name in facts.reads:
                feeds[name] |= changed
        return feeds

    def _block(self, file: str, slot: int | None, text: str, piece: Piece | None = None) -> Block:
        return Block(file, slot, self._splits.get(text) or Split(text, ()), piece)

    def _homes(self, name: str) -> list[int]:
        """The answer cells that define the same name as this exercise."""
        return sorted({self.slots[n] for n in self.slots if self.defined[n] == self.defined[name]})

    def _attempts(self, name: str) -> list[Block]:
        stub = _code_of(self.supplied[self.slots[name]].split.text)
        natures = ("def",) if self.is_function(name) else ("def", "other")
        defined, homes = self.defined[name], self._homes(name)
        heading = re.compile(rf"^\s*(?:(?:[Dd]ef|class) +{defined}\b|{defined} *=)", re.M)

        def is_attempt(block: Block) -> bool:
            if _code_of(block.split.text) == stub:
                return False
            if self.is_own(name, block):
                real = [f for f in block.statements if f.nature not in ("stub", "import", "trial")]
                elsewhere = all(set(f.binds) & {*self.defined.values()} - {defined} for f in real)
                return bool(block.split.syntax_error) or not elsewhere
            if block.slot in homes and block.piece and block.piece.origin == "own":
                return False
            if block.split.syntax_error and heading.search(block.split.text):
                return True
            return any(facts.nature in natures for facts in block.binders(defined))

        found = [block for block in self.pupil_blocks if is_attempt(block)]
        # Half of a split cell may hold only a helper or a trial.
        defining = [b for b in found if heading.search(b.split.text) or b.binders(defined)]
        return sorted(defining or found, key=lambda block: block.rank)


def _may_bind(facts: Facts, name: str) -> bool:
    return name in facts.binds or not _BINDERS.isdisjoint(facts.reads)


def _code_of(text: str) -> list[str]:
    lines = (line.partition("#")[0].rstrip() for line in text.split("\n"))
    return [line for line in lines if line]
