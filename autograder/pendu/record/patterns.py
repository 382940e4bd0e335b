"""Every pattern that each word can show, as arrays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from autograder.pendu.record.program import BLANK, EDGE, FIRST_LETTER, LETTERS, SYMBOLS, Table
from autograder.tp.errors import UserError

# About 2 GB of memory; 4096 common words have half a million patterns.
MAX_PATTERNS = 6_000_000

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]


class Patterns:
    """Each distinct letter of a word has a bit; a pattern is a word and the bits found so far.

    Patterns are numbered `first[word] + found`. `bit[word, letter]` is 0 for a letter that is not
    in the word. `neighbours[pattern]` counts the symbols on the left of its blanks, then those on
    their right: it is all that the solver's model sees.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self.words = sorted(set(words))
        alphabets = [sorted(set(word)) for word in self.words]
        total = sum(2 ** len(alphabet) for alphabet in alphabets)
        if total > MAX_PATTERNS:
            raise UserError(
                "Cette liste a trop de mots, ou des mots trop longs : gardez-en quelques milliers, "
                "d’une quinzaine de lettres au plus."
            )
        self.distinct = np.array([len(alphabet) for alphabet in alphabets], np.int64)
        self.complete = 2**self.distinct - 1
        self.first = np.cumsum(2**self.distinct) - 2**self.distinct
        self.bit = np.zeros((len(self.words), LETTERS), np.int64)
        self.neighbours = np.zeros((total, 2 * SYMBOLS), np.uint8)
        for word, alphabet in enumerate(alphabets):
            self.bit[word, _letters(alphabet)] = 2 ** np.arange(len(alphabet))
            self._count_neighbours(word)

    def text(self, word: int, found: int) -> str:
        """The pattern as the referee writes it."""
        shown = self.bit[word, _letters(self.words[word])] & found
        return "".join(c if bit else "_" for c, bit in zip(self.words[word], shown, strict=True))

    def points(self, table: Table, patterns: Integers) -> Floats:
        """For each letter, the points of the pairs that it would make in each of the blanks."""
        by_neighbour = np.concatenate([table[:, FIRST_LETTER:], table.T[:, FIRST_LETTER:]])
        return self.neighbours[patterns].astype(np.float32) @ by_neighbour.astype(np.float32)

    def _count_neighbours(self, word: int) -> None:
        letters = _letters(self.words[word])
        found = np.arange(self.complete[word] + 1)[:, None]
        symbols = np.full((len(found), len(letters) + 2), EDGE)
        symbols[:, 1:-1] = np.where(found & self.bit[word, letters], letters + FIRST_LETTER, BLANK)
        rows, columns = np.nonzero(symbols == BLANK)
        patterns = self.first[word] + rows
        np.add.at(self.neighbours, (patterns, symbols[rows, columns - 1]), np.uint8(1))
        np.add.at(self.neighbours, (patterns, symbols[rows, columns + 1] + SYMBOLS), np.uint8(1))


def weights(points: Floats, sharpness: int) -> Floats:
    """Each letter's weight in the draw; the solver adds one so that it never divides by zero."""
    return points**sharpness + np.float32(1)


def _letters(text: Iterable[str]) -> Integers:
    return np.array([ord(letter) - ord("a") for letter in text], np.int64)
