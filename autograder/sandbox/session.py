"""One pupil's program, observed from outside: the kit's `Observateur`, across the sandbox."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, Self, get_type_hints

from autograder.kit.observer.observation import Appel, Incident, Observation, Portrait, Resultat
from autograder.sandbox.channel import Channel
from autograder.sandbox.guest.facts import Fingerprint, Statement
from autograder.sandbox.interpreter import FUEL_PER_CALL, Partner, Runtime, Stopped
from autograder.sandbox.replay import Replay, stopped

# Right answers need a hundredth of this; past it, calls are made one by one.
_FUEL_PER_BATCH = FUEL_PER_CALL // 6
_LONGEST_SOURCE = 20_000


class Session:
    """A trap kills the interpreter, so the program is replayed before the next observation."""

    def __init__(
        self,
        runtime: Runtime,
        program: Sequence[Statement] = (),
        compiled: Mapping[str, str] | None = None,
    ) -> None:
        self._channel = Channel(runtime)
        self.replay = Replay(self._channel, compiled or {})
        self.load(program)

    def load(self, program: Sequence[Statement]) -> None:
        """Moves on to another program of the same pupil."""
        self._program = program
        self._portraits: dict[str, Portrait] = {}
        self.incidents: list[Incident] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._channel.close()

    @property
    def out_of_time(self) -> bool:
        return self._channel.out_of_time

    @property
    def fuel_burnt(self) -> int:
        """By the current interpreter; it can be read during a dialogue."""
        return self._channel.interpreter.fuel_burnt if self._channel.interpreter else 0

    def missing_module(self, among: Container[str]) -> str | None:
        """The first of these modules that a call failed to import."""
        for incident in self.incidents:
            match = re.match(r"No module named '(\w+)", incident.detail)
            if match and match[1] in among:
                return match[1]
        return None

    def fingerprint(self, name: str) -> Fingerprint:
        # Outside the `try`: a copy that cannot be replayed at all has nothing to be judged on.
        self.replay.reach(self._program)
        try:
            found: Fingerprint = self._ask(Fingerprint, _FUEL_PER_BATCH, "fingerprint", name)
        except Stopped:
            return Fingerprint()
        self.replay.missing.update(found.missing)
        return found

    def decrire(self, nom: str) -> Portrait:
        if nom not in self._portraits:
            self._portraits[nom] = self._describe(nom)
        return self._portraits[nom]

    def _describe(self, nom: str) -> Portrait:
        try:
            portrait: Portrait = self._ask(Portrait, FUEL_PER_CALL, "describe", nom)
        except Stopped:
            return Portrait(existe=True, appelable=True)
        if len(portrait.source) > _LONGEST_SOURCE:
            return Portrait(existe=True, appelable=True, noms=portrait.noms)
        return portrait

    def lire(self, nom: str) -> Observation:
        return self._observe(FUEL_PER_CALL, "read", nom)

    def appeler(self, nom: str, appels: Sequence[Appel], patience: float = 1) -> list[Observation]:
        try:
            return self._call(nom, appels, patience, _FUEL_PER_BATCH)
        except Stopped as stop:
            if stop.reason == "clock":
                return [self._stopped(stop)]
        observations: list[Observation] = []
        for call in appels:
            try:
                observations += self._call(nom, [call], patience, FUEL_PER_CALL)
            except Stopped as stop:
                observations.append(self._stopped(stop))
                if observations[-1].incident:
                    return observations + observations[-1:] * (len(appels) - len(observations))
            if observations[-1].trop_long:
                break
        return observations

    def employer(self, outil: Callable[..., Resultat], *arguments: Any) -> Resultat | None:
        shape = get_type_hints(outil)["return"]
        try:
            result: Resultat = self._ask(shape, FUEL_PER_CALL, "use", outil, *arguments)
        except Stopped:
            return None
        return result

    def dialoguer(self, nom: str, interlocuteur: Partner, patience: float = 1) -> Observation:
        fuel = int(FUEL_PER_CALL * patience)
        return self._observe(fuel, "talk", nom, patience, partner=interlocuteur)

    def _call(
        self, name: str, calls: Sequence[Appel], patience: float, fuel: int
    ) -> list[Observation]:
        seen: list[Observation] = self._ask(
            list[Observation], int(fuel * patience), "call", name, list(calls), patience
        )
        # A short list must not pass for a list without failures.
        if len(seen) != len(calls) and not (0 < len(seen) < len(calls) and seen[-1].trop_long):
            self._channel.close()
            raise Stopped("crash")
        self.incidents += [one.incident for one in seen if one.incident]
        return seen

    def _observe(self, fuel: int, *request: Any, partner: Partner | None = None) -> Observation:
        try:
            seen: Observation = self._ask(Observation, fuel, *request, partner=partner)
        except Stopped as stop:
            return self._stopped(stop)
        self.incidents += [seen.incident] if seen.incident else []
        return seen

    def _ask(self, shape: Any, fuel: int, *request: Any, partner: Partner | None = None) -> Any:
        self.replay.reach(self._program)
        return self._channel.send(shape, fuel, *request, partner=partner)

    def _stopped(self, stop: Stopped) -> Observation:
        seen = stopped(stop)
        self.incidents += [seen.incident] if seen.incident else []
        return seen
