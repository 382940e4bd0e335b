"""Format 2 kept the register in `classe.json`, and hand marks in tables inside the gradebook."""

import json
import sqlite3
from collections import defaultdict
from copy import deepcopy

from autograder.classroom.alerts import changed_answer, move_key, set_aside
from autograder.classroom.hand_marks import COLUMNS, Values
from autograder.classroom.migration.former import (
    Kept,
    Rows,
    Stored,
    doubt_in,
    exercise_of,
    exercises_in,
    has_table,
)
from autograder.classroom.paths import Folder
from autograder.classroom.register import Record, Register
from autograder.classroom.seating import seat_pupils
from autograder.classroom.store import converted, encoded
from autograder.tp.doubts import Doubt
from autograder.tp.storage import digest

_FIELDS = {column: field for field, (_, column) in COLUMNS.items()}


def register_in(folder: Folder, stored: Stored) -> Register:
    stored = deepcopy(stored)
    for old in (*stored["records"].values(), *stored["shelved"].values()):
        old["moves"] = {
            student: {"name": stored["students"][student], "before": before, "after": after}
            for student, (before, after) in ({} if old["unfinished"] else old["moves"]).items()
        }
        old["strays"] = {f: s["ignored"] | {"batch": s["batch"]} for f, s in old["strays"].items()}
        for holder in (*old["seats"].values(), *(c["hand_in"] for c in old["copies"].values())):
            holder["flags"] = list(map(doubt_in, holder["flags"]))
        for file in (*old["set_aside"], *old["strays"].values()):
            doubt = doubt_in(file["reason"])
            file |= {"reason": doubt.text, "remedy": doubt.remedy}
    return converted(json.loads(encoded(stored)), Register)


def rekey_alerts(register: Register, tp: str, of_verdicts: dict[int, list[Doubt]]) -> None:
    """An alert's key was a digest of its wording. Those that were dismissed get today's key."""
    record, today = register.records[tp], deepcopy(register)
    seat_pupils(today, tp)

    def carry(about: str, copy: int | None, text: str, doubt: Doubt) -> None:
        if digest(f"{about} {copy} {text}".encode(errors="replace"))[:5] in record.dismissed:
            record.dismissed.append(doubt.key(about, copy))

    for student, seat in record.seats.items():
        texts, new = [doubt.text for doubt in seat.flags], today.records[tp].seats.get(student)
        # The same rules raise the same doubts, in the same order, however they now read.
        if new and (new.copy, len(new.flags)) == (seat.copy, len(seat.flags)):
            seat.flags = new.flags
        for copy in record.versions(student) or [record.copies[seat.copy]]:
            unreadable = Doubt.worded("unreadable", copy.hand_in.unreadable or "")
            for doubt in (unreadable, *of_verdicts.get(copy.id, ())):
                carry(student, copy.id, doubt.text, doubt)
            for name in copy.answers:
                text = f"« {name} » : la réponse a changé depuis que vous l’avez notée."
                carry(student, copy.id, text, changed_answer(name))
        for text, doubt in zip(texts, seat.flags, strict=True):
            carry(student, seat.copy, text, doubt)
    for file in (*record.set_aside, *record.strays.values()):
        carry(file.file, None, file.reason, set_aside(file))
    for student, move in record.moves.items():
        if "m" + digest(move.sentence.encode(errors="replace"))[:4] in record.dismissed:
            record.dismissed.append(move_key(student, move))


def hand_marks(
    database: sqlite3.Connection, tp: str, old: Stored, record: Record, rows: dict[str, Rows]
) -> Kept:
    kept: Kept = defaultdict(dict)
    names, sheets = exercises_in(record), {}

    def values(typed: Stored) -> Values:
        split = ((*key.rsplit("/", 1), value) for key, value in typed.items())
        return {(exercise_of(cell, names), _FIELDS[column]): value for cell, column, value in split}

    if has_table(database, "dicos_sheet"):
        for _, copy, holder, typed in database.execute(
            "SELECT * FROM dicos_hand WHERE tp = ?", [tp]
        ):
            kept[copy, holder] = values(json.loads(typed))
        query = "SELECT student, sheet FROM dicos_sheet WHERE tp = ?"
        sheets = {student: json.loads(sheet) for student, sheet in database.execute(query, [tp])}
    for student, own in rows.items():
        if student not in sheets and student not in record.seats:
            continue
        sheet = sheets.get(student) or {"copy": record.seats[student].copy}
        written = values(sheet.get("typed", {}))
        confirmed = {exercise_of(cell, names) for cell in sheet.get("outdated", ())} - own.waiting
        for key in {*own.values, *written}:
            changed = own.values.get(key) != written.get(key)
            if changed or (key[0] in confirmed and key[1] == "points"):
                kept[sheet["copy"], sheet.get("holder", "")][key] = own.values.get(key)
    return kept
