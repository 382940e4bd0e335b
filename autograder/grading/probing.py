"""Compares an answer that passes its examples with the correction, on cases that nobody wrote."""

import ast
import contextlib
import pprint
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from autograder.grading.answers import Difference
from autograder.grading.inputs import (
    Inputs,
    Step,
    Steps,
    constants_in,
    is_plain,
    simpler,
    steps_in,
    text_of,
)
from autograder.grading.preconditions import Probe, preconditions
from autograder.grading.shapes import Made
from autograder.kit.enquete.enqueteur import avec_enquete
from autograder.kit.exercices.fonction import Fonction, Programme
from autograder.kit.exercices.tests_libres import Scenario, depouiller
from autograder.kit.expliquer.cas import Cas, Essai
from autograder.kit.expliquer.verdict import Verdict
from autograder.kit.observer.observation import Inconnu
from autograder.sandbox.session import Session

# Each costs most of a second.
_MOST_ENDLESS = 2
_WITNESSES = 24
_MOST_SHRINKS, _MOST_PARTS = 5, 40
_LONGEST_SHOWN = 300


Opener = Callable[[], contextlib.AbstractContextManager[Session]]


class Probes:
    """One exercise's. `correction` opens a session in which its solution passes the examples."""

    def __init__(
        self, exercise: Fonction, cases: Sequence[Cas], solution: str, correction: Opener | None
    ) -> None:
        self._exercise, self._correction = exercise, correction
        self._examples = [self._steps_of(case) for case in cases]
        self._inputs = Inputs(self._examples, constants_in(solution))
        # By text; `None` for a case that the correction does not answer.
        self._known: dict[str, Probe | None] = {}
        self.all: list[Probe] = []

    def draw(self, correction: Session | None, given: Iterable[str]) -> None:
        """`given` are cases to try, whatever they are like."""
        wanted = {text: steps_in(text) for text in given}
        drawn = {text_of(steps): steps for steps in self._inputs.drawn(self._exercise.nom)}
        probes = [self._probe(s) for s in (drawn | wanted).values() if s not in self._examples]
        self.all = sorted(probes, key=lambda probe: (len(probe.traits), len(probe.text)))
        if correction is not None:
            answered = self._answered(correction, self.all)
            outside = preconditions(answered, lambda cases: self._exercise.jouer(correction, cases))
            self.all = [p for p in answered if p.text in wanted or not p.has(*outside)]

    def failed_by(self, session: Session) -> Iterator[str]:
        return (probe.text for probe, trial in self._play(session, self.all) if not trial.exact)

    def differences(
        self, session: Session, explained: Collection[str] | None
    ) -> tuple[Difference, ...]:
        """With no correction, all that the answer gives, for the class to be compared.

        Unless `explained` is `None`, a cause is sought for these cases and for the plainest one.
        """
        corrected, played = self._correction is not None, list(self._play(session, self.all))
        found = [(probe, trial) for probe, trial in played if not (corrected and trial.exact)]
        causes: dict[str, Verdict | None] = {}
        if found and self._correction:
            found = [*self._shrunk(session, self._correction, *found[0]), *found]
            # A mend must keep these right, or it would pass by chance.
            passed = [probe.case for probe, trial in played if trial.exact][-_WITNESSES:]
            for probe, _ in found if explained is not None else ():
                if not causes or probe.text in (explained or ()):
                    causes[probe.text] = self._explain(session, [probe.case, *passed])
        return tuple(
            Difference(
                "resultat",
                probe.text,
                _shown(_expected(probe.case)) if corrected else "",
                _outcome(trial, corrected),
                probe.traits,
                _stopped(trial),
                causes.get(probe.text),
            )
            for probe, trial in found
        )

    def _explain(self, session: Session, cases: list[Cas]) -> Verdict | None:
        # Looking for a cause never changes a mark, even by failing.
        with contextlib.suppress(Exception):
            verdict = self._exercise.juger(avec_enquete(session), cases)
            return None if verdict.etat in ("juste", "a_noter") else replace(verdict, points=0)
        return None

    def _shrunk(
        self, session: Session, correction: Opener, probe: Probe, trial: Essai
    ) -> list[tuple[Probe, Essai]]:
        """The smallest part of this case on which the answer still differs, if there is one."""
        found: list[tuple[Probe, Essai]] = []
        for _ in range(0 if trial.observation.trop_long else _MOST_SHRINKS):
            parts = map(self._probe, islice(simpler(probe.steps), _MOST_PARTS))
            tried = [part for part in parts if set(part.traits) <= set(probe.traits)]
            if new := [part for part in tried if part.text not in self._known]:
                with correction() as solved:
                    answered = {part.text: part for part in self._answered(solved, new)}
                self._known |= {part.text: answered.get(part.text) for part in new}
                # A real kernel serves both programs in turn.
                session.replay.forget()
            known = filter(None, (self._known[part.text] for part in tried))
            played = self._play(session, sorted(known, key=lambda part: len(part.text)))
            if not (wrong := [pair for pair in played if not pair[1].exact]):
                break
            found, probe = wrong[:1], wrong[0][0]
        return found

    def _probe(self, steps: Steps) -> Probe:
        return Probe(steps, self._inputs.traits(steps), self._case(steps, None))

    def _steps_of(self, case: Cas) -> Steps:
        if isinstance(case, Scenario):
            return steps_in("\n".join(case.arguments))
        arguments = case.arguments
        if isinstance(self._exercise, Programme):
            arguments = tuple(int(a) if re.fullmatch(r"-?[1-9]\d*|0", a) else a for a in arguments)
        return (Step(Made(self._exercise.defini, arguments)),)

    def _case(self, steps: Steps, result: Any) -> Cas:
        """For a scenario, `result` lists the value of each step."""
        call = steps[0].value
        if len(steps) == 1 and isinstance(call, Made) and call.name == self._exercise.defini:
            if isinstance(self._exercise, Programme):
                return Cas(*map(str, call.arguments), attendu=result)
            if is_plain(call.arguments):
                return Cas(*call.arguments, attendu=result)
        values = result or [None] * len(steps)
        return Scenario(*map(_checked, steps, values))

    def _answered(self, correction: Session, probes: Sequence[Probe]) -> list[Probe]:
        """Empty if the correction draws at random, or remembers its earlier calls."""
        answered = [
            replace(probe, case=self._case(probe.steps, _result(trial)))
            for probe, trial in self._play(correction, probes)
            if not _stopped(trial)
        ]
        steady = all(trial.exact for _, trial in self._play(correction, answered))
        return answered if steady else []

    def _play(self, session: Session, probes: Sequence[Probe]) -> Iterator[tuple[Probe, Essai]]:
        """After a case that does not end, those with the same traits are left out."""
        for _ in range(_MOST_ENDLESS):
            trials = self._exercise.jouer(session, [p.case for p in probes]) if probes else []
            yield from zip(probes, trials, strict=False)
            if len(trials) == len(probes):
                return
            endless = set(probes[len(trials) - 1].traits)
            probes = [probe for probe in probes[len(trials) :] if not endless <= set(probe.traits)]


