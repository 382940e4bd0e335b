"""Enregistre un appel pas à pas : les lignes exécutées et les variables qui changent."""

from __future__ import annotations

import inspect
import sys
from collections import deque
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any, Sequence

from .cliche import Cliche, ecrire_fige, est_demesure, faire_cliche, figer
from .garde import LIGNES_PAR_APPEL, Garde
from .observateur import FICHIER_DU_TEXTE, ObservateurLocal
from .observation import Appel, Ligne, Observation
from .plan import Instruction, Plan

LIGNES_SUIVIES = 10_000
# Au-delà, les pas ne sont plus que comptés : regarder les variables coûte cher.
_PAS_DETAILLES = 500
_PREMIERS_PAS, _DERNIERS_PAS = 60, 20
_VARIABLES_SUIVIES = 30
_SUSPENDABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@dataclass(frozen=True)
class Pas:
    """Une instruction exécutée, et les variables qu’elle a changées.

    `issue` vaut `debut` (d’une fonction), `appelle` (la fonction `detail`), `tour` (numéro
    `detail`), `fin` (d’une boucle, après `detail` tours), `vrai`, `faux`, `renvoie` (la valeur
    `detail`), `sans_return`, `erreur` (de type `detail`), ou rien.
    """

    rang: int
    ligne: Ligne
    fonction: str
    profondeur: int
    issue: str = ""
    detail: str = ""
    changes: tuple[Cliche, ...] = ()
    affiche: str = ""


@dataclass(frozen=True)
class Passage:
    """Une instruction d’une fonction appelée, exécutée tant de `fois`.

    Son bloc l’a été `vraie` fois : ce sont les tours d’une boucle, qui compte aussi ses `entrees`.
    """

    ligne: Ligne
    fois: int
    vraie: int
    entrees: int


@dataclass(frozen=True)
class Trace:
    """Un appel : quelques-uns de ses `total` pas, et des comptes qui portent sur tous.

    `retour` est le `return` qui l’a terminé ; `variables`, l’état final de la fonction.
    Si elle n’est pas `complete` (appel arrêté, texte introuvable), un compte nul ne prouve rien.
    """

    observation: Observation
    pas: tuple[Pas, ...]
    total: int
    passages: tuple[Passage, ...]
    retour: Ligne | None
    variables: tuple[Cliche, ...]
    complete: bool


def tracer(
    observateur: ObservateurLocal,
    nom: str,
    appel: Appel,
    lignes: int = LIGNES_SUIVIES,
    survoles: Sequence[str] = (),
) -> Trace:
    """L’outil à passer à `Observateur.employer`. L’appel est arrêté après `lignes` lignes.

    Les fonctions des fichiers `survoles` s’exécutent sans être suivies.
    """
    enregistreur = Enregistreur(observateur.espace, lignes, survoles)
    garde = ObservateurLocal(observateur.espace, avec_garde=True)
    return enregistreur.conclure(garde._un_appel(nom, appel, enregistreur))


