"""Les exercices jugés sur des cas de test : une fonction, ou un programme qui lit et affiche."""

from __future__ import annotations

import copy
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Mapping, Sequence

from .affichage import abreger, accorder, ecrire_valeur
from .cas import Cas, Essai, identiques
from .diagnostics import Diagnostic, Enquete, preciser
from .exercice import Exercice, ecrire_argument
from .incidents import ecrire_incident, nommer_incident
from .observation import Appel, Observateur, Observation, Portrait
from .pieges_communs import NOMBRE_DE_PARAMETRES, TROUS_RESTANTS
from .relecture import hors_de_la_fonction
from .syntaxe import verdict_de_syntaxe
from .verdict import Verdict

TIRAGES_PAR_DEFAUT = 24


@dataclass
class Fonction(Exercice):
    """Une fonction à écrire, qui ne doit pas modifier ses arguments.

    - `donnees` nomme les gros arguments, pour que les messages restent lisibles ;
    - `modifie` est la position de l’argument à modifier, qui tient alors lieu de résultat ;
    - `accepte(essai)` remplace l’égalité quand plusieurs résultats sont justes ;
    - `partiel=False` refuse la moitié des points, par exemple quand le code est fourni ;
    - `patience` multiplie la durée accordée à chaque appel.
    """

    exemples: Sequence[Cas] = ()
    donnees: Mapping[str, Any] = field(default_factory=dict)
    modifie: int | None = None
    accepte: Callable[[Essai], bool] | None = None
    partiel: bool = True
    patience: float = 1

    def preparer(self, **options: Any) -> list[Cas]:
        return self._cas_caches(**options)

    def _cas_caches(
        self,
        reference: Callable[..., Any],
        limites: Sequence[tuple[Any, ...]] = (),
        tirage: Callable[[random.Random], tuple[Any, ...]] | None = None,
        tirages: int = TIRAGES_PAR_DEFAUT,
    ) -> list[Cas]:
        hasard = random.Random(self.nom)
        entrees = [*limites, *(tirage(hasard) for _ in range(tirages) if tirage is not None)]
        connus = [exemple.arguments for exemple in self.exemples]
        caches = []
        for arguments in entrees:
            if not isinstance(arguments, tuple):
                raise TypeError(f"Les arguments d’un test forment un p-uplet : {arguments!r}.")
            if arguments not in connus:
                copies = copy.deepcopy(arguments)
                resultat = reference(*copies)
                attendu = resultat if self.modifie is None else copies[self.modifie]
                caches.append(Cas(*arguments, attendu=attendu))
        return caches

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        tous = [*self.exemples, *(caches or ())]
        observations = observateur.appeler(self.nom, [self._appel(c) for c in tous], self.patience)
        essais = [
            self._essai(cas, observation, visible=rang < len(self.exemples))
            for rang, (cas, observation) in enumerate(zip(tous, observations))
        ]
        if all(essai.reussi for essai in essais):
            constat = f"{accorder(len(essais), 'test réussi', 'tests réussis')} sur {len(tous)}."
            return Verdict("juste", self.points, constat, conseil=self._remarque(essais))
        portrait = observateur.decrire(self.nom)
        return self._sans_reponse(portrait) or self._echec(essais, portrait, observateur)

    def _sans_reponse(self, portrait: Portrait) -> Verdict | None:
        conseil = "Écrivez son code, exécutez sa cellule, puis relancez la vérification."
        return self.rien_a_appeler(portrait, conseil)

    def _echec(self, essais: list[Essai], portrait: Portrait, observateur: Observateur) -> Verdict:
        def varie(essai: Essai) -> bool:
            rejeux = observateur.appeler(self.nom, [self._appel(essai.cas)] * 2, self.patience)
            return bool(rejeux[0].valeur != rejeux[-1].valeur)

        enquete = Enquete(essais, portrait, varie)
        diagnostic = self._diagnostiquer(enquete, portrait)
        essai = diagnostic.essai if diagnostic else enquete.essai_a_montrer
        if essai.incident and essai.incident.nature in ("SyntaxError", "IndentationError"):
            return verdict_de_syntaxe(essai.incident)
        etat, constat = self._constat(essai)
        points = self._points_partiels(essais)
        if diagnostic and diagnostic.piege is TROUS_RESTANTS and not points:
            inacheve = Verdict("non_traite", 0, "La fonction n’est pas terminée.")
            return inacheve.explique_par(diagnostic.piege, diagnostic.ligne)
        ligne = essai.incident.ligne if essai.incident else None
        conseil = "Refaites cet exemple à la main, ligne après ligne, en notant chaque variable."
        verdict = Verdict(
            "faux" if points else etat, points, constat, self._preuve(essai), ligne, conseil=conseil
        )
        if diagnostic:
            verdict = verdict.explique_par(diagnostic.piege, diagnostic.ligne)
        return replace(verdict, ligne_ailleurs=hors_de_la_fonction(verdict.ligne, portrait))

    def _points_partiels(self, essais: list[Essai]) -> float:
        """La moitié pour deux tests cachés sur trois, s’il y a mieux qu’une réponse constante."""
        if not self.partiel or any(essai.observation.trop_long for essai in essais):
            return 0
        caches = [essai for essai in essais if not essai.visible]
        exacts = sum(essai.exact for essai in caches)
        constante = max(Counter(repr(essai.attendu) for essai in caches).values(), default=0)
        return self.points / 2 if 3 * exacts >= 2 * len(caches) and exacts > constante else 0

    def _constat(self, essai: Essai) -> tuple[str, str]:
        if essai.observation.trop_long:
            return "trop_long", "Cet essai ne se termine pas, ou dure beaucoup trop longtemps."
        if essai.incident is not None:
            return "erreur", f"Cet essai s’arrête sur l’erreur {nommer_incident(essai.incident)}."
        if essai.exact:
            return "faux", "Le résultat est le bon, mais il reste un défaut."
        return "faux", "Cet essai ne donne pas le résultat attendu."

    def _essai(self, cas: Cas, observation: Observation, visible: bool) -> Essai:
        essai = Essai(cas, observation, self._obtenu(cas, observation), visible)
        if observation.trop_long or observation.incident is not None:
            return essai
        exact = self._exact(essai)
        return replace(essai, exact=exact, reussi=exact and self._sans_defaut(essai))

    def _exact(self, essai: Essai) -> bool:
        if self.accepte is None:
            return identiques(essai.obtenu, essai.attendu)
        try:
            return bool(self.accepte(essai))
        except (TypeError, ValueError, LookupError, AttributeError):
            return False

    def _appel(self, cas: Cas) -> Appel:
        return Appel(cas.arguments)

    def _obtenu(self, cas: Cas, observation: Observation) -> Any:
        if self.modifie is None:
            return observation.valeur
        return (observation.arguments_apres or cas.arguments)[self.modifie]

    def _sans_defaut(self, essai: Essai) -> bool:
        return not self._arguments_abimes(essai)

    def _arguments_abimes(self, essai: Essai) -> list[Any]:
        couples = enumerate(zip(essai.arguments, essai.observation.arguments_apres or ()))
        return [
            apres
            for rang, (avant, apres) in couples
            if rang != self.modifie and isinstance(avant, (list, dict, set)) and avant != apres
        ]

    def _diagnostiquer(self, enquete: Enquete, portrait: Portrait) -> Diagnostic | None:
        return enquete.conclure(self.pieges)

    def _remarque(self, essais: list[Essai]) -> str:
        return ""

    def _preuve(self, essai: Essai) -> tuple[tuple[str, str], ...]:
        arguments = ", ".join(ecrire_argument(a, self.donnees) for a in essai.arguments)
        suite = "" if self.modifie is None else " après l’appel"
        preuve = [
            ("Appel", f"{self.nom}({arguments})"),
            (f"Attendu{suite}", ecrire_valeur(essai.attendu)),
        ]
        if essai.incident is not None:
            preuve.append(("Erreur", ecrire_incident(essai.incident)))
        elif not essai.observation.trop_long:
            preuve.append((f"Obtenu{suite}", ecrire_valeur(essai.obtenu)))
            if essai.exact:
                preuve.append(("Argument devenu", ecrire_valeur(self._arguments_abimes(essai)[0])))
        return tuple(preuve)


