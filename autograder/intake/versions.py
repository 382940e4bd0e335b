"""Which version of a test a copy answers, from its text alone.

The statement says so first, then the module that the copy imports, and last its answers, which
may be a neighbour's.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from autograder.intake.recognition import Fingerprint
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell

Lines = frozenset[str]

_MODULE = re.compile(r"\b(\w+_[A-Z]{1,2})_exercices\b")
# Fewer lines than this may be alike by chance.
_TELLING = 3


@dataclass(frozen=True)
class Guess:
    """The versions that the copy may answer: none if it comes from another test."""

    letters: tuple[str, ...]
    doubt: str = ""


class Versions:
    def __init__(self, test: Assignment) -> None:
        self._name, versions = test.name, test.versions
        statements = {letter: one.blank_copy for letter, one in versions.items()}
        self._letters = {one.stem: letter for letter, one in versions.items()}
        self._prose = {letter: _prose(cells) for letter, cells in statements.items()}
        self._stubs = {
            letter: _lines(cell for cell in cells if cell.grade_id)
            for letter, cells in statements.items()
        }

    @property
    def foreign(self) -> str:
        return f"L’énoncé de cette copie n’est celui d’aucune version de {self._name}."

    def of(self, cells: Sequence[Cell]) -> Guess:
        lines, quoted = _lines(cells), _examples(_prose(cells))
        # Two tests may share sentences, but not their examples.
        known = max(len(quoted & prose) for prose in self._prose.values())
        if len(quoted.difference(*self._prose.values())) >= max(_TELLING, known):
            return Guess(())
        modules = {name for cell in cells for name in _MODULE.findall(cell.text)}
        imported = [letter for stem, letter in self._letters.items() if stem in modules]
        letters = _likeliest(lines, self._prose, list(self._prose))
        if len(letters) == 1 and len(_examples(lines & self._prose[letters[0]])) >= _TELLING:
            return self._by_its_statement(letters[0], imported)
        if modules and not imported:
            return Guess(())
        letters = [letter for letter in letters if letter in imported] or imported or letters
        stubs = self._stubs[letters[0]]
        if len(letters) == 1 and imported and 2 * len(lines & stubs) > len(stubs):
            return Guess(tuple(letters))
        letters = _likeliest(lines, self._stubs, letters)
        return Guess(tuple(letters), "Cette copie ne dit pas clairement quelle est sa version")

    def _by_its_statement(self, letter: str, imported: list[str]) -> Guess:
        if not imported or letter in imported:
            return Guess((letter,))
        doubt = f"Cette copie a l’énoncé de la version {letter}, mais les vérifications de la "
        return Guess((letter,), f"{doubt}version {imported[0]}")


def _likeliest(lines: Lines, texts: Mapping[str, Lines], letters: list[str]) -> list[str]:
    """The version that has the most of these lines, then those that it does not clearly beat."""
    found = {letter: lines & texts[letter] for letter in letters}
    ranked = sorted(letters, key=lambda letter: -len(found[letter]))
    best = found[ranked[0]]
    return [
        letter
        for letter in ranked
        if len(best - found[letter]) < _TELLING + 2 * len(found[letter] - best)
    ]


def _lines(cells: Iterable[Cell]) -> Lines:
    return Fingerprint.of("", list(cells)).lines


def _prose(cells: Iterable[Cell]) -> Lines:
    return _lines(cell for cell in cells if cell.kind != "code" and not cell.grade_id)


def _examples(lines: Lines) -> Lines:
    return frozenset(line for line in lines if line.startswith("assert"))
