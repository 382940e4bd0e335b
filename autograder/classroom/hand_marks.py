"""What the teacher typed belongs to a copy, whoever the copy counts for.

nbgrader keeps it by student. Three tables of ours, in the same file so that one transaction moves
everything, say which copy each student's rows stand for (`dicos_sheet`), keep what was typed for
every copy (`dicos_hand`), and tie a pair's rows together (`dicos_pair`).
"""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from itertools import permutations
from typing import Any

from autograder.classroom.database import (
    Database,
    cell_rows,
    comments_in,
    has_table,
    marks_in,
    submissions,
)
from autograder.classroom.register import HeldCopy, Record
from autograder.tp.cell import TEST_SUFFIX, name_in

SCORE, EXTRA, COMMENT = "manual_score", "extra_credit", "manual_comment"
# By `<cell>/<column>`. `None` is a value that the teacher erased.
Typed = dict[str, Any]
EVERYONE = ""

# Triggers, so that a pair stays in step whoever writes: Formgrader, or a teacher's own script.
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS dicos_sheet (tp TEXT, student TEXT, sheet TEXT)",
    "CREATE TABLE IF NOT EXISTS dicos_hand (tp TEXT, copy INTEGER, holder TEXT, typed TEXT)",
    "CREATE TABLE IF NOT EXISTS dicos_pair (tp TEXT, notebook_id TEXT, twin_id TEXT)",
    *(
        f"""CREATE TRIGGER IF NOT EXISTS dicos_pair_{table}
        AFTER UPDATE OF {", ".join(columns)} ON {table} BEGIN
            UPDATE {table} SET {", ".join(f"{column} = NEW.{column}" for column in columns)}
            WHERE cell_id = NEW.cell_id AND notebook_id IN
                (SELECT twin_id FROM dicos_pair WHERE notebook_id = NEW.notebook_id);
        END"""
        for table, columns in (
            ("grade", (SCORE, EXTRA, "needs_manual_grade")),
            ("comment", (COMMENT,)),
        )
    ),
)


@dataclass
class Sheet:
    """One student's rows, as we last wrote them: any difference is the teacher's doing."""

    copy: int
    # The student, if the pair is marked apart.
    holder: str = EVERYONE
    typed: Typed = field(default_factory=dict)
    # Cells whose mark was given to another answer, in an earlier version.
    outdated: list[str] = field(default_factory=list)


