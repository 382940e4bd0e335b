"""Ce que les cellules déjà exécutées apprennent : Python garde la dernière version qui a marché."""

from __future__ import annotations

import ast
import builtins
import difflib
import functools
import re
import sys
import warnings
from dataclasses import replace
from typing import Any, Collection

from ..expliquer.cas import preciser
from ..expliquer.pieges_communs import NOM_INCONNU
from ..expliquer.syntaxe import verdict_de_syntaxe
from ..expliquer.verdict import Verdict
from ..observer.lecture import analyser, forme_de
from ..observer.observation import Incident, Ligne

# Une ligne qui définit un nom, même mal tapée : `def f x`, `Def f(x):`, `f(x):`, `x = …`.
_LIGNE_QUI_DEFINIT = (
    r"^(?:[ \t]*[dD]ef[ \t]*{0}\b"
    r"| ?(?!(?:if|for|while|print|assert)\b)(?:\w+ )?{0} *\(.*\) *(?:->.*)?:\s*$"
    r"| ?{0} *(?::[^=\n]*)?(?:=(?!=)|\{{))"
)


class Historique:
    """Jupyter et Basthon rangent dans `In` le texte de chaque cellule, même incorrecte."""

    def __init__(self, espace: dict[str, Any], exercices: Collection[str]) -> None:
        self._espace = espace
        self._exercices = exercices
        entrees = espace.get("In")
        textes = entrees if isinstance(entrees, list) else []
        self._cellules = [texte for texte in textes if isinstance(texte, str)]

    def derniere_cellule(self, *noms: str) -> str | None:
        """Le texte de la dernière cellule exécutée qui définit tous ces noms."""
        recentes = reversed(self._cellules)
        return next((c for c in recentes if all(_definit(c, nom) for nom in noms)), None)

    def a_execute(self, cellule: str) -> bool:
        """Aux commentaires et aux espaces près."""
        # IPython récrit les commandes magiques : une telle cellule ne se reconnaît plus.
        if not any(self._cellules) or re.search(r"^\s*[%!]", cellule, re.M):
            return True
        return forme_de(cellule) in map(forme_de, self._cellules)

    def definition_manquee(self, nom: str) -> Verdict | None:
        """L’erreur qui a empêché la dernière version de `nom` de remplacer la précédente."""
        cellule = self.derniere_cellule(nom)
        if cellule is None:
            return None
        faute = _faute_de_syntaxe(cellule)
        if faute is None:
            return self._nom_inconnu(nom, cellule)
        if self._corrigee_depuis(cellule):
            return None
        verdict = verdict_de_syntaxe(faute)
        constat = f"La cellule de `{nom}` a échoué à sa dernière exécution. {verdict.constat}"
        return replace(verdict, constat=constat)

    def _corrigee_depuis(self, cellule: str) -> bool:
        """En corrigeant sa cellule, l’élève a pu aussi changer le nom qu’elle définit."""
        suivantes = self._cellules[len(self._cellules) - self._cellules[::-1].index(cellule) :]
        return any(
            difflib.SequenceMatcher(None, cellule[:600], autre[:600], False).ratio() > 0.85
            and not any(_definit(autre, exercice) for exercice in self._exercices)
            and _faute_de_syntaxe(autre) is None
            for autre in suivantes[:20]
        )

    def _nom_inconnu(self, nom: str, cellule: str) -> Verdict | None:
        """Des guillemets oubliés dans une valeur, ou un type mal écrit sur la ligne `def`."""
        # Depuis Python 3.14, ou sur demande, une annotation n’est plus calculée.
        types = sys.version_info < (3, 14) and "annotations" not in self._espace
        instructions = getattr(analyser(cellule), "body", ())
        noeuds = [n for i in instructions for n in _evalue_pour_definir(i, nom, types)]
        cites = [n for racine in noeuds for n in ast.walk(racine)]
        if any(
            isinstance(n, (ast.Lambda, ast.comprehension, ast.IfExp, ast.BoolOp)) for n in cites
        ):
            return None
        connus = {*self._espace, *vars(builtins)}
        inconnu = next((n for n in cites if isinstance(n, ast.Name) and n.id not in connus), None)
        if inconnu is None or any(
            re.search(rf"\bdel\b.*\b{inconnu.id}\b", c) for c in self._cellules
        ):
            return None
        piege = preciser(NOM_INCONNU, nom=inconnu.id)
        ligne = _ligne_de_cellule(cellule, inconnu.lineno)
        constat = f"La cellule de `{nom}` a échoué à sa dernière exécution."
        return Verdict("erreur", 0, constat).explique_par(piege, ligne)


def _definit(cellule: str, nom: str) -> bool:
    if nom not in cellule:
        return False
    noms = _noms_de_la_cellule(cellule)
    if noms is None:
        return bool(re.search(_LIGNE_QUI_DEFINIT.format(re.escape(nom)), cellule, re.M))
    return nom in noms


def noms_de_la_cellule(cellule: str) -> frozenset[str]:
    return _noms_de_la_cellule(cellule) or frozenset()


@functools.lru_cache(maxsize=None)
def _noms_de_la_cellule(cellule: str) -> frozenset[str] | None:
    """`bilan()` cherche chaque nom dans tout l’historique : une cellule n’est lue qu’une fois."""
    arbre = analyser(cellule)
    return frozenset(_noms_definis(arbre)) if arbre else None


def _noms_definis(noeud: ast.AST) -> set[str]:
    if isinstance(noeud, (ast.FunctionDef, ast.ClassDef)):
        return {noeud.name}
    if isinstance(noeud, ast.alias):
        return {noeud.asname or noeud.name}
    if isinstance(noeud, ast.Name) and isinstance(noeud.ctx, ast.Store):
        return {noeud.id}
    return {nom for enfant in ast.iter_child_nodes(noeud) for nom in _noms_definis(enfant)}


def _evalue_pour_definir(instruction: ast.stmt, nom: str, avec_types: bool) -> list[ast.expr]:
    """Ce que Python calcule avant de donner sa valeur à `nom`."""
    if isinstance(instruction, ast.Assign) and nom in _noms_definis(instruction):
        return [instruction.value]
    if not isinstance(instruction, ast.FunctionDef) or instruction.name != nom:
        return []
    types = [instruction.returns, *(parametre.annotation for parametre in instruction.args.args)]
    return [
        *instruction.args.defaults,
        *(filter(None, types) if avec_types else ()),
    ]


def _faute_de_syntaxe(cellule: str) -> Incident | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(cellule, "<cellule>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError) as erreur:
        ligne = _ligne_de_cellule(cellule, getattr(erreur, "lineno", 1) or 1)
        return Incident(type(erreur).__name__, getattr(erreur, "msg", str(erreur)), ligne)
    return None


def _ligne_de_cellule(cellule: str, numero: int) -> Ligne:
    lignes = cellule.rstrip().split("\n")
    numero = min(numero, len(lignes))
    return Ligne("<cellule>", numero, lignes[numero - 1][:300])
