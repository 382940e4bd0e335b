"""What a teacher can decide about a TP's copies. Each change says what it did, for undoing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from autograder.classroom.register import Arrangement, HeldCopy, Keep, Record, Register
from autograder.classroom.seating import roster_for
from autograder.grading.questions import Question
from autograder.intake.names import tidy
from autograder.intake.settling import either, resolve_name
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.selection import select_exercises
from autograder.tp.text import of, quotable

# A copy's number, or its file's name.
Reference = int | str


class UnknownCopy(UserError):
    pass


@dataclass(frozen=True)
class Target:
    """What a change applies to. A name means a file just given before any older one."""

    register: Register
    assignment: Assignment
    just_given: Mapping[str, HeldCopy] = field(default_factory=dict)
    questions: Sequence[Question[int]] = ()

    @property
    def record(self) -> Record:
        return self.register.records[self.assignment.name]

    def copy(self, reference: Reference) -> HeldCopy:
        typed, labels = quotable(tidy(str(reference).replace("\\", "/"))), self.record.labels()
        if typed in self.just_given:
            return self.just_given[typed]
        copies, folded = self.record.given, typed.casefold()
        found = (
            [c for c in copies if typed in (str(c.id), f"#{c.id}", f"{c.hand_in.label} #{c.id}")]
            or [c for c in copies if c.hand_in.label == typed]
            # With or without its folders.
            or [c for c in self.just_given.values() if _same_path(c.hand_in.label, folded)]
            or [c for c in copies if _same_path(c.hand_in.label, folded)]
        )
        if not found:
            raise UnknownCopy(f"Aucune copie {of(self.assignment.name)} ne s’appelle « {typed} ».")
        if len(found) > 1:
            choices = either([f"« {labels[copy.id]} »" for copy in found])
            raise UserError(f"« {typed} » peut désigner {choices} : précisez.")
        return found[0]

    def pupil(self, typed: str) -> str:
        """From a name, or from an id."""
        register, record = self.register, self.record
        if typed in (*register.listed, *record.seats):
            return typed
        others = (*record.without_copy, *record.arrangements)
        names = roster_for(register, record) or [
            *register.known,
            *(register.students[s] for s in others),
        ]
        found = resolve_name(typed, names).names if names and typed.strip() else ()
        if len(found) != 1:
            raise UserError("Indiquez le nom d’un élève de la classe, et d’un seul.")
        return register.student(found[0])

    def arrangement(self, typed: str) -> tuple[str, Arrangement]:
        student = self.pupil(typed)
        return self.register.students[student], self.record.arrangements.setdefault(
            student, Arrangement()
        )

    def choose(self, copy: HeldCopy, students: list[str]) -> None:
        copy.status = "donnee"
        versions = [one for student in students for one in self.record.versions(student)]
        moments = [
            moment
            for one in versions
            if one is not copy
            for moment in (one.hand_in.batch, *one.chosen.values())
        ]
        # Saying the same thing twice changes nothing.
        if any(copy.chosen.get(student, 0) <= max(moments, default=0) for student in students):
            self.record.clock += 1
            copy.chosen |= dict.fromkeys(students, self.record.clock)


class Change(Protocol):
    def apply(self, target: Target) -> str: ...


@dataclass(frozen=True)
class Attribute:
    """`names` is as typed (`A`, `A et B`, `A (seul)`), or holds the ids of all its pupils.

    `proved`: by a lesson, not by the teacher.
    """

    copy: Reference
    names: str | tuple[str, ...]
    proved: bool = False

    def apply(self, target: Target) -> str:
        copy, register = target.copy(self.copy), target.register
        if isinstance(self.names, str):
            names, alone = resolve_name(self.names, roster_for(register, target.record))
            students = [register.student(name) for name in names]
        elif self.names and set(self.names) <= register.students.keys():
            students, alone = list(self.names), len(self.names) == 1
        else:
            raise UserError("Cet élève ne fait plus partie de la classe.")
        if target.record.solo and len(students) > 1:
            raise UserError("Un contrôle se fait sans binôme : ne nommez qu’un élève.")
        attribute(target, copy, students, alone)
        copy.proved = self.proved
        if self.proved:
            return "séance en direct"
        names_given = " et ".join(register.students[student] for student in students)
        return f"attribution de « {copy.hand_in.label} » à {names_given}"


def attribute(target: Target, copy: HeldCopy, students: list[str], alone: bool = False) -> None:
    copy.answer, copy.alone, copy.hand_in = students, alone, replace(copy.hand_in, flags=())
    copy.chosen = {student: copy.chosen[student] for student in students if student in copy.chosen}
    target.choose(copy, students)


@dataclass(frozen=True)
class Withdraw:
    copy: Reference

    def apply(self, target: Target) -> str:
        copy = target.copy(self.copy)
        copy.status = "retiree"
        return f"retrait de « {copy.hand_in.label} »"


@dataclass(frozen=True)
class Choose:
    """This version counts, for `pupil` or for all whose copy it is; even if it was withdrawn."""

    copy: Reference
    pupil: str | None = None

    def apply(self, target: Target) -> str:
        copy = target.copy(self.copy)
        students = copy.pupils if self.pupil is None else [target.pupil(self.pupil)]
        if not set(students) <= set(copy.pupils) or (not students and copy.status == "donnee"):
            whose = f"n’est pas une copie de {self.pupil}" if self.pupil else "n’est à personne"
            raise UserError(f"« {copy.hand_in.label} » {whose} : attribuez-la d’abord.")
        target.choose(copy, students)
        return f"choix de « {copy.hand_in.label} »"


@dataclass(frozen=True)
class MarkApart:
    """Each pupil of a pair gets marks and comments of their own, starting from the shared ones."""

    copy: Reference
    apart: bool = True

    def apply(self, target: Target) -> str:
        copy = target.copy(self.copy)
        if self.apart and len(copy.pupils) < 2:
            raise UserError(f"« {copy.hand_in.label} » n’est pas la copie d’un binôme.")
        copy.apart = self.apart
        return f"notation {'séparée' if self.apart else 'commune'} de « {copy.hand_in.label} »"


@dataclass(frozen=True)
class SetVersion:
    """The version of a test that this copy answers, whatever its text suggests."""

    copy: Reference
    letter: str

    def apply(self, target: Target) -> str:
        copy, letters = target.copy(self.copy), target.assignment.letters
        if not letters:
            raise UserError(f"« {target.assignment.name} » n’est pas un contrôle à versions.")
        letter = self.letter.strip().upper()
        if letter not in letters:
            raise UserError(
                f"La version « {self.letter} » n’existe pas : choisissez parmi "
                f"{', '.join(letters)}."
            )
        copy.letter = letter
        return f"version {letter} pour « {copy.hand_in.label} »"


@dataclass(frozen=True)
class Dismiss:
    key: str

    def apply(self, target: Target) -> str:
        if self.key not in target.record.dismissed:
            target.record.dismissed.append(self.key)
        return "alerte marquée comme vue"


@dataclass(frozen=True)
class SetExercises:
    """`None` gives the pupil the class's exercises again."""

    pupil: str
    exercises: str | None

    def apply(self, target: Target) -> str:
        name, arrangement = target.arrangement(self.pupil)
        tp = target.assignment.tp
        arrangement.exercises = (
            None
            if self.exercises is None
            else select_exercises(tp, self.exercises) or list(tp.exercices)
        )
        return f"choix des exercices de {name}"


