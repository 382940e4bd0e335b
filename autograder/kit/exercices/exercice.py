"""Ce que tous les exercices ont en commun, et les plus simples d’entre eux."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Mapping, Sequence

from ..affichage import ecrire_valeur
from ..expliquer.cas import Piege, preciser
from ..expliquer.pieges_communs import CELLULE_NON_EXECUTEE, NOM_ECRASE, NOM_MAL_ORTHOGRAPHIE
from ..expliquer.verdict import Verdict
from ..observer.observation import Inconnu, Observateur, Portrait


@dataclass
class Exercice:
    """Un exercice : `nom` est celui de la fonction ou de la variable demandée.

    Un exercice à 0 point est un défi facultatif. `capacites` le rattache au programme officiel.
    """

    nom: str
    titre: str
    points: float
    indices: Sequence[str] = ()
    pieges: Sequence[Piege] = ()
    capacites: Sequence[str] = ()

    @property
    def defini(self) -> str:
        """Le nom que la réponse définit."""
        return self.nom

    def preparer(self, **options: Any) -> Any:
        """Transforme les options du bloc de tests cachés en ce que `juger` recevra."""
        if options:
            raise TypeError(f"L’exercice {self.nom} n’a pas de tests cachés.")

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        """Le même juge sert à l’élève (sans `caches`) et au correcteur."""
        raise NotImplementedError

    def introuvable(self, portrait: Portrait) -> Verdict:
        """Le verdict quand le nom demandé n’existe pas."""
        constat = f"Python ne connaît pas `{self.defini}`."
        voisins = [v for v in portrait.voisins if v not in self.noms_reserves]
        if voisins:
            piege = preciser(NOM_MAL_ORTHOGRAPHIE, nom=self.defini, voisin=voisins[0])
            return Verdict("erreur", 0, constat).explique_par(piege)
        piege = preciser(CELLULE_NON_EXECUTEE, nom=self.defini)
        return Verdict("non_traite", 0, constat).explique_par(piege)

    def rien_a_appeler(self, portrait: Portrait, conseil: str) -> Verdict | None:
        """Le verdict si la fonction demandée manque, a été écrasée ou est vide (d’où `conseil`)."""
        if not portrait.existe:
            return self.introuvable(portrait)
        if not portrait.appelable:
            piege = preciser(NOM_ECRASE, nom=self.defini, nature=portrait.nature)
            return Verdict("erreur", 0, f"`{self.defini}` n’est pas une fonction.").explique_par(
                piege
            )
        if portrait.vide:
            return Verdict("non_traite", 0, "La fonction est encore vide.", conseil=conseil)
        return None

    # Les noms des autres exercices du TP, qui ne sont pas des fautes de frappe.
    noms_reserves = frozenset([""])


@dataclass
class Redaction(Exercice):
    """Une réponse rédigée, que le professeur note."""

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        return Verdict("a_noter", 0, "Cette réponse est lue par votre professeur.")


@dataclass
class Variable(Exercice):
    """Une variable à construire.

    `controle(valeur)` renvoie `None` si elle est juste ; sinon une phrase qui dit ce qui ne va
    pas, ou l’un des `pieges` de l’exercice. Le bloc caché peut en ajouter un second : la valeur
    est alors `a_confirmer`, comme lorsque rien ne la contrôle en classe.
    """

    controle: Callable[[Any], str | Piege | None] | None = None
    a_confirmer: bool = False

    def preparer(self, **options: Any) -> Any:
        return options.pop("controle", None) or super().preparer(**options)

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        observation = observateur.lire(self.nom)
        if observation.incident is not None:
            return self.introuvable(observateur.decrire(self.nom))
        valeur = observation.valeur
        if valeur == Inconnu("ellipsis"):
            conseil = "Remplacez les `...` par votre réponse, puis exécutez la cellule."
            return Verdict("non_traite", 0, f"`{self.nom}` attend sa valeur.", conseil=conseil)
        for controle in filter(None, [self.controle, caches]):
            defaut = _controler(controle, valeur)
            if defaut is not None:
                constat = defaut if isinstance(defaut, str) else "Ce n’est pas la valeur attendue."
                verdict = Verdict("faux", 0, constat, ((self.nom, ecrire_valeur(valeur)),))
                return verdict if isinstance(defaut, str) else verdict.explique_par(defaut)
        if caches is None and (self.a_confirmer or self.controle is None):
            constat = "Votre valeur est bien lue, mais seule la correction dira si elle est juste."
            return Verdict("juste", self.points, constat, provisoire=True)
        return Verdict("juste", self.points, "C’est bien la valeur attendue.")


def _controler(controle: Callable[[Any], str | Piege | None], valeur: Any) -> str | Piege | None:
    try:
        return controle(valeur)
    except (TypeError, ValueError, LookupError, AttributeError):
        return "Cette valeur n’a pas la forme demandée par l’énoncé."


def ecrire_argument(argument: Any, donnees: Mapping[str, Any]) -> str:
    """Le nom de l’argument si l’énoncé lui en donne un, sinon sa valeur."""
    for nom, donnee in donnees.items():
        if type(argument) is type(donnee) and argument == donnee:
            return nom
    return ecrire_valeur(argument)
