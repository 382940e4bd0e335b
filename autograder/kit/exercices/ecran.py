"""Borne ce qu’affiche une cellule de Jupyter : un affichage sans fin figerait l’onglet."""

from __future__ import annotations

import sys
from typing import Any, Callable

_LIGNES_A_L_ECRAN, _CARACTERES_A_L_ECRAN = 1000, 100_000
_ECRITURES_CACHEES = 500_000


class AffichageSansFin(KeyboardInterrupt):
    """Un `except Exception` ne l’arrête pas."""

    def _render_traceback_(self) -> list[str]:
        return [
            "Cette cellule affichait sans s’arrêter : elle a été interrompue. Cherchez une boucle "
            "dont la condition reste toujours vraie, puis exécutez de nouveau la cellule."
        ]


class _Plafond:
    def repartir(self, *cellule: Any) -> None:
        self._lignes = self._caracteres = self._cachees = 0
        # Depuis sa version 9, IPython remplace lui aussi `write`, le temps de chaque cellule.
        sorties: list[Any] = [sys.stdout, sys.stderr]
        for sortie in sorties:
            du_noyau = type(sortie).__module__ == "ipykernel.iostream"
            if du_noyau and getattr(sortie.write, "__name__", "") != "ecrire_un_peu":
                sortie.write = self._borner(sortie.write)

    def _borner(self, ecrire: Callable[[str], Any]) -> Callable[[str], int]:
        def ecrire_un_peu(texte: str) -> int:
            if self._lignes < _LIGNES_A_L_ECRAN and self._caracteres < _CARACTERES_A_L_ECRAN:
                ecrire(texte[: _CARACTERES_A_L_ECRAN - self._caracteres])
                self._lignes += texte.count("\n")
                self._caracteres += len(texte)
                if self._caracteres <= _CARACTERES_A_L_ECRAN:
                    return len(texte)
            if not self._cachees:
                ecrire("\n[L’affichage est trop long : la suite n’est pas montrée.]\n")
            self._cachees += 1
            if self._cachees % _ECRITURES_CACHEES == 0:
                raise AffichageSansFin
            return len(texte)

        return ecrire_un_peu


def load_ipython_extension(interpreteur: Any) -> None:
    """Sous ce nom, `dicos lab` le charge dès le démarrage du noyau."""
    # Le site a son propre plafond.
    if hasattr(interpreteur, "kernel") and sys.platform != "emscripten":
        evenements = interpreteur.events
        inscrits = [getattr(f, "__qualname__", "") for f in evenements.callbacks["pre_run_cell"]]
        if "_Plafond.repartir" not in inscrits:
            evenements.register("pre_run_cell", _Plafond().repartir)
