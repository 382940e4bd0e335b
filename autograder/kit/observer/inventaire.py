"""Ce dont se sert une fonction de l’élève, avec toutes celles qu’elle appelle."""

from __future__ import annotations

import ast
import builtins
import dis
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any, Iterator

from .lecture import definition_de, fonctions_de, ligne_de
from .observateur import ObservateurLocal
from .observation import Ligne

_TOURNURES: dict[type, tuple[str, ...]] = {
    ast.For: ("for", "boucle"),
    ast.While: ("while", "boucle"),
    ast.comprehension: ("for", "boucle", "compréhension"),
    ast.If: ("if",),
    ast.IfExp: ("if",),
    ast.Break: ("break",),
    ast.Continue: ("continue",),
    ast.Try: ("try",),
    ast.Assert: ("assert",),
    ast.Lambda: ("lambda",),
    ast.Global: ("global",),
    ast.Slice: ("tranche",),
    ast.In: ("in",),
    ast.NotIn: ("in",),
    ast.Add: ("+",),
    ast.Sub: ("-",),
    ast.Mult: ("*",),
    ast.Div: ("/",),
    ast.FloorDiv: ("//",),
    ast.Mod: ("%",),
    ast.Pow: ("**",),
}
TOURNURES_CONNUES = frozenset(mot for mots in _TOURNURES.values() for mot in mots)


def inventorier(observateur: ObservateurLocal, nom: str) -> list[tuple[str, Ligne]]:
    """Des noms (`max`), des méthodes (`.sort`) et des tournures (`while`), avec leur ligne.

    Les fonctions de l’élève sont notées `def nom`. Sans son texte, une fonction est notée `?`.
    """
    espace = observateur.espace
    fonctions = fonctions_de(espace.get(nom), espace)
    trouves: dict[str, Ligne] = {}
    if not fonctions:
        # `maximum = max`
        trouves[str(getattr(espace.get(nom), "__name__", ""))] = Ligne("", 1, "")
    for fonction in fonctions:
        code = fonction.__code__
        for mot, numero in [*_noms_employes(code, espace, fonctions), *_tournures(code)]:
            trouves.setdefault(mot, ligne_de(code.co_filename, numero))
    return list(trouves.items())


def _noms_employes(
    code: CodeType, espace: dict[str, Any], fonctions: list[FunctionType]
) -> Iterator[tuple[str, int]]:
    """Ajoute à `fonctions` celles de l’élève qu’il rencontre."""
    debuts, numero = dict(dis.findlinestarts(code)), code.co_firstlineno
    modules: list[Any] = []
    for instruction in dis.get_instructions(code):
        numero, mot = debuts.get(instruction.offset) or numero, instruction.argval
        if isinstance(mot, CodeType):
            yield from _noms_employes(mot, espace, fonctions)
        elif instruction.opname in ("IMPORT_NAME", "IMPORT_FROM"):
            modules.append(sys.modules.get(mot))
            yield mot, numero
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            yield f".{mot}", numero
            if any(hasattr(module, mot) for module in modules):
                yield mot, numero
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            objet = espace.get(mot, getattr(builtins, mot, None))
            siennes = fonctions_de(objet, espace)
            fonctions.extend(f for f in siennes if f not in fonctions)
            if siennes:
                yield f"def {mot}", numero
            elif callable(objet) or isinstance(objet, ModuleType):
                modules += [objet] if isinstance(objet, ModuleType) else []
                # Un alias, comme `trier = sorted`, ne cache rien.
                vrai_nom = str(getattr(objet, "__name__", mot))
                methode = "." if hasattr(objet, "__objclass__") else ""
                origine = str(getattr(objet, "__module__", "")).lstrip("_")
                yield from ((n, numero) for n in (mot, methode + vrai_nom, origine))


def _tournures(code: CodeType) -> Iterator[tuple[str, int]]:
    definition = definition_de(code)
    if definition is None:
        yield "?", code.co_firstlineno
        return
    for parent in ast.walk(definition):
        for noeud in ast.iter_child_nodes(parent):
            ligne = getattr(noeud, "lineno", None) or getattr(parent, "lineno", code.co_firstlineno)
            yield from ((mot, ligne) for mot in _TOURNURES.get(type(noeud), ()))
