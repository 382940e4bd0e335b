"""The tape of seeds, chosen so that the draws win.

Patterns with as many letters found share a stretch of tape, so the stretches are settled in turn,
each knowing where the one before has left the games. Within a stretch the seeds overlap: the best
bits for all its patterns at once are a best path, found by Viterbi's algorithm, whose states are
the last `window` bits.
"""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from autograder.kit.pendu.concours import ERREURS_FATALES
from autograder.pendu.record.games import Games
from autograder.pendu.record.odds import win_odds, worth
from autograder.pendu.record.patterns import Floats, Integers, Patterns
from autograder.pendu.record.program import FORBIDDEN_BYTES, LETTERS, Layout, Table, draws, pack

# Draws are compared as 16-bit logarithms, twice as fast as floats: so many units to a factor of e.
_LOG_UNITS = 1000
_LOG_LIMIT = 16_000
_SEEDS_PER_PASS = 2**15  # The keys of one pass stay in the processor's cache.


class Steering:
    """Writes the data from its high bits down, and plays the list as the solver will."""

    def __init__(self, patterns: Patterns, table: Table, layout: Layout, bits_per_win: float):
        self.games = Games(patterns)
        self.data = pack(table)
        self._table = table
        self._layout = layout
        self._bits_per_win = bits_per_win
        self._unwritten = layout.tape_bits
        self._mask = 2**layout.window - 1

    def run(self) -> None:
        while len(self.games.unfinished()):
            groups = self._groups_by_position()
            odds = win_odds(self.games, self._table, self._layout.sharpness)
            self._write(min(groups), groups, worth(odds, self._bits_per_win))
            for position, sharing in groups.items():
                seed = self.data >> (position - self._unwritten) & self._mask
                for words in sharing:
                    self._play_until_hit(words, seed)
        # No game reads what is left.
        spare = self._unwritten
        self.data <<= spare
        for position in range(0, spare, 8):
            if (self.data >> position & 255) in FORBIDDEN_BYTES:
                self.data ^= 1 << position

    def _groups_by_position(self) -> dict[int, list[Integers]]:
        """The words that show the same pattern, which have also had the same guesses."""
        by_pattern = defaultdict(list)
        for word in self.games.unfinished().tolist():
            by_pattern[self.games.patterns.text(word, self.games.found[word])].append(word)
        groups = defaultdict(list)
        for pattern, words in by_pattern.items():
            groups[self._layout.position(pattern)].append(np.array(words))
        return groups

    def _write(self, last: int, groups: dict[int, list[Integers]], values: Floats) -> None:
        """Add the bits down to position `last` that leave the games worth the most."""
        positions = range(self._unwritten - 1, last - 1, -1)
        best = np.full(self._mask + 1, -np.inf, np.float32)
        best[self.data & self._mask] = 0
        dropped_bits = []
        for position in positions:
            after_zero, after_one = best.reshape(2, -1)
            dropped_bits.append(np.packbits(after_one > after_zero, bitorder="little"))
            best[0::2] = best[1::2] = np.maximum(after_zero, after_one)
            if position % 8 == 0:
                best.reshape(-1, 256)[:, list(FORBIDDEN_BYTES)] = -np.inf
            for words in groups.get(position, ()):
                self._add_worth_by_seed(best, words, values)
        state, bits = int(best.argmax()), 0
        for place, dropped in enumerate(reversed(dropped_bits)):
            bits |= (state & 1) << place
            state >>= 1
            state |= (int(dropped[state // 8]) >> state % 8 & 1) << self._layout.window - 1
        self.data = self.data << len(positions) | bits
        self._unwritten = last

    def _add_worth_by_seed(self, totals: Floats, words: Integers, values: Floats) -> None:
        """Add, for every seed, what these games are worth once it has found their next letter."""
        games = self.games
        untried = np.flatnonzero(games.untried[words[0]])
        weight = self._weights(words)[untried]
        handicap = np.minimum(np.log(weight.max() / weight) * _LOG_UNITS, _LOG_LIMIT)
        outcomes = []
        for word, shown in zip(words, games.shown(words), strict=True):
            bit = games.patterns.bit[word, untried]
            right = np.flatnonzero(bit)
            errors = np.minimum(games.errors[word] + np.arange(LETTERS + 1) - 1, ERREURS_FATALES)
            outcomes.append((right, values[shown + bit[right]][:, errors].ravel()))
        log_draws = _log_draws(self._layout.window)
        for start in range(0, len(totals), _SEEDS_PER_PASS):
            seeds = slice(start, start + _SEEDS_PER_PASS)
            keys = log_draws[untried, seeds]
            keys += handicap.astype(np.int16)[:, None]
            for right, by_outcome in outcomes:
                totals[seeds] += by_outcome.take(_outcome(keys, right))

    def _play_until_hit(self, words: Integers, seed: int) -> None:
        for letter in np.argsort(np.array(draws(seed)) / self._weights(words)):
            if len(words) and self.games.untried[words[0], letter]:
                words = self.games.unfinished(self.games.guess(words, letter))

    def _weights(self, words: Integers) -> NDArray[np.float64]:
        points = self.games.patterns.points(self._table, self.games.shown(words[0]))
        # In double precision, as in the solver.
        return points.astype(np.float64) ** self._layout.sharpness + 1


def _outcome(keys: NDArray[np.int16], right: Integers) -> NDArray[np.int16]:
    """For each seed, which right letter plays first and after how many guesses, as one index."""
    right_keys = keys[right]
    first = right_keys.min(axis=0)
    # Keys are rounded: a close call counts as a miss, lest the search bank on a rounding error.
    guesses = (keys <= first + 1).view(np.uint8).sum(axis=0, dtype=np.uint8)
    rows = np.arange(len(right), dtype=np.int16)[:, None] * np.int16(LETTERS + 1)
    outcome: NDArray[np.int16] = ((right_keys == first) * rows).max(axis=0) + guesses
    return outcome


@lru_cache(maxsize=1)
def _log_draws(window: int) -> NDArray[np.int16]:
    """Indexed by letter, then by seed."""
    logs = np.empty((LETTERS, 2**window), np.int16)
    for start in range(0, 2**window, 256):
        block = np.log([draws(seed) for seed in range(start, start + 256)]).T
        logs[:, start : start + 256] = np.maximum(block * _LOG_UNITS, -_LOG_LIMIT)
    return logs
