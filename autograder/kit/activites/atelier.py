"""Le socle des activités : faire tourner les fonctions de l’élève, avec ou sans widgets."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any, Callable

from ..affichage import Vue, message
from ..exercices.arret import VerificationEchouee
from ..exercices.tp import TP
from ..expliquer.incidents import nommer_incident
from ..observer.observateur import ObservateurLocal
from ..observer.observation import Appel


class ActiviteImpossible(VerificationEchouee):
    """Ce qui empêche une activité de tourner, dit en une phrase."""


def charger_widgets() -> Any:
    """Le module ipywidgets, ou `None` là où il manque (Capytale, Basthon)."""
    try:
        import ipywidgets
    except ImportError:
        return None
    return ipywidgets


def afficher_activite(widget: Any, titre: str) -> None:
    """Montre un widget ; un notebook rouvert, où il n’existe plus, garde une phrase à sa place."""
    from IPython.display import display

    if not hasattr(widget, "_repr_mimebundle_"):
        # C’est le cas avec ipywidgets 7, celui des anciennes installations d’Anaconda.
        display(widget)
        return
    formes = widget._repr_mimebundle_()
    formes["text/plain"] = f"{titre} : exécutez cette cellule pour lancer l’activité."
    display(formes, raw=True)


def lire_fichier(nom: str) -> str:
    """Le texte d’un fichier de données du TP."""
    for dossier in (Path(), Path(__file__).parent):
        if (dossier / nom).is_file():
            return (dossier / nom).read_text(encoding="utf-8")
    raise ActiviteImpossible(
        f"Il manque le fichier {nom} : placez-le dans le même dossier que ce notebook (dans "
        "Capytale, parmi les fichiers joints), puis exécutez de nouveau cette cellule."
    ) from None


class Atelier:
    """Donne accès aux fonctions du notebook ; à créer dans la fonction que la cellule appelle.

    Elles sont cherchées à chaque appel : l’activité suit les corrections de l’élève.
    """

    def __init__(self, tp: TP) -> None:
        self._tp = tp
        self.observateur = ObservateurLocal(sys._getframe(2).f_globals)

    def exiger(self, *noms: str) -> None:
        """Refuse de continuer tant que ces exercices ne sont pas justes."""
        for nom in noms:
            if self._tp.exercices[nom].juger(self.observateur).etat != "juste":
                raise ActiviteImpossible(
                    f"Cette activité se sert de votre réponse à l’exercice `{nom}` : réussissez "
                    "sa vérification, puis revenez ici."
                )

    def appeler(self, nom: str, *arguments: Any, patience: float = 1) -> Any:
        """Le résultat d’une fonction de l’élève, appelée sur des copies et sous surveillance."""
        portrait = self.observateur.decrire(nom)
        if not portrait.appelable or portrait.vide:
            raise ActiviteImpossible(
                f"Cette activité se sert de votre fonction `{nom}` : écrivez-la, exécutez sa "
                "cellule, puis revenez ici."
            )
        observation = self.observateur.appeler(nom, [Appel(arguments)], patience)[0]
        if observation.trop_long:
            raise ActiviteImpossible(f"Votre fonction `{nom}` ne se termine pas à temps.")
        if observation.incident is not None:
            erreur = nommer_incident(observation.incident)
            raise ActiviteImpossible(f"Votre fonction `{nom}` s’arrête sur l’erreur {erreur}.")
        return observation.valeur


def vue_ou_excuse(dessiner: Callable[[], Vue]) -> Vue:
    """La vue demandée ou, si l’activité est impossible, la phrase qui dit pourquoi."""
    try:
        return dessiner()
    except ActiviteImpossible as obstacle:
        return message(str(obstacle), "#c98a00")
