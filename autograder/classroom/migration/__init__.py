"""Brings a class of format 1 or 2 into a store. No copy is judged again, and no mark changes."""

import contextlib
import functools
import gzip
import io
import json
import sqlite3
import zipfile
import zlib
from collections import Counter
from pathlib import Path

from autograder.classroom import gradebook, mirror
from autograder.classroom.editions import Files, files_in, keep_edition, show_edition
from autograder.classroom.folder import Classroom
from autograder.classroom.migration import format_1, format_2, lessons
from autograder.classroom.migration.former import Stored, doubt_in, rows_of
from autograder.classroom.paths import Folder
from autograder.classroom.register import HeldCopy, Record, Register
from autograder.classroom.store import Store, Typed, connect, converted, encoded, system_errors
from autograder.grading.answers import Answer, MarkedCopy
from autograder.intake.copies import Ignored
from autograder.intake.repair import repair
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.progress import Progress
from autograder.tp.storage import digest, read_json, write_bytes

_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, EOFError, zlib.error)
_REPLACED = ("historique", "autograded/*/*/.copie-*", "rapports/**/version.svg", "classe.json")
_NO_GRADEBOOK = "Ce fichier manquait : les notes saisies à la main qu’il contenait sont à refaire."


def migrated(folder: Folder) -> Store:
    """In memory. It writes nothing: a read-only class can be read."""
    return _Migration(folder).store


def set_aside(folder: Folder) -> None:
    """Keeps what the store replaces."""
    root, packed = folder.root, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for pattern in ("classe.json", "gradebook.db", "historique/**/*", "autograded/**/*"):
            for path in filter(Path.is_file, root.glob(pattern)):
                archive.writestr(path.relative_to(root).as_posix(), path.read_bytes())
    name = f"format-{read_json(folder.former_path)['format']}.zip"
    write_bytes(folder.backups / name, packed.getvalue())


