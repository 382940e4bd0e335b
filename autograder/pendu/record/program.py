"""The solver's text, and where it finds things in its data.

The data is one big integer, written as a Latin-1 string. The table of letter pairs fills its high
bits; the rest is the tape, of which any `window` bits in a row are a seed.
"""

import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from autograder.tp.errors import UserError

# The table's symbols are the characters from "_" to "z": a blank, a word's edge, then the letters.
BLANK, EDGE, FIRST_LETTER = range(3)
LETTERS = 26
SYMBOLS = FIRST_LETTER + LETTERS
POINT_BITS = 3
MAX_POINTS = 2**POINT_BITS - 1
TABLE_BYTES = SYMBOLS**2 * POINT_BITS // 8

# NUL, the line ends, Ctrl-Z (an end of file under Windows), the quote and the backslash.
FORBIDDEN_BYTES = b"\0\n\r\x1a'\\"

# D is the data, p the pattern, q its character codes between two edges, g the letters tried.
_TEXT = (
    "#coding:l1\n"
    "from random import*\n"
    "D=0\n"
    "for c in'%(data)s':D=D<<8|ord(c)\n"
    "g=()\n"
    "while'Z'<(p:=input()):\n"
    " q=96,*map(ord,p),96\n"
    " if len({*g}-{*q})<6*('_'in p):"
    "seed(p);"
    "seed(D>>int(%(tape)d/(1+(len({*p})+random())**5/%(stretch)d))&%(mask)d);"
    "g+=max(range(97,123),key=lambda c:random()/~sum("
    "D>>k*3%(table)+d&7 for a,x,b in zip(q,q[1:],q[2:])if x<96 for k in(a*28+c,c*28+b)"
    ")**%(sharpness)d-(c in g)),;"
    "print(chr(g[-1]))\n"
    " else:g=()"
)

Table = NDArray[np.int64]
"""Points for each pair of symbols, indexed by the left one, then the right one."""


@dataclass(frozen=True)
class Layout:
    """A solver of at most `size` bytes, whose seeds have `window` bits.

    A letter is drawn with a weight of its points to the power `sharpness`. The greater `stretch`,
    the more of the tape is kept for late in the game.
    """

    size: int
    window: int
    sharpness: int = 6
    stretch: int = 2200

    def __post_init__(self) -> None:
        if self.tape_bits == 0:
            raise UserError(f"Le solveur ne tient pas en {self.size} octets : accordez-lui plus.")

    @cached_property
    def tape_bits(self) -> int:
        # The text holds numbers that depend on the tape's length, hence the search.
        for tape_bytes in range(self.size - TABLE_BYTES, 0, -1):
            if len(self._text("", 8 * tape_bytes)) + TABLE_BYTES + tape_bytes <= self.size:
                return 8 * tape_bytes
        return 0

    def position(self, pattern: str) -> int:
        """The lowest bit of this pattern's seed. It only goes down as letters are found."""
        progress = len(set(pattern)) + random.Random(pattern).random()
        return int(self.tape_bits / (1 + progress**5 / self.stretch))

    def source(self, data: int) -> bytes:
        string = data.to_bytes(TABLE_BYTES + self.tape_bits // 8).decode("latin-1")
        return self._text(string, self.tape_bits).encode("latin-1")

    def _text(self, data: str, tape_bits: int) -> str:
        return _TEXT % {
            "data": data,
            "tape": tape_bits,
            "stretch": self.stretch,
            "mask": 2**self.window - 1,
            "table": tape_bits - POINT_BITS * ord("_") * (SYMBOLS + 1),
            "sharpness": self.sharpness,
        }


def draws(seed: int) -> list[float]:
    """The solver's random number for each letter: the least, divided by its weight, plays first."""
    draw = random.Random(seed).random
    return [draw() for _ in range(LETTERS)]


def pack(table: Table) -> int:
    return sum(int(points) << POINT_BITS * cell for cell, points in enumerate(table.flat))


def storable(table: Table) -> Table:
    """The table with a few cells changed by one point, so that it packs to no forbidden byte."""
    cells = table.flatten()
    for index, byte in enumerate(pack(table).to_bytes(TABLE_BYTES, "little")):
        if byte in FORBIDDEN_BYTES:
            first_cell_of_byte = -(-8 * index // POINT_BITS)
            cells[first_cell_of_byte] ^= 1
    return cells.reshape(table.shape)