class _AppelSuivi:
    """Un appel en cours : l’instruction commencée, les variables vues, les boucles ouvertes."""

    def __init__(self, cadre: FrameType, plan: Plan) -> None:
        self.cadre, self.plan = cadre, plan
        self.instruction: Instruction | None = None
        self.erreur = ""
        self.annonce = False
        self.vues: dict[str, Any] = {}
        self.tours: dict[Instruction, int] = {}

    def changements(self, avec_globales: bool = True) -> tuple[Cliche, ...]:
        cadre, changes = self.cadre, []
        citees = cadre.f_code.co_names if avec_globales else ()
        variables = {nom: cadre.f_globals[nom] for nom in citees if nom in cadre.f_globals}
        variables.update(cadre.f_locals)
        donnees = [c for c in variables.items() if not c[0].startswith("__") and not callable(c[1])]
        for nom, valeur in donnees[-_VARIABLES_SUIVIES:]:
            fige, avant = figer(valeur), self.vues.get(nom, ...)
            if type(fige) is not type(avant) or (fige is not avant and fige != avant):
                self.vues[nom] = fige
                changes.append(faire_cliche(nom, fige, avant))
        return tuple(changes)

    def avancer(self, suivante: Instruction | None) -> tuple[str, str]:
        """Termine l’instruction commencée, sachant laquelle vient après, et dit son issue."""
        finie, numero = self.instruction, suivante.ligne.numero if suivante else 0
        issue, detail = ("erreur", self.erreur) if self.erreur else ("", "")
        if finie is not None and finie.corps and not self.erreur:
            vraie = numero in finie.corps
            finie.vraie += vraie
            if finie in self.tours:
                self.tours[finie] += vraie
                issue, detail = "tour" if vraie else "fin", str(self.tours[finie])
            else:
                issue = "vrai" if vraie else "faux"
        for boucle in [b for b in self.tours if b is not suivante and numero not in b.corps]:
            del self.tours[boucle]
        if suivante is not None:
            suivante.fois += 1
            if suivante in self.plan.boucles and suivante not in self.tours:
                suivante.entrees += 1
                self.tours[suivante] = 0
        self.instruction, self.erreur, self.annonce = suivante, "", False
        return issue, detail

    def boucles_muettes(self, suivante: Instruction) -> list[Instruction]:
        """Avant Python 3.10, un tour de `while True:` commence sans passer par sa ligne."""
        rang = self.plan.instructions.index(suivante)
        boucle = self.plan.instructions[rang - 1]
        muette = rang and boucle.sans_condition and boucle is not self.instruction
        return [boucle] if muette and boucle.corps and suivante not in self.tours else []


