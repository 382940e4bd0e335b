"""Décrit une fonction de l’élève sans l’appeler."""

from __future__ import annotations

import difflib
import dis
import inspect
from types import FunctionType, ModuleType
from typing import Any

from .lecture import bloc_de, codes_imbriques, ligne_de, noms_cites
from .observation import Portrait


def faire_portrait(espace: dict[str, Any], nom: str) -> Portrait:
    if nom not in espace:
        return Portrait(existe=False, voisins=_noms_voisins(espace, nom))
    objet, noms = espace[nom], tuple(noms_cites(espace, [nom]))
    if isinstance(objet, type):
        methodes = [m for m in vars(objet).values() if isinstance(m, FunctionType)]
        methodes = [m for m in methodes if m.__code__.co_name != "__annotate__"]
        vide = bool(methodes) and all(map(_est_vide, methodes))
        return Portrait(True, "type", appelable=True, noms=noms, vide=vide)
    if not isinstance(objet, FunctionType):
        return Portrait(True, type(objet).__name__, appelable=callable(objet), noms=noms)
    code = objet.__code__
    exiges = code.co_argcount - len(objet.__defaults__ or ())
    instructions = (i for partie in codes_imbriques(code) for i in dis.get_instructions(partie))
    lus = {i.argval for i in instructions if i.opname == "LOAD_GLOBAL" and i.argval in espace}
    return Portrait(
        existe=True,
        nature="function",
        appelable=True,
        arite=(exiges, 99 if code.co_flags & inspect.CO_VARARGS else code.co_argcount),
        parametres=code.co_varnames[: code.co_argcount],
        noms=noms,
        globales=tuple(sorted(lu for lu in lus if _est_une_donnee(espace[lu]))),
        vide=_est_vide(objet),
        source=bloc_de(code.co_filename, code.co_firstlineno),
        debut=ligne_de(code.co_filename, code.co_firstlineno),
    )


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
