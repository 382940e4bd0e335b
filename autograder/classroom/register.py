"""The pupils, every copy given, and the teacher's choices: all of a class that can be undone.

Pupils are keyed by an id, which is also nbgrader's, and which a new class list never changes.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from anyascii import anyascii

from autograder.grading.questions import Ruling
from autograder.intake.copies import Clues, Ignored
from autograder.intake.names import name_key
from autograder.intake.platforms import Account
from autograder.tp.doubts import Doubt

Keep = Literal["meilleure", "derniere"]


@dataclass
class HeldCopy:
    """A file that was given. `id` is the number that the teacher sees."""

    id: int
    hand_in: Clues
    original: str
    # What hand marks are kept under: its content, and its rank among copies with the same.
    key: str = ""
    # In the store: its cells, if it has any, and its verdict, which holds while `basis` does.
    cells: str = ""
    verdict: str = ""
    basis: str = ""
    # It was judged outside the sandbox.
    unconfined: bool = False
    # `annulee`: the grading that brought it was undone. It comes back if it is given again.
    status: Literal["donnee", "retiree", "annulee"] = "donnee"
    # The teacher's attribution, and whether it rules out the partner that the copy declares.
    answer: list[str] = field(default_factory=list)
    alone: bool = False
    # The attribution is not the teacher's: the pupils proved their names at a lesson's door.
    proved: bool = False
    # By pupil: when the teacher chose this version, on `Record.clock`.
    chosen: dict[str, int] = field(default_factory=dict)
    # Each pupil of the pair has marks of their own.
    apart: bool = False
    # The version of a test that it answers, if the teacher had to say.
    letter: str = ""
    # Found by the last run: whom it is for, its undoubted authors, a digest of each answer.
    pupils: list[str] = field(default_factory=list)
    sure_authors: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)


@dataclass
class Seat:
    """The copy that counts for one pupil, as the last run found."""

    copy: int
    # If not, the pupil is a stand-in, named after the file.
    matched: bool = True
    partners: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flags: list[Doubt] = field(default_factory=list)


@dataclass
class Arrangement:
    """What differs for one pupil."""

    exercises: list[str] | None = None
    retake: Keep | None = None
    exempt: bool = False


@dataclass
class Stray:
    """A file that is no copy."""

    ignored: Ignored
    batch: int


@dataclass
class Record:
    """What the register knows of one TP."""

    copies: dict[int, HeldCopy] = field(default_factory=dict)
    strays: dict[str, Stray] = field(default_factory=dict)
    accounts: list[Account] = field(default_factory=list)
    arrangements: dict[str, Arrangement] = field(default_factory=dict)
    dismissed: list[str] = field(default_factory=list)
    # If none were chosen, those that the statement asks for.
    exercises: list[str] | None = None
    # In the store, the class's own edition of the TP; then what its author had written by then.
    edition: str = ""
    written: str = ""
    # The teacher changed it in the class's folder.
    edited: bool = False
    # The teacher's answers to the grader's questions, and the folder of their TP, which gets them.
    rulings: list[Ruling] = field(default_factory=list)
    home: str = ""
    solo: bool = False
    date: str = ""
    title: str = ""
    coefficient: float = 1.0
    # The class list when the TP was set; empty until there is one.
    set_for: list[str] = field(default_factory=list)
    # Marks given before format 3 rounded a tie to the even digit, and keep their value.
    half_even: bool = False
    # The folder of each file kept in `originaux/`.
    received: list[str] = field(default_factory=list)
    # Counts deliveries and choices, to order them.
    clock: int = 0
    # Originals that format 1 kept without saying whose: given again, they are no newer for it.
    unrecorded: list[str] = field(default_factory=list)
    # The rest follows from the above.
    seats: dict[str, Seat] = field(default_factory=dict)
    set_aside: list[Ignored] = field(default_factory=list)
    without_copy: list[str] = field(default_factory=list)
    # By pupil, what the last operation changed: the mark before and after.
    moves: dict[str, tuple[float, float | None]] = field(default_factory=dict)

    @property
    def given(self) -> list[HeldCopy]:
        """Those withdrawn included."""
        return [copy for copy in self.copies.values() if copy.status != "annulee"]

    @property
    def unconfined(self) -> bool:
        return any(copy.unconfined for copy in self.given)

    def basis(self, copy: HeldCopy) -> str:
        return f"{self.edition} {copy.letter}"

    def add(self, hand_in: Clues, original: str) -> HeldCopy:
        number, keys = max(self.copies, default=0) + 1, {c.key for c in self.copies.values()}
        key = next(key for n in count(1) if (key := f"{hand_in.content}-{n}") not in keys)
        self.copies[number] = HeldCopy(number, hand_in, original, key)
        return self.copies[number]

    def labels(self) -> dict[int, str]:
        """Each file's name, with the copy's number where several share it."""
        bearers = Counter(copy.hand_in.label for copy in self.given)
        return {
            copy.id: copy.hand_in.label
            + (f" #{copy.id}" if bearers[copy.hand_in.label] > 1 else "")
            for copy in self.given
        }

    def arrangement(self, student: str) -> Arrangement:
        return self.arrangements.get(student) or Arrangement()

    def exercises_of(self, student: str) -> list[str] | None:
        return self.arrangement(student).exercises or self.exercises

    def versions(self, student: str) -> list[HeldCopy]:
        return [c for c in self.copies.values() if c.status == "donnee" and student in c.pupils]

    def attempts(self, student: str) -> list[HeldCopy]:
        """The versions that may beat the pupil's own seat, when the best one counts."""
        if self.arrangement(student).retake != "meilleure" or student not in self.seats:
            return []
        seated = self.seats[student].copy
        return [c for c in self.versions(student) if c.id != seated and c.hand_in.has_work]


