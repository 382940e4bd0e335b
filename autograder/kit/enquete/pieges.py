"""Reconnaît, dans les essais de l’élève, les pièges que son exercice a prévus."""

from __future__ import annotations

import copy
from typing import Any, Callable, Iterator, Sequence

from ..expliquer.cas import Diagnostic, Essai, Piege, identiques
from ..expliquer.epreuve import Epreuve
from ..observer.observation import Portrait


def pieges_reconnus(
    epreuve: Epreuve, manques: Sequence[Essai], dans_le_texte: bool
) -> Iterator[Diagnostic]:
    """Ceux qui se voient `dans_le_texte`, ou les autres, même si un essai lève une erreur."""
    pieges = [piege for piege in epreuve.pieges if (piege.si is not None) == dans_le_texte]
    aboutis = [essai for essai in epreuve.essais if essai.incident is None]
    for essais in (epreuve.essais, aboutis)[: 1 + (len(aboutis) < len(epreuve.essais))]:
        temoins = [essai for essai in manques if essais is not aboutis or not essai.incident]
        for piege in pieges if temoins else ():
            if _reconnu(piege, essais, epreuve.portrait):
                cites = [essai for essai in temoins if piege.code in essai.cas.pieges]
                yield Diagnostic(piege, (cites or temoins)[0])


def _reconnu(piege: Piege, essais: Sequence[Essai], portrait: Portrait) -> bool:
    exemples = [essai for essai in essais if essai.visible]
    cite = any(piege.code in essai.cas.pieges for essai in exemples)
    if not (cite or piege.imite or piege.signe or piege.si):
        return False
    try:
        return (
            (not cite or all(_annonce(piege, essai) for essai in exemples))
            and (piege.si is None or bool(piege.si(portrait)))
            and (piege.signe is None or all(piege.signe(e) for e in essais if not e.reussi))
            and (piege.imite is None or all(_imite(piege.imite, essai) for essai in essais))
        )
    except Exception:
        # Un résultat d’une forme imprévue n’est tout simplement pas ce piège.
        return False


def _annonce(piege: Piege, essai: Essai) -> bool:
    if piege.code not in essai.cas.pieges:
        return essai.exact
    return essai.incident is None and identiques(essai.obtenu, essai.cas.pieges[piege.code])


def _imite(modele: Callable[..., Any], essai: Essai) -> bool:
    try:
        prevu = modele(*copy.deepcopy(essai.arguments))
    except Exception as erreur:
        return essai.incident is not None and essai.incident.nature == type(erreur).__name__
    return essai.incident is None and identiques(essai.obtenu, prevu)
