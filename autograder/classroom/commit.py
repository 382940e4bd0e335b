"""An operation on a class: one transaction on the store, then all that is derived from it."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.classroom import mirror
from autograder.classroom.editions import assignment_of
from autograder.classroom.folder import Classroom
from autograder.classroom.reading import Reader
from autograder.classroom.register import Arrangement, Move, Record, Register, Step
from autograder.classroom.results import ClassResults
from autograder.classroom.seating import seat_pupils
from autograder.classroom.store import Store
from autograder.classroom.verdicts import judge
from autograder.grading.questions import read_rulings, write_rulings
from autograder.intake.copies import HandIn
from autograder.tp.assignment import Assignment
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress
from autograder.tp.storage import write_bytes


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


class Operation:
    """`after` is the register to change."""

    def __init__(self, classroom: Classroom, store: Store, progress: Progress) -> None:
        self.classroom, self.store, self.progress = classroom, store, progress
        self.before, self.after = store.register(), store.register()
        # The files just given, then the copies that the teacher asks to run outside the sandbox.
        self.given: Sequence[HandIn] = ()
        self.unconfined: Collection[int] = ()
        # Once it is over, those of each TP that it touched; its own comes first.
        self.results: list[ClassResults] = []

    def assignment(self, tp: str) -> Assignment:
        return assignment_of(self.store, tp, self.after.records[tp].edition)

    def commit(self, tp: str, label: str, announce: bool = True) -> None:
        """A step that can be undone, unless it decides nothing new.

        Without `announce`, the marks that the previous operation moved are still news.
        """
        before, after = self.before, self.after
        for record in after.records.values():
            arranged = record.arrangements.items()
            record.arrangements = {s: one for s, one in arranged if one != Arrangement()}
        for name in (name for name in self._touched(tp) if name != tp):
            seat_pupils(after, name)
        touched = self._judge(tp, announce)
        if (before.roster, before.records) != (after.roster, after.records):
            self.store.remember(before)
            after.steps = [*before.steps[: before.position], Step(label, tp)]
            after.position = len(after.steps)
        self._save(tp, touched)

    def travel(self, forward: bool) -> None:
        """Undoes the last step, or does again the one last undone. Hand marks stay as they are."""
        now, verb = self.before, "rétablir" if forward else "annuler"
        step = now.to_redo if forward else now.to_undo
        then = self.store.entry(f"history/{now.position + (1 if forward else -1)}", Register)
        if step is None or then is None:
            raise UserError(f"Il n’y a rien à {verb} dans cette classe.")
        self.store.remember(now)
        self.after = replace(then, steps=now.steps)
        self.after.keep_what_was_given(now)
        done = f"{'Rétabli' if forward else 'Annulé'} : {step.label}"
        self._save(step.tp, self._judge(step.tp, announce=True), done)

    def derive(self, touched: Sequence[str]) -> None:
        """Brings nbgrader's side in line with the store, for these TP and any that is behind."""
        with deriving(next(iter(touched), "")):
            for hand_in in self.given:
                write_bytes(self.classroom.root / hand_in.original, hand_in.read())
            # A class's first gradebook is no loss to report.
            progress = self.progress if self.before.records else Progress()
            self.results = mirror.show(self.classroom, self.store, self.after, touched, progress)

    def _touched(self, tp: str) -> list[str]:
        before, after = self.before.records, self.after.records
        changed = (name for name in after if self._relisted or after[name] != before.get(name))
        return [name for name in dict.fromkeys([tp, *changed]) if name in after]

    @property
    def _relisted(self) -> bool:
        return (self.after.listed, self.after.roster) != (self.before.listed, self.before.roster)

    def _judge(self, tp: str, announce: bool) -> list[str]:
        """Gives the TP that the operation touches, after noting in each the marks that it moves."""
        for name, record in self.after.records.items():
            record.moves = self.before.records.get(name, Record()).moves
        for name in (touched := self._touched(tp)):
            record, former = self.after.records[name], {}
            record.set_for = record.set_for or list(self.after.listed)
            judge(self.store, record, name, self.progress, self.unconfined if name == tp else ())
            # A TP that no longer loads is what this run may be mending.
            with contextlib.suppress(UserError, KeyError):
                former = Reader(self.classroom, self.store, self.before, name).marks()
            marks = Reader(self.classroom, self.store, self.after, name).marks()
            stale = announce and (name == tp or self._relisted)
            record.moves = ({} if stale else record.moves) | {
                s: Move(self.after.students[s], mark, marks.get(s), self.store.serial)
                for s, mark in former.items()
                if marks.get(s) != mark
            }
        return touched

    def _save(self, tp: str, touched: Sequence[str], done: str = "") -> None:
        """`done` is told as soon as it is true, for what must not be made twice."""
        self.classroom.save(self.store, self.after)
        if done:
            self.progress.stage(f"{done}. Mise à jour des fichiers")
        self.derive(touched)
        if tp in self.before.records and tp in self.after.records:
            with deriving(tp):
                _pass_on_rulings(self.before.records[tp], self.after.records[tp])


def _pass_on_rulings(before: Record, after: Record) -> None:
    """To the teacher's TP, for the next class. Another class may have left its own there."""
    if before.rulings != after.rulings and after.home and Path(after.home).is_dir():
        tp = Assignment.written_in(Path(after.home))
        ours = {one.code for one in before.rulings + after.rulings}
        write_rulings(tp, [one for one in read_rulings(tp) if one.code not in ours] + after.rulings)
