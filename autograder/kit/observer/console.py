"""Le clavier et l’écran prêtés au programme de l’élève pendant qu’on l’observe."""

from __future__ import annotations

import builtins
import io
import os
import sys
from typing import Any, Callable

from .garde import TropLong

SORTIE_MAXIMALE = 2_000_000
SORTIE_GARDEE = 20_000


class SaisieInattendue(Exception):
    """Une fonction a appelé `input()` alors que tout lui est donné en argument."""


class _Ecran(io.TextIOBase):
    def __init__(self) -> None:
        self.morceaux: list[str] = []
        self.envoyes = 0
        self.taille = 0

    def write(self, texte: str) -> int:
        self.morceaux.append(str.__str__(texte))
        self.taille += len(texte) + 1
        if self.taille > SORTIE_MAXIMALE:
            self.morceaux.pop()
            raise TropLong
        return len(texte)

    def flush(self) -> None:
        self.envoyes = len(self.morceaux)

    def relever(self) -> str:
        """Retire et renvoie ce qui a été envoyé par `flush`."""
        texte = "".join(self.morceaux[: self.envoyes])
        del self.morceaux[: self.envoyes]
        self.taille -= len(texte) + self.envoyes
        self.envoyes = 0
        return texte


class _Clavier(io.TextIOBase):
    def __init__(self, ligne_suivante: Callable[[], str | None]) -> None:
        self._ligne_suivante = ligne_suivante

    def readline(self, taille: int = -1) -> str:  # type: ignore[override]
        ligne = self._ligne_suivante()
        return "" if ligne is None else ligne + "\n"

    def read(self, taille: int | None = -1) -> str:
        return "".join(iter(self.readline, ""))


class Console:
    """Dans un bloc `with`, capte `print` et fait répondre `repondre` à `input`."""

    def __init__(self, repondre: Callable[[Console], str | None] | None) -> None:
        self.ecran = _Ecran()
        self._flux = _Clavier(self._ligne_suivante), self.ecran, _Ecran()
        self.invite = ""
        self._repondre = repondre

    @property
    def affiche(self) -> str:
        # La fin compte le plus : c’est là qu’un programme écrit sa réponse.
        return "".join(self.ecran.morceaux)[-SORTIE_GARDEE:]

    @property
    def est_vierge(self) -> bool:
        """Elle peut alors resservir : en créer une coûte plus cher qu’un petit appel."""
        a_servi = self.ecran.taille or self._flux[2].taille or self.invite
        return not (a_servi or any(flux.closed for flux in self._flux))

    def __enter__(self) -> Console:
        self._anciens = (sys.stdin, sys.stdout, sys.stderr, builtins.input, os._exit)
        sys.stdin, sys.stdout, sys.stderr = self._flux
        builtins.input = self._saisir
        # Le vrai `os._exit` emporterait le noyau, et tout le travail en cours.
        os._exit = sys.exit  # type: ignore[assignment]
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdin, sys.stdout, sys.stderr, builtins.input, os._exit = self._anciens

    def _ligne_suivante(self) -> str | None:
        if self._repondre is None:
            raise SaisieInattendue
        return self._repondre(self)

    def _saisir(self, prompt: Any = "", password: bool = False) -> str:
        # Les paramètres sont ceux de Basthon, où l’on peut les nommer.
        self.invite = self.invite or str(prompt)[:200]
        self.ecran.flush()
        ligne = self._ligne_suivante()
        if ligne is None:
            raise EOFError("EOF when reading a line")
        return ligne
