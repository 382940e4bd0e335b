"""Les causes que l’on tire du déroulement d’un essai, quand aucune retouche n’a suffi."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator, Sequence

from ..expliquer.cas import Diagnostic, Essai, Piege, preciser
from .banc import Banc
from .fautes import (
    APPEL_NON_FAIT,
    COMPARAISON_DE_TYPES,
    COMPARAISON_INCOMPLETE,
    COMPARAISON_POUR_AFFECTATION,
    LIGNE_APRES_RETURN,
    MODIFIEE_EN_BOUCLE,
    RESULTAT_NONE,
    RESULTAT_PERDU,
)
from .retouches_expressions import METHODES_SANS_RESULTAT
from .texte import Texte, nom_appele

BOUCLE_SANS_TOUR = Piege(
    "boucle-sans-tour",
    "Une boucle qui ne fait aucun tour",
    "Dans cet essai, cette boucle ne fait aucun tour : ce qu’elle contient n’est pas exécuté.",
    "Regardez ce qu’elle parcourt, ou ce que vaut sa condition, au moment d’y entrer.",
    "Les bornes d’un parcours ; la condition d’entrée dans une boucle.",
)
LIGNE_SANS_EFFET = Piege(
    "ligne-sans-effet",
    "Une ligne qui ne fait rien",
    "Dans une fonction, écrire `{extrait}` seul sur une ligne ne fait rien : cette valeur n’est ni "
    "rangée, ni affichée, ni renvoyée.",
    "Que devait devenir cette valeur ?",
    "Distinguer une expression, qui a une valeur, et une instruction, qui agit.",
)
VARIABLE_APRES_SA_BOUCLE = Piege(
    "variable-apres-sa-boucle",
    "Une variable de boucle lue après sa boucle",
    "Cette ligne lit `{nom}` après la fin de sa boucle : c’est toujours sa valeur du dernier tour, "
    "quoi que la boucle ait trouvé.",
    "Ce que la boucle trouve doit être rangé dans une autre variable, au moment où elle le trouve.",
    "Une variable de boucle change à chaque tour, et garde ensuite sa dernière valeur.",
)
REPONSE_CONSTANTE = Piege(
    "reponse-constante",
    "Toujours la même réponse",
    "La fonction renvoie `{valeur}` dans tous les essais, quels que soient ses arguments.",
    "Remontez depuis le `return` : à quel moment les arguments devraient-ils changer la réponse ?",
    "Le résultat d’une fonction dépend de ses paramètres.",
)
_VALEURS_SEULES = (ast.Name, ast.Subscript, ast.List, ast.Tuple)
_SANS_EFFET = frozenset(
    "sorted reversed list tuple set str int float len sum min max abs round upper lower strip "  # noqa: SIM905
    "replace split join copy count index".split()
)


class Constats:
    """Chaque méthode regarde une chose dans les essais manqués, rangés du plus simple au moins."""

    def __init__(self, banc: Banc, manques: Sequence[Essai]) -> None:
        self._banc, self._manques = banc, manques
        self._essais = banc.epreuve.essais

    def maladresse(self) -> Diagnostic | None:
        """Une écriture qui ne fait jamais ce que l’on croit, et qu’un essai manqué traverse."""
        for texte in self._banc.textes_de_la_cellule:
            for piege, noeud in _maladresses(texte):
                for essai in self._manques[:3]:
                    plausible = _va_avec(piege, essai, texte.parents[noeud])
                    if plausible and self._banc.passe_par(essai, texte.ligne(noeud)):
                        cite = texte.preciser(piege, noeud)
                        return Diagnostic(cite, essai, texte.ligne(noeud))
        return None

    def boucle_sans_tour(self) -> Diagnostic | None:
        essais = [essai for essai in self._manques if not (essai.cas.vides or essai.incident)][:4]
        for texte in self._banc.textes[:1] if essais[1:] else ():
            for boucle in texte.de_type(ast.For, ast.While):
                entete, corps = texte.ligne(boucle), texte.ligne(boucle.body[0])
                atteinte = all(self._banc.passe_par(essai, entete) for essai in essais)
                if atteinte and not any(self._banc.passe_par(essai, corps) for essai in essais):
                    return Diagnostic(BOUCLE_SANS_TOUR, essais[0], entete)
        return None

    def variable_apres_sa_boucle(self) -> Diagnostic | None:
        essai = next((e for e in self._manques if not e.cas.vides), None)
        for texte in self._banc.textes[:1]:
            for nom in _lectures_apres_la_boucle(texte):
                if essai and self._banc.passe_par(essai, texte.ligne(nom)):
                    piege = preciser(VARIABLE_APRES_SA_BOUCLE, nom=nom.id)
                    return Diagnostic(piege, essai, texte.ligne(nom))
        return None

    def reponse_constante(self) -> Diagnostic | None:
        essai, obtenus = self._manques[0], {repr(e.obtenu) for e in self._essais}
        varies = len({repr(e.attendu) for e in self._essais}) > 1 and len(self._essais) > 2
        trace = self._banc.trace(essai)
        if not varies or len(obtenus) > 1 or any(e.incident for e in self._essais):
            return None
        if trace is None or trace.retour is None or len(repr(essai.obtenu)) > 60:
            return None
        # Si le `return` ne fait que rendre une variable, la faute est plus haut.
        rendue = re.search(r"return\s+(?!True|False|None)[^\W\d]\w*\s*(#|$)", trace.retour.texte)
        piege = preciser(REPONSE_CONSTANTE, valeur=obtenus.pop())
        return Diagnostic(piege, essai, None if rendue else trace.retour)


def _lectures_apres_la_boucle(texte: Texte) -> Iterator[Any]:
    """La boucle trie ses éléments par un test, va jusqu’au bout, et sa variable sert ensuite."""
    for boucle in texte.de_type(ast.For):
        memes = [n for n in texte.de_type(ast.Name) if n.id == getattr(boucle.target, "id", "")]
        ecrite_ailleurs = sum(isinstance(nom.ctx, ast.Store) for nom in memes) > 1
        quittee = texte.de_type(ast.Break, ast.Return, dans=boucle)
        if texte.de_type(ast.If, dans=boucle) and not (ecrite_ailleurs or quittee):
            yield from (nom for nom in memes if nom.lineno > boucle.end_lineno)


def _va_avec(piege: Piege, essai: Essai, parent: Any) -> bool:
    """Une exception ne s’explique que par ce qui peut l’avoir causée."""
    detail = essai.incident.detail if essai.incident else ""
    if piege is RESULTAT_NONE:
        visible = "None" in repr(essai.obtenu) or isinstance(parent, ast.Compare)
        return "NoneType" in detail or (visible and not essai.incident)
    if piege is APPEL_NON_FAIT:
        seul = isinstance(parent, ast.Expr) and not essai.incident
        return seul or "builtin_function_or_method" in detail + repr(essai.obtenu)
    return essai.incident is None or piege is COMPARAISON_POUR_AFFECTATION


def _maladresses(texte: Texte) -> Iterator[tuple[Piege, Any]]:
    for test in texte.de_type(ast.If):
        for sortie, suivante in zip(test.body, test.body[1:]):
            calcule = isinstance(suivante, (ast.Assign, ast.AugAssign, ast.If, ast.For, ast.While))
            if isinstance(sortie, ast.Return) and calcule:
                yield LIGNE_APRES_RETURN, sortie
    for noeud in texte.de_type(ast.expr):
        parent, nom = texte.parents[noeud], nom_appele(noeud)
        seul = isinstance(parent, ast.Expr)
        if seul and isinstance(noeud, ast.Compare) and isinstance(noeud.ops[0], ast.Eq):
            yield COMPARAISON_POUR_AFFECTATION, noeud
        elif texte.compare_sans_espoir(noeud):
            yield COMPARAISON_DE_TYPES, noeud
        elif seul and (nom in _SANS_EFFET or isinstance(noeud, ast.BinOp)):
            yield RESULTAT_PERDU, noeud
        elif seul and (isinstance(noeud, _VALEURS_SEULES) or texte.de(noeud) in ("True", "False")):
            yield LIGNE_SANS_EFFET, noeud
        elif not seul and nom in METHODES_SANS_RESULTAT and isinstance(noeud.func, ast.Attribute):
            yield RESULTAT_NONE, noeud
        elif isinstance(noeud, ast.Attribute) and getattr(parent, "func", None) is not noeud:
            if any(hasattr(nature, noeud.attr) for nature in (list, dict, str)):
                yield APPEL_NON_FAIT, noeud
        elif isinstance(noeud, ast.BoolOp) and isinstance(noeud.values[0], ast.Compare):
            if isinstance(noeud.values[1], (ast.Constant, ast.List, ast.Tuple)):
                yield COMPARAISON_INCOMPLETE, noeud
        elif isinstance(parent, ast.For) and parent.iter is noeud and _modifie(texte, parent):
            yield MODIFIEE_EN_BOUCLE, noeud


def _modifie(texte: Texte, boucle: ast.For) -> bool:
    """La boucle retire ou ajoute des éléments à ce qu’elle parcourt, et ne s’arrête pas là."""
    appels = [a for a in texte.de_type(ast.Call, dans=boucle) if isinstance(a.func, ast.Attribute)]
    return not texte.de_type(ast.Break, ast.Return, dans=boucle) and any(
        appel.func.attr in ("remove", "pop", "append", "insert")
        and texte.de(appel.func.value) == texte.de(boucle.iter)
        for appel in appels
    )
