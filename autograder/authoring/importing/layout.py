"""An imported TP's cells: the teacher's own, whole where they can be, with our checks added."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from autograder.authoring.compiler.directives import directives_of
from autograder.authoring.compiler.frame import Entry, Frame, marks
from autograder.authoring.importing.plan import Item, Plan, Slot
from autograder.tp.cell import ANSWERS_TAG, BACKING_TAG, SCRIPT_TAG, Cell, Kind
from autograder.tp.markers import TEACHER_TAG, solution_of, solution_region

_MARKER = re.compile(r"(?m)^.*(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME).*\n?")


class Layout:
    """`helpers` gives the code that a solution needs and that pupils do not get."""

    def __init__(
        self,
        plan: Plan,
        entries: Mapping[Item, Entry],
        frame: Frame,
        helpers: Callable[[Item], list[str]],
    ) -> None:
        self._plan, self._entries, self._frame, self._helpers = plan, entries, frame, helpers
        self._held = {slot: [item for item in entries if item.slot is slot] for slot in plan.slots}
        self._text = "\n".join(slot.text or "" for slot in plan.slots)
        self._emptied = {item.slot for item in plan.emptied()}

    def cells(self) -> Iterator[Cell]:
        def origin(slot: Slot) -> object:
            return slot if slot.piece.origin < 0 or slot in self._emptied else slot.piece.origin

        for _, cell in itertools.groupby(self._plan.slots, origin):
            yield from self._cut(list(cell))

    def _cut(self, slots: list[Slot]) -> Iterator[Cell]:
        """One of the teacher's cells gives one for each answer. A script keeps only its comment."""
        answers, done = [rank for rank, slot in enumerate(slots) if self._held[slot]], 0
        for rank in answers:
            piece, items = slots[rank].piece, self._held[slots[rank]]
            start, end = done, len(slots) if rank == answers[-1] else rank + 1
            if piece.cell.file or piece.kind == "prose":
                commented = (
                    rank > done and slots[rank - 1].piece.kind == "comment" and self._plan.given
                )
                start, end = rank - commented, rank + 1
            yield from self._plain(slots[done:start])
            entries = [self._entries[item] for item in items]
            if piece.kind == "prose":
                yield from self._in_words(items[0], entries[0])
            else:
                yield from (c for entry in entries for c in self._frame.examples(entry, self._text))
                yield self._answer(items, slots[start:rank], slots[rank + 1 : end])
            checked = (entry for entry in entries if entry.draft.nature != "written")
            yield from (cell for entry in checked for cell in self._frame.checks(entry))
            done = end
        yield from self._plain(slots[done:])

    def _plain(self, slots: Sequence[Slot]) -> Iterator[Cell]:
        for cell in [slot.piece.cell for slot in slots if slot.text is not None][:1]:
            if (text := _joined(slots, cell.kind)) or not cell.text.strip():
                yield Cell(cell.kind, text, attachments=cell.attachments)
        for slot in self._emptied.intersection(slots):
            yield Cell("code", _bare(solution_of(slot.piece.text)), (TEACHER_TAG, BACKING_TAG))

    def _in_words(self, item: Item, entry: Entry) -> Iterator[Cell]:
        cell, choices = replace(item.pieces[0].cell, tags=(), marks={}), entry.draft.choices
        if choices:
            yield from self._frame.question(
                replace(cell, text=_bare(choices.statement, "markdown")), entry
            )
        else:
            yield replace(
                cell, text=_bare(item.text, "markdown"), marks=marks(item.name, True, entry.points)
            )

    def _answer(self, items: list[Item], above: list[Slot], below: list[Slot]) -> Cell:
        first = items[0]
        starter = _joined([first.slot])
        if (
            first.kind == "variable"
            and first.solved
            and not (self._plan.given or first.slot.piece.has_holes)
        ):
            starter = "\n".join(
                [*filter(None, [starter]), *(f"{item.target} = ..." for item in items)]
            )
        starter = starter or "# Votre réponse" + f" : {first.target}" * bool(first.target)
        solution = [
            *self._helpers(first),
            *(_bare(solution_of(piece.text)) for piece in first.pieces),
        ]
        region = solution_region(starter, "\n".join(solution) * any(item.solved for item in items))
        text = "\n".join([_joined(above), region, _joined(below) and f"\n{_joined(below)}"]).strip(
            "\n"
        )
        tags = tuple(f"{ANSWERS_TAG}:{item.name}:{item.defined or item.name}" for item in items)
        # The script that asks for it. `Cell.file` would make a copy of this notebook a script.
        script = first.slot.piece.cell.file
        tags += (f"{SCRIPT_TAG}{script}",) * bool(script)
        return Cell("code", text, tags, marks(first.name, solution=True))


def _joined(slots: Sequence[Slot], kind: Kind = "code") -> str:
    texts = (slot.text for slot in slots if slot.text is not None and not slot.piece.hidden)
    return _bare("\n".join(texts), kind)


def _bare(text: str, kind: Kind = "code") -> str:
    """Without options, markers or hidden tests."""
    options = {option.line: option.key for option in directives_of([Cell(kind, text)], [])}
    lines = itertools.takewhile(
        lambda line: options.get(line[0]) != "tests cachés", enumerate(text.split("\n"), 1)
    )
    return _MARKER.sub("", "\n".join(line for n, line in lines if n not in options)).strip("\n")
