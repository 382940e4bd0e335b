"""Les tests qui ne se réduisent pas à un appel et à son résultat."""

from __future__ import annotations

import ast
import builtins
import copy
import math
import re
from collections import Counter
from typing import Any, Mapping

from ..affichage import abreger, ecrire_valeur
from ..expliquer.cas import Cas, Essai, identiques
from ..expliquer.incidents import ecrire_incident
from ..observer.observateur import simplifier
from ..observer.observation import Appel, Inconnu, Observation

_RIEN_A_COMPARER = Inconnu("étape sans valeur attendue")


class Propriete(Cas):
    """Un appel dont le `resultat` doit vérifier `condition`, une expression Python.

    Elle est évaluée hors du programme de l’élève. `attendu` n’est qu’un résultat juste.
    """

    def __init__(
        self,
        *arguments: Any,
        attendu: Any,
        condition: str,
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(*arguments, attendu=attendu)
        self.condition = condition
        self.variables = variables or {}

    def verifiee_par(self, resultat: Any) -> bool:
        valeurs = {"attendu": self.attendu, **self.variables, "resultat": resultat}
        espace = {"math": math, "__builtins__": builtins, **copy.deepcopy(valeurs)}
        try:
            return "<objet de type" not in repr(resultat) and bool(eval(self.condition, espace))
        except Exception:
            return False


def a_l_ordre_pres(essai: Essai) -> bool:
    """Pour `accepte` : les mêmes éléments, autant de fois chacun, dans n’importe quel ordre."""
    if type(essai.obtenu) is not type(essai.attendu):
        return False
    if not isinstance(essai.attendu, (list, tuple, str)):
        return identiques(essai.obtenu, essai.attendu)
    if Counter(map(repr, essai.obtenu)) == Counter(map(repr, essai.attendu)):
        return True
    restants = list(essai.obtenu)
    for element in essai.attendu:
        rang = next((r for r, autre in enumerate(restants) if identiques(autre, element)), None)
        if rang is None:
            return False
        del restants[rang]
    return not restants


class Scenario(Cas):
    """Des instructions et des assertions, exécutées parmi les variables de l’élève.

    Dans `assert expression == valeur`, seule l’expression y entre : la valeur reste au juge.
    """

    def __init__(self, *instructions: str) -> None:
        etapes = [_separer(instruction) for instruction in instructions]
        super().__init__(*instructions, attendu=[attendu for _, attendu in etapes])
        self.appel = Appel(etapes=tuple(texte for texte, _ in etapes))

    def etape_manquee(self, observation: Observation) -> int | None:
        releves = depouiller(observation)[0]
        for rang, attendu in enumerate(self.attendu):
            if rang >= len(releves):
                return rang
            obtenu = releves[rang]
            if attendu is not _RIEN_A_COMPARER and not (
                obtenu == attendu or identiques(obtenu, attendu)
            ):
                return rang
        return None

    def valeur_fausse(self, observation: Observation) -> bool:
        rang = self.etape_manquee(observation)
        return rang is not None and rang < len(depouiller(observation)[0])

    def preuve(self, observation: Observation, visible: bool) -> tuple[tuple[str, str], ...]:
        if not visible:
            return self._preuve_discrete(observation)
        releves, vues = depouiller(observation)
        rang = self.etape_manquee(observation) or 0
        if observation.trop_long and not releves:
            return (("Test", abreger("\n".join(self.arguments))),)
        preuve = [("Après", abreger("\n".join(self.arguments[:rang])))] if rang else []
        preuve.append(("Test", abreger(self.arguments[rang])))
        if rang < len(releves):
            preuve.append(("Obtenu", ecrire_valeur(releves[rang])))
        elif observation.incident is not None:
            preuve.append(("Erreur", ecrire_incident(observation.incident)))
        else:
            valeurs = [f"{t} vaut {ecrire_valeur(v)}" for t, v in vues if not _est_ecrite(t)]
            preuve += [("Obtenu", "\n".join(dict.fromkeys(valeurs)))] if valeurs else []
        return tuple(preuve)

    def _preuve_discrete(self, observation: Observation) -> tuple[tuple[str, str], ...]:
        """D’un test caché : ce qui a été demandé au programme, jamais le texte d’une assertion."""
        releves, vues = depouiller(observation)
        rang = self.etape_manquee(observation) or 0
        etapes = [
            t[1:-1] if a is not _RIEN_A_COMPARER else t
            for t, a in zip(self.appel.etapes, self.attendu)
        ]
        faites = (
            etapes
            if observation.trop_long and not releves
            else etapes[: rang + (rang >= len(releves))]
        )
        suite = "\n".join(texte for texte in faites if "assert" not in texte)
        preuve = [("Après", abreger(suite))] if suite else []
        if rang < len(releves):
            vues = [(etapes[rang], releves[rang])]
            # Sans appel, la valeur attendue serait la réponse elle-même.
            if _vient_de_l_eleve(etapes[rang]) and "(" in etapes[rang]:
                preuve.append(("Attendu", ecrire_valeur(self.attendu[rang])))
        elif observation.incident is not None:
            return (*preuve, ("Erreur", ecrire_incident(observation.incident)))
        valeurs = [f"{t} vaut {ecrire_valeur(v)}" for t, v in vues if _vient_de_l_eleve(t)]
        return (*preuve, *([("Obtenu", "\n".join(dict.fromkeys(valeurs)))] if valeurs else []))


def _vient_de_l_eleve(texte: str) -> bool:
    """Une de ses variables, ou un appel à son code : pas un calcul du test."""
    trouve = re.fullmatch(r"([^\W\d]\w*)(?:\.\w+)*(?:[(\[].*[)\]](?:\.\w+)*)?", texte, re.S)
    return trouve is not None and not hasattr(builtins, trouve[1])


def depouiller(observation: Observation) -> tuple[list[Any], list[tuple[str, Any]]]:
    """La valeur de chaque étape achevée, et ce que comparait une assertion fausse."""
    try:
        releves, vues = observation.valeur
        return list(releves), [(str(texte), valeur) for texte, valeur in vues]
    except (TypeError, ValueError):
        return [], []


def _est_ecrite(texte: str) -> bool:
    return _valeur_ecrite(texte) is not _RIEN_A_COMPARER


def _valeur_ecrite(expression: str | ast.expr) -> Any:
    try:
        valeur = ast.literal_eval(expression)
    except (ValueError, TypeError, SyntaxError):
        return _RIEN_A_COMPARER
    return valeur if simplifier(valeur) == valeur else _RIEN_A_COMPARER


def _separer(instruction: str) -> tuple[str, Any]:
    """Ce qu’il faut exécuter, et la valeur que cela doit donner."""
    noeud = ast.parse(instruction).body[0]
    test = noeud.test if isinstance(noeud, ast.Assert) else None
    if isinstance(test, ast.Compare) and [type(signe) for signe in test.ops] == [ast.Eq]:
        for calcul, valeur in (test.left, test.comparators[0]), (test.comparators[0], test.left):
            attendu = _valeur_ecrite(valeur)
            if attendu is not _RIEN_A_COMPARER:
                return f"({ast.get_source_segment(instruction, calcul)})", attendu
    return instruction, _RIEN_A_COMPARER
