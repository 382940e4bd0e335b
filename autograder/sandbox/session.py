"""One pupil's program, observed from outside: the kit's `Observateur`, across the sandbox."""

import base64
import json
import pickle
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, Self

from autograder.kit.observation import Appel, Incident, Observation, Portrait
from autograder.sandbox.guest import wire
from autograder.sandbox.guest.facts import Split
from autograder.sandbox.interpreter import FUEL_PER_CALL, Interpreter, Partner, Runtime, Stopped

# Right answers need a hundredth of this; past it, calls are made one by one.
_FUEL_PER_BATCH = FUEL_PER_CALL // 6
_MOST_STATEMENTS_DROPPED = 8
_LONGEST_SOURCE = 20_000
_CRASH = Incident("Plantage", "l’interpréteur Python s’est arrêté net")


@dataclass(frozen=True)
class Statement:
    """Lines `first` to `last` of a cell."""

    filename: str
    cell: str
    first: int
    last: int


class Session:
    """A trap kills the interpreter, so the program is replayed, less any statement at fault."""

    def __init__(self, runtime: Runtime, program: Sequence[Statement] = ()) -> None:
        self._runtime = runtime
        self._interpreter: Interpreter | None = None
        self.load(program)

    def load(self, program: Sequence[Statement]) -> None:
        """Moves on to another program of the same pupil, in an empty namespace."""
        self._program = list(program)
        self._loaded = False
        self._portraits: dict[str, Portrait] = {}
        self.failed_statements: dict[Statement, Observation] = {}
        self.incidents: list[Incident] = []
        self.out_of_time = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._discard()

    @property
    def fuel_burnt(self) -> int:
        """By the current interpreter; it can be read during a dialogue."""
        return self._interpreter.fuel_burnt if self._interpreter else 0

    def missing_module(self, among: Container[str]) -> str | None:
        """The first of these modules that the program failed to import."""
        for incident in self.incidents:
            match = re.match(r"No module named '(\w+)", incident.detail)
            if match and match[1] in among:
                return match[1]
        return None

    def split(self, text: str) -> Split | None:
        """`None` for a cell too large or too intricate to read."""
        try:
            split: Split = self._ask(Split, FUEL_PER_CALL, "split", text)
        except Stopped:
            return None
        return split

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
                return [_observation_of(stop)]
        observations: list[Observation] = []
        for call in appels:
            try:
                observations += self._call(nom, [call], patience, FUEL_PER_CALL)
            except Stopped as stop:
                observations.append(_observation_of(stop))
                if stop.reason == "crash":
                    return observations + observations[-1:] * (len(appels) - len(observations))
            if observations[-1].trop_long:
                break
        return observations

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
            self._discard()
            raise Stopped("crash")
        self.incidents += [one.incident for one in seen if one.incident]
        return seen

    def _observe(self, fuel: int, *request: Any, partner: Partner | None = None) -> Observation:
        try:
            seen: Observation = self._ask(Observation, fuel, *request, partner=partner)
        except Stopped as stop:
            return _observation_of(stop)
        self.incidents += [seen.incident] if seen.incident else []
        return seen

    def _ask(self, shape: Any, fuel: int, *request: Any, partner: Partner | None = None) -> Any:
        if self._interpreter is None or not self._loaded:
            self._replay()
            self._loaded = True
        return self._send(shape, fuel, request, partner)

    def _send(self, shape: Any, fuel: int, request: Any, partner: Partner | None = None) -> Any:
        if self._interpreter is None:
            self._interpreter = self._runtime.start()
        packed = base64.b64encode(pickle.dumps(request, protocol=4)).decode()
        try:
            return _checked(self._interpreter.send(packed, fuel, partner), shape)
        except Stopped as stop:
            self.out_of_time |= stop.reason == "clock"
            self._discard()
            raise

    def _replay(self) -> None:
        try:
            self._run(self._program, _FUEL_PER_BATCH, afresh=True)
        except Stopped:
            done = dropped = 0
            while done < len(self._program):
                try:
                    self._run(self._program[done : done + 1], FUEL_PER_CALL, afresh=done == 0)
                    done += 1
                except Stopped as stop:
                    self.failed_statements[self._program.pop(done)] = _observation_of(stop)
                    done, dropped = 0, dropped + 1
                    if dropped == _MOST_STATEMENTS_DROPPED or stop.reason == "clock":
                        self._program.clear()

    def _run(self, statements: list[Statement], fuel: int, afresh: bool) -> None:
        request = ("run", [tuple(vars(statement).values()) for statement in statements], afresh)
        outcomes = self._send(list[Observation], fuel, request)
        for statement, seen in zip(statements, outcomes, strict=False):
            if seen.incident or seen.trop_long:
                self.failed_statements[statement] = seen
                self.incidents += [seen.incident] if seen.incident else []

    def _discard(self) -> None:
        if self._interpreter is not None:
            self._interpreter.close()
        self._interpreter = None


def _checked(reply: str, shape: Any) -> Any:
    try:
        value = wire.decode(json.loads(reply))
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise Stopped("crash") from error
    if not wire.conforms(value, shape):
        raise Stopped("crash")
    return value


def _observation_of(stop: Stopped) -> Observation:
    return Observation(incident=_CRASH) if stop.reason == "crash" else Observation(trop_long=True)
