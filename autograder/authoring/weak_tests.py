"""Sows simple slips in a solution, and tells of those that its hidden tests let through."""

import itertools
import time

from autograder.authoring.mutation import Slip, mutants
from autograder.authoring.trial import Trial
from autograder.grading.probing import Probes
from autograder.kit.exercices.fonction import Fonction
from autograder.kit.exercices.tests_libres import Propriete

_MOST_SLIPS = 20
# Of computing, for one exercise: a test that reads a whole novel takes as long for each slip.
_SECONDS = 5


def weak_tests(trial: Trial, name: str) -> list[str]:
    """A slip may be harmless: it is reported with a call that shows it.

    Without hidden tests there is nothing to say, since the grader makes up such calls.
    """
    exercise, hidden = trial.assignment.tp.exercices[name], trial.assignment.hidden.get(name)
    if not (isinstance(exercise, Fonction) and hidden and exercise.points and name in trial.passed):
        return []
    solution, deadline = trial.solutions[name], time.process_time() + _SECONDS
    with trial.replacing(name) as answering:
        slips = itertools.takewhile(lambda _: time.process_time() < deadline, _slips_in(solution))
        survivors = [s for s in slips if exercise.juger(answering(s[1]), hidden).etat == "juste"]
        # Where several results are right, one that differs from the solution's proves nothing.
        several = exercise.accepte or any(
            isinstance(c, Propriete) for c in [*exercise.exemples, *hidden]
        )
        if several or not survivors:
            return []
        probes = Probes(exercise, [*exercise.exemples, *hidden], solution, None)
        probes.draw(answering(solution), ())
        for slip, code in survivors:
            for call in probes.failed_by(answering(code)):
                return [
                    f"Les tests de `{name}` sont trop faibles : ils acceptent {slip}. Un test de "
                    f"`{call}` le révélerait, si l’énoncé permet cet appel."
                ]
    return []


def _slips_in(solution: str) -> list[tuple[Slip, str]]:
    try:
        slips = list(mutants(solution, slips=True))
    except SyntaxError:
        return []
    return slips[:: len(slips) // _MOST_SLIPS + 1]
