"""Simplifie un cas tiré au hasard, sans sortir des préconditions de l’exercice.

On ne touche pas aux arguments : on rejoue le tirage du professeur en lui soufflant des choix plus
petits. Tout cas obtenu est donc un cas que ce tirage aurait pu donner.
"""

from __future__ import annotations

import functools
import random
from itertools import islice
from typing import Any, Callable, Iterator, Sequence

from .cas import Cas

_TIRAGES_PAR_REDUCTION = 60
_CAS_PAR_REDUCTION = 16


class _HasardSouffle(random.Random):
    """Reprend les choix `souffles`, puis ceux de `source`, et les note tous."""

    def __new__(cls, *arguments: Any) -> _HasardSouffle:
        return super().__new__(cls)

    def __init__(self, source: random.Random, souffles: Sequence[float] = ()) -> None:
        super().__init__(0)
        self._source = source
        self._souffles = iter(souffles)
        self.choix: list[float] = []

    def random(self) -> float:
        choix = next(self._souffles, None)
        self.choix.append(self._source.random() if choix is None else float(choix % 1))
        return self.choix[-1]

    def getrandbits(self, bits: int, /) -> int:
        return self._source.getrandbits(bits)

    def _randbelow(self, borne: int) -> int:
        choix = next(self._souffles, None)
        entier = self._source.randrange(borne) if choix is None else min(int(choix), borne - 1)
        self.choix.append(entier)
        return entier


def cas_tire(
    tirage: Callable[[random.Random], Any],
    hasard: random.Random,
    fabriquer: Callable[[Any], Cas],
) -> Cas:
    """Le cas `fabriquer(tirage(hasard))`, qui sait proposer des cas plus simples que lui."""

    def completer(arguments: Any, choix: list[float]) -> Cas:
        cas = fabriquer(arguments)
        cas.plus_simples = functools.lru_cache(None)(lambda: voisins(cas, choix))
        return cas

    def voisins(cas: Cas, choix: list[float]) -> list[Cas]:
        tires = {}
        for souffles in islice(_choix_plus_petits(choix), _TIRAGES_PAR_REDUCTION):
            souffleur = _HasardSouffle(random.Random(0), souffles)
            arguments = tirage(souffleur)
            tires[repr(arguments)] = arguments, souffleur.choix
        courts = sorted((t for t in tires if len(t) < len(repr(cas.arguments))), key=len)
        # Les plus courts réussissent souvent : il faut aussi des cas à peine réduits.
        pas = len(courts) // _CAS_PAR_REDUCTION + 1
        return [completer(*tires[texte]) for texte in courts[::pas]]

    temoin = _HasardSouffle(hasard)
    return completer(tirage(temoin), temoin.choix)


def _choix_plus_petits(choix: list[float]) -> Iterator[list[float]]:
    """Un petit entier est souvent une longueur : on le diminue, avec ou sans les choix suivants."""
    entiers = [(rang, c) for rang, c in enumerate(choix) if isinstance(c, int) and c > 0]
    for rang, valeur in entiers:
        avant, apres = choix[:rang], choix[rang + 1 :]
        for moindre in sorted({0, valeur // 2, valeur - 1}):
            yield [*avant, moindre, *apres]
        if rang < 3:
            for largeur in (1, 2):
                for debut in range(0, min(len(apres), 6 * largeur), largeur):
                    yield [*avant, valeur - 1, *apres[:debut], *apres[debut + largeur :]]
