"""Un exercice manqué : l’essai à regarder, et ce qui est confié à l’enquête."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Sequence

from ..observer.observation import Appel, Observateur, Observation, Portrait
from .cas import Cas, Essai, Piege
from .incidents import nommer_incident
from .pieges_communs import TROUS_RESTANTS
from .relecture import lire_fonction, situer, trou_restant
from .syntaxe import verdict_de_syntaxe
from .verdict import Verdict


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

    @property
    def manques(self) -> list[Essai]:
        """Un exemple de l’énoncé parle mieux qu’un cas caché, un résultat faux qu’un défaut."""
        manques = [essai for essai in self.essais if not essai.reussi]
        manques = [essai for essai in manques if not essai.exact] or manques
        return sorted(
            manques, key=lambda e: (not e.observation.trop_long, not e.visible, e.cas.taille)
        )

    def verdict(self, points: float) -> Verdict:
        """La cause n’est cherchée que si l’observateur sait `expliquer`."""
        essai, arbre = self.manques[0], lire_fonction(self.portrait)
        if essai.incident and essai.incident.nature in ("SyntaxError", "IndentationError"):
            return verdict_de_syntaxe(essai.incident)
        trou = trou_restant(arbre) if arbre else None
        if trou:
            inacheve = Verdict("non_traite", 0, "La fonction n’est pas terminée.")
            verdict = self.constater(essai, points) if points else inacheve
            return verdict.explique_par(TROUS_RESTANTS, situer(trou, self.portrait))
        expliquer = getattr(self.observateur, "expliquer", None)
        return expliquer(self, points) if expliquer else self.constater(essai, points)

    def constater(self, essai: Essai, points: float) -> Verdict:
        etat, constat = "faux", "Cet essai ne donne pas le résultat attendu."
        if essai.observation.trop_long:
            etat = "trop_long"
            constat = "Cet essai ne se termine pas, ou dure beaucoup trop longtemps."
        elif essai.incident is not None:
            etat = "erreur"
            constat = f"Cet essai s’arrête sur l’erreur {nommer_incident(essai.incident)}."
        elif essai.exact:
            constat = "Le résultat est le bon, mais il reste un défaut."
        return Verdict("faux" if points else etat, points, constat, self.preuve(essai))
