"""Lit le code de l’élève sans l’exécuter : son texte, son arbre, les noms qu’il cite."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import tokenize
import warnings
from types import CodeType, FunctionType
from typing import Any, Sequence

from .observation import Ligne


def analyser(texte: str) -> ast.Module | None:
    """L’arbre d’un texte, s’il est correct, sans répéter les avertissements de Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(texte)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@functools.lru_cache(maxsize=1024)
def forme_de(texte: str) -> str:
    """Ce qui reste d’un texte sans ses commentaires, ses espaces et ses parenthèses inutiles."""
    arbre = analyser(texte)
    return ast.dump(arbre) if arbre else "".join(texte.split())


def ligne_de(fichier: str, numero: int) -> Ligne:
    return Ligne(fichier, numero, linecache.getline(fichier, numero).rstrip()[:300])


def bloc_de(fichier: str, numero: int) -> str:
    # `inspect.getsource` ferait de même, après avoir fouillé tous les modules chargés.
    return _premier_bloc(tuple(linecache.getlines(fichier)[numero - 1 :]))


@functools.lru_cache(maxsize=64)
def _premier_bloc(lignes: tuple[str, ...]) -> str:
    try:
        return "".join(inspect.getblock(list(lignes))) if lignes else ""
    except (SyntaxError, tokenize.TokenError, IndexError):
        return ""


def arbre_du_bloc(texte: str, numero: int) -> Any:
    """La première instruction d’un texte qui commence à la ligne `numero`, ou `None`."""
    # Une chaîne collée à la marge empêcherait de désindenter une méthode.
    indente = texte[:1].isspace()
    arbre: Any = analyser("if 1:\n" * indente + texte)
    if not (arbre and arbre.body):
        return None
    ast.increment_lineno(arbre, numero - 1 - indente)
    return arbre.body[0].body[0] if indente else arbre.body[0]


def definition_de(code: CodeType) -> Any:
    return arbre_du_bloc(bloc_de(code.co_filename, code.co_firstlineno), code.co_firstlineno)


def fonctions_de(objet: Any, espace: dict[str, Any]) -> list[FunctionType]:
    """Celles que l’élève a écrites : l’objet lui-même, ses méthodes, ou ce qu’il décore."""
    parties = [objet] if callable(objet) else []
    if isinstance(objet, type):
        parties = [partie for classe in objet.__mro__ for partie in vars(classe).values()]
    for lien in ("__func__", "fget", "__wrapped__"):
        parties += [getattr(p, lien, None) for p in parties if p is not None]
    parties += [v for p in parties if isinstance(p, FunctionType) for v in valeurs_captees(p)]
    return [p for p in parties if isinstance(p, FunctionType) and p.__globals__ is espace]


def valeurs_captees(fonction: FunctionType) -> list[Any]:
    return [case.cell_contents for case in fonction.__closure__ or () if "empty" not in repr(case)]


def codes_imbriques(code: CodeType) -> list[CodeType]:
    codes = [code]
    for parent in codes:
        codes.extend(enfant for enfant in parent.co_consts if isinstance(enfant, CodeType))
    return codes


def noms_cites(espace: dict[str, Any], racines: Sequence[str]) -> list[str]:
    """Par ces fonctions ou ces classes, et par toutes celles dont elles se servent."""
    cites: list[str] = []
    a_lire = list(racines)
    for nom in a_lire:
        for fonction in fonctions_de(espace.get(nom), espace):
            for code in codes_imbriques(fonction.__code__):
                nouveaux = [cite for cite in code.co_names if cite not in cites]
                cites += nouveaux
                a_lire += nouveaux
    return cites
