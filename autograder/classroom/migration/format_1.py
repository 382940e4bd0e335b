"""Format 1 knew one file for each pupil. Every mark stays as it is, with that file."""

import sqlite3
from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.classroom.hand_marks import EVERYONE
from autograder.classroom.migration.former import Kept, Rows, Stored, doubt_in
from autograder.classroom.paths import Folder
from autograder.classroom.register import HeldCopy, Record, Register, Seat
from autograder.intake.copies import Account, Ignored
from autograder.intake.file_names import FileNames, names_in_paths
from autograder.intake.files import File
from autograder.intake.recognition import Fingerprint
from autograder.intake.sorting import examine
from autograder.tp.assignment import Assignment


def register_in(folder: Folder, stored: Stored) -> Register:
    register = Register(dict(stored["students"]))
    register.listed = [register.student(name) for name in stored["roster"]]
    register.students.update(zip(register.listed, stored["roster"], strict=True))
    for tp, old in stored["records"].items():
        register.records[tp] = _Migration(folder, register, tp, old).record
    return register


def hand_marks(
    database: sqlite3.Connection, tp: str, old: Stored, record: Record, rows: dict[str, Rows]
) -> Kept:
    kept: Kept = defaultdict(dict)
    # A run that was cut short may have left a copy's marks with its former pupil.
    heirs = {student: student for student in record.seats} | old["moved"]
    seated = {student: own for student, own in rows.items() if heirs.get(student) in record.seats}
    numbers = {student: record.seats[heirs[student]].copy for student in seated}
    for student, own in seated.items():
        copy, values = record.copies[numbers[student]], dict(own.values)
        # Format 1 marked a pair's pupils one by one: where they differ, they still do.
        team = [seated[s].values for s in copy.pupils if numbers.get(s) == copy.id]
        copy.apart = any(typed != team[0] for typed in team)
        # A mark given to an answer that has since changed belongs to the replaced copy.
        lenders = [one for one in record.versions(student) if one is not copy]
        for name, given in old["copies"].get(student, {}).get("outdated_marks", {}).items():
            stands = (
                name in own.waiting and given is not None and values.get((name, "points")) == given
            )
            if lenders and stands and len(copy.pupils) == 1:
                kept[lenders[-1].id, EVERYONE][name, "points"] = values.pop((name, "points"))
        kept[copy.id, EVERYONE] = values | kept[copy.id, EVERYONE]
        if copy.apart:
            kept[copy.id, student] = dict.fromkeys(key for typed in team for key in typed) | values
    return kept


class _Migration:
    def __init__(self, folder: Folder, register: Register, tp: str, old: Stored) -> None:
        self._folder, self._tp, self._old = folder, tp, old
        source = Assignment.compiled(folder.source(tp), folder.release(tp))
        self._fingerprint = Fingerprint.of(
            tp, source.blank_copy if source.notebook.is_file() else []
        )
        self.record = Record(
            strays={
                f: Ignored(f, doubt_in(why).text, needed)
                for f, (why, needed) in old["ignored"].items()
            },
            accounts=[Account(name) for name in old["without_copy"]],
            without_copy=[register.student(name) for name in old["without_copy"]],
            exercises=old["exercises"],
            clock=2 + max((len(entry["replaced"]) for entry in old["copies"].values()), default=0),
        )
        for student, entry in sorted(old["copies"].items(), key=lambda item: item[1]["as_partner"]):
            self._seat(student, entry)
        held = {PurePosixPath(copy.original).parent.name for copy in self.record.copies.values()}
        folders = (folder.originals / tp).glob("*")
        self.record.unrecorded = sorted({one.name for one in folders} - held)

    def _seat(self, student: str, entry: Stored) -> None:
        record = self.record
        for batch, original in enumerate(entry["replaced"], 1):
            if original != entry["original"] and entry["matched"]:
                label = PurePosixPath(original).name.removeprefix("copie-")
                _pin(self._hold(label, original, batch, None), student)
        shared = [
            record.copies[seat.copy]
            for other, seat in record.seats.items()
            if all(self._old["copies"][other][key] == entry[key] for key in ("file", "original"))
            and entry["partners"]
        ]
        copy = next(iter(shared), None) or self._hold(
            entry["file"], entry["original"], record.clock - 1, entry["unreadable"]
        )
        copy.answers |= entry["digests"]
        flags = [doubt_in(flag) for flag in [*entry["flags"], entry["history"]] if flag]
        if entry["matched"]:
            _pin(copy, student)
            copy.chosen[student] = record.clock
            # The clues behind a doubt about the name were not kept: it stands until it is answered.
            doubts = [flag for flag in flags if flag.remedy and flag.remedy.copy == entry["file"]]
            copy.hand_in = replace(
                copy.hand_in, flags=tuple(dict.fromkeys([*copy.hand_in.flags, *doubts]))
            )
        notes = [note for note in entry["notes"] if "--attribuer" not in note]
        record.seats[student] = Seat(copy.id, entry["matched"], notes, flags)

    def _hold(self, label: str, original: str, batch: int, unreadable: str | None) -> HeldCopy:
        path: Path = self._folder.root / original
        file = File(
            tuple(label.split("/")), path.read_bytes if path.is_file() else bytes, unreadable
        )
        hand_in = examine(label, "", file, self._fingerprint)
        if not path.is_file():
            hand_in = replace(hand_in, content="", unreadable=unreadable)
        name = names_in_paths([hand_in], FileNames([self._tp]))[hand_in]
        return self.record.add(replace(hand_in.clues, batch=batch, path_name=name), original)


def _pin(copy: HeldCopy, student: str) -> None:
    copy.pupils.append(student)
    copy.answer.append(student)
    copy.alone = len(copy.answer) == 1
