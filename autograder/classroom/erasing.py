"""Erases a pupil for good. Everyone else's marks stand, a partner's included."""

import contextlib
import json
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.classroom.commit import Operation
from autograder.classroom.editions import keys_of
from autograder.classroom.lessons import Roll, reassign
from autograder.classroom.register import HeldCopy, Record, Register
from autograder.classroom.scrubbing import Reach, Scrubber
from autograder.classroom.seating import seat_pupils
from autograder.classroom.store import Typed, converted, encoded
from autograder.intake.copies import Clues
from autograder.intake.sorting import content_of
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.storage import write_bytes

# They may name anyone. What is needed of them is written again.
_DERIVED = ("rapports", "feedback", "tournoi.html", "gradebook.db*", "grades.csv", "sauvegardes/*")


def erase(op: Operation, typed: str) -> None:
    """Files go first and the store last, so that an erasing cut short can be made again."""
    op.progress.stage("Effacement")
    # What was typed through nbgrader must be safe before the gradebook goes.
    op.classroom.save(op.store)
    _Erasing(op, op.before.pupil(typed, [*op.before.students.values()])).carry_out()
    op.classroom.save(op.store, op.after)
    op.store.database.executescript("VACUUM; BEGIN")
    op.before = Register()
    op.derive([*op.after.records])


class _Erasing:
    def __init__(self, op: Operation, student: str) -> None:
        self._folder, self._store, self._register = op.classroom, op.store, op.after
        self._student, self._typed = student, list[Typed]()
        names, known = op.after.students, map(op.after.student, op.after.known)
        self._classmates = {*op.after.listed, *op.after.departed, *known} - {student}
        self._scrub = Scrubber(names[student], (names[one] for one in self._classmates))

    def carry_out(self) -> None:
        register, store, student = self._register, self._store, self._student
        self._folder.remove(*_DERIVED, f"submitted/{student}", f"autograded/{student}")
        self._lessons()
        keys = set()
        for tp, record in (register.records | register.shelved).items():
            self._record(tp, record)
            keys |= {key for copy in record.copies.values() for key in (copy.cells, copy.verdict)}
            if record.edition:
                keys |= {record.edition, *keys_of(store, record.edition).values()}
        register.steps, register.position = [], 0
        register.listed = self._less(register.listed)
        register.departed = self._less(register.departed)
        # An unattributed copy went by its file's name, which may be this pupil's.
        for other in register.students.keys() - self._classmates:
            if other == student or self._scrub.finds(register.students[other]):
                del register.students[other]
        for tp in register.records:
            self._seat_as_before(tp)
        store.keep_only(keys, self._typed)

    def _less(self, students: list[str]) -> list[str]:
        return [one for one in students if one != self._student]

    def _lessons(self) -> None:
        roll = self._store.entry("roll", Roll) or Roll()
        roll.codes.pop(self._student, None)
        self._store.set_entry("roll", replace(roll, taken=self._less(roll.taken)))
        for path in self._folder.lessons.glob("*/*/*.ipynb*"):
            self._scrub_file(path, Reach(self._student in path.parent.name.split("+")))
        reassign(self._folder, {self._student: ""})

    def _record(self, tp: str, record: Record) -> None:
        scrub, own = self._scrub, [c for c in record.copies.values() if self._is_theirs(record, c)]
        relying = {s for s, seat in record.seats.items() if any(seat.copy == c.id for c in own)}
        # A partner keeps a copy that they wrote, or that gives them their mark.
        for copy in own:
            keepers = {*copy.sure_authors, *copy.answer, *relying}
            copy.pupils = copy.answer = [s for s in self._less(copy.pupils) if s in keepers]
            copy.alone, copy.sure_authors = len(copy.pupils) == 1, []
            if not copy.pupils:
                del record.copies[copy.id]
        self._remove_originals(tp, record, own)
        reach = {copy.key: Reach(copy in own) for copy in record.copies.values()}
        for copy in record.copies.values():
            self._scrub_copy(tp, copy, reach[copy.key])
        self._typed += [
            one._replace(value=scrub.value(one.value, reach[one.copy]))
            for one in self._store.typed(tp)
            if one.copy in reach and one.holder != self._student
        ]
        for file, stray in list(record.strays.items()):
            if scrub.finds(file, Reach.ANY_PART) or scrub.finds(stray.reason):
                del record.strays[file]
        record.accounts = [one for one in record.accounts if not scrub.finds(one.name)]
        record.arrangements.pop(self._student, None)
        record.set_for, record.moves = self._less(record.set_for), {}

    def _is_theirs(self, record: Record, copy: HeldCopy) -> bool:
        if pupils := (*copy.pupils, *copy.answer):
            return self._student in pupils
        seat, clues = record.seats.get(self._student), copy.hand_in
        named = any(map(self._scrub.finds, (clues.label, *clues.authors)))
        return named or (seat is not None and seat.copy == copy.id)

    def _scrub_copy(self, tp: str, copy: HeldCopy, reach: Reach) -> None:
        scrub, store, former = self._scrub, self._store, (copy.cells, copy.verdict)
        in_names = Reach.ANY_PART if reach else reach
        copy.chosen.pop(self._student, None)
        partners = tuple(one for one in copy.hand_in.partners if not scrub.finds(one, in_names))
        clues = json.loads(encoded(replace(copy.hand_in, partners=partners)))
        copy.hand_in = converted(scrub.value(clues, in_names), Clues)
        copy.cells, copy.verdict = (
            k and store.keep(scrub.data(store.data(k), reach)) for k in former
        )
        if (copy.cells, copy.verdict) != former:
            copy.hand_in = replace(copy.hand_in, content=content_of(store.cells(copy.cells)))
            for pupil in copy.pupils or self._register.students:
                self._folder.forget(pupil, tp)
        path, name = self._folder.root / copy.original, PurePosixPath(copy.original)
        copy.original = name.with_name(scrub.text(name.name, in_names)).as_posix()
        if path.is_file():
            if reach or copy.cells != former[0]:
                self._scrub_file(path, reach)
            path.replace(self._folder.root / copy.original)

    def _scrub_file(self, path: Path, reach: Reach) -> None:
        write_bytes(path, self._scrub.data(path.read_bytes(), reach))

    def _remove_originals(self, tp: str, record: Record, own: list[HeldCopy]) -> None:
        """Theirs, among the files that no copy points at: some were given twice."""
        pointed_at = {self._folder.root / copy.original for copy in record.copies.values()}
        for path in set(self._folder.originals.glob(f"{tp}/*/*")) - pointed_at:
            data, content = path.read_bytes(), ""
            with contextlib.suppress(Unreadable):
                content = content_of(read_cells(data))
            theirs = any(content == c.hand_in.content or path.match(c.original) for c in own)
            named = self._scrub.finds(path.name, Reach.ANY_PART)
            if theirs or named or self._scrub.data(data, Reach.WHOLE) != data:
                path.unlink()

    def _seat_as_before(self, tp: str) -> None:
        record = self._register.records[tp]
        seats = {s: seat for s, seat in record.seats.items() if s in self._classmates}
        seat_pupils(self._register, tp)
        for pupil, seat in seats.items():
            if record.seats[pupil].copy != seat.copy:
                record.clock += 1
                record.copies[seat.copy].chosen[pupil] = record.clock
        seat_pupils(self._register, tp)
