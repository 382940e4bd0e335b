"""The pupils who may come in, and their codes, which the class keeps for all its lessons."""

import contextlib
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.classroom.folder import Classroom
from autograder.classroom.lessons import add_pupil, read_roll, write_roll
from autograder.intake.names import is_full_name, name_key, tidy
from autograder.lesson.refusal import LONGEST_NAME, MOST_PUPILS, Refusal
from autograder.tp.progress import Progress

# No two of these look alike on paper.
_SIGNS = "ACDEFHJKMNPRTUVWXY34679"


def new_code(length: int = 5) -> str:
    return "".join(secrets.choice(_SIGNS) for _ in range(length))


@dataclass(frozen=True)
class Pupil:
    """`id` is the class's own; one who has just typed a new name has none yet."""

    id: str
    name: str


class _Impatient(Progress):
    """Waiting for a grading to end would hold up every pupil's save."""

    def stage(self, label: str, total: int | None = None) -> None:
        raise Refusal(503, "busy", "Une correction est en cours dans cette classe : réessayez.")


class Roll:
    """With no class list, `pupils` are those met so far, and a newcomer types a name."""

    def __init__(self, classroom: Classroom) -> None:
        self.classroom, register = classroom, classroom.read_register()
        self._kept, self.listed = read_roll(classroom), bool(register.listed)
        # A pupil who has left the list keeps a code, and the copies saved under that name.
        self.ever = {one: Pupil(one, name) for one, name in register.students.items()}
        met = (*map(register.student, register.known), *self._kept.codes)
        self.pupils = {one: self.ever[one] for one in register.listed or met}
        if new := [one for one in self.pupils if one not in self._kept.codes]:
            self._kept.codes |= {one: new_code() for one in new}
            write_roll(classroom, self._kept)

    @property
    def codes_required(self) -> bool:
        return self._kept.codes_required

    @property
    def gone(self) -> list[Pupil]:
        """Who came to a lesson, and is not on the list: perhaps under a corrected name."""
        return [self.ever[one] for one in self._kept.taken if one not in self.pupils]

    def code(self, pupil: Pupil) -> str:
        return self._kept.codes.get(pupil.id, "")

    def has_code(self, pupil: Pupil, typed: str) -> bool:
        typed = "".join(typed.split()).upper()
        return secrets.compare_digest(typed.encode(errors="replace"), self.code(pupil).encode())

    def is_taken(self, pupil: Pupil) -> bool:
        return pupil.id in self._kept.taken

    def named(self, typed: str) -> Pupil:
        """The pupil of that name, who joins the class only once admitted."""
        name = tidy(typed[:1000])
        if self.listed:
            raise Refusal(400, "name", "Choisissez votre nom dans la liste.")
        plain = name.isprintable() and " et " not in name and "(" not in name
        if len(name) > LONGEST_NAME or not plain or not is_full_name(name):
            raise Refusal(400, "name", "Écrivez votre nom, puis votre prénom : DUPONT Léa.")
        known = (one for one in self.pupils.values() if name_key(one.name) == name_key(name))
        pupil = next(known, Pupil("", name))
        if not pupil.id and len(self.pupils) >= MOST_PUPILS:
            raise Refusal(403, "full", "La séance est complète : prévenez votre professeur.")
        return pupil

    def admit(self, pupils: Sequence[Pupil]) -> list[Pupil]:
        """The same pupils, each with an id."""
        if all(map(self.is_taken, pupils)):
            return list(pupils)
        with self._changing():
            admitted = [Pupil(p.id or add_pupil(self.classroom, p.name), p.name) for p in pupils]
            for pupil in admitted:
                self.pupils[pupil.id] = self.ever[pupil.id] = pupil
                self._kept.codes.setdefault(pupil.id, new_code())
                self._kept.taken += [pupil.id] * (not self.is_taken(pupil))
        return admitted

    def release(self, pupil: Pupil) -> None:
        with self._changing():
            self._kept.codes[pupil.id] = new_code()
            self._kept.taken = [one for one in self._kept.taken if one != pupil.id]

    def hand_over(self, former: Pupil, present: Pupil) -> None:
        """Of their two codes, the one last shown holds."""
        with self._changing():
            code = self._kept.codes.pop(former.id, "")
            if self.is_taken(former) and not self.is_taken(present):
                self._kept.codes[present.id] = code
                self._kept.taken.append(present.id)
            self._kept.taken = [one for one in self._kept.taken if one != former.id]

    def require_codes(self, required: bool) -> None:
        with self._changing():
            self._kept.codes_required = required

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        with self.classroom.locked(_Impatient()):
            yield
            write_roll(self.classroom, self._kept)
