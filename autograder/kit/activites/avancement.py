"""Une barre d’avancement, pour les calculs qui font attendre."""

from __future__ import annotations

from typing import Any

from .atelier import afficher_activite, charger_widgets

_CRANS_D_AVANCEMENT = 20


class Avancement:
    """S’utilise dans un bloc `with` ; appeler `avancer()` à chaque étape ne coûte presque rien.

    Avec ipywidgets, la barre disparaît à la fin. Sans, c’est une ligne de texte qui s’allonge.
    """

    def __init__(self, titre: str, total: int) -> None:
        self._titre = titre
        self._total = max(total, 1)
        self._faits = 0
        self._crans = 0
        self._barre: Any = None

    def __enter__(self) -> Avancement:
        widgets = charger_widgets()
        if widgets is None:
            print(f"{self._titre} : ", end="", flush=True)
        else:
            self._barre = widgets.IntProgress(
                max=_CRANS_D_AVANCEMENT,
                description=self._titre,
                style={"description_width": "initial"},
                layout={"width": "32em", "max_width": "95%"},
            )
            afficher_activite(self._barre, self._titre)
        return self

    def avancer(self, etapes: int = 1) -> None:
        """Compte des étapes de plus."""
        self._faits = min(self._faits + etapes, self._total)
        while self._crans < self._faits * _CRANS_D_AVANCEMENT // self._total:
            self._crans += 1
            if self._barre is not None:
                self._barre.value = self._crans
            elif self._crans % 5:
                # Ni retour chariot ni effacement : tous les notebooks ne les comprennent pas.
                print("·", end="", flush=True)
            else:
                print(f" {100 * self._crans // _CRANS_D_AVANCEMENT} % ", end="", flush=True)

    def __exit__(self, *exception: object) -> None:
        if self._barre is None:
            print()
        else:
            self._barre.close()
