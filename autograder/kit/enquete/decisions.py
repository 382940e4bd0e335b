"""Trouve la condition fautive en la forçant à répondre autrement, à quelques passages."""

from __future__ import annotations

import ast
from itertools import combinations
from typing import Any, Sequence

from ..expliquer.cas import Diagnostic, Essai, Piege, preciser
from ..observer.ecart import Definition
from ..observer.trace import Trace
from .banc import Banc
from .texte import Texte

MAUVAISE_DECISION = Piege(
    "mauvaise-decision",
    "Une condition qui décide mal",
    "Dans cet essai, la condition `{extrait}` est toujours {constat}. Si elle répondait le "
    "contraire {quand}, le résultat serait le bon.",
    "Regardez dans le pas-à-pas les valeurs qu’elle teste à ce moment : pose-t-elle la bonne "
    "question ?",
    "Évaluer une condition à la main, sur un exemple.",
)
_PASSAGES_FORCES, _ESSAIS_FORCES = 7, 3


def decision_fautive(banc: Banc, faux: Sequence[Essai]) -> Diagnostic | None:
    """La seule condition qui, forcée, répare chacun des plus petits essais manqués."""
    essais = [essai for essai in faux if not essai.cas.vides][:_ESSAIS_FORCES]
    trace = banc.trace(essais[0]) if essais else None
    # Un seul passage inversé change un booléen, d’où que vienne la faute.
    if trace is None or not trace.complete or isinstance(essais[0].attendu, bool):
        return None
    tests = [(t, test) for t in banc.textes[:1] for test in t.de_type(ast.If, ast.While)]
    trouvees = list(filter(None, (_cause(banc, *test, essais, trace) for test in tests)))
    return trouvees[0] if len(trouvees) == 1 and banc.budget > 0 else None


def _cause(
    banc: Banc, texte: Texte, test: Any, essais: Sequence[Essai], trace: Trace
) -> Diagnostic | None:
    ligne = texte.ligne(test)
    fois, vraie = next(((p.fois, p.vraie) for p in trace.passages if p.ligne == ligne), (0, 0))
    # Forcer une condition qui varie compense trop facilement une faute commise ailleurs.
    figee = fois > 1 and vraie in (0, fois)
    rangs = _a_inverser(banc, texte, test, essais[0], fois) if figee else ()
    if not (rangs and all(_a_inverser(banc, texte, test, e, _PASSAGES_FORCES) for e in essais[1:])):
        return None
    constat, quand = "vraie" if vraie else "fausse", _en_francais(rangs)
    piege = preciser(
        MAUVAISE_DECISION, extrait=texte.extrait(test.test), constat=constat, quand=quand
    )
    return Diagnostic(piege, essais[0], ligne)


def _a_inverser(banc: Banc, texte: Texte, test: Any, essai: Essai, fois: int) -> Sequence[int]:
    forcee = f"(bool({texte.de(test.test)}) != next(__inverses__, False))"
    retouche = texte.remplacer(test.test, forcee, MAUVAISE_DECISION, 0)
    definitions = [autre.retouchee([retouche]) for autre in banc.textes]
    passages = range(min(fois, _PASSAGES_FORCES))
    for nombre in (1, 2, 3):
        choix = list(combinations(passages, nombre))
        consignes = (f"__inverses__ = iter({[p in rangs for p in passages]})" for rangs in choix)
        variantes = [[*definitions, Definition("<décision>", 1, c)] for c in consignes]
        for rangs, rejeux in zip(choix, banc.essayer(variantes, [essai.cas])):
            if rejeux and rejeux[0].essai.exact:
                return rangs
    return ()


def _en_francais(rangs: Sequence[int]) -> str:
    *premiers, dernier = (str(rang + 1) for rang in rangs)
    if not premiers:
        return f"à son passage numéro {dernier}"
    return f"à ses passages numéro {', '.join(premiers)} et {dernier}"
