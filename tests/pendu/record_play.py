"""A solver's file against the real referee."""

import sys

from autograder.kit.pendu.concours import Concours
from autograder.pendu.referee import Outcome, referee


def play(solver, words, seed=0):
    contest = Concours(words, seed)
    assert referee([sys.executable, str(solver)], contest, delay=60) == Outcome()
    return contest