@dataclass(frozen=True)
class Step:
    """One operation that can be undone."""

    label: str
    tp: str


@dataclass
class Register:
    # Every pupil ever met: nbgrader's id to the name shown.
    students: dict[str, str] = field(default_factory=dict)
    # The class list, then the pupils of earlier lists who are not in it.
    listed: list[str] = field(default_factory=list)
    departed: list[str] = field(default_factory=list)
    # In the order of their first grading.
    records: dict[str, Record] = field(default_factory=dict)
    # The records whose first grading was undone: their copies may come back.
    shelved: dict[str, Record] = field(default_factory=dict)
    # The first `position` steps are done; the others were undone.
    steps: list[Step] = field(default_factory=list)
    position: int = 0

    @property
    def roster(self) -> list[str]:
        return [self.students[student] for student in self.listed]

    @property
    def known(self) -> list[str]:
        """The pupils who have a copy of any TP."""
        students = (
            student
            for record in self.records.values()
            for copy in record.given
            for student in copy.pupils
        )
        return [self.students[student] for student in dict.fromkeys(students)]

    @property
    def to_undo(self) -> Step | None:
        return self.steps[self.position - 1] if self.position else None

    @property
    def to_redo(self) -> Step | None:
        return next(iter(self.steps[self.position :]), None)

    def find(self, name: str) -> str | None:
        key = name_key(name)
        order = (*self.listed, *self.departed, *self.students)
        return next((one for one in order if name_key(self.students[one]) == key), None)

    def student(self, name: str) -> str:
        """This pupil's id, made if need be."""
        return self.find(name) or self.new_student(name)

    def new_student(self, name: str) -> str:
        base = slug(name)
        # Windows reserves a few short names, such as `con` and `aux`.
        base = base if len(base) > 4 else f"eleve-{base}".rstrip("-")
        candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
        student = next(one for one in candidates if one not in self.students)
        self.students[student] = name
        return student


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", anyascii(text).lower()))[:40].rstrip("-")
