"""Which version of a test a copy answers, from its text alone.

The statement says so first, then the module that the copy imports, and last its answers, which
may be a neighbour's.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from autograder.intake.recognition import telling_lines
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell

Lines = frozenset[str]

_MODULE = re.compile(r"\b(\w+_[A-Z]{1,2})_exercices\b")
# Fewer lines than this may be alike by chance.
_TELLING = 3


class Guess(NamedTuple):
    """The versions that the copy may answer: none if it comes from another test."""

    letters: Sequence[str]
    doubt: str = ""


class Versions:
    def __init__(self, test: Assignment) -> None:
        self._test, copies = test, {k: one.blank_copy for k, one in test.versions.items()}
        self._prose = {letter: _prose(cells) for letter, cells in copies.items()}
        self._stubs = {k: telling_lines(c for c in one if c.grade_id) for k, one in copies.items()}

    def of(self, cells: Sequence[Cell]) -> Guess:
        if not self._test.letters:
            return Guess([""])
        foreign = f"L’énoncé de cette copie n’est celui d’aucune version de {self._test.name}"
        lines, quoted = telling_lines(cells), _examples(_prose(cells))
        # Two tests may share sentences, but not their examples.
        known = max(len(quoted & prose) for prose in self._prose.values())
        if len(quoted.difference(*self._prose.values())) >= max(_TELLING, known):
            return Guess([], foreign)
        modules = {name for cell in cells for name in _MODULE.findall(cell.text)}
        imported = [letter for letter, one in self._test.versions.items() if one.stem in modules]
        letters = _likeliest(lines, self._prose, list(self._prose))
        if len(letters) == 1 and len(_examples(lines & self._prose[letters[0]])) >= _TELLING:
            if not imported or letters[0] in imported:
                return Guess(letters)
            doubt = f"Cette copie a l’énoncé de la version {letters[0]}, mais les vérifications de "
            return Guess(letters, f"{doubt}la version {imported[0]}")
        if modules and not imported:
            return Guess([], foreign)
        letters = [letter for letter in letters if letter in imported] or imported or letters
        stubs = self._stubs[letters[0]]
        if len(letters) == 1 and imported and 2 * len(lines & stubs) > len(stubs):
            return Guess(letters)
        unclear = "Cette copie ne dit pas clairement quelle est sa version"
        return Guess(_likeliest(lines, self._stubs, letters), unclear)


def _likeliest(lines: Lines, texts: Mapping[str, Lines], letters: list[str]) -> list[str]:
    """The version that has the most of these lines, then those that it does not clearly beat."""
    found = {letter: lines & texts[letter] for letter in letters}
    ranked = sorted(letters, key=lambda letter: -len(found[letter]))
    best = found[ranked[0]]
    return [k for k in ranked if len(best - found[k]) < _TELLING + 2 * len(found[k] - best)]


def _prose(cells: Iterable[Cell]) -> Lines:
    return telling_lines(cell for cell in cells if cell.kind != "code" and not cell.grade_id)


def _examples(lines: Lines) -> Lines:
    return frozenset(line for line in lines if line.startswith("assert"))
