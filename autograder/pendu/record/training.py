"""The table of letter pairs, trained for the win rather than for the next letter.

Games are played with the luck that the seeds will bring, and the table learns to imitate them:
the likelier it makes those games, the fewer bits it takes to force them.
"""

import numpy as np
from numpy.typing import NDArray

from autograder.pendu.record.games import Games
from autograder.pendu.record.odds import win_odds
from autograder.pendu.record.patterns import Floats, Integers, Patterns, weights
from autograder.pendu.record.program import FIRST_LETTER, MAX_POINTS, SYMBOLS, Table, storable

# The estimated odds underrate hard words; flatter draws and a dearer win make up for it.
_ODDS_SHARPNESS = 4
_BITS_PER_WIN = 10
_STEPS = 300
_STEPS_PER_ESTIMATE = 50
_WORDS_PER_STEP = 1024
_LEARNING_RATE = 0.3


def train(patterns: Patterns, sharpness: int) -> Table:
    """Adam's gradient ascent on real numbers, which are pulled towards whole points as it goes."""
    generator = np.random.default_rng(0)
    exact = np.full((SYMBOLS, SYMBOLS), MAX_POINTS / 2)
    mean, mean_square = np.zeros_like(exact), np.zeros_like(exact)
    for step in range(_STEPS):
        progress = step / _STEPS
        if step % _STEPS_PER_ESTIMATE == 0:
            odds = win_odds(Games(patterns), _rounded(exact), _ODDS_SHARPNESS)
            luck = 1 + np.float32(2**_BITS_PER_WIN) * odds
        rounding = min(1, max(0, 2.5 * progress - 0.8))
        table = rounding * _rounded(exact) + (1 - rounding) * exact.clip(0, MAX_POINTS)
        words = generator.permutation(len(patterns.words))[:_WORDS_PER_STEP]
        gradient = _gradient(Games(patterns), words, table, sharpness, luck, generator)
        mean += 0.2 * (gradient - mean)
        mean_square += 0.02 * (gradient**2 - mean_square)
        spread = np.sqrt(mean_square / (1 - 0.98 ** (step + 1))) + 0.002
        exact += _LEARNING_RATE * (1.03 - progress) * mean / spread
        exact = exact.clip(-0.3, MAX_POINTS + 0.3)
    return storable(_rounded(exact))


def _rounded(exact: NDArray[np.float64]) -> Table:
    return np.rint(exact).astype(np.int64)


def _gradient(
    games: Games,
    words: Integers,
    table: Table,
    sharpness: int,
    luck: Floats,
    generator: np.random.Generator,
) -> NDArray[np.float64]:
    """Of the log-likelihood of one lucky game for each word, up to a constant factor."""
    patterns = games.patterns
    by_neighbour = np.zeros((2, SYMBOLS, SYMBOLS))
    while len(words := games.unfinished(words)):
        shown, bit = games.shown(words), patterns.bit[words]
        points = patterns.points(table, shown)
        plain = weights(points, sharpness) * games.untried[words]
        plain /= plain.sum(axis=1, keepdims=True)
        following = shown[:, None] + bit * games.untried[words]
        lucky = plain * luck[following, games.errors[words, None] + (bit == 0)]
        lucky /= lucky.sum(axis=1, keepdims=True)
        slope = patterns.neighbours[shown].T @ ((lucky - plain) / np.maximum(points, 1))
        by_neighbour[..., FIRST_LETTER:] += slope.reshape(2, SYMBOLS, -1)
        games.guess(words, (lucky / generator.standard_exponential(lucky.shape)).argmax(axis=1))
    on_the_left, on_the_right = by_neighbour
    return np.add(on_the_left, on_the_right.T)
