"""Tries a test's wrong answers against its other versions. No mark depends on it."""

import contextlib
from collections.abc import Iterator, Sequence

from autograder.grading.answers import MarkedCopy
from autograder.grading.marking import Marker
from autograder.kit.exercices.fonction import Fonction
from autograder.sandbox.interpreter import Stopped
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell


def right_elsewhere(
    marker: Marker, cells: Sequence[Cell], marked: MarkedCopy
) -> dict[str, list[str]]:
    """By exercise, the versions in which the answer passes every test."""
    own = marker.assignment
    wrong = [n for n, answer in marked.answers.items() if answer.verdict.etat in ("faux", "erreur")]
    if not own.letter or not wrong:
        return {}
    others = {k: one for k, one in own.versions.items() if k != own.letter}
    found = {}
    with contextlib.suppress(Stopped), marker.running(marker.read_code(cells)) as running:
        readings, session = running
        session.load(readings.repaired()[-1][1])
        for name in wrong:
            if letters := list(_passed(name, _likely(name, own, others, session), session)):
                found[name] = letters
    marker.runtime.end_of_copy()
    return found


def _likely(
    name: str, own: Assignment, others: dict[str, Assignment], session: Session
) -> dict[str, Assignment]:
    """One example of each, all played in one go, turns most versions down."""
    exercises = [own.tp.exercices[name], *(one.tp.exercices[name] for one in others.values())]
    functions = [one for one in exercises if type(one) is Fonction and one.exemples]
    if len(functions) < len(exercises) or len({one.modifie for one in functions}) > 1:
        return others
    trials = functions[0].jouer(session, [one.exemples[0] for one in functions[1:]])
    return {k: others[k] for k, trial in zip(others, trials, strict=False) if trial.exact}


def _passed(name: str, versions: dict[str, Assignment], session: Session) -> Iterator[str]:
    for letter, version in versions.items():
        exercise = version.tp.exercices[name]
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
