"""Tries a test's wrong answers against its other versions. No mark depends on it."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.grading.answers import MarkedCopy
from autograder.grading.marking import Marker
from autograder.intake.notebook import Cell
from autograder.sandbox.interpreter import Stopped
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment, load_assignment
from autograder.tp.versions import letter_of, versions_of


def right_elsewhere(
    marker: Marker, cells: Sequence[Cell], marked: MarkedCopy
) -> dict[str, list[str]]:
    """By exercise, the versions in which the answer passes every test."""
    own = marker.assignment.folder
    wrong = [n for n, answer in marked.answers.items() if answer.verdict.etat in ("faux", "erreur")]
    if not letter_of(own) or not wrong:
        return {}
    others = {k: one for k, one in _versions(own.parent).items() if k != letter_of(own)}
    found = {}
    with contextlib.suppress(Stopped), marker.running(marker.read_code(cells)) as running:
        readings, session = running
        session.enquete = False
        session.load(readings.repaired()[-1][1])
        for name in wrong:
            if letters := list(_passed(name, others, session)):
                found[name] = letters
    marker.runtime.end_of_copy()
    return found


@functools.cache
def _versions(folder: Path) -> dict[str, Assignment]:
    return {letter: load_assignment(one) for letter, one in versions_of(folder).items()}


def _passed(name: str, versions: dict[str, Assignment], session: Session) -> Iterator[str]:
    for letter, version in versions.items():
        exercise = version.tp.exercices[name]
        # The examples turn most versions down, in a few calls.
        try:
            state = exercise.juger(session).etat
            if state == "juste":
                state = exercise.juger(session, version.hidden[name]).etat
        except Stopped:
            raise
        except Exception:
            # A judge written for another rule may fail on this answer, which then does not pass.
            continue
        if state == "juste":
            yield letter
        elif state == "trop_long":
            return
