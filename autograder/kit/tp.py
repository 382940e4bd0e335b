"""Les trois commandes de l’élève : `verifier`, `indice` et `bilan`."""

from __future__ import annotations

import html
import os
import sys
from typing import Any, Sequence

from .affichage import Vue, accorder, afficher, en_html, encadre, message
from .diagnostics import preciser
from .exercice import Exercice, Redaction
from .observateur import ObservateurLocal
from .observation import Observateur
from .pieges_communs import FONCTION_APPELEE_FAUSSE
from .verdict import Verdict


class VerificationEchouee(AssertionError):
    """Fait échouer la cellule, pour Validate et nbval, sans dérouler la pile des appels."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]

    if "basthon" in sys.modules:
        # Basthon ignore la méthode précédente et déroule la pile qu’il trouve dans cet attribut.
        __traceback__ = property(lambda _: None, lambda _, pile: None)


class TP:
    """Les exercices d’un notebook, dans l’ordre."""

    def __init__(self, titre: str, exercices: Sequence[Exercice]) -> None:
        self.titre = titre
        self.exercices = {exercice.nom: exercice for exercice in exercices}
        self._indices_lus = dict.fromkeys(self.exercices, 0)
        for exercice in exercices:
            exercice.noms_reserves = frozenset(self.exercices)

    def numero(self, nom: str) -> int | None:
        """Le rang parmi les exercices notés ; un défi n’en a pas."""
        notes = [exercice.nom for exercice in self.exercices.values() if exercice.points]
        return notes.index(nom) + 1 if nom in notes else None

    def verifier(self, nom: str, **caches: Any) -> float | None:
        """Essaie votre réponse et dit ce qui ne va pas. Exemple : `verifier("signature")`."""
        exercice = self._trouver(nom)
        nom = exercice.nom
        observateur = ObservateurLocal(sys._getframe(1).f_globals)
        verdict = exercice.juger(observateur, exercice.preparer(**caches) if caches else None)
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            # nbgrader lit la note dans la valeur de la cellule.
            afficher(verdict.vue(nom))
            return float(verdict.points)
        afficher(self._imputer(nom, verdict, observateur).vue(nom))
        if verdict.etat in ("juste", "a_noter"):
            return None
        suite = f' Un coup de pouce ? Exécutez indice("{nom}").' if exercice.indices else ""
        raise VerificationEchouee(f"La vérification n’est pas encore réussie.{suite}") from None

    def indice(self, nom: str) -> None:
        """Propose les indices d’un exercice, à ouvrir un par un : `indice("signature")`."""
        exercice = self._trouver(nom)
        nom, indices = exercice.nom, exercice.indices
        if not indices:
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
        verdicts = {nom: exercice.juger(observateur) for nom, exercice in self.exercices.items()}
        notes = [e for e in self.exercices.values() if e.points and not isinstance(e, Redaction)]
        justes = sum(verdicts[exercice.nom].etat == "juste" for exercice in notes)
        resume = f"{accorder(justes, 'exercice réussi', 'exercices réussis')} sur {len(notes)}"
        provisoires = sum(verdicts[exercice.nom].provisoire for exercice in notes)
        if provisoires:
            resume += f", dont {provisoires} à confirmer"
        cases, lignes = "", [resume]
        for nom, exercice in self.exercices.items():
            signe, mot, couleur = verdicts[nom].apparence
            numero = self.numero(nom)
            titre = f"{numero}. {exercice.titre}" if numero else f"Défi : {exercice.titre}"
            bareme = accorder(exercice.points, "point") if numero else "facultatif"
            lignes.append(f"{signe} {titre} ({bareme}) : {mot}")
            cases += (
                f"<span>{en_html(titre)}</span><span>{bareme}</span>"
                f'<span><b style="color:{couleur}">{signe}</b> {mot}</span>'
            )
        grille = "display:grid;grid-template-columns:auto auto auto;gap:0 1.5em;margin:.4em 0"
        contenu = (
            f"<b>{html.escape(self.titre)} : {resume}</b> "
            f'<progress value="{justes}" max="{len(notes)}"></progress>'
            f'<div style="{grille}">{cases}</div>'
            "Ce bilan n’est pas une note : la correction essaie aussi d’autres cas."
        )
        afficher(Vue(encadre(contenu, "#3b78c4"), "\n".join(lignes)))

    def _trouver(self, nom: Any) -> Exercice:
        # `indice(signature)`, sans guillemets, se comprend aussi.
        cle = getattr(nom, "__name__", nom)
        if not isinstance(cle, str) or cle not in self.exercices:
            connus = ", ".join(f'"{connu}"' for connu in self.exercices)
            raise VerificationEchouee(f"Cet exercice n’existe pas. Choisissez parmi {connus}.")
        return self.exercices[cle]

    def _imputer(self, nom: str, verdict: Verdict, observateur: Observateur) -> Verdict:
        """Ne reproche pas à un exercice l’erreur d’une fonction précédente qu’il appelle."""
        if verdict.etat in ("juste", "non_traite"):
            return verdict
        cites = observateur.decrire(nom).noms
        for aide in list(self.exercices)[: list(self.exercices).index(nom)]:
            if aide in cites and self.exercices[aide].juger(observateur).etat != "juste":
                return verdict.explique_par(preciser(FONCTION_APPELEE_FAUSSE, aide=aide))
        return verdict
