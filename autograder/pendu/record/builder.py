"""From a list of words to the solver's file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from autograder.kit.pendu.concours import cle_de_classement
from autograder.pendu.record.patterns import Patterns
from autograder.pendu.record.program import Layout
from autograder.pendu.record.steering import Steering
from autograder.pendu.record.training import train

_BITS_PER_WIN = 8
# Tried on quick drafts. A short tape wants less chance in the draws; long words, a later tape.
_SHARPNESSES = (6, 7, 9)
_STRETCHES = (1800, 2200, 2800)
_DRAFT_WINDOW = 11


@dataclass(frozen=True)
class Solver:
    """A file, and what it scores on the list that it was built from, each word counted once."""

    source: bytes
    words: int
    solved: int
    errors: int


def build(words: Iterable[str], size: int, window: int) -> Solver:
    """A solver of at most `size` bytes for these words, made of a-z. Their order is indifferent."""
    draft = Layout(size, min(window, _DRAFT_WINDOW))
    patterns = Patterns(words)
    table = train(patterns, draft.sharpness)

    @cache
    def solver(layout: Layout) -> Solver:
        steering = Steering(patterns, table, layout, _BITS_PER_WIN)
        steering.run()
        errors = int(steering.games.errors.sum())
        return Solver(
            layout.source(steering.data), len(patterns.words), steering.games.wins, errors
        )

    def rank(layout: Layout) -> tuple[float, float]:
        return cle_de_classement(solver(layout).solved, solver(layout).errors)

    draft = min((replace(draft, sharpness=value) for value in _SHARPNESSES), key=rank)
    draft = min((replace(draft, stretch=value) for value in _STRETCHES), key=rank)
    return solver(replace(draft, window=window))
