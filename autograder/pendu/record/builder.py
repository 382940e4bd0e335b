"""From a list of words to the solver's file."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.pendu.record.patterns import Patterns
from autograder.pendu.record.program import Layout
from autograder.pendu.record.steering import Steering
from autograder.pendu.record.training import train

_SHARPNESS = 6
_BITS_PER_WIN = 8
_TRAINING_STEPS = 300


@dataclass(frozen=True)
class Solver:
    """A file, and what it scores on the list that it was built from, each word counted once."""

    source: bytes
    words: int
    solved: int
    errors: int


def build(words: Iterable[str], size: int, window: int) -> Solver:
    """A solver of at most `size` bytes for these words, made of a-z. Their order is indifferent."""
    layout = Layout(size, window, _SHARPNESS)
    patterns = Patterns(words)
    table = train(patterns, _SHARPNESS, _BITS_PER_WIN, _TRAINING_STEPS)
    steering = Steering(patterns, table, layout, _BITS_PER_WIN)
    steering.run()
    games = steering.games
    return Solver(
        layout.source(steering.data), len(patterns.words), games.wins, int(games.errors.sum())
    )
