"""Erases a pupil for good. Everyone else's marks stand, a partner's included."""

from dataclasses import replace
from pathlib import PurePosixPath

from autograder.classroom.commit import Operation, operation
from autograder.classroom.editions import keys_of
from autograder.classroom.folder import Classroom
from autograder.classroom.lessons import Roll, check_no_lesson, reassign
from autograder.classroom.paths import remove
from autograder.classroom.register import HeldCopy, Record, Register
from autograder.classroom.results import ClassResults
from autograder.classroom.scrubbing import Scrubber
from autograder.classroom.seating import seat_pupils
from autograder.classroom.store import Typed
from autograder.intake.names import words
from autograder.intake.settling import resolve_name
from autograder.intake.sorting import content_of
from autograder.tp.errors import UserError
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.progress import Progress
from autograder.tp.storage import write_bytes


def pupil_named(register: Register, typed: str) -> str:
    """The id of anyone whom the class has ever met, from a name or an id."""
    if typed in register.students:
        return typed
    if not register.students:
        raise UserError("Cette classe ne connaît aucun élève.")
    exact = [s for s, name in register.students.items() if words(name) == words(typed)]
    names = () if exact else resolve_name(typed, list(register.students.values())).names
    if len(found := exact or [register.student(name) for name in names]) != 1:
        raise UserError("Indiquez le nom d’un élève de la classe, et d’un seul.")
    return found[0]


def erase(classroom: Classroom, typed: str, progress: Progress) -> list[ClassResults]:
    """Files go first and the store last, so that an erasing cut short can be made again."""
    check_no_lesson(classroom)
    with operation(classroom, progress) as op:
        progress.stage("Effacement")
        # What was typed through nbgrader must be safe before the gradebook goes.
        op.store.set_typed(op.store.outside)
        classroom.save(op.store)
        _Erasing(op, pupil_named(op.before, typed)).carry_out()
        op.store.set_entry("register", op.after)
        classroom.save(op.store)
        op.store.database.executescript("VACUUM; BEGIN")
        op.before = op.after
        return op.derive(op.after.records)


