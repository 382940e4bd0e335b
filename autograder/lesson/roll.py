"""The pupils who may come in, and their codes, which hold for all of a class's lessons."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

from autograder.classroom.listing import recognised
from autograder.intake.names import name_key, tidy
from autograder.intake.newcomers import is_full_name
from autograder.lesson.refusal import LONGEST_NAME, MOST_PUPILS, Refusal
from autograder.tp.storage import digest, read_json, write_json

FORMAT = 1
# No two of these look alike on paper.
_SIGNS = "ACDEFHJKMNPRTUVWXY34679"


def new_code(length: int = 5) -> str:
    return "".join(secrets.choice(_SIGNS) for _ in range(length))


@dataclass(eq=False)
class Pupil:
    """The id never changes, however later lists spell or order the name."""

    id: str
    name: str
    code: str = field(default_factory=new_code)
    # Someone has come in under this name, so it now takes the code or the teacher's consent.
    taken: bool = False
    # The ids of those who came onto the list when this name had left it.
    successors: list[str] = field(default_factory=list)
    # The id of the pupil whom this one turned out to be.
    same_as: str = ""

    def has_code(self, typed: str) -> bool:
        typed = "".join(typed.split()).upper()
        return secrets.compare_digest(typed.encode(errors="replace"), self.code.encode())


class Roll:
    """With no class list, `names` are the pupils met so far, and a newcomer types a name."""

    def __init__(self, path: Path, names: Sequence[str], listed: bool) -> None:
        self._path, self.listed = path, listed
        stored = read_json(path) if path.is_file() else {}
        self.codes_required: bool = stored.get("codes_required", False)
        held = (Pupil(**one) for one in stored.get("pupils", ()))
        # A pupil who has left the list keeps a code, and the copies saved under that name.
        self.ever = {pupil.id: pupil for pupil in held}
        known = {pupil.id: pupil.name for pupil in self.ever.values() if not pupil.same_as}
        found = recognised(names, known, stored.get("present", ()), known)
        self.pupils = {} if listed else {one: self.ever[one] for one in known}
        for name in names:
            pupil = self.ever[found[name]] if name in found else self._newcomer(name)
            pupil.name, pupil.successors = name, []
            self.pupils[pupil.id] = self.ever[pupil.id] = pupil
        for pupil in (self.ever[one] for one in known if one not in self.pupils):
            pupil.successors += [one for one in self.pupils if pupil.taken and one not in known]
        self.save()

    @property
    def in_doubt(self) -> dict[Pupil, list[Pupil]]:
        """Who has left the list, and whom they may be now. Léa and Léo: only the teacher knows."""
        doubts = {
            pupil: [self.pupils[one] for one in pupil.successors if one in self.pupils]
            for pupil in self.ever.values()
        }
        return {pupil: others for pupil, others in doubts.items() if others}

    def rename(self, pupil: Pupil, newcomer: Pupil) -> None:
        """Of their two codes, the one last shown holds."""
        pupil.name, pupil.successors, newcomer.same_as = newcomer.name, [], pupil.id
        pupil.code = newcomer.code if newcomer.taken else pupil.code
        present = (pupil if one is newcomer else one for one in self.pupils.values())
        self.pupils = {one.id: one for one in present}
        self.save()

    def has_left(self, pupil: Pupil) -> None:
        pupil.successors = []
        self.save()

    def require_codes(self, required: bool) -> None:
        self.codes_required = required
        self.save()

    def named(self, typed: str) -> Pupil:
        """The pupil of that name, who joins the roll only once admitted."""
        name = tidy(typed)
        if self.listed:
            raise Refusal(400, "name", "Choisissez votre nom dans la liste.")
        plain = name.isprintable() and " et " not in name and "(" not in name
        if len(name) > LONGEST_NAME or not plain or not is_full_name(name):
            raise Refusal(400, "name", "Écrivez votre nom, puis votre prénom : DUPONT Léa.")
        known = (one for one in self.pupils.values() if name_key(one.name) == name_key(name))
        pupil = next(known, None) or self._newcomer(name)
        if pupil.id not in self.pupils and len(self.pupils) >= MOST_PUPILS:
            raise Refusal(403, "full", "La séance est complète : prévenez votre professeur.")
        return pupil

    def admit(self, pupils: Sequence[Pupil]) -> None:
        for pupil in pupils:
            self.pupils[pupil.id] = self.ever.setdefault(pupil.id, pupil)
            self.pupils[pupil.id].taken = True
        self.save()

    def release(self, pupil: Pupil) -> None:
        pupil.code, pupil.taken = new_code(), False
        self.save()

    def save(self) -> None:
        pupils = [asdict(pupil) for pupil in self.ever.values()]
        stored = {"format": FORMAT, "codes_required": self.codes_required, "pupils": pupils}
        write_json(self._path, stored | {"present": list(self.pupils)})

    def _newcomer(self, name: str) -> Pupil:
        """Not drawn by lot: a page that waits at the door gives the same name again and again."""
        ids = (digest(f"{name_key(name)}/{attempt}".encode()) for attempt in count())
        return Pupil(next(one for one in ids if one not in self.ever), name)
