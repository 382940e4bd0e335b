"""What a teacher can decide about a TP's copies. Each change says what it did, for undoing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Concatenate, ParamSpec

from autograder.classroom.register import Arrangement, HeldCopy, Keep, Record, Register
from autograder.grading.questions import Question
from autograder.intake.names import tidy
from autograder.intake.settling import resolve_name
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.selection import select_exercises
from autograder.tp.text import listed, of, quotable

# A copy's number, or its file's name.
Reference = int | str
DISMISSAL = "alerte marquée comme vue"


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
        typed = quotable(tidy(str(reference).replace("\\", "/")))
        if typed in self.just_given:
            return self.just_given[typed]
        copies = self.record.given
        found = (
            [c for c in copies if typed in (str(c.id), f"#{c.id}", f"{c.hand_in.label} #{c.id}")]
            or [c for c in copies if c.hand_in.label == typed]
            # With or without its folders.
            or [c for c in self.just_given.values() if _same_path(c.hand_in.label, typed)]
            or [c for c in copies if _same_path(c.hand_in.label, typed)]
        )
        if not found:
            raise UnknownCopy(f"Aucune copie {of(self.assignment.name)} ne s’appelle « {typed} ».")
        if len(found) > 1:
            choices = listed([f"« {self.record.labels()[copy.id]} »" for copy in found], "ou")
            raise UserError(f"« {typed} » peut désigner {choices} : précisez.")
        return found[0]

    def pupil(self, typed: str) -> str:
        """From a name, or from an id."""
        register, record = self.register, self.record
        met = [*register.known, *register.names([*record.without_copy, *record.arrangements])]
        return register.pupil(typed, register.roster_for(record) or met)

    def arrangement(self, typed: str) -> tuple[str, Arrangement]:
        pupil = self.pupil(typed)
        arrangement = self.record.arrangements.setdefault(pupil, Arrangement())
        return self.register.students[pupil], arrangement


Change = Callable[[Target], str]
Details = ParamSpec("Details")


def change(apply: Callable[Concatenate[Target, Details], str]) -> Callable[Details, Change]:
    """Front ends give the details. The target comes later, once the class is open."""
    return lambda *details, **options: lambda target: apply(target, *details, **options)


@change
def attribute(
    target: Target, file: Reference, names: str | tuple[str, ...], proved: bool = False
) -> str:
    """`names` is as typed (`A`, `A et B`, `A (seul)`), or holds the ids of all its pupils.

    `proved`: by a lesson, not by the teacher.
    """
    copy, register = target.copy(file), target.register
    if isinstance(names, str):
        names, alone = resolve_name(names, register.roster_for(target.record))
        students = [register.student(name) for name in names]
    elif names and set(names) <= register.students.keys():
        students, alone = list(names), len(names) == 1
    else:
        raise UserError("Cet élève ne fait plus partie de la classe.")
    if target.record.solo and len(students) > 1:
        raise UserError("Un contrôle se fait sans binôme : ne nommez qu’un élève.")
    copy.answer, copy.alone, copy.proved = students, alone, proved
    copy.hand_in = replace(copy.hand_in, flags=())
    copy.chosen = {student: copy.chosen[student] for student in students if student in copy.chosen}
    target.record.choose(copy, students)
    given = f"attribution de « {copy.hand_in.label} » à {' et '.join(register.names(students))}"
    return "séance en direct" if proved else given


def attribution(typed: str) -> Change:
    file, _, name = typed.rpartition("=")
    if not file.strip():
        raise UserError("Une attribution s’écrit « FICHIER=NOM Prénom ».")
    return attribute(file.strip(), name)


@change
def withdraw(target: Target, file: Reference) -> str:
    (copy := target.copy(file)).status = "retiree"
    return f"retrait de « {copy.hand_in.label} »"


@change
def choose(target: Target, file: Reference, pupil: str | None = None) -> str:
    """This version counts, for `pupil` or for all whose copy it is; even if it was withdrawn."""
    copy = target.copy(file)
    students = copy.pupils if pupil is None else [target.pupil(pupil)]
    if not set(students) <= set(copy.pupils) or (not students and copy.status == "donnee"):
        whose = f"n’est pas une copie de {pupil}" if pupil else "n’est à personne"
        raise UserError(f"« {copy.hand_in.label} » {whose} : attribuez-la d’abord.")
    target.record.choose(copy, students)
    return f"choix de « {copy.hand_in.label} »"


@change
def mark_apart(target: Target, file: Reference, apart: bool = True) -> str:
    """Each pupil of a pair gets marks and comments of their own, starting from the shared ones."""
    copy = target.copy(file)
    if apart and len(copy.pupils) < 2:
        raise UserError(f"« {copy.hand_in.label} » n’est pas la copie d’un binôme.")
    copy.apart = apart
    return f"notation {'séparée' if apart else 'commune'} de « {copy.hand_in.label} »"


@change
def set_version(target: Target, file: Reference, letter: str) -> str:
    """The version of a test that this copy answers, whatever its text suggests."""
    copy, letters = target.copy(file), target.assignment.letters
    if not letters:
        raise UserError(f"« {target.assignment.name} » n’est pas un contrôle à versions.")
    copy.letter = letter.strip().upper()
    if copy.letter not in letters:
        choices = ", ".join(letters)
        raise UserError(f"La version « {letter} » n’existe pas : choisissez parmi {choices}.")
    return f"version {copy.letter} pour « {copy.hand_in.label} »"


@change
def dismiss(target: Target, key: str) -> str:
    target.record.dismissed = sorted({*target.record.dismissed, key})
    return DISMISSAL


@change
def set_exercises(target: Target, pupil: str, typed: str | None) -> str:
    """`None` gives the pupil the class's exercises again."""
    (name, own), tp = target.arrangement(pupil), target.assignment.tp
    own.exercises = None if typed is None else select_exercises(tp, typed) or list(tp.exercices)
    return f"choix des exercices de {name}"


