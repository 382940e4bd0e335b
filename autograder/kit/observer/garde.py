"""Arrête une boucle sans fin, sans fil d’exécution ni signal, en comptant les lignes exécutées."""

from __future__ import annotations

import dis
import sys
from types import FrameType
from typing import Any, Callable

LIGNES_PAR_APPEL = 2_000_000
# En Python 3.11, `while True: pass` saute sur lui-même sans jamais signaler de nouvelle ligne.
_SAUT_SUR_PLACE = bytes([dis.opmap["JUMP_BACKWARD"], 1]) if sys.version_info[:2] == (3, 11) else b""


class TropLong(BaseException):
    """Interrompt un programme qui n’en finit pas."""

    rearmer: Callable[[], None] | None = None

    def __del__(self) -> None:
        # Lever une exception coupe le traçage. Si un `except:` l’avale, la garde doit reprendre.
        if self.rearmer is not None:
            self.rearmer()


class Garde:
    """Surveille un appel à la fois."""

    def __init__(self, patience: float) -> None:
        self._budget = int(LIGNES_PAR_APPEL * patience)
        self._reste = self._budget
        self._base: FrameType | None = None
        self._en_pause = False

    @property
    def epuisee(self) -> bool:
        return self._reste < 0

    def surveiller(self, action: Callable[[], Any]) -> Any:
        ancien = sys.gettrace()
        self._reste = self._budget
        self._base = sys._getframe()
        sys.settrace(self._entrer)
        try:
            return action()
        finally:
            self._base = None
            sys.settrace(ancien)

    def souffler(self, action: Callable[[], Any]) -> Any:
        """Exécute `action` sans la compter, puis rend tout son budget au programme."""
        self._en_pause = True
        try:
            return action()
        finally:
            self._reste = self._budget
            self._en_pause = False

    def _entrer(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if self._en_pause or cadre.f_code.co_name == "__del__":
            return None
        if _SAUT_SUR_PLACE and _SAUT_SUR_PLACE in cadre.f_code.co_code:
            cadre.f_trace_opcodes = True
        return self._compter

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        self._reste -= 1
        if self._reste < 0 and evenement in ("line", "opcode"):
            raise self._arret()
        return self._compter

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