class _Erasing:
    def __init__(self, op: Operation, student: str) -> None:
        self._folder, self._store, self._register = op.classroom, op.store, op.after
        self._student, self._typed = student, list[Typed]()
        # An unattributed copy is named after its file, which may bear this very name.
        stand_ins = {
            s for r in op.after.records.values() for s, t in r.seats.items() if not t.matched
        }
        pupils = {*op.after.listed, *op.after.departed, *map(op.after.student, op.after.known)}
        classmates = [
            op.after.students[s] for s in pupils - {student} - (stand_ins - {*op.after.listed})
        ]
        self._scrub = Scrubber(op.after.students[student], classmates)

    def carry_out(self) -> None:
        register, store, student = self._register, self._store, self._student
        records = register.records | register.shelved
        for pattern in (
            "rapports",
            "feedback",
            "gradebook.db*",
            "grades.csv",
            "sauvegardes/*",
            f"*/{student}",
        ):
            for path in list(self._folder.root.glob(pattern)):
                if pattern[0] != "*" or path.parent.name in ("submitted", "autograded"):
                    remove(path)
        self._lessons()
        for tp, record in records.items():
            self._record(tp, record)
        register.steps, register.position = [], 0
        register.listed, register.departed = (
            self._less(register.listed),
            self._less(register.departed),
        )
        register.students = {
            s: name
            for s, name in register.students.items()
            if s != student and self._scrub.text(name) == name
        }
        for tp, record in register.records.items():
            seated = {
                s: seat.copy for s, seat in record.seats.items() if seat.matched and s != student
            }
            seat_pupils(register, tp)
            for pupil, number in seated.items():
                if record.seats[pupil].copy != number:
                    record.clock += 1
                    record.copies[number].chosen[pupil] = record.clock
            seat_pupils(register, tp)
        keys = {
            key for r in records.values() for c in r.copies.values() for key in (c.cells, c.verdict)
        }
        for edition in filter(None, (record.edition for record in records.values())):
            keys |= {edition, *keys_of(store, edition).values()}
        store.keep_only(keys, self._typed)

    def _less(self, students: list[str]) -> list[str]:
        return [one for one in students if one != self._student]

    def _lessons(self) -> None:
        roll, folder = self._store.entry("roll", Roll) or Roll(), self._folder.lessons
        roll.codes.pop(self._student, None)
        self._store.set_entry("roll", replace(roll, taken=self._less(roll.taken)))
        for path in folder.glob("*/*/*.ipynb*"):
            self._scrub.file(path, shared=self._student in path.parent.name.split("+"))
        reassign(self._folder, {self._student: ""})

    def _record(self, tp: str, record: Record) -> None:
        student, scrub = self._student, self._scrub
        seat = record.seats.get(student)
        own = [
            c
            for c in record.copies.values()
            if student in (*c.pupils, *c.answer) or (seat and seat.copy == c.id)
        ]
        relying = {s for s, its in record.seats.items() if any(its.copy == c.id for c in own)}
        shared = {copy.key for copy in own}
        for copy in own:
            authors = {*copy.sure_authors, *copy.answer, *relying}
            copy.pupils = copy.answer = [s for s in self._less(copy.pupils) if s in authors]
            copy.alone, copy.sure_authors = len(copy.pupils) == 1, []
            if not copy.pupils:
                del record.copies[copy.id]
        contents = {c.hand_in.content for c in own}
        for copy in record.copies.values():
            copy.chosen.pop(student, None)
            self._copy(tp, copy, copy.key in shared)
        self._originals(tp, record, own, contents)
        keys = {copy.key for copy in record.copies.values()}
        self._typed += [
            one._replace(value=scrub.value(one.value, one.copy in shared))
            for one in self._store.typed(tp)
            if one.copy in keys and one.holder != student
        ]
        record.strays = {
            f: one
            for f, one in record.strays.items()
            if scrub.name(f) == f and scrub.text(one.ignored.reason) == one.ignored.reason
        }
        record.accounts = [one for one in record.accounts if scrub.text(one.name) == one.name]
        record.arrangements.pop(student, None)
        record.set_for, record.moves = self._less(record.set_for), {}

    def _copy(self, tp: str, copy: HeldCopy, shared: bool) -> None:
        scrub, store, clues, former = (
            self._scrub,
            self._store,
            copy.hand_in,
            (copy.cells, copy.verdict),
        )
        copy.cells, copy.verdict = (
            key and store.keep(scrub.data(store.data(key), shared)) for key in former
        )
        clean = scrub.name if shared else scrub.text
        copy.hand_in = replace(
            clues,
            label=clean(clues.label),
            source=clean(clues.source),
            parts=tuple(map(clean, clues.parts)),
            path_name=clean(clues.path_name),
            account=clues.account
            if clues.account and clean(clues.account.name) == clues.account.name
            else None,
            authors=tuple(name for name in clues.authors if clean(name) == name),
            partners=tuple(name for name in clues.partners if clean(name) == name),
            flags=tuple(one for one in clues.flags if not shared and clean(one.text) == one.text),
            content=clues.content
            if copy.cells == former[0]
            else content_of(store.cells(copy.cells)),
        )
        if (copy.cells, copy.verdict) != former:
            for pupil in self._register.students:
                if pupil in copy.pupils or not copy.pupils:
                    self._folder.forget(pupil, tp)
        path = self._folder.root / copy.original
        if path.is_file() and (shared or copy.cells != former[0]):
            if path.suffix == ".zip":
                write_bytes(path, store.data(copy.cells))
            scrub.file(path, shared)
        if (name := clean(path.name)) != path.name:
            copy.original = PurePosixPath(copy.original).with_name(name).as_posix()
            if path.is_file():
                path.replace(path.with_name(name))

    def _originals(self, tp: str, record: Record, own: list[HeldCopy], contents: set[str]) -> None:
        """The files that no copy points at any more, or never did: they were given twice."""
        kept = {self._folder.root / copy.original for copy in record.copies.values()}
        theirs = {self._folder.root / copy.original for copy in own}
        for path in set(self._folder.originals.glob(f"{tp}/*/*")) - kept:
            data = path.read_bytes()
            named = (
                self._scrub.name(path.name) != path.name or self._scrub.data(data, False) != data
            )
            if path in theirs or named or _content(data) in contents:
                path.unlink()


def _content(data: bytes) -> str:
    try:
        return content_of(read_cells(data))
    except Unreadable:
        return ""