@change
def retake(target: Target, pupil: str, keep: Keep | None) -> str:
    """Which of the pupil's copies counts; `None` if the pupil has no retake after all."""
    name, arrangement = target.arrangement(pupil)
    arrangement.retake, student = keep, target.pupil(pupil)
    versions = target.record.versions(student)
    latest = max((copy.hand_in.batch for copy in versions), default=0)
    for copy in (copy for copy in versions if keep and copy.hand_in.batch < latest):
        copy.chosen.pop(student, None)
    return f"rattrapage de {name}"


@change
def exempt(target: Target, pupil: str, granted: bool = True) -> str:
    name, arrangement = target.arrangement(pupil)
    arrangement.exempt = granted
    return f"{'dispense' if granted else 'fin de la dispense'} de {name}"


@change
def decide(target: Target, typed: str, counts: bool) -> str:
    """Answers the question that has this code, or changes an earlier answer."""
    code, record = typed.strip("[] ").lower(), target.record
    found = [replace(one, counts=counts) for one in record.rulings if one.code == code]
    found = found or [one.ruling(counts) for one in target.questions if one.code == code]
    if not found:
        raise UserError(f"« {typed} » n’est le code d’aucune question.")
    record.rulings = [one for one in record.rulings if one.code != code] + found[:1]
    return f"réponse à une question sur « {found[0].exercise} »"


@change
def same_pupil(target: Target, former: str, present: str) -> str:
    """A new list spelt a name otherwise: what was `former`'s is `present`'s, in every TP."""
    label = " devient ".join(target.register.names([former, present]))
    for copy in (
        c for r in target.register.records.values() for c in r.given if former in c.pupils
    ):
        copy.answer, copy.alone = list(copy.pupils), len(copy.pupils) == 1
    target.register.departed = [one for one in target.register.departed if one != former]
    target.register.hand_over(former, present)
    return label


@change
def set_coefficient(target: Target, coefficient: float) -> str:
    if not 0 <= coefficient <= 100:
        raise UserError("Un coefficient est un nombre compris entre 0 et 100.")
    target.record.coefficient = float(coefficient)
    return "changement de coefficient"


@change
def set_title(target: Target, title: str) -> str:
    """What the class's pages call the TP; an empty one gives its own title back."""
    target.record.title = tidy(title)[:100]
    return "changement de titre"


def _same_path(label: str, typed: str) -> bool:
    one, other = f"/{label.casefold()}", f"/{typed.casefold()}"
    return one.endswith(other) or other.endswith(one)
