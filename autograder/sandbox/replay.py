"""Brings an interpreter to the state that a list of statements leaves, runaways cut."""

from collections.abc import Mapping, Sequence

from autograder.kit.observer.observation import Incident, Observation
from autograder.sandbox.channel import Channel
from autograder.sandbox.guest.facts import Outcome, Statement
from autograder.sandbox.interpreter import FUEL_PER_CALL, Stopped

_FUEL_PER_STATEMENT = FUEL_PER_CALL // 6
_FUEL_WHEN_PATIENT = 10 * FUEL_PER_CALL
# Past this many, a copy would hold up the class: it is left to the teacher.
_MOST_RUNAWAYS = 40
_MOST_WAITS = 2
_MOST_RETRIED = 2
CRASH = Incident("Plantage", "l’interpréteur Python s’est arrêté net")
DISK_FULL = Incident("OSError", "le programme écrit trop de données dans ses fichiers")

# A statement, whichever program it is part of.
Place = tuple[str, int]


def stopped(stop: Stopped) -> Observation:
    incident = {"crash": CRASH, "disk": DISK_FULL}.get(stop.reason)
    return Observation(incident=incident, trop_long=incident is None)


def place_of(statement: Statement) -> Place:
    return statement.filename, statement.first


class Replay:
    """A program that continues the one before costs only its new statements."""

    def __init__(self, channel: Channel, compiled: Mapping[str, str]) -> None:
        self._channel = channel
        self._compiled = compiled
        self._done: list[Statement] | None = None
        self._dropped: set[Place] = set()
        self._patient: set[Place] = set()
        self._retried: set[Place] = set()
        self._one_by_one = False
        self._waits = 0
        # These three cover all the programs run so far.
        self.runaways: set[Place] = set()
        self.failures: dict[Place, Observation] = {}
        self.missing: set[str] = set()

    def forget(self) -> None:
        """Something else has changed the interpreter's state."""
        self._done = None

    def retry(self, places: Sequence[Place]) -> bool:
        """Gives much more time to a few runaways, once; says whether there was any."""
        chosen = [place for place in places if place in self.runaways - self._retried]
        chosen = chosen[: _MOST_RETRIED - len(self._retried)]
        for place in chosen:
            self.runaways.remove(place)
            self._dropped.discard(place)
            self.failures.pop(place, None)
            self._patient.add(place)
            self._retried.add(place)
            self.forget()
        return bool(chosen)

    def reach(self, program: Sequence[Statement]) -> None:
        while True:
            done = self._restarted_unless_leading_to(program)
            if len(done) == len(program):
                return
            batch = program[len(done) : len(done) + 1 if self._one_by_one else None]
            try:
                self._run(batch)
                done += batch
            except Stopped as stop:
                if self._one_by_one:
                    self._cut(place_of(batch[0]), stop)
                self._one_by_one = True

    def _restarted_unless_leading_to(self, program: Sequence[Statement]) -> list[Statement]:
        done, is_new = self._done, self._channel.interpreter is None
        if is_new or done is None or done != list(program[: len(done)]):
            try:
                self._channel.send(type(None), FUEL_PER_CALL, "restart", is_new and self._compiled)
                if self._channel.interpreter and not is_new:
                    self._channel.interpreter.reset_files()
            except Stopped:
                if is_new:
                    raise
                self._channel.close()
                return self._restarted_unless_leading_to(program)
            done = self._done = []
        return done

    def _run(self, batch: Sequence[Statement]) -> None:
        place = place_of(batch[0])
        kept = [statement for statement in batch if place_of(statement) not in self._dropped]
        cut = [rank for rank, one in enumerate(kept) if place_of(one) in self.runaways]
        fuel = _FUEL_WHEN_PATIENT if place in self._patient else _FUEL_PER_STATEMENT
        outcome: Outcome = self._channel.send(Outcome, fuel, "run", kept, cut)
        self.missing.update(outcome.missing)
        for position, seen in outcome.failures:
            if 0 <= position < len(kept):
                self.failures[place_of(kept[position])] = seen

    def _cut(self, place: Place, stop: Stopped) -> None:
        """First the statement is interrupted early; if even that cannot be done, it is left out."""
        if place in self._dropped:
            raise stop
        if place in self.runaways or stop.reason != "fuel":
            self._dropped.add(place)
        self.runaways.add(place)
        self._patient.discard(place)
        self.failures[place] = stopped(stop)
        self._waits += stop.reason == "clock"
        if len(self.runaways) > _MOST_RUNAWAYS or self._waits > _MOST_WAITS:
            raise stop
