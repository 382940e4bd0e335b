"""Les trois commandes de l’élève : `verifier`, `indice` et `bilan`."""

from __future__ import annotations

import os
import sys
import warnings
from dataclasses import replace
from typing import Any, Callable, Mapping, Sequence

from ..affichage import Vue, afficher, en_html, encadre, message
from ..enquete.enqueteur import avec_enquete
from ..expliquer.pieges_communs import CELLULE_NON_EXECUTEE
from ..expliquer.verdict import Verdict
from ..observer.observateur import ObservateurLocal
from ..observer.observation import Observateur
from .arret import echouer, est_un_script, interpreteur_ipython
from .bilan import faire_le_bilan
from .ecran import load_ipython_extension
from .exercice import Exercice, Variable
from .seance import Seance

# Le kit d’un contrôle n’en a pas.
_ENQUETE: Callable[[Observateur], Observateur] | None = avec_enquete
_DEFINITION_PLUS_BAS = replace(
    CELLULE_NON_EXECUTEE,
    cause="Quand Python arrive à cette vérification, il lui manque une définition.",
    conseil="Écrivez votre réponse, et ce dont elle se sert, au-dessus de sa vérification.",
)


class TP:
    """Les exercices d’un notebook, dans l’ordre.

    `numeros` remplace leur rang ; `lecon` cite les noms que leur fournissent les autres cellules.
    Les `facultatifs` gardent leurs points, mais l’énoncé ne les demande pas.
    Avec `controle=True`, l’élève n’a ni explication ni indice : ils attendent la correction.
    """

    def __init__(
        self,
        titre: str,
        exercices: Sequence[Exercice],
        numeros: Mapping[str, int] | None = None,
        lecon: Sequence[str] = (),
        controle: bool = False,
        facultatifs: Sequence[str] = (),
    ) -> None:
        self.titre = titre
        self.exercices = {exercice.nom: exercice for exercice in exercices}
        self.lecon = lecon
        self.controle = controle
        self.demandes = [e.nom for e in exercices if e.points and e.nom not in facultatifs]
        self._enquete = None if controle else _ENQUETE
        self.cellules_fournies: Sequence[str] = ()
        self._numeros = numeros
        self._indices_lus = dict.fromkeys(self.exercices, 0)
        for exercice in exercices:
            exercice.noms_reserves = frozenset(self.exercices)
        load_ipython_extension(interpreteur_ipython())

    def numero(self, nom: str) -> int | None:
        """Le rang parmi les exercices notés ; un défi n’en a pas."""
        if self._numeros is not None:
            return self._numeros.get(nom)
        notes = [exercice.nom for exercice in self.exercices.values() if exercice.points]
        return notes.index(nom) + 1 if nom in notes else None

    def confirmer_a_la_correction(self, *noms: str) -> None:
        """Signale les variables qui ont un contrôle caché : `verifier` ne les dira pas justes."""
        for nom in noms:
            exercice = self.exercices[nom]
            if isinstance(exercice, Variable):
                exercice.a_confirmer = True

    def fournir(self, *cellules: str) -> None:
        """Le texte des cellules dont l’élève a besoin, pour les lui rendre s’il les efface."""
        self.cellules_fournies = cellules

    def verifier(self, nom: str, **caches: Any) -> float | None:
        """Essaie votre réponse et dit ce qui ne va pas. Exemple : `verifier("signature")`."""
        espace = sys._getframe(1).f_globals
        exercice, observateur = self._trouver(nom, espace), ObservateurLocal(espace)
        if exercice is None:
            return None
        nom, prepares = exercice.nom, exercice.preparer(**caches) if caches else None
        a_la_correction = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        enquete = _ENQUETE if a_la_correction else self._enquete
        temoin = enquete(observateur) if enquete else observateur
        if a_la_correction:
            # nbgrader lit la note dans la valeur de la cellule.
            verdict = exercice.juger(temoin, prepares)
            afficher((verdict if enquete else _sans_explication(verdict)).vue(nom))
            return float(verdict.points)
        with warnings.catch_warnings():
            # Relire le code de l’élève répéterait les avertissements de Python, en rouge.
            warnings.simplefilter("ignore")
            seance = Seance(self, observateur)
            refus = seance.cellule_en_echec(nom)
            verdict = refus or seance.imputer(nom, exercice.juger(temoin, prepares))
        if est_un_script(espace) and verdict.diagnostic == CELLULE_NON_EXECUTEE.code:
            verdict = verdict.explique_par(_DEFINITION_PLUS_BAS)
        afficher((verdict if self._enquete else _sans_explication(verdict)).vue(nom))
        for rappel in seance.outils_manquants():
            afficher(rappel)
        if verdict.etat not in ("juste", "a_noter"):
            aide = exercice.indices and self._enquete
            suite = f' Un coup de pouce ? Exécutez indice("{nom}").' if aide else ""
            echouer(f"La vérification n’est pas encore réussie.{suite}", espace)
        return None

    def indice(self, nom: str) -> None:
        """Propose les indices d’un exercice, à ouvrir un par un : `indice("signature")`."""
        exercice = self._trouver(nom, sys._getframe(1).f_globals)
        if exercice is None:
            return
        nom, indices = exercice.nom, exercice.indices
        if not indices or not self._enquete:
            afficher(message("Il n’y a pas d’indice pour cet exercice."))
            return
        volets = ""
        for rang in range(len(indices), 0, -1):
            volets = (
                '<details style="margin:.2em 0"><summary style="cursor:pointer;display:list-item">'
                f"<b>Indice {rang} sur {len(indices)}</b></summary>"
                f'<div style="margin:.2em 0 .4em 1.1em">{en_html(indices[rang - 1])}</div>'
                f"{volets}</details>"
            )
        # Sans HTML, pas de volet : chaque appel dévoile un indice de plus.
        lus = self._indices_lus[nom] = min(self._indices_lus[nom] + 1, len(indices))
        lignes = [f"Indice {r + 1} sur {len(indices)} : {indices[r]}" for r in range(lus)]
        afficher(Vue(encadre(volets, "#c98a00"), "\n".join(lignes)))

    def bilan(self) -> None:
        """Refait toutes les vérifications et montre où vous en êtes."""
        observateur = ObservateurLocal(sys._getframe(1).f_globals)
        temoin = self._enquete(observateur) if self._enquete else observateur
        afficher(faire_le_bilan(Seance(self, observateur), temoin))

    def _trouver(self, nom: Any, espace: dict[str, Any]) -> Exercice | None:
        # `indice(signature)`, sans guillemets, se comprend aussi.
        cle = getattr(nom, "__name__", nom)
        if not isinstance(cle, str) or cle not in self.exercices:
            connus = ", ".join(f'"{connu}"' for connu in self.exercices)
            echouer(f"Cet exercice n’existe pas. Choisissez parmi {connus}.", espace)
            return None
        return self.exercices[cle]


def _sans_explication(verdict: Verdict) -> Verdict:
    """Ce qui se dit en contrôle : l’exemple manqué, la syntaxe, une cellule à exécuter."""
    if verdict.etat == "juste":
        return verdict
    constat = Verdict(verdict.etat, verdict.points, verdict.constat, verdict.preuve)
    if verdict.diagnostic == "erreur-de-syntaxe":
        return replace(constat, constat=f"{verdict.constat} {verdict.cause}", ligne=verdict.ligne)
    if verdict.diagnostic == CELLULE_NON_EXECUTEE.code:
        return replace(constat, constat=f"{verdict.constat} {verdict.conseil}")
    return constat
