"""Exécute les fonctions de l’élève et note ce qu’elles font."""

from __future__ import annotations

import linecache
import os
import pickle
import sys
import traceback
from dataclasses import replace
from typing import Any, Callable, Sequence

from .console import Console
from .garde import Garde, TropLong
from .lecture import ligne_de
from .observation import Appel, Code, Incident, Inconnu, Ligne, Observation, Portrait, Resultat
from .portrait import faire_portrait
from .scenario import FICHIER_DU_TEST, Deroulement

FICHIER_DU_TEXTE = "<programme>"
_TYPES_SIMPLES = frozenset([type(None), bool, str, float])


def simplifier(valeur: Any) -> Any:
    """Une copie faite de types de base : aucun `__eq__` de l’élève ne sera consulté."""
    if type(valeur) in _TYPES_SIMPLES:
        return valeur
    reste = 500_000
    scalaire_numpy: Any = getattr(sys.modules.get("numpy"), "generic", None)

    def copier(objet: Any, profondeur: int) -> Any:
        nonlocal reste
        nature = type(objet)
        reste -= 1
        if reste < 0 or profondeur > 20:
            raise OverflowError
        if nature in _TYPES_SIMPLES:
            return objet
        if issubclass(nature, int) and int.bit_length(objet) < 4000:
            return int.__add__(objet, 0)
        if issubclass(nature, str):
            return str.__str__(objet)
        if issubclass(nature, float):
            return float.__mul__(objet, 1.0)
        profondeur += 1
        if isinstance(scalaire_numpy, type) and issubclass(nature, scalaire_numpy):
            return copier(objet.item(), profondeur)
        if issubclass(nature, dict):
            return {copier(c, profondeur): copier(v, profondeur) for c, v in dict.items(objet)}
        for base in (list, tuple, set, frozenset):
            if issubclass(nature, base):
                return base([copier(element, profondeur) for element in base.__iter__(objet)])
        return Inconnu(nature.__name__)

    try:
        return copier(valeur, 0)
    except (OverflowError, TypeError):
        return Inconnu(f"{type(valeur).__name__}, démesuré")


def decrire_incident(erreur: BaseException, espace: dict[str, Any]) -> Incident:
    """L’exception, avec la dernière ligne traversée parmi celles de l’élève."""
    nature = type(erreur).__name__
    if isinstance(erreur, SyntaxError):
        texte = (erreur.text or "").rstrip()[:300]
        return Incident(nature, erreur.msg, Ligne(erreur.filename or "", erreur.lineno or 1, texte))
    ligne = None
    for cadre, numero in traceback.walk_tb(erreur.__traceback__):
        fichier = cadre.f_code.co_filename
        de_l_eleve = cadre.f_globals is espace and fichier != FICHIER_DU_TEST
        if de_l_eleve or fichier == FICHIER_DU_TEXTE:
            ligne = ligne_de(fichier, numero or 1)
    try:
        detail = str(erreur)[:300]
    except Exception:
        detail = ""
    return Incident(nature, detail, ligne)


def retenir_texte(fichier: str, texte: str) -> None:
    """Permet de retrouver une ligne de ce texte d’après son numéro."""
    linecache.cache[fichier] = (len(texte), None, [f"{t}\n" for t in texte.split("\n")], fichier)


def _fabriquer(code: Code) -> Any:
    espace: dict[str, Any] = {}
    exec(code.source, espace)
    return espace[code.nom]


