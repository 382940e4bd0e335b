"""Ce que l’on observe d’un programme d’élève : de simples données, sans jugement."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Protocol, Sequence, TypeVar

Resultat = TypeVar("Resultat")


@dataclass(frozen=True)
class Inconnu:
    """Tient la place d’un objet qui n’est pas une simple donnée ; il n’est égal à aucune."""

    nature: str

    def __repr__(self) -> str:
        return "..." if self.nature == "ellipsis" else f"<objet de type {self.nature}>"


@dataclass(frozen=True)
class Code:
    """Une fonction à passer en argument, décrite par son texte."""

    nom: str
    source: str

    def __repr__(self) -> str:
        return self.nom


@dataclass(frozen=True)
class Appel:
    """Les arguments d’un appel et, pour un programme, les lignes que lira `input()`.

    Avec des `etapes`, ce sont ces instructions qui sont exécutées, à la place de l’appel.
    """

    arguments: tuple[Any, ...] = ()
    saisies: tuple[str, ...] | None = None
    etapes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ligne:
    """Une ligne du programme de l’élève."""

    fichier: str
    numero: int
    texte: str


@dataclass(frozen=True)
class Incident:
    """Une exception : son type, son message et la ligne qui l’a levée."""

    nature: str
    detail: str
    ligne: Ligne | None = None


@dataclass(frozen=True)
class Observation:
    """Ce qu’a fait un appel. `arguments_apres` vaut `None` s’ils n’ont pas changé."""

    valeur: Any = None
    affiche: str = ""
    incident: Incident | None = None
    trop_long: bool = False
    arguments_apres: tuple[Any, ...] | None = None
    invite: str = ""


@dataclass(frozen=True)
class Portrait:
    """Ce que l’on sait d’un nom sans rien exécuter. Son texte n’est pas toujours disponible."""

    existe: bool
    nature: str = ""
    appelable: bool = False
    arite: tuple[int, int] | None = None
    parametres: tuple[str, ...] = ()
    # Les noms cités par la fonction et par celles qu’elle appelle.
    noms: tuple[str, ...] = ()
    globales: tuple[str, ...] = ()
    voisins: tuple[str, ...] = ()
    vide: bool = False
    source: str = ""
    debut: Ligne | None = None


class Observateur(Protocol):
    """Un moyen d’observer : dans le notebook de l’élève, ou dans le bac à sable du correcteur.

    `patience` multiplie la durée accordée à chaque appel.
    """

    def decrire(self, nom: str) -> Portrait: ...

    def lire(self, nom: str) -> Observation:
        """La valeur d’une variable ; un incident `NameError` si elle n’existe pas."""

    def appeler(self, nom: str, appels: Sequence[Appel], patience: float = 1) -> list[Observation]:
        """Une observation par appel, jusqu’au premier qui est trop long.

        Avec des saisies, `nom` peut aussi désigner le texte d’un programme.
        """

    def employer(self, outil: Callable[..., Resultat], *arguments: Any) -> Resultat | None:
        """Appelle `outil(observateur_local, *arguments)` là où vit le programme de l’élève.

        L’outil est une fonction de ce dossier. Il renvoie de simples données, du type qu’il
        annonce ; `None` signifie que le bac à sable a dû l’arrêter.
        """

    def dialoguer(
        self, nom: str, interlocuteur: Callable[[str], str | None], patience: float = 1
    ) -> Observation:
        """Lance un programme. À chaque lecture, `interlocuteur` reçoit ce que le programme a
        envoyé depuis la précédente et renvoie la ligne à lire, ou `None` pour fermer l’entrée.
        La patience vaut d’une lecture à la suivante.
        """
