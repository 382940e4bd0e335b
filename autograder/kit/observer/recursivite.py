"""Une fonction est récursive quand elle confie vraiment une part du travail à un autre appel."""

from __future__ import annotations

import contextlib
import sys
from types import CodeType, FrameType
from typing import Any, Iterator, Sequence

from .cliche import figer
from .lecture import fonctions_de, noms_cites, valeurs_captees
from .observateur import ObservateurLocal
from .observation import Appel

_RAPPELS_SUIVIS = 50


def se_rappelle(observateur: ObservateurLocal, nom: str, appels: Sequence[Appel]) -> bool:
    """Les rappels portent sur d’autres données que l’appel, en dépendent, et changent l’issue."""
    # Une fonction qui retient ses résultats ne se rappelle plus : il faut les lui faire oublier.
    for oublier in (False, True):
        rappels: list[set[str]] = []
        utiles = False
        for appel in appels:
            with _memoire_pretee(observateur.espace, nom, oublier):
                issue, vus = _guetter(observateur, nom, appel)
            if vus:
                rappels.append({arguments for _, arguments in vus})
                with _memoire_pretee(observateur.espace, nom, oublier):
                    noms = {code.co_name for code, _ in vus}
                    utiles = utiles or _sans_rappel(observateur, nom, appel, noms) != issue
            if utiles and len(set().union(*rappels)) > 1:
                return True
        # Deux appels seulement peuvent mener au même cas de base ; davantage, c’est un leurre.
        if utiles and len(rappels) <= max(2, len(appels) // 3):
            return True
    return False


def _guetter(
    observateur: ObservateurLocal, nom: str, appel: Appel
) -> tuple[Any, list[tuple[CodeType, str]]]:
    """L’issue de l’appel, et les fonctions qui redémarrent en route, avec leurs données."""
    pile: list[tuple[CodeType, str]] = []
    vus: list[tuple[CodeType, str]] = []

    def guetter(cadre: FrameType, evenement: str, argument: Any) -> None:
        code = cadre.f_code
        if cadre.f_globals is not observateur.espace or code.co_name.startswith("<"):
            return
        if evenement == "return":
            del pile[-1:]
        elif evenement == "call":
            valeurs = [cadre.f_locals.get(p) for p in code.co_varnames[: code.co_argcount]]
            # Un drapeau n’est pas une donnée ; un objet, que l’on ne sait pas lire, a pu changer.
            donnees = [v for v in valeurs if not isinstance(v, bool)]
            lisibles = donnees and all(type(v).__module__ == "builtins" for v in donnees)
            ecrites = repr([figer(v) for v in donnees]) if lisibles else f"appel {len(pile)}"
            if any(code is autre and ecrites != siennes for autre, siennes in pile):
                vus.append((code, ecrites))
            pile.append((code, ecrites))
            if len(vus) > _RAPPELS_SUIVIS:
                sys.setprofile(None)

    ancien = sys.getprofile()
    sys.setprofile(guetter)
    try:
        return observateur.appeler(nom, [appel]), vus
    finally:
        sys.setprofile(ancien)


def _sans_rappel(observateur: ObservateurLocal, nom: str, appel: Appel, noms: set[str]) -> Any:
    """L’issue quand les rappels de ces fonctions ne font rien ; `None` si on ne le sait pas."""
    espace = observateur.espace
    if not all(fonctions_de(espace.get(n), espace) for n in noms):
        return None
    vraies, en_cours = {n: espace[n] for n in noms}, set()

    def doublure(cite: str) -> Any:
        def fonction(*arguments: Any, **options: Any) -> Any:
            if cite in en_cours:
                return None
            en_cours.add(cite)
            try:
                return vraies[cite](*arguments, **options)
            finally:
                en_cours.discard(cite)

        return fonction

    espace.update({n: doublure(n) for n in noms})
    try:
        return observateur.appeler(nom, [appel])
    finally:
        espace.update(vraies)


@contextlib.contextmanager
def _memoire_pretee(espace: dict[str, Any], nom: str, oublier: bool) -> Iterator[None]:
    """Rend à la fin leur contenu aux tables où les fonctions de l’élève ont pu écrire."""
    valeurs = [espace.get(cite) for cite in (nom, *noms_cites(espace, [nom]))]
    for objet in list(filter(callable, valeurs)):
        getattr(objet, "cache_clear", list)()
        for fonction in fonctions_de(objet, espace):
            valeurs += [*valeurs_captees(fonction), *(fonction.__defaults__ or ())]
    tables: list[Any] = [valeur for valeur in valeurs if isinstance(valeur, (dict, list))]
    copies = [table.copy() for table in tables]
    for table in tables if oublier else ():
        if isinstance(table, dict):
            table.clear()
        else:
            # La dernière case d’un tableau de résultats est d’ordinaire restée à sa valeur vide.
            table[:] = table[-1:] * len(table) if table[-1:] in ([None], [0], [-1]) else []
    try:
        yield
    finally:
        for table, copie in zip(tables, copies):
            table.clear()
            (table.update if isinstance(table, dict) else table.extend)(copie)