class ObservateurLocal:
    """Observe dans cet interpréteur. Le bac à sable, qui a sa propre limite, se passe de garde."""

    def __init__(self, espace: dict[str, Any], avec_garde: bool = True) -> None:
        self.espace = espace
        self.avec_garde = avec_garde
        self._console = Console(None)

    def decrire(self, nom: str) -> Portrait:
        return faire_portrait(self.espace, nom)

    def lire(self, nom: str) -> Observation:
        if nom not in self.espace:
            return Observation(incident=Incident("NameError", f"name '{nom}' is not defined"))
        return Observation(simplifier(self.espace[nom]))

    def appeler(self, nom: str, appels: Sequence[Appel], patience: float = 1) -> list[Observation]:
        observations = []
        for appel in appels:
            observations.append(self._un_appel(nom, appel, Garde(patience)))
            if observations[-1].trop_long:
                break
        return observations

    def employer(self, outil: Callable[..., Resultat], *arguments: Any) -> Resultat | None:
        return outil(self, *arguments)

    def dialoguer(
        self, nom: str, interlocuteur: Callable[[str], str | None], patience: float = 1
    ) -> Observation:
        garde = Garde(patience)
        ecran_reel = sys.stdout
        entree_fermee = False

        def repondre(console: Console) -> Any:
            nonlocal entree_fermee
            if entree_fermee:
                # Sans cela, lire sans fin une entrée fermée renouvellerait sans fin le budget.
                return None
            # L’interlocuteur peut afficher, une barre d’avancement par exemple.
            ecran_prete, sys.stdout = sys.stdout, ecran_reel
            try:
                ligne = garde.souffler(lambda: interlocuteur(console.ecran.relever()))
            finally:
                sys.stdout = ecran_prete
            entree_fermee = ligne is None
            return ligne

        return self.observer(lambda: self._lancer(nom), Console(repondre), garde, programme=True)

    def observer(
        self, action: Callable[[], Any], console: Console, garde: Garde, programme: bool = False
    ) -> Observation:
        """Exécute `action`, quoi qu’il lui arrive. Un programme a le droit de finir par `exit`."""
        valeur, incident, trop_long = None, None, False
        # Dans Jupyter, `exit()` arrêterait le noyau.
        sorties: dict[str, Any] = {
            nom: self.espace[nom]
            for nom in ("exit", "quit", "_exit")
            if nom in self.espace
            if type(self.espace.get(nom)).__name__.endswith("ExitAutocall")
            or self.espace.get(nom) is os._exit
        }
        self.espace.update(dict.fromkeys(sorties, sys.exit))
        try:
            with console:
                valeur = garde.surveiller(action) if self.avec_garde else action()
        except (TropLong, KeyboardInterrupt):
            trop_long = True
        except BaseException as erreur:
            if not (programme and isinstance(erreur, SystemExit)):
                incident = decrire_incident(erreur, self.espace)
        self.espace.update(sorties)
        trop_long = trop_long or garde.epuisee
        return Observation(
            simplifier(valeur), console.affiche, incident, trop_long, invite=console.invite
        )

    def _un_appel(self, nom: str, appel: Appel, garde: Garde) -> Observation:
        if appel.etapes:
            with Deroulement(self.espace, nom, appel.etapes) as test:
                vu = self.observer(lambda: test.jouer(simplifier), Console(None), garde)
            return replace(vu, valeur=(test.releves, test.vues))
        if appel.saisies is not None:
            lignes = iter(appel.saisies)
            console = Console(lambda _: next(lignes, None))
            return self.observer(lambda: self._lancer(nom), console, garde, programme=True)
        # Chaque argument est copié à part : l’élève ne touche jamais aux données des tests.
        copies = [pickle.loads(pickle.dumps(argument)) for argument in appel.arguments]
        passes = [_fabriquer(copie) if isinstance(copie, Code) else copie for copie in copies]
        self._console = self._console if self._console.est_vierge else Console(None)
        observation = self.observer(lambda: self.espace[nom](*passes), self._console, garde)
        try:
            intacts = tuple(copies) == appel.arguments
        except Exception:
            intacts = False
        if intacts:
            return observation
        return replace(observation, arguments_apres=tuple(map(simplifier, copies)))

    def _lancer(self, nom: str) -> Any:
        programme = self.espace[nom]
        if not isinstance(programme, str):
            return programme()
        retenir_texte(FICHIER_DU_TEXTE, programme)
        code = compile(programme, FICHIER_DU_TEXTE, "exec", dont_inherit=True)
        exec(code, {"__name__": "__main__", "exit": sys.exit, "quit": sys.exit})
        return None
