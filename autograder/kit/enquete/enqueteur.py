"""Ajoute au verdict d’un exercice manqué la ligne, la cause et le pas-à-pas."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, cast

from ..expliquer.cas import Diagnostic, Essai
from ..expliquer.epreuve import Epreuve
from ..expliquer.pas_a_pas import volet_pas_a_pas
from ..expliquer.relecture import hors_de_la_fonction
from ..expliquer.verdict import Verdict, est_du_corrige
from ..observer.observation import Observateur
from .banc import Banc
from .enquete import Enquete
from .valeurs import variables_a_l_erreur

_SANS_CAUSE = "Suivez cet appel ligne après ligne : où s’écarte-t-il de ce que vous vouliez ?"
_REDUCTIONS_SUCCESSIVES = 6


class _Enqueteur:
    def __init__(self, observateur: Observateur) -> None:
        self._observateur = observateur

    def __getattr__(self, nom: str) -> Any:
        return getattr(self._observateur, nom)

    def expliquer(self, epreuve: Epreuve, points: float) -> Verdict:
        """Les `points` sont déjà acquis : l’explication n’y change rien."""
        # Le cas vide est le plus petit, mais rarement celui qui montre le mieux la faute.
        manques = sorted(
            epreuve.manques,
            key=lambda e: (not e.observation.trop_long, not e.visible, bool(e.cas.vides)),
        )
        banc = Banc(epreuve)
        try:
            manques = list({e.cas: e for e in (_reduire(banc, manques[0]), *manques)}.values())
            return _expliquer(banc, Enquete(banc, manques).conclure(), manques, points)
        except Exception:
            # Le juge du professeur peut buter sur le résultat d’une variante : la note reste due.
            return epreuve.constater(manques[0], points)


def avec_enquete(observateur: Observateur) -> Observateur:
    """Le même observateur, pour qui veut aussi la cause d’un échec."""
    return cast(Observateur, _Enqueteur(observateur))


def _reduire(banc: Banc, essai: Essai) -> Essai:
    """Le plus petit cas voisin qui échoue de la même façon."""
    for _ in range(0 if essai.observation.trop_long else _REDUCTIONS_SUCCESSIVES):
        try:
            voisins = essai.cas.plus_simples()
        except Exception:
            # Le tirage ou le corrigé bute sur un cas qu’il n’avait jamais rencontré.
            break
        if not voisins:
            break
        joues = (rejeu.essai for rejeu in banc.rejouer(voisins))
        pareils = (autre for autre in joues if autre.symptome == essai.symptome)
        pareil = next((autre for autre in pareils if autre.cas.vides == essai.cas.vides), None)
        if pareil is None:
            break
        essai = pareil
    return essai


def _expliquer(
    banc: Banc, diagnostic: Diagnostic | None, manques: list[Essai], points: float
) -> Verdict:
    # Sans cause, une exception a au moins une ligne à montrer.
    essai = (
        diagnostic.essai
        if diagnostic
        else min(
            manques, key=lambda e: (bool(e.cas.vides), not (e.incident or e.observation.trop_long))
        )
    )
    verdict = banc.epreuve.constater(essai, points)
    arret = essai.incident.ligne if essai.incident else None
    verdict = replace(verdict, ligne=arret, conseil=_SANS_CAUSE)
    if diagnostic:
        verdict = verdict.explique_par(diagnostic.piege, diagnostic.ligne)
        verdict = replace(verdict, retouche=diagnostic.retouche)
    trace, preuve = banc.trace(essai, verdict.ligne), list(verdict.preuve)
    if arret and arret != verdict.ligne and not est_du_corrige(arret.fichier):
        preuve.append(("Survenue dans", arret.texte.strip()))
    cites = re.findall(r"\w+", arret.texte) if arret else []
    variables = variables_a_l_erreur(banc, essai)
    valeurs = [f"{nom} = {valeur}" for nom, valeur in variables.items() if nom in cites]
    if valeurs:
        preuve.append(("À ce moment", "\n".join(valeurs)))
    return replace(
        verdict,
        preuve=tuple(preuve),
        ligne_ailleurs=hors_de_la_fonction(verdict.ligne, banc.epreuve.portrait),
        pas_a_pas=volet_pas_a_pas(trace) if trace else "",
    )
