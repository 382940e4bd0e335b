"""The programs that a copy is run as. The first is the copy itself; the others can only add."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from autograder.grading.attempts import Block, CopyCode
from autograder.sandbox.guest.facts import COURSE_MODULE, Facts, Statement
from autograder.sandbox.replay import Place, place_of

Program = tuple[Statement, ...]
# An exercise, and the program after which it is judged.
Checkpoint = tuple[str, Program]

STAND_INS = Statement("<modules>", "__dicos__.stand_in_for_missing_modules()", 1, 1)
_FREE_BUILTINS = Statement("<noms>", "__dicos__.free_builtins()", 1, 1)
_CHECK = re.compile(r"\bverifier\s*\(\s*(?:nom\s*=\s*)?[\"']?(\w+)")


class Readings:
    def __init__(self, code: CopyCode) -> None:
        self._code = code
        blocks = [*code.as_saved, *code.pupil_blocks, *code.supplied.values()]
        self.facts: dict[Place, Facts] = {
            (block.filename, facts.first): facts
            for block in [*blocks, *code.solutions.values()]
            for facts in block.statements
        }
        statements = [facts for block in blocks for facts in block.statements]
        course = [facts for facts in statements if _imports_the_course(facts)]
        others = [facts for facts in statements if not _imports_the_course(facts)]
        # Checks, hints and drawings change no variable, and loading the kit is slow: a call whose
        # result is unused is muted, and an import that nothing else needs is left out.
        self._showing = {name for facts in course for name in facts.binds}
        self._showing -= {name for facts in others for name in facts.binds}
        needed = {"*", *code.defined.values()}.union(
            *(set(f.reads) - {self._muted(f)} for f in others)
        )
        self._left_out = {facts for facts in course if needed.isdisjoint(facts.binds)}
        self.loads_the_course = any(facts not in self._left_out for facts in course)

    def as_saved(self, stand_ins: bool = False) -> list[Checkpoint]:
        """From top to bottom, each cell stopping at its first error: what a kernel does."""
        start = (STAND_INS,) if stand_ins else ()
        return list(self._checkpoints(self._code.as_saved, start, strict=True))

    def repaired(self) -> list[Checkpoint]:
        """In the statement's order, with its cells restored, and going on after each error."""
        code = self._code
        answered = {b.slot for b in code.pupil_blocks if b.piece and b.piece.origin == "own"}
        supplied = [block for slot, block in code.supplied.items() if slot not in answered]
        blocks = sorted([*supplied, *code.pupil_blocks], key=lambda block: block.slot or 0)
        return list(self._checkpoints(blocks, (STAND_INS,), strict=False))

    @staticmethod
    def alike(saved: Sequence[Checkpoint], repaired: Sequence[Checkpoint]) -> bool:
        """Whether repairing the copy changes nothing but what happens after an error."""
        if [(n, len(p) + 1) for n, p in saved] != [(n, len(p)) for n, p in repaired]:
            return False
        return [replace(one, chained=False) for one in saved[-1][1]] == list(repaired[-1][1][1:])

    def restored(self, program: Program, chosen: Mapping[str, Block]) -> Program:
        """`program`, then the lesson and the answers again, in case trials overwrote them."""
        code = self._code
        lesson = [block for slot, block in code.supplied.items() if slot not in code.slots.values()]
        program += (_FREE_BUILTINS, *(one for block in lesson for one in self._whole(block)))
        for name, attempt in chosen.items():
            program += self.attempt(name, attempt)
        return program

    def attempt(self, name: str, block: Block) -> Program:
        """The cell, less `signature = signature("abc")` or a stub left below the real answer."""
        defined = self._code.defined[name]
        natures = {facts.nature for facts in block.binders(defined)}
        best = {"def"} if "def" in natures else natures - {"stub"} or natures
        kept = [f for f in block.statements if defined not in f.binds or f.nature in best]
        sequels = [one for one in self._code.sequels(name, block) if one.slot == block.slot]
        rest = (statement for one in sequels for statement in self._whole(one))
        return (*self._statements(block, kept), *rest, _FREE_BUILTINS)

    def solutions(self, helpers: Iterable[str]) -> Program:
        return tuple(one for name in helpers for one in self._whole(self._code.solutions[name]))

    def with_solutions(self, program: Program, helpers: Collection[str]) -> Program:
        """Our version of each helper follows every one of the pupil's, pasted ones included."""
        statements: list[Statement] = []
        for statement in program:
            facts = self.facts.get(place_of(statement))
            rebound = [
                name for name in helpers if facts and self._code.defined[name] in facts.binds
            ]
            statements += [statement, *self.solutions(rebound)]
        return (*statements, *self.solutions(helpers))

    def _checkpoints(
        self, blocks: Sequence[Block], program: Program, strict: bool
    ) -> Iterator[Checkpoint]:
        """Each exercise at each of its checks, then at the end."""
        cells, names = self._code.assignment.statement, self._code.slots
        for block in blocks:
            start = len(program)
            for facts in block.statements[: block.split.reached if strict else None]:
                if "verifier" in facts.reads:
                    checked = _CHECK.findall(_statement(block, facts).text)
                    yield from ((name, program) for name in checked if name in names)
                for statement in self._statements(block, [facts]):
                    program += (replace(statement, chained=strict and len(program) > start),)
            if block.slot is not None and block.slot >= 0 and cells[block.slot].role == "test":
                yield str(cells[block.slot].exercise), program
        yield from ((name, program) for name in names)

    def _whole(self, block: Block) -> Program:
        return self._statements(block, block.statements)

    def _statements(self, block: Block, statements: Iterable[Facts]) -> Program:
        return tuple(
            _statement(block, facts, self._muted(facts))
            for facts in statements
            if facts not in self._left_out and facts.reads != (self._muted(facts),)
        )

    def _muted(self, facts: Facts) -> str:
        return facts.callee if facts.callee in self._showing else ""


def _statement(block: Block, facts: Facts, muted: str = "") -> Statement:
    lines = facts.first, facts.last
    return Statement(block.filename, block.split.text, *lines, muted=muted, code=facts.code)


def _imports_the_course(facts: Facts) -> bool:
    only_imports = facts.nature == "import" and bool(facts.imports)
    return only_imports and all(map(COURSE_MODULE.fullmatch, facts.imports))