class _Migration:
    def __init__(self, folder: Folder) -> None:
        self._folder, self.store = folder, Store.empty()
        self._assignment = functools.cache(
            lambda tp: Assignment.compiled(folder.source(tp), folder.release(tp))
        )
        try:
            self._stored = read_json(folder.former_path)
            self._format = {1: format_1, 2: format_2}[self._stored["format"]]
            self._fill()
        except (*_DAMAGE, sqlite3.DatabaseError) as error:
            path = folder.former_path if isinstance(error, _DAMAGE) else folder.gradebook_path
            raise UserError(f"« {path} » est abîmé : restaurez-en une sauvegarde.") from error

    def _fill(self) -> None:
        folder, stored = self._folder, self._stored
        register = self._format.register_in(folder, stored)
        for tp, record in (register.records | register.shelved).items():
            old = stored["records"].get(tp) or stored["shelved"][tp]
            self._take_edition(tp, record, old)
            met = Counter[str]()
            for copy in record.copies.values():
                met[copy.hand_in.content] += 1
                copy.key = f"{copy.hand_in.content}-{met[copy.hand_in.content]}"
                copy.cells = self._cells(tp, copy)
            if tp in register.records and not old["unfinished"]:
                self._take_verdicts(tp, record, old["kernel"] == "jupyter")
            self._take_hand_marks(tp, record, old)
        states = self._history(register)
        for state in sorted([*states, register], key=lambda state: state.position):
            for tp, record in state.records.items():
                now = register.records.get(tp) or register.shelved[tp]
                record.set_for = now.set_for = now.set_for or state.listed
        for state in (*states, register):
            self._complete(state, register)
        lessons.take_roll(folder, self.store, register)
        for state in states:
            self.store.remember(state)
        self.store.set_entry("register", register)

    def _take_edition(self, tp: str, record: Record, old: Stored) -> None:
        source = files_in(self._folder.source(tp), "source")
        release = files_in(self._folder.release(tp), "release")
        record.edition = keep_edition(self.store, source | release)
        ours = old["source_digest"]
        record.edited = bool(ours) and any(digest(data) not in ours for data in source.values())
        record.solo = bool(self._assignment(tp).letters)
        record.received = sorted(path.name for path in (self._folder.originals / tp).glob("*"))

    def _cells(self, tp: str, copy: HeldCopy) -> str:
        submitted = (self._folder.submitted(student, tp) for student in copy.pupils)
        paths = (self._folder.root / copy.original, *submitted)
        for path in paths if copy.hand_in.unreadable is None else ():
            with contextlib.suppress(FileNotFoundError, Unreadable):
                return self.store.keep_cells(read_cells(path.read_bytes()))
        return ""

    def _take_verdicts(self, tp: str, record: Record, unconfined: bool) -> None:
        for student, seat in record.seats.items():
            seated = self._folder.autograded(student, tp)
            paths = {
                c.id: seated.with_name(f".copie-{c.id}.json") for c in record.attempts(student)
            }
            for number, path in (paths | {seat.copy: seated}).items():
                # Without one, the copy is shown as waiting to be judged.
                with contextlib.suppress(FileNotFoundError, *_DAMAGE):
                    copy = record.copies[number]
                    marked = self._marked(tp, copy, read_json(path)["metadata"]["dicos"])
                    copy.verdict, copy.basis = self.store.keep(encoded(marked)), record.basis(copy)
                    copy.unconfined = unconfined

    def _marked(self, tp: str, copy: HeldCopy, old: Stored) -> MarkedCopy:
        # A pair's pupils may have been set different exercises.
        answers = self.store.value(copy.verdict, MarkedCopy).answers if copy.verdict else {}
        answers = answers | converted(old["answers"], dict[str, Answer])
        letter, assignment = old.get("version", ""), self._assignment(tp)
        statement = assignment.versions.get(letter, assignment).statement
        pieces = repair(statement, self.store.cells(copy.cells)).pieces
        texts = {answer.text.strip() for answer in answers.values()}
        others = [piece for piece in pieces if piece.text.strip() not in texts]
        flags = list(map(doubt_in, old["flags"]))
        return MarkedCopy(answers, others, old["repairs"], flags, letter, old.get("elsewhere", {}))

    def _take_hand_marks(self, tp: str, record: Record, old: Stored) -> None:
        path = self._folder.gradebook_path
        with (
            system_errors(path),
            contextlib.closing(connect(path if path.is_file() else None)) as book,
        ):
            rows = rows_of(book, tp, record)
            kept = self._format.hand_marks(book, tp, old, record, rows)
        if not rows and any(copy.verdict for copy in record.given):
            record.strays[path.name] = Ignored(path.name, _NO_GRADEBOOK, batch=record.clock)
        keys = {number: copy.key for number, copy in record.copies.items()}
        for (number, holder), values in kept.items():
            rows_kept = values.items() if number in keys else ()
            self.store.set_typed(
                Typed(tp, keys[number], holder, e, f, v, 0) for (e, f), v in rows_kept
            )

    def _history(self, now: Register) -> list[Register]:
        """A state holds the TP's files only where the step that leads to it changed them."""
        states, history = [], self._folder.root / "historique"
        past, future = range(now.position)[::-1], range(now.position + 1, len(now.steps) + 1)
        for positions in (past, future):
            editions = {tp: one.edition for tp, one in (now.records | now.shelved).items()}
            with contextlib.suppress(OSError, *_DAMAGE):
                for position in positions:
                    packed = (history / f"{position}.json.gz").read_bytes()
                    old = json.loads(gzip.decompress(packed))
                    files: Files = {}
                    for name, key in old["source"].items():
                        sides = ["source"] if name.endswith(".ipynb") else ["source", "release"]
                        data = (history / "fichiers" / key).read_bytes()
                        files |= {f"{side}/{name}": data for side in sides}
                    if files:
                        tp = now.steps[position - (position > now.position)].tp
                        editions[tp] = keep_edition(self.store, files)
                    states.append(state := format_2.register_in(self._folder, old["register"]))
                    state.position = position
                    for tp, record in (state.records | state.shelved).items():
                        record.edition = editions[tp]
        return states

    def _complete(self, state: Register, register: Register) -> None:
        """Gives a state of the history what was found for the class as it stands."""
        for tp, record in (state.records | state.shelved).items():
            now = register.records.get(tp) or register.shelved[tp]
            record.edited, record.solo, record.half_even = now.edited, now.solo, True
            flags = {}
            for number, copy in record.copies.items():
                held = now.copies[number]
                copy.key, copy.cells, copy.unconfined = held.key, held.cells, held.unconfined
                copy.verdict, copy.basis = held.verdict, held.basis
                if record.solo and len(copy.pupils) > 1:
                    # A test no longer has partners, but those who had a mark keep it.
                    copy.answer = list(copy.pupils)
                if copy.verdict:
                    flags[number] = self.store.value(copy.verdict, MarkedCopy).flags
            if tp in state.records and record.dismissed:
                format_2.rekey_alerts(state, tp, flags)


def clear_up(folder: Classroom, store: Store) -> None:
    """Removes what the store replaces."""
    register = store.register()
    lessons.move_saves(folder, register)
    for tp, record in register.records.items():
        show_edition(folder, store, tp, record.edition)
    with gradebook.rewriting(folder.gradebook_path) as book:
        for kind, names in (("TRIGGER", "pair_grade pair_comment"), ("TABLE", "sheet hand pair")):
            for name in names.split():
                book.run(f"DROP {kind} IF EXISTS dicos_{name}")
    mirror.show(folder, store, register, (), Progress())
    folder.remove(*_REPLACED)