class HandMarks:
    """Those of one TP, with whatever was typed since they were last saved."""

    def __init__(self, database: Database, tp: str, record: Record) -> None:
        self._database, self._tp, self._record = database, tp, record
        self.sheets: dict[str, Sheet] = {}
        self.kept: dict[tuple[int, str], Typed] = defaultdict(dict)
        if has_table(database, "dicos_sheet"):
            for _, student, sheet in self._rows("dicos_sheet"):
                self.sheets[student] = Sheet(**json.loads(sheet))
            for _, copy, holder, typed in self._rows("dicos_hand"):
                self.kept[copy, holder] = json.loads(typed)
        self.marks, self.comments = marks_in(database, tp), comments_in(database, tp)
        for student in self.marks:
            if student not in self.sheets and student in record.seats:
                self.sheets[student] = Sheet(record.seats[student].copy)
            if student in self.sheets:
                self._take_in(student, self.sheets[student])

    def typed_for(self, student: str) -> Typed:
        """What the student's rows hold now."""
        typed: Typed = {
            f"{cell}/{COMMENT}": text or None
            for cell, text in self.comments.get(student, {}).items()
        }
        for cell, mark in self.marks.get(student, {}).items():
            typed |= {f"{cell}/{SCORE}": mark.manual, f"{cell}/{EXTRA}": mark.extra}
        return _filled(typed)

    def outdated(self, student: str) -> list[str]:
        """The cells that the teacher has yet to mark again."""
        sheet, marks = self.sheets[student], self.marks[student]
        return [
            cell
            for cell in sheet.outdated
            if cell in marks
            and marks[cell].needs_manual
            and marks[cell].manual == sheet.typed[f"{cell}/{SCORE}"]
        ]

    def sheet_for(self, student: str, copy: HeldCopy) -> Sheet:
        """The copy's own marks; where it has none, it borrows those of its earlier versions."""
        typed, outdated = self._own(copy, student), []
        pupils = [student] if copy.apart else self._sharing(student, copy)
        retake = any(self._record.arrangement(pupil).retake for pupil in pupils)
        earlier = [
            one
            for one in self._record.versions(student)
            if _age(one) < _age(copy) and one.hand_in.has_work and set(pupils) <= set(one.pupils)
        ]
        for lender in sorted(earlier, key=_age, reverse=True):
            revised = lender.hand_in.batch < copy.hand_in.batch and not retake
            for key, value in self._own(lender, pupils[0]).items():
                cell, _, column = key.rpartition("/")
                changed = _answer_changed(cell, lender, copy)
                if key not in typed and (revised or not changed):
                    typed[key] = value
                    outdated += [cell] if changed and column == SCORE and value is not None else []
        return Sheet(copy.id, student if copy.apart else EVERYONE, _filled(typed), outdated)

    def write(self, sheets: dict[str, Sheet]) -> None:
        """Fills in these students' rows, which must exist, then ties the pairs' together."""
        database, tp = self._database, self._tp
        self._clear("dicos_pair")
        for student, cell, row, automatic in cell_rows(database, tp, "grade", "id", "auto_score"):
            if sheet := sheets.get(student):
                manual, extra = (sheet.typed.get(f"{cell}/{column}") for column in (SCORE, EXTRA))
                needed = cell in sheet.outdated or (automatic is None and manual is None)
                database.execute(
                    f"UPDATE grade SET {SCORE} = ?, {EXTRA} = ?, needs_manual_grade = ? "
                    "WHERE id = ?",
                    (manual, extra, needed, row),
                )
        for student, cell, row in cell_rows(database, tp, "comment", "id"):
            if sheet := sheets.get(student):
                comment = sheet.typed.get(f"{cell}/{COMMENT}")
                database.execute(f"UPDATE comment SET {COMMENT} = ? WHERE id = ?", (comment, row))
        self.save(sheets)

    def save(self, sheets: dict[str, Sheet]) -> None:
        self._clear("dicos_sheet", "dicos_hand", "dicos_pair")
        ids, teams = submissions(self._database, self._tp), defaultdict(list)
        for student, sheet in sheets.items():
            self._insert("dicos_sheet", student, json.dumps(asdict(sheet)))
            teams[sheet.copy, sheet.holder].append(ids[student])
        for (copy, holder), typed in self.kept.items():
            if typed:
                self._insert("dicos_hand", copy, holder, json.dumps(typed))
        for team in teams.values():
            for pair in permutations(team, 2):
                self._insert("dicos_pair", *pair)

    def _take_in(self, student: str, sheet: Sheet) -> None:
        now = self.typed_for(student)
        confirmed = {
            f"{cell}/{SCORE}" for cell in sheet.outdated if cell not in self.outdated(student)
        }
        for key in {*now, *sheet.typed}:
            if now.get(key) != sheet.typed.get(key) or key in confirmed:
                self.kept[sheet.copy, sheet.holder][key] = now.get(key)

    def _own(self, copy: HeldCopy, student: str) -> Typed:
        return self.kept[copy.id, EVERYONE] | (self.kept[copy.id, student] if copy.apart else {})

    def _sharing(self, student: str, copy: HeldCopy) -> list[str]:
        seated = (other for other, seat in self._record.seats.items() if seat.copy == copy.id)
        return sorted({student, *seated})

    def _rows(self, table: str) -> list[Any]:
        return self._database.execute(f"SELECT * FROM {table} WHERE tp = ?", [self._tp]).fetchall()

    def _insert(self, table: str, *values: object) -> None:
        places = ", ?" * len(values)
        self._database.execute(f"INSERT INTO {table} VALUES (?{places})", (self._tp, *values))

    def _clear(self, *tables: str) -> None:
        for statement in _SCHEMA:
            self._database.execute(statement)
        for table in tables:
            self._database.execute(f"DELETE FROM {table} WHERE tp = ?", [self._tp])


def exercise_of(cell: str, exercises: Collection[str]) -> str:
    name = name_in(cell)
    return name if name in exercises else name.removesuffix(TEST_SUFFIX)


def _answer_changed(cell: str, old: HeldCopy, new: HeldCopy) -> bool:
    exercise = exercise_of(cell, new.answers)
    return old.answers.get(exercise) != new.answers.get(exercise)


def _age(copy: HeldCopy) -> tuple[int, int]:
    return copy.hand_in.batch, copy.id


def _filled(typed: Typed) -> Typed:
    return {key: value for key, value in typed.items() if value is not None}
