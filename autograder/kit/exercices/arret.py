"""Une vérification manquée fait échouer sa cellule, sans arrêter « Tout exécuter »."""

from __future__ import annotations

import inspect
import sys
from typing import Any

from ..affichage import afficher, message


class VerificationEchouee(AssertionError):
    """Fait échouer la cellule, pour nbval, sans dérouler la pile des appels."""

    def _render_traceback_(self) -> list[str]:
        _laisser_passer_les_cellules_suivantes()
        return [str(self)]

    if "basthon" in sys.modules:
        # Basthon ignore la méthode précédente et déroule la pile qu’il trouve dans cet attribut.
        __traceback__ = property(lambda _: None, lambda _, pile: None)


def interpreteur_ipython() -> Any:
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def est_un_script(espace: dict[str, Any]) -> bool:
    """Un fichier lancé par Thonny ou par `python`, et non un notebook."""
    return "__file__" in espace and "In" not in espace


def echouer(phrase: str, espace: dict[str, Any]) -> None:
    """Une exception arrêterait un script, ou les cellules en attente de JupyterLite."""
    if est_un_script(espace):
        afficher(message(phrase + "\n"))
    elif sys.platform == "emscripten" and "basthon" not in sys.modules:
        afficher(message(phrase, "#808080"))
    else:
        raise VerificationEchouee(phrase) from None


def _laisser_passer_les_cellules_suivantes() -> None:
    # Après une erreur, le noyau de Jupyter abandonne les cellules en attente. L’étiquette
    # `raises-exception` l’en empêcherait, mais nbval accepterait alors une réponse fausse.
    noyau: Any = getattr(interpreteur_ipython(), "kernel", None)
    abandonner = getattr(type(noyau), "_abort_queues", None)
    if abandonner is None or inspect.iscoroutinefunction(abandonner):
        return

    def sauf_apres_une_verification(*arguments: Any, **options: Any) -> Any:
        if isinstance(getattr(sys, "last_value", None), VerificationEchouee):
            return None
        return abandonner(noyau, *arguments, **options)

    noyau._abort_queues = sauf_apres_une_verification