@dataclass
class Programme(Fonction):
    """Un programme qui lit avec `input()` et répond avec `print()`.

    C’est une fonction sans paramètre ou, avec `texte=True`, une chaîne qui contient le programme.
    Les arguments d’un cas sont les lignes lues ; le résultat attendu est le texte affiché.
    """

    texte: bool = False

    def _appel(self, cas: Cas) -> Appel:
        return Appel(saisies=cas.arguments)

    def _obtenu(self, cas: Cas, observation: Observation) -> str:
        return "\n".join(ligne.rstrip() for ligne in observation.affiche.strip("\n").split("\n"))

    def _exact(self, essai: Essai) -> bool:
        # La bonne réponse en dernier, après d’autres affichages, vaut la moitié des points.
        return super()._exact(essai) or essai.obtenu.split()[-1:] == [essai.attendu]

    def _sans_defaut(self, essai: Essai) -> bool:
        return super()._exact(essai)

    def _sans_reponse(self, portrait: Portrait) -> Verdict | None:
        if not (self.texte and portrait.existe):
            return super()._sans_reponse(portrait)
        if portrait.nature == "str":
            return None
        constat = f"`{self.nom}` doit être une chaîne de caractères qui contient le programme."
        return Verdict("non_traite" if portrait.nature == "ellipsis" else "erreur", 0, constat)

    def _diagnostiquer(self, enquete: Enquete, portrait: Portrait) -> Diagnostic | None:
        if portrait.arite is not None and portrait.arite[0] > 0:
            parametres = accorder(len(portrait.parametres), "paramètre")
            piege = preciser(NOMBRE_DE_PARAMETRES, arguments="0 argument", parametres=parametres)
            return Diagnostic(piege, enquete.essai_a_montrer, portrait.debut)
        return enquete.conclure_sur_un_programme(self.pieges)

    def _remarque(self, essais: list[Essai]) -> str:
        if not any(essai.observation.invite for essai in essais):
            return ""
        return (
            'Un juge en ligne prendrait le message de `input("…")` pour une partie de la '
            "réponse : pour lui, écrivez `input()` tout court."
        )

    def _preuve(self, essai: Essai) -> tuple[tuple[str, str], ...]:
        preuve = [
            ("Lignes saisies", abreger("\n".join(essai.arguments))),
            ("Affichage attendu", essai.attendu or "(une ligne vide)"),
        ]
        if essai.incident is not None:
            preuve.append(("Erreur", ecrire_incident(essai.incident)))
        elif not essai.observation.trop_long:
            preuve.append(("Affichage obtenu", abreger(essai.obtenu) or "(rien)"))
        return tuple(preuve)