def _checked(step: Step, value: Any) -> str:
    """What a method returns is not compared where the correction returns nothing."""
    if step.target or value is None or not _is_written(value):
        return str(step)
    return f"assert {step if isinstance(step.value, Made) else f'({step})'} == {value!r}"


def _is_written(value: Any) -> bool:
    with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError):
        ast.literal_eval(repr(value))
        return True
    return False


def _stopped(trial: Essai) -> bool:
    return trial.incident is not None or trial.observation.trop_long


def _result(trial: Essai) -> Any:
    return depouiller(trial.observation)[0] if isinstance(trial.cas, Scenario) else trial.obtenu


def _compared(scenario: Scenario, values: Sequence[Any]) -> Any:
    """Those of the steps that have an expected value."""
    pairs = zip(scenario.attendu, values, strict=False)
    kept = [value for expected, value in pairs if not isinstance(expected, Inconnu)]
    return kept[0] if len(kept) == 1 else tuple(kept)


def _expected(case: Cas) -> Any:
    return _compared(case, case.attendu) if isinstance(case, Scenario) else case.attendu


def _outcome(trial: Essai, corrected: bool) -> str:
    if trial.incident is not None:
        return f"une erreur ({trial.incident.nature})"
    if trial.observation.trop_long:
        return "un calcul sans fin"
    if isinstance(trial.cas, Scenario) and corrected:
        return _shown(_compared(trial.cas, _result(trial)))
    return _shown(_result(trial))


def _shown(value: Any) -> str:
    """The same text for equal values, whatever the order of their keys and their last digits."""
    text = pprint.pformat(value, width=10**6)
    text = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.9g}", text)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
