"""L’image d’une variable à un instant donné : petite, même si sa valeur est énorme."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from types import FunctionType
from typing import Any

# Combien d’éléments sont regardés, selon la profondeur à laquelle ils sont rangés.
_ELEMENTS_REGARDES = (60, 26, 5, 0)
_ELEMENTS_EN_TOUT = 200
_ENTREES_DU_CLICHE = 10
_LONGUEUR_DU_CLICHE = 90
_TAILLE_DEMESUREE = 2_000_000
_SCALAIRES = frozenset([type(None), bool, int, float, str, range])
_BORDS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}


@dataclass(frozen=True)
class Entree:
    """Une entrée de dictionnaire, écrite ; `etat` vaut `nouvelle`, `modifiee` ou rien."""

    cle: str
    valeur: str
    etat: str = ""


@dataclass(frozen=True)
class Cliche:
    """Une variable, écrite. Pour un dictionnaire : quelques entrées, et leur nombre total."""

    nom: str
    texte: str
    entrees: tuple[Entree, ...] | None = None
    taille: int = 0


def figer(valeur: Any) -> Any:
    """Une copie partielle, faite pour être comparée, qui n’exécute aucun code de l’élève."""
    reste = _ELEMENTS_EN_TOUT

    def copier(objet: Any, profondeur: int) -> Any:
        nonlocal reste
        nature = type(objet)
        base: Any = next((base for base in nature.__mro__ if base in _BORDS), None)
        if base is None:
            return (None, f"<{objet.__name__ if nature is FunctionType else nature.__name__}>")
        largeur = _ELEMENTS_REGARDES[profondeur] if reste > 0 else 0
        if base is dict:
            elements = [x for couple in islice(dict.items(objet), largeur) for x in couple]
        else:
            elements = list(islice(base.__iter__(objet), largeur))
        reste -= len(elements)
        copies = [x if type(x) in _SCALAIRES else copier(x, profondeur + 1) for x in elements]
        return (base, base.__len__(objet), copies)

    return valeur if type(valeur) in _SCALAIRES else copier(valeur, 0)


def est_demesure(fige: Any) -> bool:
    """Une valeur qui double à chaque tour remplirait la mémoire en quelques dizaines de pas."""
    nature = type(fige)
    taille = len(fige) if nature is str else fige.bit_length() if nature is int else 0
    if nature is tuple and fige[0] is not None:
        taille = fige[1]
    return taille > _TAILLE_DEMESUREE


def ecrire_fige(fige: Any, place: int = _LONGUEUR_DU_CLICHE) -> str:
    """Comme Python l’écrit, en `place` caractères environ."""
    if type(fige) is int and fige.bit_length() > 3 * _LONGUEUR_DU_CLICHE:
        return "<entier très grand>"
    if type(fige) is str and len(fige) > place:
        return repr(fige[:place] + "…")
    if type(fige) is not tuple:
        return repr(fige)
    if fige[0] is None:
        return str(fige[1])
    base, taille, copies = fige
    if not taille:
        return repr(base())
    morceaux: list[str] = []
    for element in zip(copies[::2], copies[1::2]) if base is dict else zip(copies):
        if place <= 0:
            break
        morceaux.append(": ".join(ecrire_fige(x, max(place, 20)) for x in element))
        place -= len(morceaux[-1]) + 2
    suite = ["…"] if len(morceaux) < taille else []
    virgule = "," if base is tuple and taille == 1 else ""
    return _BORDS[base][0] + ", ".join(morceaux + suite) + virgule + _BORDS[base][1]


def faire_cliche(nom: str, fige: Any, avant: Any = None) -> Cliche:
    """`avant`, l’état précédent d’un dictionnaire, fait ressortir les entrées qui ont changé."""
    texte = ecrire_fige(fige)
    if type(fige) is not tuple or fige[0] is None:
        return Cliche(nom, texte)
    if fige[0] is not dict:
        return Cliche(nom, texte + (f" ({fige[1]} éléments)" if texte[-2] == "…" else ""))
    couples = _couples_figes(fige)
    anciens = _couples_figes(avant) if type(avant) is tuple and avant[0] is dict else couples
    etats = {
        cle: "nouvelle" if cle not in anciens else "modifiee" if anciens[cle] != valeur else ""
        for cle, valeur in couples.items()
    }
    montrees = set(sorted(couples, key=lambda cle: not etats[cle])[:_ENTREES_DU_CLICHE])
    entrees = tuple(
        Entree(cle, ecrire_fige(valeur, 60), etats[cle])
        for cle, valeur in couples.items()
        if cle in montrees
    )
    return Cliche(nom, texte, entrees, fige[1])


def _couples_figes(fige: Any) -> dict[str, Any]:
    return {ecrire_fige(cle): valeur for cle, valeur in zip(fige[2][::2], fige[2][1::2])}
