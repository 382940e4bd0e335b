"""Décrit une fonction de l’élève sans l’appeler."""

from __future__ import annotations

import difflib
import dis
import functools
import inspect
import linecache
import tokenize
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .observation import Ligne, Portrait


def faire_portrait(espace: dict[str, Any], nom: str) -> Portrait:
    if nom not in espace:
        return Portrait(existe=False, voisins=_noms_voisins(espace, nom))
    objet = espace[nom]
    if isinstance(objet, type):
        methodes = [m for m in vars(objet).values() if isinstance(m, FunctionType)]
        methodes = [m for m in methodes if m.__code__.co_name != "__annotate__"]
        cites = (cite for methode in methodes for cite in _noms_cites(espace, methode.__code__))
        vide = bool(methodes) and all(map(_est_vide, methodes))
        return Portrait(True, "type", appelable=True, noms=tuple(dict.fromkeys(cites)), vide=vide)
    if not isinstance(objet, FunctionType):
        return Portrait(existe=True, nature=type(objet).__name__, appelable=callable(objet))
    code = objet.__code__
    parametres = code.co_varnames[: code.co_argcount]
    illimite = code.co_flags & inspect.CO_VARARGS
    lus, globaux = _noms_lus(code)
    source = _texte_de(code)
    return Portrait(
        existe=True,
        nature="function",
        appelable=True,
        arite=(
            len(parametres) - len(objet.__defaults__ or ()),
            99 if illimite else len(parametres),
        ),
        parametres=parametres,
        inutilises=tuple(parametre for parametre in parametres if parametre not in lus),
        noms=_noms_cites(espace, code),
        globales=tuple(sorted(n for n in globaux if n in espace and _est_une_donnee(espace[n]))),
        vide=_est_vide(objet),
        source=source,
        debut=Ligne(code.co_filename, code.co_firstlineno, source.partition("\n")[0]),
    )


def _texte_de(code: CodeType) -> str:
    # `inspect.getsource` ferait de même, après avoir fouillé tous les modules chargés.
    return premier_bloc(tuple(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]))


@functools.lru_cache(maxsize=64)
def premier_bloc(lignes: tuple[str, ...]) -> str:
    try:
        return "".join(inspect.getblock(list(lignes))) if lignes else ""
    except (SyntaxError, tokenize.TokenError, IndexError):
        return ""


def _noms_voisins(espace: dict[str, Any], nom: str) -> tuple[str, ...]:
    autres = {
        autre.lower(): autre
        for autre, objet in espace.items()
        if autre != nom and not autre.startswith("_")
        # Les fonctions importées ne sont pas des fautes de frappe de l’élève.
        if getattr(objet, "__globals__", espace) is espace
    }
    return tuple(autres[n] for n in difflib.get_close_matches(nom.lower(), autres, cutoff=0.8))


def _est_une_donnee(objet: object) -> bool:
    return not callable(objet) and not isinstance(objet, ModuleType)


def _codes_imbriques(code: CodeType) -> list[CodeType]:
    codes = [code]
    for parent in codes:
        codes.extend(enfant for enfant in parent.co_consts if isinstance(enfant, CodeType))
    return codes


def _noms_lus(code: CodeType) -> tuple[set[str], set[str]]:
    """Les variables locales, puis les variables globales, que ce code lit."""
    locaux: set[str] = set(code.co_cellvars)
    globaux: set[str] = set()
    for partie in _codes_imbriques(code):
        for instruction in dis.get_instructions(partie):
            noms = instruction.argval
            if instruction.opname == "LOAD_GLOBAL":
                globaux.add(noms)
            elif "LOAD_FAST" in instruction.opname and partie is code:
                locaux.update(noms if isinstance(noms, tuple) else [noms])
    return locaux, globaux


def _noms_cites(espace: dict[str, Any], code: CodeType) -> tuple[str, ...]:
    noms: list[str] = []
    codes = _codes_imbriques(code)
    for partie in codes:
        for nom in partie.co_names:
            if nom not in noms:
                noms.append(nom)
                objet = espace.get(nom)
                if isinstance(objet, FunctionType) and objet.__globals__ is espace:
                    codes.extend(_codes_imbriques(objet.__code__))
    return tuple(noms)


def _est_vide(fonction: FunctionType) -> bool:
    """Rien d’autre qu’une documentation, `pass`, `...` ou `raise NotImplementedError`."""
    code = fonction.__code__
    if code.co_names == ("NotImplementedError",):
        return True
    utiles = (
        instruction
        for instruction in dis.get_instructions(code)
        if instruction.opname not in ("RESUME", "NOP", "POP_TOP", "RETURN_VALUE")
    )
    return all("CONST" in i.opname and i.argval in (None, ...) for i in utiles)
