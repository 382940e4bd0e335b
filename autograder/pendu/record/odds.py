"""The chance of winning from each pattern, if the draws were really random.

It is worked out backwards from the complete word. Which wrong letters were tried on the way would
multiply the states by millions, so only their number is kept: each wrong letter is taken to be
partly used up, the more so as it is more tempting.
"""

import numpy as np

from autograder.kit.pendu.concours import ERREURS_FATALES
from autograder.pendu.record.games import Games
from autograder.pendu.record.patterns import Floats, Integers, weights
from autograder.pendu.record.program import LETTERS, Table

_PATTERNS_PER_BATCH = 8192
_TINY = np.float32(1e-30)


def win_odds(games: Games, table: Table, sharpness: int) -> Floats:
    """Indexed by pattern, then by errors made; filled in for what the games can still reach."""
    patterns = games.patterns
    odds = np.zeros((len(patterns.neighbours), ERREURS_FATALES + 1), np.float32)
    words = games.unfinished()
    hidden = patterns.distinct[words] - np.bitwise_count(games.found[words])
    for count in np.unique(hidden).tolist():
        alike = words[hidden == count]
        batch = max(1, _PATTERNS_PER_BATCH >> count)
        for start in range(0, len(alike), batch):
            _fill(odds, games, alike[start : start + batch], table, sharpness)
    return odds


def worth(odds: Floats, bits_per_win: float) -> Floats:
    """What a position is worth, in bits, to a builder ready to pay `bits_per_win` for a win.

    Making an event of chance p happen costs log2(1 / p) bits of tape; a win that would cost more
    than its price is given up, and the position is then worth nothing.
    """
    return np.log2(1 + np.float32(2**bits_per_win) * odds)


def _fill(odds: Floats, games: Games, words: Integers, table: Table, sharpness: int) -> None:
    """For words with as many hidden letters. Axes: word, subset of those letters, then the rest."""
    bit = games.patterns.bit[words]
    right = np.nonzero(bit * games.untried[words])[1].reshape(len(words), -1)
    ranks = np.arange(right.shape[1])
    subsets = np.arange(2 ** len(ranks))
    members = subsets[:, None] >> ranks & 1
    sizes = members.sum(axis=1)
    reachable = games.shown(words)[:, None] + np.take_along_axis(bit, right, axis=1) @ members.T

    chance = weights(games.patterns.points(table, reachable), sharpness)
    chance /= chance.sum(axis=2, keepdims=True)
    hits = np.take_along_axis(chance, right[:, None], axis=2) * (members == 0)
    any_hit = hits.sum(axis=2)
    wrong = ((bit == 0) & games.untried[words]).astype(np.float32)
    misses = _miss_weights(chance * wrong[:, None], any_hit, wrong, games.errors[words], sizes)

    local = np.zeros((*reachable.shape, ERREURS_FATALES + 1), np.float32)
    local[:, -1, :ERREURS_FATALES] = 1
    for size in reversed(range(len(ranks))):
        level = np.flatnonzero(sizes == size)
        hit = any_hit[:, level, None]
        following = local[:, level[:, None] | 1 << ranks]
        after_hit = np.einsum("wsl,wsle->wse", hits[:, level], following) / hit
        # The errors made on reaching the pattern run along the last axis.
        still_there = np.ones_like(after_hit[..., :-1])
        for missed in range(ERREURS_FATALES):
            leaves = still_there * hit / (hit + misses[:, level, missed])
            room = ERREURS_FATALES - missed
            local[:, level, :room] += leaves[..., :room] * after_hit[..., missed:-1]
            still_there -= leaves
    odds[reachable] = local


def _miss_weights(
    chance: Floats, any_hit: Floats, wrong: Floats, errors: Integers, sizes: Integers
) -> Floats:
    """The wrong letters' total weight: by word, subset, misses at that pattern, errors before."""
    # A game goes through one subset of each size.
    visits = 1 / np.bincount(sizes)[sizes].astype(np.float32)
    temptation = np.einsum("wsl,ws->wl", chance, visits / (any_hit + chance.sum(axis=2) + _TINY))
    before = [wrong]
    for error in range(ERREURS_FATALES - 1):
        made_already = (error < errors)[:, None]
        before.append(np.where(made_already, wrong, _after_miss(before[-1], temptation)))
    here = [np.ones_like(chance)]
    temptation_here = chance * before[2][:, None]
    for _ in range(ERREURS_FATALES - 1):
        here.append(_after_miss(here[-1], temptation_here))
    left = np.stack(here, axis=2) * chance[:, :, None]
    totals: Floats = left.reshape(len(wrong), -1, LETTERS) @ np.stack(before, axis=2)
    return totals.reshape(*chance.shape[:2], ERREURS_FATALES, ERREURS_FATALES)


def _after_miss(untried: Floats, temptation: Floats) -> Floats:
    """How much of each letter is still untried after one more miss."""
    share = untried * temptation
    share /= np.einsum("...l->...", share)[..., None] + _TINY
    return np.maximum(untried - share, untried / 20)
