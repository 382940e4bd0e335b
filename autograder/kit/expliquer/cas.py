"""Un cas de test, ce qu’il a donné, et les erreurs que l’on sait y reconnaître."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Callable, Mapping, Sequence

from ..observer.observation import Incident, Ligne, Observation, Portrait


class Cas:
    """Des arguments (pour un programme : les lignes saisies) et le résultat attendu.

    `pieges` donne, pour le code d’un piège, ce qu’obtient ici l’élève qui y tombe.
    """

    def __init__(
        self, *arguments: Any, attendu: Any, pieges: Mapping[str, Any] | None = None
    ) -> None:
        self.arguments = arguments
        self.attendu = attendu
        self.pieges = pieges or {}
        self.plus_simples: Callable[[], list[Cas]] = list

    @cached_property
    def taille(self) -> int:
        return len(repr(self.arguments))

    @property
    def vides(self) -> list[int]:
        """Les positions des arguments qui n’ont aucun élément."""
        return [rang for rang, a in enumerate(self.arguments) if a in ("", [], (), {}, set())]


@dataclass(frozen=True)
class Essai:
    """Un cas joué. Un essai `exact` donne le bon résultat ; `reussi`, il n’a aucun autre défaut."""

    cas: Cas
    observation: Observation
    obtenu: Any
    visible: bool
    exact: bool = False
    reussi: bool = False

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.cas.arguments

    @property
    def attendu(self) -> Any:
        return self.cas.attendu

    @property
    def incident(self) -> Incident | None:
        return self.observation.incident

    @property
    def symptome(self) -> tuple[Any, ...]:
        """Ce qu’ont en commun deux essais qui échouent de la même façon."""
        erreur = self.incident and (self.incident.nature, self.incident.ligne)
        return self.reussi, self.exact, self.observation.trop_long, erreur, self.obtenu is None

    @property
    def sans_resultat(self) -> bool:
        oublie = self.obtenu is None and self.attendu is not None
        return oublie or self.incident is not None or self.observation.trop_long

    def se_retrouve_dans(self, rejeu: Essai) -> bool:
        if self.observation.trop_long:
            return rejeu.observation.trop_long
        return self.symptome == rejeu.symptome and identiques(rejeu.obtenu, self.obtenu)


def identiques(obtenu: Any, attendu: Any) -> bool:
    """L’égalité de Python, sauf que `1` ne vaut pas `True` et qu’un arrondi est toléré."""
    if isinstance(obtenu, bool) != isinstance(attendu, bool):
        return False
    return _proches(obtenu, attendu)


def _proches(obtenu: Any, attendu: Any) -> bool:
    if obtenu == attendu:
        return True
    if isinstance(attendu, float) and type(obtenu) in (int, float):
        # Les derniers chiffres dépendent de l’ordre des calculs, et de la version de Python.
        if obtenu != obtenu or abs(obtenu) > sys.float_info.max:
            return repr(obtenu) == repr(attendu)
        return math.isclose(obtenu, attendu, rel_tol=1e-9, abs_tol=1e-9)
    for nature in (list, tuple, set, dict):
        if isinstance(obtenu, nature) and isinstance(attendu, nature):
            return len(obtenu) == len(attendu) and _memes_elements(obtenu, attendu)
    return False


def _memes_elements(obtenu: Any, attendu: Any) -> bool:
    if isinstance(attendu, (list, tuple)):
        return all(map(_proches, obtenu, attendu))
    if isinstance(attendu, set):
        return all(any(_proches(o, a) for o in obtenu - attendu) for a in attendu - obtenu)
    return all(cle in obtenu and _proches(obtenu[cle], attendu[cle]) for cle in attendu)


@dataclass(frozen=True)
class Piege:
    """Une erreur d’élève : son titre, sa cause, le conseil à donner et la notion à revoir.

    Elle est reconnue quand tout ce qui la décrit est vrai :
    - `imite(*arguments)` donne le même résultat que l’élève dans tous les essais ;
    - `signe(essai)` est vrai de tous les essais manqués ;
    - `si(portrait)` est vrai de la fonction ;
    - les exemples qui la citent donnent le résultat annoncé, et les autres réussissent.

    Quand le conseil prescrit un geste, `remedes` donne les codes des retouches qui le font : le
    piège n’est alors montré que si l’une d’elles, essayée sur le programme, l’améliore.
    """

    code: str
    titre: str
    cause: str
    conseil: str
    a_revoir: str = ""
    imite: Callable[..., Any] | None = None
    signe: Callable[[Essai], bool] | None = None
    si: Callable[[Portrait], bool] | None = None
    remedes: Sequence[str] = ()


@dataclass(frozen=True)
class Diagnostic:
    """Un piège, l’essai qui le montre le mieux et, si on les connaît, sa ligne et sa réparation.

    Il est `confirme` quand suivre son conseil fait réussir tous les essais.
    """

    piege: Piege
    essai: Essai
    ligne: Ligne | None = None
    retouche: str = ""
    confirme: bool = False


def preciser(piege: Piege, **details: str) -> Piege:
    """Le même piège, dont les phrases citent les noms de l’élève."""
    cause, conseil = piege.cause.format(**details), piege.conseil.format(**details)
    return replace(piege, cause=cause, conseil=conseil)
