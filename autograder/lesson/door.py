"""Who gets in. A name takes its code or the teacher's consent, unless it is free, in a TP."""

import secrets
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from autograder.intake.names import name_key
from autograder.lesson.refusal import MOST_PUPILS, Rates, Refusal
from autograder.lesson.roll import Pupil
from autograder.lesson.room import Room

_SECONDS_BEFORE_FORGOTTEN = 15
Json = dict[str, Any]


@dataclass
class Demand:
    """A page's request to come in. The page repeats it until it has an answer."""

    pupils: list[Pupil]
    address: str
    asked_at: float = field(default_factory=time.time)
    consent: bool | None = None
    welcome: Json | None = None


class Door:
    def __init__(self, room: Room) -> None:
        self.room, self.rates = room, Rates()
        self._demands: dict[str, Demand] = {}

    @property
    def waiting(self) -> dict[str, Demand]:
        """Those that the teacher has yet to answer."""
        self._forget_the_silent()
        return {k: d for k, d in self._demands.items() if d.consent is None and not d.welcome}

    @property
    def doubts(self) -> dict[str, list[Pupil]]:
        """By waiting request, its pupils who are at work elsewhere, or asked for twice."""
        waiting, room = self.waiting, self.room
        busy = (pupil for team in room.active if team.online for pupil in room.authors(team))
        claims = Counter([*busy, *(pupil for one in waiting.values() for pupil in one.pupils)])
        return {key: [p for p in one.pupils if claims[p] > 1] for key, one in waiting.items()}

    def answer(self, request: str, consent: bool) -> None:
        if demand := self.waiting.get(request):
            demand.consent = consent

    def is_on_the_board(self, code: str, address: str) -> bool:
        self.rates.wrong_addresses.check(address)
        if not (right := secrets.compare_digest(code.upper(), self.room.board_code)):
            self.rates.wrong_addresses.count(address)
        return right

    def is_pass(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.room.board_pass.encode())

    def knock(self, request: str, claims: list[Json], address: str) -> Json | None:
        """A claim has an `id` or a `name`, and a `code`. `None` while the teacher must consent."""
        self._forget_the_silent()
        roll = self.room.roll
        pupils = [
            roll.pupils.get(str(c.get("id"))) or roll.named(str(c.get("name"))) for c in claims
        ]
        if len({pupil.id or name_key(pupil.name) for pupil in pupils}) < len(pupils):
            raise Refusal(400, "name", "Votre binôme doit être un autre élève que vous.")
        demand = self._demands.get(request) or Demand(pupils, address)
        # Consent holds for the names that the teacher read, and for no others.
        if [p.name for p in demand.pupils] != [p.name for p in pupils] or demand.consent is False:
            raise Refusal(403, "consent", "Votre professeur n’a pas accepté cette demande.")
        demand.asked_at = time.time()
        if demand.welcome is None:
            typed = zip(pupils, (str(claim.get("code") or "") for claim in claims), strict=True)
            unproven = [pupil for pupil, code in typed if not self._proves(pupil, code)]
            strict = roll.codes_required or self.room.schedule.timed
            guarded = any(strict or roll.is_taken(pupil) for pupil in unproven)
            if not guarded or demand.consent:
                admitted = dict(zip(pupils, roll.admit(pupils), strict=True))
                codes = [{"name": one.name, "code": roll.code(admitted[one])} for one in unproven]
                token = self.room.enter(list(admitted.values()))
                demand.welcome = {"token": token, "codes": codes}
            elif request not in self._demands and len(self.waiting) >= MOST_PUPILS:
                raise Refusal(429, "rate", "Trop de demandes attendent : patientez un peu.")
        self._demands[request] = demand
        return demand.welcome

    def _proves(self, pupil: Pupil, code: str) -> bool:
        if not code.strip():
            return False
        self.rates.wrong_codes.check(pupil.id)
        if not self.room.roll.has_code(pupil, code):
            self.rates.wrong_codes.count(pupil.id)
            raise Refusal(403, "code", f"Ce code n’est pas celui de {pupil.name}.")
        return True

    def _forget_the_silent(self) -> None:
        since = time.time() - _SECONDS_BEFORE_FORGOTTEN
        self._demands = {key: one for key, one in self._demands.items() if one.asked_at > since}
