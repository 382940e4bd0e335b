"""Ce qu’un échec doit au reste du notebook : cellule oubliée ou effacée, fonction fausse."""

from __future__ import annotations

import html
from dataclasses import replace
from functools import cached_property
from typing import Any, Iterator, Protocol, Sequence

from ..affichage import Vue, encadre
from ..expliquer.cas import preciser
from ..expliquer.pieges_communs import CELLULE_NON_EXECUTEE, FONCTION_APPELEE_FAUSSE
from ..expliquer.verdict import Verdict
from ..observer.observateur import ObservateurLocal
from .arret import est_un_script
from .copie import cellules_enregistrees, texte_enregistre
from .exercice import Exercice
from .historique import Historique, noms_de_la_cellule

# Ce que renvoie une fonction appelée ne peut pas en être la cause.
_FAUTES_BIEN_A_SOI = frozenset(
    "comparaison-pour-affectation constante-mal-ecrite erreur-de-syntaxe "  # noqa: SIM905
    "input-dans-fonction nom-inconnu nombre-d-arguments nombre-de-parametres return-dans-boucle "
    "variable-masque-fonction variable-non-initialisee".split()
)


class Enonce(Protocol):
    """Ce qu’une séance lit d’un TP."""

    titre: str
    exercices: dict[str, Exercice]
    demandes: list[str]
    lecon: Sequence[str]
    cellules_fournies: Sequence[str]

    def numero(self, nom: str) -> int | None: ...


