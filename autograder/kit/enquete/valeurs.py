"""Précise une cause avec les valeurs qu’avaient les variables quand l’appel s’est arrêté."""

from __future__ import annotations

import ast
import contextlib
from dataclasses import replace
from typing import Any

from ..expliquer.cas import Essai, Piege
from ..expliquer.relecture import hors_de_la_fonction
from ..observer.observation import Ligne
from .banc import Banc
from .retouches_expressions import indice_de
from .texte import Texte, nom_appele

_SANS_VALEUR = (ValueError, SyntaxError, TypeError, LookupError, RecursionError, MemoryError)


def variables_a_l_erreur(banc: Banc, essai: Essai) -> dict[str, str]:
    """Écrites comme en Python. On ne les connaît que dans le premier appel de la fonction."""
    arret, epreuve = essai.incident.ligne if essai.incident else None, banc.epreuve
    trace = banc.trace(essai)
    if arret is None or trace is None or hors_de_la_fonction(arret, epreuve.portrait):
        return {}
    if any(pas.issue == "appelle" and pas.detail == epreuve.nom for pas in trace.pas):
        return {}
    return {variable.nom: variable.texte for variable in trace.variables}


def avec_la_position_absente(piege: Piege, banc: Banc, essai: Essai) -> Piege:
    """Cite l’accès qui sort de sa séquence, s’il est le seul de sa ligne."""
    variables, causes = variables_a_l_erreur(banc, essai), set()
    for texte in banc.textes[:1] if variables and essai.incident else ():
        for acces in texte.de_type(ast.Subscript):
            if essai.incident and _meme_ligne(texte.ligne(acces), essai.incident.ligne):
                with contextlib.suppress(*_SANS_VALEUR):
                    causes |= _depassement(texte, acces, variables)
    return replace(piege, cause=causes.pop()) if len(causes) == 1 else piege


def avec_la_condition_immobile(piege: Piege, banc: Banc, essai: Essai, ligne: Ligne) -> Piege:
    """Cite la condition de cette boucle `while`, si ses variables ne changent plus."""
    trace = banc.trace(essai)
    tours = [pas.rang for pas in trace.pas if pas.ligne == ligne] if trace else []
    if trace is None or len(tours) < 2:
        return piege
    dernier_tour = [pas for pas in trace.pas if tours[-2] < pas.rang <= tours[-1]]
    changees = {variable.nom for pas in dernier_tour for variable in pas.changes}
    # Une longue valeur n’est relevée qu’en partie : elle peut changer sans que cela se voie.
    connues = {v.nom for v in trace.variables if "…" not in v.texte and "<" not in v.texte}
    for texte in banc.textes[:1] if len(dernier_tour) == tours[-1] - tours[-2] else ():
        for boucle in (b for b in texte.de_type(ast.While) if _meme_ligne(texte.ligne(b), ligne)):
            citees = {nom.id for nom in texte.de_type(ast.Name, dans=boucle.test)} - {"len"}
            if citees and citees <= connues - changees:
                cause = (
                    f"La condition `{texte.extrait(boucle.test)}` reste vraie : d’un tour à "
                    "l’autre, aucune de ses variables ne change plus."
                )
                return replace(piege, cause=cause)
    return piege


def _meme_ligne(ligne: Ligne, autre: Ligne | None) -> bool:
    return autre is not None and (ligne.fichier, ligne.numero) == (autre.fichier, autre.numero)


def _depassement(texte: Texte, acces: ast.Subscript, variables: dict[str, str]) -> set[str]:
    sequence, position = (_valeur_de(n, variables) for n in (acces.value, indice_de(acces)))
    if not isinstance(sequence, (list, tuple, str)) or -len(sequence) <= position < len(sequence):
        return set()
    tailles = {0: "est vide", 1: "n’a qu’un élément"}
    taille = tailles.get(len(sequence), f"n’a que {len(sequence)} éléments")
    table, indice = texte.extrait(acces.value), texte.extrait(indice_de(acces))
    cause = (
        f"`{texte.extrait(acces)}` demande la position {position}, alors que `{table}` {taille}."
    )
    boucles = (b for b in texte.ancetres(acces) if isinstance(b, ast.For))
    if any((texte.de(b.target), texte.de(b.iter)) == (indice, table) for b in boucles):
        cause += f" Dans cette boucle, `{indice}` est un élément, et non une position."
    return {cause}


def _valeur_de(noeud: Any, variables: dict[str, str]) -> Any:
    """Calcule une position ou une séquence, sans exécuter le code de l’élève."""
    if isinstance(noeud, ast.Name):
        return ast.literal_eval(variables[noeud.id])
    if isinstance(noeud, ast.Subscript):
        return _valeur_de(noeud.value, variables)[_valeur_de(indice_de(noeud), variables)]
    if nom_appele(noeud) == "len":
        return len(_valeur_de(noeud.args[0], variables))
    if isinstance(noeud, ast.BinOp) and isinstance(noeud.op, (ast.Add, ast.Sub)):
        gauche, droite = _valeur_de(noeud.left, variables), _valeur_de(noeud.right, variables)
        return gauche + droite if isinstance(noeud.op, ast.Add) else gauche - droite
    return ast.literal_eval(noeud)
