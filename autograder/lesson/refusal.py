"""What the pupils' side says no to, and its limits. docs/seance.md states the same figures."""

import time
from collections.abc import Hashable

from autograder.tp.errors import UserError

SAVE_BYTES = 5_000_000
MOST_PUPILS = 100
LONGEST_NAME = 60
_TOO_FAST = "Trop de demandes à la fois : la page va réessayer."


class Refusal(UserError):
    """Its message is a French sentence, which the pupil's page shows."""

    def __init__(self, status: int, kind: str, message: str) -> None:
        super().__init__(message)
        self.status, self.kind = status, kind


def malformed() -> Refusal:
    return Refusal(400, "malformed", "Cette demande est mal formée : rechargez la page.")


def elsewhere() -> Refusal:
    return Refusal(401, "token", "Votre copie a été ouverte ailleurs : entrez de nouveau.")


def not_open() -> Refusal:
    return Refusal(423, "closed", "Votre professeur n’a pas ouvert ce travail, ou l’a fermé.")


class Rate:
    """At most `count` events for each key, in each window of `seconds`."""

    def __init__(self, count: int, seconds: float, message: str = _TOO_FAST) -> None:
        self._count, self._seconds, self._message = count, seconds, message
        self._start = time.monotonic()
        self._events: dict[Hashable, int] = {}

    def check(self, key: Hashable) -> None:
        if time.monotonic() - self._start > self._seconds:
            self._start, self._events = time.monotonic(), {}
        if self._events.get(key, 0) >= self._count:
            raise Refusal(429, "rate", self._message)

    def count(self, key: Hashable) -> None:
        self.check(key)
        self._events[key] = self._events.get(key, 0) + 1


class Rates:
    def __init__(self) -> None:
        # By address: a whole room may come through one.
        self.anonymous, self.wrong_addresses = Rate(1000, 10), Rate(40, 60)
        # By copy: its requests, and its saves from a computer that it has left.
        self.team, self.refused = Rate(50, 10), Rate(5, 60)
        advice = "Trop de codes faux : attendez une minute, ou demandez à votre professeur."
        self.wrong_codes = Rate(5, 60, advice)
