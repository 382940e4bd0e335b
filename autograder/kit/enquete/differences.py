"""Dit en quoi un résultat diffère de celui que l’on attend, quand tous les essais s’accordent."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import Any, Sequence

from ..expliquer.cas import Diagnostic, Essai, Piege, preciser
from ..observer.observation import Ligne
from .banc import Banc

_A_REVOIR = "Comparer le résultat obtenu au résultat attendu, élément par élément."
ELEMENTS_EN_DESORDRE = Piege(
    "elements-en-desordre",
    "Les bons éléments, dans le désordre",
    "Le résultat contient les bons éléments, mais `{element}` arrive avant `{autre}`, qui devrait "
    "le précéder.",
    "Cherchez dans le pas-à-pas le moment où leur ordre se décide : selon quel critère ?",
    _A_REVOIR,
)
ELEMENTS_PERDUS = Piege(
    "elements-perdus",
    "Des éléments perdus en route",
    "Le résultat ne contient rien de trop, mais il perd des éléments : ici, il manque `{element}`.",
    "Cherchez dans le pas-à-pas le moment où cet élément aurait dû être gardé.",
    _A_REVOIR,
)
ELEMENTS_EN_TROP = Piege(
    "elements-en-trop",
    "Des éléments en trop",
    "Le résultat contient tout ce qu’il faut, mais garde des éléments de trop : ici, `{element}`.",
    "Cherchez dans le pas-à-pas le moment où cet élément aurait dû être écarté.",
    _A_REVOIR,
)
ELEMENTS_REPETES = Piege(
    "elements-repetes",
    "Des éléments répétés",
    "Des éléments figurent trop de fois dans le résultat : ici, `{element}`.",
    "Cherchez dans le pas-à-pas le moment où cet élément y entre une fois de trop.",
    _A_REVOIR,
)


def difference_commune(banc: Banc, faux: Sequence[Essai]) -> Diagnostic | None:
    pieges = [_difference(essai.obtenu, essai.attendu) for essai in faux]
    premier = pieges[0] if pieges else None
    if premier is None or not all(pieges):
        return None
    if len({piege.code for piege in pieges if piege}) > 1:
        return None
    ligne = _ligne_qui_decide(banc, premier, faux[0])
    cause = premier.cause + " Cela se joue à cette ligne." * bool(ligne)
    return Diagnostic(replace(premier, cause=cause), faux[0], ligne)


def _difference(obtenu: Any, attendu: Any) -> Piege | None:
    if type(obtenu) is not type(attendu):
        return None
    if not isinstance(obtenu, (list, tuple, set, dict)):
        return None
    if isinstance(obtenu, dict) and any(obtenu[c] != attendu[c] for c in obtenu if c in attendu):
        return None
    presents, voulus = Counter(map(repr, obtenu)), Counter(map(repr, attendu))
    manquants, superflus = list(voulus - presents), list(presents - voulus)
    if superflus and all(element in voulus for element in superflus):
        return preciser(ELEMENTS_REPETES, element=_citer(superflus[0]))
    if manquants and superflus:
        return None
    if manquants or superflus:
        piege = ELEMENTS_PERDUS if manquants else ELEMENTS_EN_TROP
        return preciser(piege, element=_citer(min(manquants or superflus)))
    if not isinstance(obtenu, (list, tuple)) or obtenu == attendu:
        return None
    element, autre = next(couple for couple in zip(obtenu, attendu) if couple[0] != couple[1])
    return preciser(ELEMENTS_EN_DESORDRE, element=_citer(repr(element)), autre=_citer(repr(autre)))


def _citer(ecrit: str) -> str:
    return (ecrit if len(ecrit) <= 60 else ecrit[:59] + "…").replace("`", "'")


def _ligne_qui_decide(banc: Banc, piege: Piege, essai: Essai) -> Ligne | None:
    """Là où l’élément cité est ajouté, retiré ou déplacé."""
    trace, cites = banc.trace(essai), piege.cause.split("`")[1::2]
    etats: dict[str, Any] = {}
    ligne = None
    for pas in trace.pas if trace and trace.total == len(trace.pas) else ():
        for variable in (v for v in pas.changes if v.texte[:1] in "[{("):
            places = [_places(element, variable.texte) for element in cites]
            etat = len(places[0]) if len(places) == 1 else all(places) and places[0] < places[1]
            avant, etats[variable.nom] = etats.get(variable.nom, 0), etat
            change = etat < avant if piege.code == ELEMENTS_PERDUS.code else etat > avant
            ligne = pas.ligne if change and pas.issue == "" else ligne
    if ligne is None and trace and trace.retour and piege.code == ELEMENTS_EN_DESORDRE.code:
        return trace.retour if re.search(r"\b(sorted|set|reversed)\(", trace.retour.texte) else None
    return ligne


def _places(element: str, texte: str) -> list[int]:
    return [m.start() for m in re.finditer(rf"(?<![\w.-]){re.escape(element)}(?![\w.])", texte)]
