"""Essaie des variantes du programme de l’élève, dans un budget de pas et de mémoire."""

from __future__ import annotations

import math
import pickle
from dataclasses import dataclass
from itertools import islice
from types import FrameType
from typing import Any, Sequence

from .ecart import CALCUL_A_BORNER, Definition, Ecart
from .garde import LIGNES_PAR_APPEL, Garde, temps_de_calcul
from .observateur import ObservateurLocal
from .observation import Appel, Observation

# Tout se compte en pas, pour qu’une recherche donne le même résultat sur toutes les machines.
_PAS_PAR_APPEL = 80
_OCTETS_COPIES_PAR_PAS = 8
_OCTETS_TENUS_PAR_PAS = 4000
_OCTETS_MAXIMAUX = 2_000_000
_PAS_ENTRE_DEUX_PESEES = (10, 3)
_LIGNES_AVEC_NATURES = 40
_NATURES_PESEES = frozenset([str, list, tuple])


@dataclass(frozen=True)
class Execution:
    """Un appel d’une variante : ce qu’il a fait, en combien de pas, et par quelles lignes.

    `natures` donne les types qu’a pris chaque variable `t`, et ses éléments `t[]` et `t[][]`.
    """

    observation: Observation
    pas: int
    lignes: tuple[tuple[str, int], ...]
    natures: tuple[str, ...]


@dataclass(frozen=True)
class Serie:
    """Les appels d’une variante, jusqu’au premier qui est trop long, et leur coût en pas."""

    executions: tuple[Execution, ...]
    cout: int


def essayer_variantes(
    observateur: ObservateurLocal,
    noms: Sequence[str],
    variantes: Sequence[Sequence[Definition]],
    appels: Sequence[tuple[Appel, int]],
    budget: int,
    secondes: float = 0,
    avec_natures: bool = False,
) -> list[Serie]:
    """Une série par variante, tant que le budget dure. Chaque appel vient avec sa limite de pas.

    Le premier des `noms` est celui que l’on appelle. Avec des `secondes`, le temps compte aussi.
    """
    series: list[Serie] = []
    fin = temps_de_calcul() + secondes if secondes else math.inf
    tailles = [len(pickle.dumps(appel.arguments)) for appel, _ in appels]
    with Ecart(observateur.espace, noms) as ecart:
        for definitions in variantes:
            if budget <= 0:
                break
            copie, executions = ecart.preparer(definitions), []
            cout = ecart.octets // _OCTETS_COPIES_PAR_PAS + _cout_de_compilation(
                definitions, variantes[0]
            )
            for (appel, limite), taille in zip(appels, tailles):
                if copie is None or cout > budget or temps_de_calcul() > fin:
                    break
                garde = (_GardeCurieuse if avec_natures else _GardeEconome)(copie.espace, limite)
                observation = copie._un_appel(noms[0], appel, garde)
                lignes, natures = tuple(garde.lignes), tuple(garde.natures)
                executions.append(Execution(observation, garde.pas, lignes, natures))
                cout += _PAS_PAR_APPEL + garde.pas + taille // _OCTETS_COPIES_PAR_PAS
                if isinstance(observation.valeur, (list, tuple, set, dict)):
                    cout += len(observation.valeur)
                if observation.trop_long:
                    break
            series.append(Serie(tuple(executions), cout))
            budget -= cout
    return series


def _cout_de_compilation(definitions: Sequence[Definition], deja: Sequence[Definition]) -> int:
    textes = [d.texte for d in definitions if definitions is deja or d not in deja]
    return sum(
        len(texte.split()) * (16 if CALCUL_A_BORNER.search(texte) else 4) for texte in textes
    )


class _GardeEconome(Garde):
    """Note les lignes exécutées, et fait payer en pas la place que prennent les variables.

    Une valeur qui double à chaque tour épuise ainsi la limite avant de remplir la mémoire.
    """

    def __init__(self, espace: dict[str, Any], limite: int) -> None:
        super().__init__(limite / LIGNES_PAR_APPEL)
        self._espace = espace
        self.lignes: set[tuple[str, int]] = set()
        self.natures: set[str] = set()
        self._vues: dict[str, Any] = {}

    @property
    def pas(self) -> int:
        return self._budget - self._reste

    def _relever(self, cadre: FrameType) -> None:
        valeurs = [*cadre.f_locals.values(), *self._espace.values()]
        octets = sum([v.__sizeof__() for v in valeurs if type(v) in _NATURES_PESEES])
        self._reste = (
            -1 if octets > _OCTETS_MAXIMAUX else self._reste - octets // _OCTETS_TENUS_PAR_PAS
        )
        # Tant que tout est petit, quelques tours de plus ne rempliront pas la mémoire.
        self._releve = max(self._reste - _PAS_ENTRE_DEUX_PESEES[octets > _OCTETS_TENUS_PAR_PAS], 0)
        for valeur in valeurs if self.epuisee else ():
            # Ce ne sont que des copies, et les relever après l’appel serait long.
            if type(valeur) is list:
                valeur.clear()

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if evenement == "line" and cadre.f_globals is self._espace:
            self.lignes.add((cadre.f_code.co_filename, cadre.f_lineno))
        return Garde._compter(self, cadre, evenement, argument)


class _GardeCurieuse(_GardeEconome):
    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        # À la sortie de la fonction, les tables qu’elle a remplies ne sont plus vides.
        appelant = cadre.f_back if evenement == "return" else None
        sortie = appelant is not None and appelant.f_globals is not self._espace
        if cadre.f_globals is self._espace and (sortie or self.pas < _LIGNES_AVEC_NATURES):
            for nom, valeur in cadre.f_locals.items():
                if sortie or self._vues.get(nom, self) is not valeur:
                    self._vues[nom] = valeur
                    self._noter(nom, valeur)
            for nom, valeur in self._espace.items() if sortie else ():
                if not (nom.startswith("__") or callable(valeur)):
                    self._noter(nom, valeur)
        return _GardeEconome._compter(self, cadre, evenement, argument)

    def _noter(self, nom: str, valeur: Any) -> None:
        nature = type(valeur)
        self.natures.add(f"{nom} {nature.__name__}")
        if nature in (dict, list, tuple, str) and not nom.endswith("[][]"):
            for element in islice(
                valeur.values() if nature is dict else valeur, 1 + (nature is tuple)
            ):
                self._noter(nom + "[]", element)
