"""Many games at once, for the builder: the rules of the kit, on arrays."""

import numpy as np

from autograder.kit.pendu.concours import ERREURS_FATALES
from autograder.pendu.record.patterns import Integers, Patterns
from autograder.pendu.record.program import LETTERS


class Games:
    """One game for each word of the list, numbered as the words are."""

    def __init__(self, patterns: Patterns) -> None:
        self.patterns = patterns
        self.found = np.zeros(len(patterns.words), np.int64)
        self.errors = np.zeros_like(self.found)
        self.untried = np.ones((len(patterns.words), LETTERS), np.bool_)

    @property
    def wins(self) -> int:
        return int((self.found == self.patterns.complete).sum())

    def unfinished(self, words: Integers | None = None) -> Integers:
        going = (self.found != self.patterns.complete) & (self.errors < ERREURS_FATALES)
        return np.flatnonzero(going) if words is None else words[going[words]]

    def shown(self, words: Integers) -> Integers:
        """The numbers of the patterns that these words show."""
        return self.patterns.first[words] + self.found[words]

    def guess(self, words: Integers, letters: Integers) -> Integers:
        """Play an untried letter in each of these games; return those in which it is wrong."""
        bits = self.patterns.bit[words, letters]
        self.untried[words, letters] = False
        self.found[words] |= bits
        self.errors[words] += bits == 0
        return words.compress(bits == 0)
