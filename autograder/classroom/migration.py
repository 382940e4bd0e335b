"""Format 1 knew one file for each pupil. Every mark stays as it is, with that file."""

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.classroom.database import has_table, opened
from autograder.classroom.enrolment import fingerprint
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import EVERYONE, SCORE, HandMarks, Sheet, exercise_of
from autograder.classroom.register import HeldCopy, Record, Register, Seat, Stray, from_stored
from autograder.intake.copies import Ignored
from autograder.intake.file_names import FileNames
from autograder.intake.files import File
from autograder.intake.newcomers import names_in_paths
from autograder.intake.platforms import Account
from autograder.intake.recognition import Fingerprint
from autograder.intake.settling import split_advice
from autograder.intake.sorting import examine
from autograder.tp.storage import read_json, write_bytes

Stored = dict[str, Any]


def migrate(classroom: Classroom) -> Register:
    """Rewrites `classe.json` last, so that a migration cut short starts again."""
    with classroom.locked():
        stored = read_json(classroom.register_path)
        if stored["format"] != 1:
            return from_stored(stored)
        write_bytes(classroom.history / "format-1.json", classroom.register_path.read_bytes())
        register = Register(dict(stored["students"]))
        register.listed = [register.student(name) for name in stored["roster"]]
        register.students.update(zip(register.listed, stored["roster"], strict=True))
        for tp, old in stored["records"].items():
            register.records[tp] = _Migration(classroom, register, tp, old).record
        classroom.write_register(register)
    return register


class _Migration:
    def __init__(self, classroom: Classroom, register: Register, tp: str, old: Stored) -> None:
        self._classroom, self._tp, self._old = classroom, tp, old
        source = classroom.assignment(tp)
        self._fingerprint = (
            fingerprint(source) if source.notebook.is_file() else Fingerprint.of(tp, [])
        )
        self._replaced: dict[str, HeldCopy] = {}
        self.record = Record(
            strays={
                f: Stray(Ignored(f, split_advice(why)[0], needed), 0)
                for f, (why, needed) in old["ignored"].items()
            },
            accounts=[Account(name) for name in old["without_copy"]],
            without_copy=[register.student(name) for name in old["without_copy"]],
            exercises=old["exercises"],
            kernel=old["kernel"],
            source_digest=old["source_digest"],
            unfinished=old["unfinished"],
            clock=2 + max((len(entry["replaced"]) for entry in old["copies"].values()), default=0),
        )
        for student, entry in sorted(old["copies"].items(), key=lambda item: item[1]["as_partner"]):
            self._seat(student, entry)
        held = {PurePosixPath(copy.original).parent.name for copy in self.record.copies.values()}
        folders = (classroom.root / "originaux" / tp).glob("*")
        self.record.unrecorded = sorted({folder.name for folder in folders} - held)
        self._tie_marks()

    def _seat(self, student: str, entry: Stored) -> None:
        record = self.record
        for batch, original in enumerate(entry["replaced"], 1):
            if original != entry["original"] and entry["matched"]:
                label = PurePosixPath(original).name.removeprefix("copie-")
                self._replaced[student] = self._hold(label, original, batch, None)
                _pin(self._replaced[student], student)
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
        if entry["matched"]:
            _pin(copy, student)
            copy.chosen[student] = record.clock
            # The clues behind a doubt about the name were not kept: it stands until it is answered.
            doubts = [flag for flag in entry["flags"] if split_advice(flag)[2] == entry["file"]]
            copy.hand_in = replace(
                copy.hand_in, flags=tuple(dict.fromkeys([*copy.hand_in.flags, *doubts]))
            )
        notes = [note for note in entry["notes"] if "--attribuer" not in note]
        flags = [*entry["flags"], *filter(None, [entry["history"]])]
        record.seats[student] = Seat(copy.id, entry["matched"], entry["partners"], notes, flags)

    def _hold(self, label: str, original: str, batch: int, unreadable: str | None) -> HeldCopy:
        path: Path = self._classroom.root / original
        file = File(
            tuple(label.split("/")), path.read_bytes if path.is_file() else bytes, unreadable
        )
        hand_in = examine(label, "", file, self._fingerprint)
        if not path.is_file():
            hand_in = replace(hand_in, content="", unreadable=unreadable)
        name = names_in_paths([hand_in], FileNames([self._tp]))[hand_in]
        number = len(self.record.copies) + 1
        hand_in = replace(hand_in, read=bytes, cells=None, batch=batch, path_name=name)
        self.record.copies[number] = HeldCopy(number, hand_in, original)
        return self.record.copies[number]

    def _tie_marks(self) -> None:
        record = self.record
        with opened(self._classroom, writing=True) as database:
            if not has_table(database, "grade"):
                return
            hand = HandMarks(database, self._tp, Record())
            hand.kept.clear()
            # A run that was cut short may have left a copy's marks with its former pupil.
            heirs = {student: student for student in record.seats} | self._old["moved"]
            sheets = {
                student: Sheet(record.seats[heirs[student]].copy, typed=hand.typed_for(student))
                for student in hand.marks
                if heirs.get(student) in record.seats
            }
            for student, sheet in sheets.items():
                copy = record.copies[sheet.copy]
                # Format 1 marked a pair's pupils one by one: where they differ, they still do.
                team = [
                    sheets[s].typed
                    for s in copy.pupils
                    if s in sheets and sheets[s].copy == copy.id
                ]
                copy.apart = any(typed != team[0] for typed in team)
                sheet.holder = student if copy.apart else EVERYONE
                own = dict(sheet.typed)
                self._lend_outdated(student, sheet, own, hand)
                shared = hand.kept[copy.id, EVERYONE]
                hand.kept[copy.id, EVERYONE] = own | shared
                if copy.apart:
                    hand.kept[copy.id, student] = (
                        dict.fromkeys(key for typed in team for key in typed) | own
                    )
            hand.save(sheets)

    def _lend_outdated(self, student: str, sheet: Sheet, own: Stored, hand: HandMarks) -> None:
        """A mark given to an answer that has since changed belongs to the replaced copy."""
        lender, outdated = (
            self._replaced.get(student),
            self._old["copies"].get(student, {}).get("outdated_marks", {}),
        )
        for cell, mark in hand.marks[student].items():
            given = outdated.get(exercise_of(cell, outdated))
            if (
                lender
                and mark.needs_manual
                and given is not None
                and mark.manual == given
                and sheet.holder == EVERYONE
                and len(self.record.copies[sheet.copy].pupils) == 1
            ):
                hand.kept[lender.id, EVERYONE][f"{cell}/{SCORE}"] = own.pop(f"{cell}/{SCORE}")
                sheet.outdated.append(cell)


def _pin(copy: HeldCopy, student: str) -> None:
    copy.pupils.append(student)
    copy.answer.append(student)
    copy.alone = len(copy.answer) == 1
