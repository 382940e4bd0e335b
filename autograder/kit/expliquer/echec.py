"""Le verdict d’un exercice manqué : l’essai à regarder, la ligne, la cause et le pas-à-pas."""

from __future__ import annotations

import re
from dataclasses import replace

from .banc import Banc, est_du_corrige
from .cas import Diagnostic, Essai
from .diagnostics import Signes
from .enquete import Enquete
from .epreuve import Epreuve, enquete_permise
from .incidents import nommer_incident
from .pas_a_pas import volet_pas_a_pas
from .reduction import essai_reduit
from .relecture import hors_de_la_fonction
from .syntaxe import verdict_de_syntaxe
from .valeurs import variables_a_l_erreur
from .verdict import Verdict

_SANS_CAUSE = "Suivez cet appel ligne après ligne : où s’écarte-t-il de ce que vous vouliez ?"


def expliquer_echec(epreuve: Epreuve, points: float) -> Verdict:
    """Les `points` sont déjà acquis : l’explication n’y change rien."""
    banc, manques = Banc(epreuve), _du_plus_simple(epreuve)
    incident = manques[0].incident
    if incident and incident.nature in ("SyntaxError", "IndentationError"):
        return verdict_de_syntaxe(incident)
    trous = Signes(banc, manques).trous()
    if trous and not points:
        inacheve = Verdict("non_traite", 0, "La fonction n’est pas terminée.")
        return inacheve.explique_par(trous.piege, trous.ligne)
    if not enquete_permise(epreuve.observateur):
        return _constater(epreuve, manques[0], points)
    try:
        manques = list({e.cas: e for e in (essai_reduit(banc, manques[0]), *manques)}.values())
        return _expliquer(banc, trous or Enquete(banc, manques).conclure(), manques, points)
    except Exception:
        # Le juge du professeur peut buter sur le résultat d’une variante : la note reste due.
        return _constater(epreuve, manques[0], points)


def _du_plus_simple(epreuve: Epreuve) -> list[Essai]:
    """Un exemple de l’énoncé parle mieux qu’un cas caché, un résultat faux qu’un autre défaut."""
    manques = [essai for essai in epreuve.essais if not essai.reussi]
    manques = [essai for essai in manques if not essai.exact] or manques
    return sorted(manques, key=lambda e: (not e.observation.trop_long, not e.visible, e.cas.taille))


def _expliquer(
    banc: Banc, diagnostic: Diagnostic | None, manques: list[Essai], points: float
) -> Verdict:
    # Sans cause, une exception a au moins une ligne à montrer.
    essai = (
        diagnostic.essai
        if diagnostic
        else min(manques, key=lambda e: e.incident is None and not e.observation.trop_long)
    )
    verdict = _constater(banc.epreuve, essai, points)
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


def _constater(epreuve: Epreuve, essai: Essai, points: float) -> Verdict:
    etat, constat = "faux", "Cet essai ne donne pas le résultat attendu."
    if essai.observation.trop_long:
        etat, constat = "trop_long", "Cet essai ne se termine pas, ou dure beaucoup trop longtemps."
    elif essai.incident is not None:
        etat, constat = (
            "erreur",
            f"Cet essai s’arrête sur l’erreur {nommer_incident(essai.incident)}.",
        )
    elif essai.exact:
        constat = "Le résultat est le bon, mais il reste un défaut."
    return Verdict("faux" if points else etat, points, constat, epreuve.preuve(essai))
