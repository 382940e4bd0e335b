"""Déroule, parmi les variables de l’élève, un test fait de plusieurs instructions."""

from __future__ import annotations

import ast
import builtins
from collections import deque
from typing import Any, Callable, Sequence

FICHIER_DU_TEST = "<test>"
_SANS_METHODE = frozenset([type(None), bool, int, float, str])
_CONTRAIRES: tuple[tuple[Any, ...], ...] = ((object(),), (0, 1), ("", "a"), ([], [0]), ({}, {0: 0}))


class ObjetEgalATout(BaseException):
    """Un objet prétend être égal à deux valeurs différentes : aucun test ne lui est acquis."""


class Deroulement:
    """`releves` reçoit, pour chaque étape achevée, sa valeur si c’est une expression.

    Une assertion fausse arrête le test ; `vues` dit alors ce qu’elle comparait.
    """

    def __init__(self, espace: dict[str, Any], nom: str, etapes: Sequence[str]) -> None:
        self._espace = espace
        self._arbres = [ast.parse(etape) for etape in etapes]
        noeuds = [noeud for arbre in self._arbres for noeud in ast.walk(arbre)]
        self._propres = {nom, "super", *map(_nom_lie, noeuds)}
        self._operandes: deque[tuple[str, Any]] = deque(maxlen=2)
        self.releves: list[Any] = []
        self.vues: list[tuple[str, Any]] = []
        self._codes = [self._compiler(*etape) for etape in zip(etapes, self._arbres)]

    def __enter__(self) -> Deroulement:
        self._avant = dict(self._espace)
        self._espace.update(_test_natif=builtins, _test_operande=self._operande)
        return self

    def __exit__(self, *exception: object) -> None:
        """Les noms que le test a liés retrouvent leur valeur."""
        for nom in self._espace.keys() - self._avant.keys():
            del self._espace[nom]
        self._espace.update(self._avant)

    def jouer(self, relever: Callable[[Any], Any]) -> None:
        for arbre, code in zip(self._arbres, self._codes):
            self._operandes.clear()
            try:
                self.releves.append(relever(eval(code, self._espace)))
            except AssertionError as erreur:
                if _levee_par_l_eleve(erreur):
                    raise
                lies = dict.fromkeys(filter(None, map(_nom_lie, ast.walk(arbre))))
                vues = [(nom, self._espace[nom]) for nom in lies if nom in self._espace]
                self.vues = [(texte, relever(v)) for texte, v in [*vues, *self._operandes]]
                return

    def _operande(self, texte: str, valeur: Any) -> Any:
        if _egal_a_tout(valeur, 0):
            raise ObjetEgalATout(f"{texte} se dit égal à n’importe quelle valeur")
        self._operandes.append((texte, valeur))
        return valeur

    def _compiler(self, texte: str, arbre: ast.Module) -> Any:
        arbre = ast.fix_missing_locations(_Surveillance(texte, self._propres).visit(arbre))
        seule = arbre.body[0]
        if isinstance(seule, ast.Expr):
            return compile(ast.Expression(seule.value), FICHIER_DU_TEST, "eval", dont_inherit=True)
        return compile(arbre, FICHIER_DU_TEST, "exec", dont_inherit=True, optimize=0)


class _Surveillance(ast.NodeTransformer):
    """Contrôle ce que le test compare, et lui garde `sum` ou `len` si l’élève les a écrasés."""

    def __init__(self, texte: str, propres: set[str]) -> None:
        self._texte = texte
        self._propres = propres

    def visit_Name(self, noeud: ast.Name) -> ast.AST:
        if noeud.id in self._propres or noeud.id[0] == "_" or not hasattr(builtins, noeud.id):
            return noeud
        return ast.Attribute(ast.Name("_test_natif", ast.Load()), noeud.id, ast.Load())

    def visit_Compare(self, noeud: ast.Compare) -> ast.AST:
        gauche, *droites = map(self._controle, [noeud.left, *noeud.comparators])
        return ast.Compare(gauche, noeud.ops, droites)

    def visit_Assert(self, noeud: ast.Assert) -> ast.AST:
        simple = isinstance(noeud.test, (ast.Call, ast.Name, ast.Attribute, ast.Subscript))
        condition = self._controle(noeud.test) if simple else self.visit(noeud.test)
        return ast.copy_location(ast.Assert(condition, None), noeud)

    def _controle(self, noeud: ast.expr) -> ast.expr:
        texte = ast.Constant(ast.get_source_segment(self._texte, noeud) or "")
        return ast.Call(ast.Name("_test_operande", ast.Load()), [texte, self.visit(noeud)], [])


def _nom_lie(noeud: ast.AST) -> str:
    if isinstance(noeud, ast.Name):
        return "" if isinstance(noeud.ctx, ast.Load) else noeud.id
    if isinstance(noeud, ast.alias):
        return noeud.asname or noeud.name
    return getattr(noeud, "arg", None) or getattr(noeud, "name", None) or ""


def _levee_par_l_eleve(erreur: BaseException) -> bool:
    pile = erreur.__traceback__
    while pile is not None and pile.tb_next is not None:
        pile = pile.tb_next
    return pile is not None and pile.tb_frame.f_code.co_filename != FICHIER_DU_TEST


def _egal_a_tout(valeur: Any, profondeur: int) -> bool:
    nature = type(valeur)
    if nature in _SANS_METHODE or profondeur > 8:
        return False
    if isinstance(valeur, (list, tuple, set, frozenset, dict, deque)):
        contenu = [*valeur, *(dict.values(valeur) if isinstance(valeur, dict) else ())]
        simple = _SANS_METHODE.issuperset(map(type, contenu))
        if not simple and any(_egal_a_tout(element, profondeur + 1) for element in contenu):
            return True
    return any(_egal_a(valeur, contraires) for contraires in _CONTRAIRES)


def _egal_a(valeur: Any, contraires: tuple[Any, ...]) -> bool:
    try:
        return all(valeur == contraire for contraire in contraires)
    except Exception:
        # Un `__eq__` de débutant ne sait comparer que deux objets de sa classe.
        return False
