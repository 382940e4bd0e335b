"""Arrête une boucle sans fin, sans fil d’exécution ni signal, en comptant les lignes exécutées.

Quand chaque tour coûte plus cher que le précédent, compter ne suffit pas : la garde regarde aussi,
de loin en loin, le temps de calcul et la taille des variables.
"""

from __future__ import annotations

import dis
import functools
import gc
import sys
import time
from types import FrameType
from typing import Any, Callable

LIGNES_PAR_APPEL = 2_000_000
_LIGNES_ENTRE_DEUX_RELEVES = 256
_SECONDES_TOUJOURS_ACCORDEES = 0.25
_OCTETS_DEMESURES = {int: 100_000, str: 50_000_000, list: 100_000_000, tuple: 100_000_000}
# En Python 3.11, `while True: pass` saute sur lui-même sans jamais signaler de nouvelle ligne.
_SAUT_SUR_PLACE = bytes([dis.opmap["JUMP_BACKWARD"], 1]) if sys.version_info[:2] == (3, 11) else b""
# Dans Pyodide, donc dans Capytale, `process_time` reste à zéro.
temps_de_calcul = time.perf_counter if sys.platform == "emscripten" else time.process_time


class TropLong(BaseException):
    """Interrompt un programme qui n’en finit pas."""

    rearmer: Callable[[], None] | None = None

    def __del__(self) -> None:
        # Lever une exception coupe le traçage. Si un `except:` l’avale, la garde doit reprendre.
        if self.rearmer is not None:
            self.rearmer()


@functools.lru_cache(maxsize=None)
def duree_accordee() -> float:
    """En secondes : environ trois fois ce que coûte, ici, une boucle sans fin ordinaire."""
    durees = []
    for _ in range(5):
        garde, cadre, debut = Garde(1), sys._getframe(), time.perf_counter()
        garde._releve = -1
        for _ in range(5000):
            garde._compter(cadre, "line", None)
        durees.append(time.perf_counter() - debut)
    return max(min(durees) / 5000 * 2_000_000 * 4, 2 * _SECONDES_TOUJOURS_ACCORDEES)


class Garde:
    """Surveille un appel à la fois."""

    def __init__(self, patience: float) -> None:
        self._budget = int(LIGNES_PAR_APPEL * patience)
        self._reste = self._releve = self._budget
        self._patience, self._depart = patience, 0.0
        self._base: FrameType | None = None
        self._en_pause = False

    @property
    def epuisee(self) -> bool:
        return self._reste < 0

    def surveiller(self, action: Callable[[], Any]) -> Any:
        ancien = sys.gettrace()
        self._recharger()
        self._base = sys._getframe()
        # Avant Python 3.10, un ramasse-miettes déclenché au fond d’une récursion tue le noyau.
        suspendu = sys.version_info < (3, 10) and gc.isenabled()
        if suspendu:
            gc.disable()
        sys.settrace(self._entrer)
        try:
            return action()
        finally:
            self._base = None
            sys.settrace(ancien)
            if suspendu:
                gc.enable()

    def souffler(self, action: Callable[[], Any]) -> Any:
        """Exécute `action` sans la compter, puis rend tout son budget au programme."""
        self._en_pause = True
        try:
            return action()
        finally:
            self._recharger()
            self._en_pause = False

    def _recharger(self) -> None:
        self._reste, self._releve = self._budget, max(self._budget - 12, 0)
        self._depart = temps_de_calcul()

    def _entrer(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if self._en_pause or cadre.f_code.co_name == "__del__":
            return None
        if _SAUT_SUR_PLACE and _SAUT_SUR_PLACE in cadre.f_code.co_code:
            cadre.f_trace_opcodes = True
        return self._compter

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        self._reste -= 1
        if self._reste < self._releve:
            if self._reste >= 0:
                self._relever(cadre)
            if self._reste < 0 and evenement in ("line", "opcode"):
                raise self._arret()
        return self._compter

    def _relever(self, cadre: FrameType) -> None:
        # Souvent au début : une valeur qui double remplit la mémoire en trente tours.
        intervalle = min((self._budget - self._reste) // 16, _LIGNES_ENTRE_DEUX_RELEVES)
        self._releve = max(self._reste - intervalle, 0)
        duree = temps_de_calcul() - self._depart
        lent = duree > _SECONDES_TOUJOURS_ACCORDEES and duree > duree_accordee() * self._patience
        valeurs = [v for v in cadre.f_locals.values() if type(v) in _OCTETS_DEMESURES]
        if lent or any(v.__sizeof__() > _OCTETS_DEMESURES[type(v)] for v in valeurs):
            self._reste = -1

    def _arret(self) -> TropLong:
        arret = TropLong()
        arret.rearmer = self._rearmer
        return arret

    def _rearmer(self) -> None:
        if self._base is None:
            return
        cadre: FrameType | None = sys._getframe(2)
        while cadre is not None and cadre is not self._base:
            cadre.f_trace = self._compter
            cadre = cadre.f_back
        sys.settrace(self._entrer)
