"""Un cas de test, ce qu’il a donné, et les erreurs que l’on sait y reconnaître."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any, Callable, Mapping, Sequence

from .observation import Incident, Observation, Portrait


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


def identiques(obtenu: Any, attendu: Any) -> bool:
    """L’égalité de Python, sauf que `1` ne vaut pas `True`."""
    return isinstance(obtenu, bool) == isinstance(attendu, bool) and bool(obtenu == attendu)


@dataclass(frozen=True)
class Piege:
    """Une erreur d’élève : son titre, sa cause, le conseil à donner et la notion à revoir.

    Elle est reconnue quand tout ce qui la décrit est vrai :
    - `imite(*arguments)` donne le même résultat que l’élève dans tous les essais ;
    - `signe(essai)` est vrai de tous les essais manqués ;
    - `si(portrait)` est vrai de la fonction ;
    - les exemples qui la citent donnent le résultat annoncé, et les autres réussissent.
    """

    code: str
    titre: str
    cause: str
    conseil: str
    a_revoir: str = ""
    imite: Callable[..., Any] | None = None
    signe: Callable[[Essai], bool] | None = None
    si: Callable[[Portrait], bool] | None = None

    def reconnu(self, essais: Sequence[Essai], portrait: Portrait) -> bool:
        exemples = [essai for essai in essais if essai.visible]
        cite = any(self.code in essai.cas.pieges for essai in exemples)
        if not (cite or self.imite or self.signe or self.si):
            return False
        try:
            return (
                (not cite or all(self._annonce(essai) for essai in exemples))
                and (self.si is None or bool(self.si(portrait)))
                and (self.signe is None or all(self.signe(e) for e in essais if not e.reussi))
                and (self.imite is None or all(_imite(self.imite, essai) for essai in essais))
            )
        except Exception:
            # Un résultat d’une forme imprévue n’est tout simplement pas ce piège.
            return False

    def _annonce(self, essai: Essai) -> bool:
        if self.code not in essai.cas.pieges:
            return essai.exact
        return essai.incident is None and identiques(essai.obtenu, essai.cas.pieges[self.code])


def _imite(modele: Callable[..., Any], essai: Essai) -> bool:
    try:
        prevu = modele(*copy.deepcopy(essai.arguments))
    except Exception as erreur:
        return essai.incident is not None and essai.incident.nature == type(erreur).__name__
    return essai.incident is None and identiques(essai.obtenu, prevu)
