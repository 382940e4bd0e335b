"""Repère dans le texte d’une fonction quelques fautes de débutant, que l’enquête confirmera."""

from __future__ import annotations

import ast
from typing import Iterator


def append_affecte(fonction: ast.FunctionDef) -> ast.stmt | None:
    """`liste = liste.append(x)`, ou `d[cle] = d[cle].append(x)`."""
    for noeud in ast.walk(fonction):
        if isinstance(noeud, ast.Assign) and isinstance(noeud.value, ast.Call):
            methode = noeud.value.func
            if isinstance(methode, ast.Attribute) and methode.attr == "append":
                meme_nom = _nom_affecte(noeud) == getattr(methode.value, "id", None)
                if meme_nom or isinstance(noeud.targets[0], ast.Subscript):
                    return noeud
    return None


def returns_du_premier_tour(fonction: ast.FunctionDef) -> list[ast.stmt]:
    """Les `return` d’une boucle qui ne peut pas faire deux tours, du dernier au premier."""
    for boucle in _boucles(fonction):
        noeuds = [noeud for instruction in boucle.body for noeud in ast.walk(instruction)]
        sauts = any(isinstance(noeud, (ast.Continue, ast.Break)) for noeud in noeuds)
        if not sauts and _sortie_certaine(boucle.body):
            sorties = [noeud for noeud in noeuds if isinstance(noeud, ast.Return)]
            return sorted(sorties, key=lambda sortie: -sortie.lineno)
    return []


def resultat_remis_a_zero(fonction: ast.FunctionDef) -> ast.stmt | None:
    """La variable renvoyée reprend sa valeur de départ à chaque tour."""
    for boucle in _boucles(fonction):
        for instruction in boucle.body:
            nom = _nom_affecte(instruction)
            if nom in _noms_renvoyes(fonction, boucle) and _est_un_depart(instruction):
                return instruction
    return None


def total_ecrase(fonction: ast.FunctionDef) -> ast.stmt | None:
    """Un total parti de 0 est remplacé à chaque tour, au lieu d’être augmenté."""
    totaux = {
        _nom_affecte(instruction)
        for instruction in fonction.body
        if isinstance(instruction, ast.Assign) and getattr(instruction.value, "value", None) == 0
    }
    for boucle in _boucles(fonction):
        for instruction in boucle.body:
            nom = _nom_affecte(instruction)
            if nom in totaux & _noms_renvoyes(fonction, boucle):
                citations = [n for n in ast.walk(boucle) if getattr(n, "id", None) == nom]
                if len(citations) == 1:
                    return instruction
    return None


def parametre_remplace(fonction: ast.FunctionDef) -> ast.stmt | None:
    """Un paramètre reçoit une valeur écrite en toutes lettres avant d’avoir servi."""
    parametres = {parametre.arg for parametre in fonction.args.args}
    for instruction in fonction.body:
        cites = [noeud.id for noeud in ast.walk(instruction) if isinstance(noeud, ast.Name)]
        if _nom_affecte(instruction) in parametres and len(cites) == 1:
            return instruction
        parametres -= set(cites)
    return None


def _boucles(fonction: ast.FunctionDef) -> Iterator[ast.For | ast.While]:
    return (noeud for noeud in ast.walk(fonction) if isinstance(noeud, (ast.For, ast.While)))


def _sortie_certaine(bloc: list[ast.stmt]) -> ast.stmt | None:
    for instruction in bloc:
        if isinstance(instruction, ast.Return):
            return instruction
        if isinstance(instruction, ast.If) and _sortie_certaine(instruction.body):
            sinon = _sortie_certaine(instruction.orelse)
            if sinon is not None:
                return sinon
    return None


def _nom_affecte(instruction: ast.stmt) -> str:
    if isinstance(instruction, ast.Assign) and isinstance(instruction.targets[0], ast.Name):
        return instruction.targets[0].id
    return ""


def _est_un_depart(instruction: ast.stmt) -> bool:
    valeur = getattr(instruction, "value", None)
    if isinstance(valeur, ast.Constant):
        return valeur.value in (0, "") and valeur.value is not False
    return (isinstance(valeur, ast.Dict) and not valeur.keys) or (
        isinstance(valeur, ast.List) and not valeur.elts
    )


def _noms_renvoyes(fonction: ast.FunctionDef, boucle: ast.stmt) -> set[str]:
    return {
        noeud.value.id
        for noeud in fonction.body
        if isinstance(noeud, ast.Return)
        and isinstance(noeud.value, ast.Name)
        and noeud.lineno > boucle.lineno
    }