@dataclass(frozen=True)
class Retake:
    """Which of the pupil's copies counts; `None` if the pupil has no retake after all."""

    pupil: str
    keep: Keep | None

    def apply(self, target: Target) -> str:
        name, arrangement = target.arrangement(self.pupil)
        arrangement.retake, student = self.keep, target.pupil(self.pupil)
        versions = target.record.versions(student)
        latest = max((copy.hand_in.batch for copy in versions), default=0)
        for copy in (copy for copy in versions if self.keep and copy.hand_in.batch < latest):
            copy.chosen.pop(student, None)
        return f"rattrapage de {name}"


@dataclass(frozen=True)
class Exempt:
    pupil: str
    exempt: bool = True

    def apply(self, target: Target) -> str:
        name, arrangement = target.arrangement(self.pupil)
        arrangement.exempt = self.exempt
        return f"{'dispense' if self.exempt else 'fin de la dispense'} de {name}"


@dataclass(frozen=True)
class Decide:
    """Answers a question, or changes an earlier answer."""

    code: str
    counts: bool

    def apply(self, target: Target) -> str:
        code, record = self.code.strip("[] ").lower(), target.record
        found = [replace(one, counts=self.counts) for one in record.rulings if one.code == code]
        found = found or [one.ruling(self.counts) for one in target.questions if one.code == code]
        if not found:
            raise UserError(f"« {self.code} » n’est le code d’aucune question.")
        record.rulings = [one for one in record.rulings if one.code != code] + found[:1]
        return f"réponse à une question sur « {found[0].exercise} »"


@dataclass(frozen=True)
class SamePupil:
    """A new list spelt a name otherwise: what was `former`'s is `present`'s, in every TP."""

    former: str
    present: str

    def apply(self, target: Target) -> str:
        register = target.register
        for record in register.records.values():
            for copy in (copy for copy in record.given if self.former in copy.pupils):
                copy.answer = [self.present if one == self.former else one for one in copy.pupils]
                copy.pupils, copy.alone = copy.answer, len(copy.answer) == 1
            record.set_for += [self.present] * (self.former in record.set_for)
            if self.former in record.arrangements:
                record.arrangements[self.present] = record.arrangements.pop(self.former)
        register.departed = [one for one in register.departed if one != self.former]
        return f"{register.students[self.former]} devient {register.students[self.present]}"


@dataclass(frozen=True)
class SetCoefficient:
    coefficient: float

    def apply(self, target: Target) -> str:
        if not 0 <= self.coefficient <= 100:
            raise UserError("Un coefficient est un nombre compris entre 0 et 100.")
        target.record.coefficient = float(self.coefficient)
        return "changement de coefficient"


@dataclass(frozen=True)
class SetTitle:
    """What the class's pages call the TP; an empty one gives its own title back."""

    title: str

    def apply(self, target: Target) -> str:
        target.record.title = tidy(self.title)[:100]
        return "changement de titre"


def _same_path(label: str, typed: str) -> bool:
    one, other = f"/{label.casefold()}", f"/{typed}"
    return one.endswith(other) or other.endswith(one)
