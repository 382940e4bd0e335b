"""Lit le texte d’une fonction de l’élève."""

from __future__ import annotations

import ast
import textwrap

from ..observer.lecture import analyser
from ..observer.observation import Ligne, Portrait


def lire_fonction(portrait: Portrait) -> ast.FunctionDef | None:
    arbre = analyser(textwrap.dedent(portrait.source))
    if arbre is None:
        return None
    return next((noeud for noeud in arbre.body if isinstance(noeud, ast.FunctionDef)), None)


def situer(noeud: ast.stmt | ast.expr, portrait: Portrait) -> Ligne | None:
    if portrait.debut is None:
        return None
    texte = portrait.source.split("\n")[noeud.lineno - 1]
    return Ligne(portrait.debut.fichier, portrait.debut.numero + noeud.lineno - 1, texte)


def hors_de_la_fonction(ligne: Ligne | None, portrait: Portrait) -> bool:
    debut = portrait.debut
    if ligne is None or debut is None or not portrait.source:
        return False
    rang = ligne.numero - debut.numero
    return ligne.fichier != debut.fichier or not 0 <= rang < len(portrait.source.splitlines())


def trou_restant(fonction: ast.FunctionDef) -> ast.expr | None:
    """Des `...` qui tiennent encore la place d’une expression."""
    seuls = [noeud.value for noeud in ast.walk(fonction) if isinstance(noeud, ast.Expr)]
    for instruction in fonction.body:
        for noeud in ast.walk(instruction):
            if isinstance(noeud, ast.Constant) and noeud.value is ... and noeud not in seuls:
                return noeud
    return None
