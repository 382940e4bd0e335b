"""The pupils, every copy given, and the teacher's choices: all of a class that can be undone.

Pupils are keyed by an id, which is also nbgrader's, and which a new class list never changes.
Two records are equal if the same was given and decided: what follows from that is not compared.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

from autograder.grading.questions import Ruling
from autograder.intake.copies import Account, Clues, Ignored
from autograder.intake.names import name_key, slug, words
from autograder.intake.settling import resolve_name
from autograder.tp.doubts import Doubt
from autograder.tp.errors import UserError
from autograder.tp.text import french_number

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
    pupils: list[str] = field(default_factory=list, compare=False)
    sure_authors: list[str] = field(default_factory=list, compare=False)
    answers: dict[str, str] = field(default_factory=dict)


@dataclass
class Seat:
    """The copy that counts for one pupil, as the last run found."""

    copy: int
    # If not, the pupil is a stand-in, named after the file.
    matched: bool = True
    notes: list[str] = field(default_factory=list)
    flags: list[Doubt] = field(default_factory=list)


@dataclass
class Arrangement:
    """What differs for one pupil."""

    exercises: list[str] | None = None
    retake: Keep | None = None
    exempt: bool = False


@dataclass(frozen=True)
class Move:
    """A mark that an operation changed. `serial` tells which: seeing one does not hide the next."""

    name: str
    before: float
    after: float | None
    serial: int = 0

    @property
    def sentence(self) -> str:
        before = french_number(self.before)
        if self.after is None:
            return f"{self.name} avait {before} et n’a plus de note."
        return f"La note de {self.name} passe de {before} à {french_number(self.after)}."


@dataclass
class Record:
    """What the register knows of one TP."""

    copies: dict[int, HeldCopy] = field(default_factory=dict)
    # The files that are no copy.
    strays: dict[str, Ignored] = field(default_factory=dict)
    accounts: list[Account] = field(default_factory=list)
    arrangements: dict[str, Arrangement] = field(default_factory=dict)
    dismissed: list[str] = field(default_factory=list)
    # If none were chosen, those that the statement asks for.
    exercises: list[str] | None = None
    # In the store, the class's own edition of the TP; then what its author had written by then.
    edition: str = ""
    written: str = field(default="", compare=False)
    # The teacher changed it in the class's folder.
    edited: bool = False
    # The teacher's answers to the grader's questions, and the folder of their TP, which gets them.
    rulings: list[Ruling] = field(default_factory=list)
    home: str = field(default="", compare=False)
    solo: bool = False
    date: str = ""
    title: str = ""
    coefficient: float = 1.0
    # The class list when the TP was set; empty until there is one.
    set_for: list[str] = field(default_factory=list)
    # Marks given before format 3 rounded a tie to the even digit, and keep their value.
    half_even: bool = False
    # The folder of each file kept in `originaux/`.
    received: list[str] = field(default_factory=list, compare=False)
    # Originals that format 1 kept without saying whose: given again, they are no newer for it.
    unrecorded: list[str] = field(default_factory=list)
    # Counts deliveries and choices, to order them.
    clock: int = 0
    # The rest follows from the above.
    seats: dict[str, Seat] = field(default_factory=dict, compare=False)
    set_aside: list[Ignored] = field(default_factory=list, compare=False)
    without_copy: list[str] = field(default_factory=list, compare=False)
    moves: dict[str, Move] = field(default_factory=dict, compare=False)

    @property
    def given(self) -> list[HeldCopy]:
        """Those withdrawn included."""
        return [copy for copy in self.copies.values() if copy.status != "annulee"]

    @property
    def unconfined(self) -> bool:
        return any(copy.unconfined for copy in self.given)

    def basis(self, copy: HeldCopy) -> str:
        return f"{self.edition} {copy.letter}"

    def stamp(self, copy: HeldCopy) -> str:
        """Names what nbgrader's folders show of this copy."""
        return f"{copy.cells} {copy.verdict} {[one.counts for one in self.rulings]}"

    def add(self, hand_in: Clues, original: str) -> HeldCopy:
        number, keys = max(self.copies, default=0) + 1, {c.key for c in self.copies.values()}
        key = next(key for n in count(1) if (key := f"{hand_in.content}-{n}") not in keys)
        self.copies[number] = HeldCopy(number, hand_in, original, key)
        return self.copies[number]

    def choose(self, copy: HeldCopy, students: Sequence[str]) -> None:
        copy.status = "donnee"
        others = [one for student in students for one in self.versions(student) if one is not copy]
        last = max(
            (n for one in others for n in (one.hand_in.batch, *one.chosen.values())), default=0
        )
        # Saying the same thing twice changes nothing.
        if any(copy.chosen.get(student, 0) <= last for student in students):
            self.clock += 1
            copy.chosen |= dict.fromkeys(students, self.clock)

    def labels(self) -> dict[int, str]:
        """Each file's name, with the copy's number where several share it."""
        files = {copy.id: copy.hand_in.label for copy in self.given}
        bearers = Counter(files.values())
        return {n: f"{file} #{n}" if bearers[file] > 1 else file for n, file in files.items()}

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

    def names(self, students: Iterable[str]) -> tuple[str, ...]:
        return tuple(self.students[student] for student in students)

    @property
    def roster(self) -> tuple[str, ...]:
        return self.names(self.listed)

    def roster_for(self, record: Record) -> tuple[str, ...]:
        """The class list, and those who have left it since they handed this TP in."""
        holders = {student for copy in record.given for student in copy.pupils}
        return self.roster + self.names(student for student in self.departed if student in holders)

    @property
    def known(self) -> tuple[str, ...]:
        """The pupils who have a copy of any TP."""
        copies = (copy for record in self.records.values() for copy in record.given)
        return self.names(dict.fromkeys(student for copy in copies for student in copy.pupils))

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

    def pupil(self, typed: str, among: Sequence[str]) -> str:
        """The id of the one pupil whom the teacher means, from a name or from that id."""
        if typed in self.students:
            return typed
        names = [name for name in dict.fromkeys(among) if words(name) == words(typed)]
        if not among or len(names := names or [*resolve_name(typed, among).names]) != 1:
            raise UserError("Indiquez le nom d’un élève de la classe, et d’un seul.")
        return self.student(names[0])

    def new_student(self, name: str) -> str:
        base = slug(name)
        # Windows reserves a few short names, such as `con` and `aux`.
        base = base if len(base) > 4 else f"eleve-{base}".rstrip("-")
        candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
        student = next(one for one in candidates if one not in self.students)
        self.students[student] = name
        return student

    def hand_over(self, former: str, present: str) -> None:
        """`present` takes the place of the id `former`, wherever it stands."""
        lists = [self.listed, self.departed]
        for record in self.records.values():
            lists += [record.set_for, record.without_copy]
            lists += [ids for copy in record.given for ids in (copy.answer, copy.pupils)]
            if former in record.arrangements:
                record.arrangements[present] = record.arrangements.pop(former)
        for ids in lists:
            ids[:] = dict.fromkeys(present if one == former else one for one in ids)

    def keep_what_was_given(self, later: "Register") -> None:
        """Copies' numbers and pupils' ids never serve twice."""
        self.students |= {s: name for s, name in later.students.items() if s not in self.students}
        for tp, record in (later.records | later.shelved).items():
            old = self.records.get(tp) or self.shelved.setdefault(tp, Record())
            old.clock = max(old.clock, record.clock)
            old.received = sorted({*old.received, *record.received})
            for number, copy in record.copies.items():
                held = old.copies.setdefault(number, replace(copy, status="annulee"))
                held.answers = held.answers | copy.answers