class Seance:
    """Le notebook de l’élève, au moment d’une vérification ou d’un bilan."""

    def __init__(self, tp: Enonce, observateur: ObservateurLocal) -> None:
        self.tp, self.observateur, self.espace = tp, observateur, observateur.espace
        self.historique = Historique(self.espace, tp.exercices)
        self._verdicts: dict[str, Verdict] = {}

    @cached_property
    def cellules(self) -> dict[str, Any]:
        script = est_un_script(self.espace)
        return {} if script else cellules_enregistrees(self.espace, self.tp.exercices)

    def verdict(self, nom: str) -> Verdict:
        """Sans enquête, et une seule fois."""
        if nom not in self._verdicts:
            self._verdicts[nom] = self.tp.exercices[nom].juger(self.observateur)
        return self._verdicts[nom]

    def cellule_en_echec(self, nom: str) -> Verdict | None:
        """La dernière version de la réponse, ou d’une fonction écrite pour elle, est refusée."""
        exercices, historique = self.tp.exercices, self.historique
        nom = exercices[nom].defini if nom in exercices else nom
        cites = self.observateur.decrire(nom).noms
        aides = [n for n in cites if n not in exercices and n not in self.tp.lecon]
        # Un nom de méthode, ou de variable d’essai, ne désigne pas une fonction de l’élève.
        aides = [n for n in aides if f"def {n}" in (historique.derniere_cellule(n) or "")]
        return next(filter(None, map(historique.definition_manquee, [nom, *aides])), None)

    def a_executer(self, nom: str) -> list[str]:
        """Les noms du TP dont cette réponse se sert, et que Python ne connaît pas."""
        cites = set(self._cites(nom)) - set(self.espace)
        definis = [n for n, exercice in self.tp.exercices.items() if exercice.defini == n]
        return [autre for autre in (*self.tp.lecon, *definis) if autre in cites]

    def aide_fausse(self, nom: str) -> str | None:
        """La première des réponses précédentes dont celle-ci se sert, et qui n’est pas juste."""
        noms, cites = list(self.tp.exercices), self._cites(nom)
        aides = (aide for aide in noms[: noms.index(nom)] if aide in cites)
        return next((a for a in aides if self.verdict(a).etat not in ("juste", "a_noter")), None)

    def imputer(self, nom: str, verdict: Verdict) -> Verdict:
        """Ne reproche pas à un exercice une cellule non exécutée, ni l’erreur d’un précédent."""
        if verdict.etat in ("juste", "non_traite"):
            return verdict
        absents = self.a_executer(nom)
        if absents:
            echecs = filter(None, map(self.cellule_en_echec, absents))
            return next(echecs, None) or self._verdict_d_attente(absents)
        aide = self.aide_fausse(nom)
        sienne = verdict.diagnostic in _FAUTES_BIEN_A_SOI and not verdict.ligne_ailleurs
        if aide is None or sienne:
            return verdict
        # Une retouche de cette réponse-ci n’a pu que compenser l’autre erreur.
        verdict = verdict if verdict.ligne_ailleurs else replace(verdict, ligne=None)
        return verdict.explique_par(preciser(FONCTION_APPELEE_FAUSSE, aide=aide))

    def outils_manquants(self) -> Iterator[Vue]:
        """La cellule qui importe les activités, si elle n’a pas été exécutée."""
        connus = {*self.espace} - {"verifier", "indice", "bilan"}
        for cellule in () if est_un_script(self.espace) else self.tp.cellules_fournies:
            if "_activites import" in cellule and not noms_de_la_cellule(cellule) & connus:
                phrase = f"Les activités ne sont pas chargées. {self._ou_la_trouver(cellule)}"
                volet = f"<summary>{phrase}</summary><pre>{html.escape(cellule)}</pre>"
                yield Vue(encadre(f"<details>{volet}</details>", "#c98a00"), f"{phrase}\n{cellule}")

    def _cites(self, nom: str) -> tuple[str, ...]:
        return self.observateur.decrire(self.tp.exercices[nom].defini).noms

    def _a_disparu(self, cellule: str) -> bool:
        noms = noms_de_la_cellule(cellule)
        enregistrees = map(texte_enregistre, self.cellules.values())
        return bool(self.cellules) and all(noms - noms_de_la_cellule(t) for t in enregistrees)

    def _ou_la_trouver(self, cellule: str) -> str:
        if self._a_disparu(cellule):
            return "Leur cellule a disparu du notebook : recopiez celle-ci, puis exécutez-la."
        return "Exécutez leur cellule, au début du notebook ; si elle a disparu, recopiez celle-ci."

    def _verdict_d_attente(self, absents: Sequence[str]) -> Verdict:
        fournies = {
            nom: cellule
            for cellule in reversed(self.tp.cellules_fournies)
            for nom in absents
            if nom in noms_de_la_cellule(cellule)
        }
        cause = (
            "Quand le noyau redémarre ou que le notebook est rouvert, Python oublie tout : il ne "
            "connaît que les cellules exécutées depuis."
        )
        conseil = f"Exécutez {self._les_cellules(absents)}, puis relancez la vérification."
        disparus = [nom for nom, cellule in fournies.items() if self._a_disparu(cellule)]
        if disparus:
            cause = f"La cellule qui définit `{disparus[0]}` a disparu du notebook."
            conseil = "Recopiez son texte, donné ci-dessus, dans une cellule, et exécutez-la."
        elif fournies:
            conseil += " Si une cellule du cours a disparu, recopiez son texte, donné ci-dessus."
        preuve = tuple(("Cellule du cours", texte) for texte in dict.fromkeys(fournies.values()))
        constat = "Il manque à Python une partie de ce dont votre réponse se sert."
        piege = replace(CELLULE_NON_EXECUTEE, cause=cause, conseil=conseil)
        return Verdict("erreur", 0, constat, preuve).explique_par(piege)

    def _les_cellules(self, noms: Sequence[str]) -> str:
        lieux = []
        for nom in noms:
            numero = self.tp.numero(nom) if nom in self.tp.exercices else None
            exercice = f"exercice {numero}" if numero else "défi"
            lieux.append(f"`{nom}` ({'dans le cours' if nom in self.tp.lecon else exercice})")
        liste = " et ".join(filter(None, [", ".join(lieux[:-1]), lieux[-1]]))
        return f"les cellules de {liste}" if lieux[1:] else f"la cellule de {liste}"
