"""Who gets in. A name takes its code or the teacher's consent, unless it is free, in a TP."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.lesson.refusal import MOST_PUPILS, Rate, Refusal
from autograder.lesson.roll import Pupil
from autograder.lesson.room import Room

_SECONDS_BEFORE_FORGOTTEN = 15


@dataclass
class Demand:
    """A page's request to come in. The page repeats it until it has an answer."""

    pupils: list[Pupil]
    address: str
    asked_at: float = field(default_factory=time.time)
    consent: bool | None = None
    welcome: dict[str, Any] | None = None


class Door:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._demands: dict[str, Demand] = {}
        self._guesses = Rate(
            5, 60, "Trop de codes faux : attendez une minute, ou demandez à votre professeur."
        )

    @property
    def waiting(self) -> dict[str, Demand]:
        """Those that the teacher has yet to answer."""
        self._forget_the_silent()
        return {k: d for k, d in self._demands.items() if d.consent is None and not d.welcome}

    @property
    def doubts(self) -> dict[str, list[Pupil]]:
        """By waiting request, its pupils who are at work elsewhere, or asked for twice."""
        waiting, room = self.waiting, self._room
        busy = (pupil for team in room.active if team.online for pupil in room.authors(team))
        claims = Counter([*busy, *(pupil for one in waiting.values() for pupil in one.pupils)])
        return {key: [p for p in one.pupils if claims[p] > 1] for key, one in waiting.items()}

    def answer(self, request: str, consent: bool) -> None:
        if demand := self.waiting.get(request):
            demand.consent = consent

    def knock(
        self, request: str, claims: Sequence[tuple[Pupil, str]], address: str
    ) -> dict[str, Any] | None:
        """`claims` gives each pupil with the code typed. `None` while the teacher must consent."""
        self._forget_the_silent()
        pupils = [pupil for pupil, _ in claims]
        demand = self._demands.get(request) or Demand(pupils, address)
        # Consent holds for the names that the teacher read, and for no others.
        if _names(demand.pupils) != _names(pupils) or demand.consent is False:
            raise Refusal(403, "consent", "Votre professeur n’a pas accepté cette demande.")
        demand.asked_at = time.time()
        if demand.welcome is None:
            unproven = [pupil for pupil, code in claims if not self._proves(pupil, code)]
            roll = self._room.roll
            strict = roll.codes_required or self._room.schedule.timed
            guarded = any(strict or roll.is_taken(pupil) for pupil in unproven)
            if not guarded or demand.consent:
                admitted = dict(zip(pupils, roll.admit(pupils), strict=True))
                codes = [{"name": one.name, "code": roll.code(admitted[one])} for one in unproven]
                token = self._room.enter(list(admitted.values()))
                demand.welcome = {"token": token, "codes": codes}
            elif request not in self._demands and len(self.waiting) >= MOST_PUPILS:
                raise Refusal(429, "rate", "Trop de demandes attendent : patientez un peu.")
        self._demands[request] = demand
        return demand.welcome

    def _proves(self, pupil: Pupil, code: str) -> bool:
        if not code.strip():
            return False
        self._guesses.check(pupil.id)
        if not self._room.roll.has_code(pupil, code):
            self._guesses.count(pupil.id)
            raise Refusal(403, "code", f"Ce code n’est pas celui de {pupil.name}.")
        return True

    def _forget_the_silent(self) -> None:
        since = time.time() - _SECONDS_BEFORE_FORGOTTEN
        self._demands = {key: one for key, one in self._demands.items() if one.asked_at > since}


def _names(pupils: Sequence[Pupil]) -> list[str]:
    return [pupil.name for pupil in pupils]
