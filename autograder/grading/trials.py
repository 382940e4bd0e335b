"""Judges a copy's answers in one state of its notebook after another."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from autograder.grading.answers import UNDECIDED
from autograder.grading.doubts import on_answer
from autograder.grading.readings import STAND_INS, Program
from autograder.kit.enquete.enqueteur import avec_enquete
from autograder.kit.expliquer.verdict import Verdict
from autograder.kit.observer.observation import Incident
from autograder.sandbox.guest.facts import Fingerprint
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment
from autograder.tp.doubts import Doubt


@dataclass(frozen=True)
class Trial:
    """One exercise, judged after `program`. `repair` says what was done to the copy for it."""

    program: Program
    fingerprint: Fingerprint
    verdict: Verdict
    explained: bool
    repair: str = ""

    @property
    def right(self) -> bool:
        return self.verdict.etat == "juste"

    @property
    def rank(self) -> tuple[bool, bool, float, bool, bool]:
        """With equal points, the verdict that says the most about the pupil's own code."""
        own = not self.fingerprint.filename.startswith("<énoncé")
        state = self.verdict.etat
        return self.right, own, self.verdict.points, state != "non_traite", state != "erreur"


class Trials:
    """An answer that has not changed from one state to another is judged once."""

    def __init__(
        self,
        assignment: Assignment,
        session: Session,
        blank: Mapping[str, Trial],
        shared: dict[object, Verdict],
    ) -> None:
        self._assignment = assignment
        self._session, self._shared = session, shared
        # For each exercise with no attempt, its trial on the untouched statement.
        self.blank = blank
        self._judged: dict[tuple[str, object], Trial] = {
            (name, self._key(name, trial.fingerprint, trial.program)): trial
            for name, trial in blank.items()
        }
        self.incidents: dict[str, list[Incident]] = defaultdict(list)
        self.flags: list[Doubt] = []

    def judge(self, name: str, program: Program, explain: bool = False) -> Trial:
        self._session.load(program)
        fingerprint = self._fingerprint(name)
        key = name, self._key(name, fingerprint, program)
        known = self._judged.get(key)
        if known is None or (explain and not (known.explained or known.right)):
            verdict = self._verdict(
                name,
                key,
                program,
                explain,
                alone=not fingerprint.reaches_data and key[1] is not program,
            )
            # Looking for a cause never changes a mark.
            if known is None or verdict.points == known.verdict.points:
                known = self._judged[key] = Trial(program, fingerprint, verdict, explain)
            if self._has_changed(name, fingerprint):
                # Our tests may have left their mark on the notebook's variables.
                self._session.replay.forget()
        return replace(known, program=program, fingerprint=fingerprint)

    def _fingerprint(self, name: str) -> Fingerprint:
        return self._session.fingerprint(self._assignment.tp.exercices[name].defini)

    def _has_changed(self, name: str, before: Fingerprint) -> bool:
        if not before.whole:
            return True
        # After a failed import, asking again also tells which module was missing.
        may_have = before.reaches_data or bool(self._session.incidents)
        return may_have and self._fingerprint(name).whole != before.whole

    def _key(self, name: str, fingerprint: Fingerprint, program: Program) -> object:
        alone = not getattr(self._assignment.tp.exercices[name], "lit_tout_le_notebook", False)
        standing_in = bool(self._session.replay.missing) and program[:1] == (STAND_INS,)
        return (fingerprint.whole, standing_in) if alone and fingerprint.whole else program

    def _verdict(
        self, name: str, key: object, program: Program, explain: bool, alone: bool
    ) -> Verdict:
        """If it stands `alone`, an answer that another copy gave is not judged or explained again.

        A copy can forge its fingerprint, so it never takes a failure from another: only the
        explanation of one that it was seen to have.
        """
        if not alone:
            return self._observe(name, explain)
        verdict = self._shared.get(key) or self._observe(name, explain=False)
        if verdict.etat == "juste":
            self._shared[key] = verdict
        elif explain:
            defined = self._assignment.tp.exercices[name].defini
            names = "|".join(map(re.escape, [defined, *self._session.decrire(defined).noms]))
            # An explanation quotes the pupil's lines, comments included.
            texts = [one.text for one in program if re.match(rf"(def )?({names})\b", one.text)]
            key = key, repr(verdict), *texts
            if key not in self._shared:
                self._shared[key] = self._observe(name, explain=True)
            return self._shared[key]
        return verdict

    def _observe(self, name: str, explain: bool) -> Verdict:
        session, exercise = self._session, self._assignment.tp.exercices[name]
        observer = avec_enquete(session) if explain else session
        try:
            verdict = exercise.juger(observer, self._assignment.hidden[name])
        except Exception as error:
            if explain:
                return self._observe(name, explain=False)
            self.flags.append(on_answer("judge-failed", name, error=type(error).__name__))
            return UNDECIDED
        self.incidents[name] += session.incidents
        return verdict
