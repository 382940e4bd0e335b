"""Ce qu’un exercice manqué confie à l’enquête."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Sequence, cast

from ..observer.observation import Appel, Observateur, Observation, Portrait
from .cas import Cas, Essai, Piege


@dataclass(frozen=True)
class Epreuve:
    """Des essais, dont un au moins est manqué, et de quoi en jouer et en juger d’autres.

    `resultat` dit ce qui est jugé : la valeur `"renvoyee"`, le texte `"affiche"`, l’`"argument"`
    après l’appel, ou `"autre"` chose, dont l’enquête sait seulement si l’essai est réussi.
    """

    nom: str
    essais: Sequence[Essai]
    portrait: Portrait
    observateur: Observateur
    appel: Callable[[Cas], Appel]
    juger: Callable[[Cas, Observation, bool], Essai]
    preuve: Callable[[Essai], tuple[tuple[str, str], ...]]
    resultat: str = "renvoyee"
    pieges: Sequence[Piege] = ()
    # Tous les cas, y compris ceux qu’un essai trop long a empêché de jouer.
    cas: Sequence[Cas] = ()
    # Faux quand `attendu` n’est qu’un résultat juste parmi d’autres.
    un_seul_resultat: bool = True


class _SansEnquete:
    enquete = False

    def __init__(self, observateur: Observateur) -> None:
        self._observateur = observateur

    def __getattr__(self, nom: str) -> Any:
        return getattr(self._observateur, nom)


def sans_enquete(observateur: Observateur) -> Observateur:
    """Le même observateur, pour qui veut les points et l’essai manqué, sans chercher la cause."""
    return cast(Observateur, _SansEnquete(observateur))


def enquete_permise(observateur: Observateur) -> bool:
    return bool(getattr(observateur, "enquete", True))
