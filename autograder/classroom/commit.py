"""Ends an operation: one transaction on the store, then all that is derived from it."""

import contextlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.classroom import gradebook, mirror
from autograder.classroom.alerts import MOVE
from autograder.classroom.backups import back_up
from autograder.classroom.folder import Classroom
from autograder.classroom.history import add_step
from autograder.classroom.reading import Reader
from autograder.classroom.register import Arrangement, Record, Register, Step
from autograder.classroom.results import ClassResults
from autograder.classroom.seating import seat_pupils
from autograder.classroom.store import Store, encoded
from autograder.classroom.verdicts import judge
from autograder.grading.questions import read_rulings, write_rulings
from autograder.intake.copies import HandIn
from autograder.tp.assignment import Assignment
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress
from autograder.tp.storage import write_bytes

_REBUILT = (
    "gradebook.db manquait ou était abîmé. Il est refait avec toutes les notes, sauf celles qu’un "
    "programme y aurait écrites depuis votre dernier usage de Dicos."
)


class Unwritten(UserError):
    """The operation is done, and must not be made again; only derived files are behind."""


@contextlib.contextmanager
def deriving(tp: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = "C’est enregistré, mais des fichiers restent à écrire."
        remedy = Remedy("refresh", "les écrire", tp)
        raise Unwritten(f"{message} {UserError.from_system(error)}", remedy) from error


@dataclass
class Operation:
    """`after` is the register to change."""

    classroom: Classroom
    store: Store
    progress: Progress
    before: Register
    after: Register
    # By path in the class folder.
    originals: Mapping[str, HandIn] = field(default_factory=dict)
    # The copies of this operation's TP that the teacher asks to run outside the sandbox.
    unconfined: Collection[int] = ()
    # Told as soon as it is true, for an operation that must not be made twice.
    done: str = ""

    def commit(self, tp: str, label: str = "", announce: bool = True) -> list[ClassResults]:
        """The results of each TP touched, that of `tp` first.

        With a `label`, it is a step that can be undone, unless it decides nothing new. Without
        `announce`, the marks that the previous operation moved are still news.
        """
        before, after, store = self.before, self.after, self.store
        for name, record in after.records.items():
            record.moves = before.records.get(name, Record()).moves
        relisted = (after.listed, after.roster) != (before.listed, before.roster)
        changed = (
            n for n, one in after.records.items() if relisted or one != before.records.get(n)
        )
        touched = [name for name in dict.fromkeys([tp, *changed]) if name in after.records]
        for name in touched:
            record = after.records[name]
            if name != tp and label:
                seat_pupils(after, name)
            record.arrangements = {
                s: a for s, a in record.arrangements.items() if a != Arrangement()
            }
            record.set_for = record.set_for or list(after.listed)
            judge(store, record, name, self.progress, self.unconfined if name == tp else ())
            self._note_moves(name, announce and (name == tp or relisted))
        if label and _choices(before) != _choices(after):
            add_step(store, before, after, Step(label, tp))
        store.set_entry("register", after)
        self.classroom.save(store)
        if self.done:
            self.progress.stage(f"{self.done}. Mise à jour des fichiers")
        results = self.derive(touched)
        if tp in before.records and tp in after.records:
            with deriving(tp):
                _pass_on_rulings(before.records[tp], after.records[tp])
        return results

    def derive(self, touched: Collection[str]) -> list[ClassResults]:
        """Brings nbgrader's side in line with the store."""
        classroom, store, register, results = self.classroom, self.store, self.after, []
        with deriving(next(iter(touched), "")):
            for path, hand_in in self.originals.items():
                write_bytes(classroom.root / path, hand_in.read())
            mirror.configure(classroom)
            with gradebook.rewriting(classroom.gradebook_path) as book:
                # The teacher may have typed in Formgrader while the copies were being judged.
                store.outside = book.typed()
                if store.outside:
                    classroom.save(store)
                back_up(classroom, store)
                shown = book.tps()
                if self.before.records and not book.run("SELECT 1 FROM assignment").fetchall():
                    self.progress.warn(_REBUILT)
                due = {one.tp for one in store.outside} | (register.records.keys() - shown)
                for tp in dict.fromkeys([*touched, *(tp for tp in register.records if tp in due)]):
                    reader = Reader(classroom, store, register, tp)
                    results.append(reader.results())
                    mirror.show(store, book, register.records[tp], reader, results[-1])
                for tp in (shown | self.before.records.keys()) - register.records.keys():
                    mirror.hide(classroom, book, tp, register.shelved.get(tp, Record()))
        return results

    def _note_moves(self, tp: str, announce: bool) -> None:
        record, former = self.after.records[tp], {}
        # A TP that no longer loads is what this run may be mending.
        with contextlib.suppress(UserError, KeyError):
            former = Reader(self.classroom, self.store, self.before, tp).marks()
        marks = Reader(self.classroom, self.store, self.after, tp).marks()
        moves = {s: (mark, marks.get(s)) for s, mark in former.items() if marks.get(s) != mark}
        record.moves = moves if announce else record.moves | moves
        if announce:
            record.dismissed = [key for key in record.dismissed if not key.startswith(MOVE)]


@contextlib.contextmanager
def operation(classroom: Classroom, progress: Progress) -> Iterator[Operation]:
    with classroom.changing(progress) as store:
        yield Operation(classroom, store, progress, store.register(), store.register())


def _pass_on_rulings(before: Record, after: Record) -> None:
    """To the teacher's TP, for the next class. Another class may have left its own there."""
    if before.rulings != after.rulings and after.home and Path(after.home).is_dir():
        tp = Assignment.written_in(Path(after.home))
        ours = {one.code for one in before.rulings + after.rulings}
        write_rulings(tp, [one for one in read_rulings(tp) if one.code not in ours] + after.rulings)


def _choices(register: Register) -> object:
    """The register without what follows from the rest."""
    records = {
        tp: replace(
            record,
            copies={n: replace(c, pupils=[], sure_authors=[]) for n, c in record.copies.items()},
            seats={},
            set_aside=[],
            without_copy=[],
            moves={},
            received=[],
            written="",
            home="",
            dismissed=[key for key in record.dismissed if not key.startswith(MOVE)],
        )
        for tp, record in register.records.items()
    }
    return register.roster, encoded(records)