class Enregistreur(Garde):
    """Une garde qui note ce que font les fonctions définies dans `espace`."""

    def __init__(self, espace: dict[str, Any], lignes: int, survoles: Sequence[str] = ()) -> None:
        super().__init__(lignes / LIGNES_PAR_APPEL)
        self._espace, self._survoles = espace, survoles
        self._plans: dict[CodeType, Plan] = {}
        self._pile: list[_AppelSuivi] = []
        self._racine: _AppelSuivi | None = None
        self._premiers: list[Pas] = []
        self._derniers: deque[Pas] = deque(maxlen=_DERNIERS_PAS)
        self._total = self._ecrits = 0
        self._retour: Ligne | None = None

    def conclure(self, observation: Observation) -> Trace:
        plans = self._plans.values()
        instructions = (instruction for plan in plans for instruction in plan.instructions)
        passages = tuple(Passage(i.ligne, i.fois, i.vraie, i.entrees) for i in instructions)
        variables: tuple[Cliche, ...] = ()
        if self._racine is not None:
            self._racine.vues.clear()
            variables = self._racine.changements(avec_globales=False)
        lisible = bool(plans) and all(plan.lisible for plan in plans)
        complete = lisible and not self._pile and not observation.trop_long
        pas = (*self._premiers, *self._derniers)
        return Trace(observation, pas, self._total, passages, self._retour, variables, complete)

    def _entrer(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        compter, code = super()._entrer(cadre, evenement, argument), cadre.f_code
        a_l_eleve = cadre.f_globals is self._espace or code.co_filename == FICHIER_DU_TEXTE
        anonyme = code.co_name.startswith("<") and code.co_name != "<module>"
        survole = anonyme or code.co_flags & _SUSPENDABLE or code.co_filename in self._survoles
        if compter is not None and a_l_eleve and not survole:
            self._commencer(cadre)
        return compter

    def _compter(self, cadre: FrameType, evenement: str, argument: Any) -> Any:
        if self._pile and self._pile[-1].cadre is cadre and not self.epuisee:
            appel = self._pile[-1]
            if evenement == "line":
                self._changer_de_ligne(appel, cadre.f_lineno)
            elif evenement == "return":
                self._terminer(appel, argument)
            elif evenement == "exception" and argument[0] is not StopIteration:
                appel.erreur = argument[0].__name__
        return super()._compter(cadre, evenement, argument)

    def _commencer(self, cadre: FrameType) -> None:
        if cadre.f_code not in self._plans:
            self._plans[cadre.f_code] = Plan(cadre.f_code)
        appel = _AppelSuivi(cadre, self._plans[cadre.f_code])
        appelant = self._pile[-1] if self._pile else None
        if appelant is not None and appelant.instruction is not None and not appelant.annonce:
            appelant.annonce = True
            self._noter(appelant.instruction.ligne, "appelle", appel.plan.fonction)
        self._pile.append(appel)
        self._racine = self._racine or appel
        if appel.plan.fonction:
            self._noter(appel.plan.debut, "debut")

    def _changer_de_ligne(self, appel: _AppelSuivi, numero: int) -> None:
        suivante = appel.plan.instruction(numero)
        if suivante is None:
            return
        muettes = appel.boucles_muettes(suivante) if sys.version_info < (3, 10) else []
        # Une instruction écrite sur plusieurs lignes, ou une compréhension, ne fait qu’un pas.
        boucle_en_une_ligne = suivante.genre in ("for", "while") and not suivante.corps
        nouveau_tour = boucle_en_une_ligne or (muettes and numero == suivante.ligne.numero)
        if suivante is appel.instruction and not nouveau_tour:
            return
        for instruction in (*muettes, suivante):
            finie, issue = appel.instruction, appel.avancer(instruction)
            if finie is not None:
                self._noter(finie.ligne, *issue)

    def _terminer(self, appel: _AppelSuivi, valeur: Any) -> None:
        finie, (issue, detail) = appel.instruction, appel.avancer(None)
        if finie is not None and issue != "erreur":
            # Sur une seule ligne, un `if …: return …` a pu finir la fonction sans rien renvoyer.
            seul = finie.genre == "return" and finie.ligne.texte.lstrip().startswith("return")
            if seul or valeur is not None or not appel.plan.lisible:
                issue, detail = "renvoie", ecrire_fige(figer(valeur))
                self._retour = finie.ligne if appel is self._racine else self._retour
        if finie is not None:
            self._noter(finie.ligne, issue, detail)
        if issue not in ("renvoie", "erreur") and appel.plan.fonction:
            self._noter(appel.plan.debut, "sans_return")
        self._pile.pop()

    def _noter(self, ligne: Ligne, issue: str = "", detail: str = "") -> None:
        self._total += 1
        appel, affiche = self._pile[-1], ""
        changes: tuple[Cliche, ...] = ()
        if self._total <= _PAS_DETAILLES:
            changes, affiche = self._regarder(appel, issue)
        elif appel is self._racine and issue in ("renvoie", "sans_return", "erreur"):
            self._derniers.clear()
        else:
            return
        fonction, profondeur = appel.plan.fonction, len(self._pile) - 1
        pas = Pas(self._total, ligne, fonction, profondeur, issue, detail, changes, affiche)
        (self._premiers if self._total <= _PREMIERS_PAS else self._derniers).append(pas)

    def _regarder(self, appel: _AppelSuivi, issue: str) -> tuple[tuple[Cliche, ...], str]:
        """Les variables qui ont changé et le texte affiché depuis le pas précédent."""
        changes = appel.changements(avec_globales=issue != "debut")
        if issue == "debut":
            # Une variable globale n’est montrée que si la fonction la change.
            appel.changements()
        if any(est_demesure(appel.vues[cliche.nom]) for cliche in changes):
            self._reste = -1
        morceaux = getattr(sys.stdout, "morceaux", [])
        affiche = "".join(morceau[:200] for morceau in morceaux[self._ecrits :][:40])[:200]
        self._ecrits = len(morceaux)
        return changes, affiche
