"""Rejoue le programme de l’élève à l’écart : sur des copies de ses variables, sans rien écrire."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import io
import linecache
import operator
import pickle
import random
import re
import warnings
from dataclasses import dataclass
from itertools import islice
from types import CodeType, ModuleType
from typing import Any, Callable, Iterator, Sequence

from .garde import TropLong
from .lecture import bloc_de, fonctions_de, noms_cites
from .observateur import ObservateurLocal

_MODULES_SANS_EFFET = re.compile(
    r"_?(bisect|collections|copy|csv|dataclasses|datetime|decimal|enum|fractions|functools|heapq"
    r"|itertools|json|math|operator|random|re|statistics|string|sys|typing|unicodedata"
    r"|\w+_exercices|\w+_activites)(\.\w+)*"
)
_OPERATIONS_BORNEES: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Mult": operator.mul,
    "Pow": operator.pow,
    "LShift": operator.lshift,
}
_TAILLE_D_UN_CALCUL = 50_000
# Un produit grandit d’un coup ; une somme de valeurs rangées dans d’autres, hors de toute variable.
CALCUL_A_BORNER = re.compile(
    r"\*|<<|\.extend\(|\+=\s*(?:map|zip|filter|enumerate)\(|(?:[\])]|\.\w+)\s*\+=?\s*\w+[\[.]"
)


@dataclass(frozen=True)
class Definition:
    """Le texte d’une fonction ou d’une classe, qui commence à la ligne `numero` de `fichier`."""

    fichier: str
    numero: int
    texte: str


def definitions_de(observateur: ObservateurLocal, noms: Sequence[str]) -> list[Definition]:
    """Les définitions de ces noms, et celles dont elles se servent, directement ou non."""
    espace, trouvees = observateur.espace, []
    for objet in map(espace.get, [*noms, *noms_cites(espace, noms)]):
        for fonction in fonctions_de(objet, espace)[:1]:
            code = getattr(fonction, "__wrapped__", fonction).__code__
            fichier, numero = code.co_filename, code.co_firstlineno
            if isinstance(objet, type):
                lignes = enumerate(linecache.getlines(fichier)[:numero], 1)
                numero = max((n for n, t in lignes if t.startswith("class ")), default=0)
            texte = bloc_de(fichier, numero).rstrip() if numero else ""
            trouvees += [Definition(fichier, numero, texte + "\n")] if texte else []
    return list(dict.fromkeys(trouvees))


def a_l_ecart(
    observateur: ObservateurLocal,
    noms: Sequence[str],
    definitions: Sequence[Definition],
    outil: Callable[..., Any],
    *arguments: Any,
) -> Any:
    """Comme `employer(outil, noms[0], *arguments)`, sans toucher au programme de l’élève."""
    with Ecart(observateur.espace, noms) as ecart:
        copie = ecart.preparer(definitions)
        return None if copie is None else outil(copie, noms[0], *arguments)


def _sans_effet(objet: Any) -> bool:
    module = objet.__name__ if isinstance(objet, ModuleType) else getattr(objet, "__module__", "")
    return bool(_MODULES_SANS_EFFET.fullmatch(str(module)))


class _Copiste(pickle.Pickler):
    def reducer_override(self, objet: Any) -> Any:
        # Copié, un chemin ou un objet de l’élève agirait encore sur les originaux.
        if not (_sans_effet(objet) or objet in (int, list, set, dict, str, float, range)):
            raise pickle.PicklingError
        return NotImplemented


def _importer(nom: str, *arguments: Any, **options: Any) -> Any:
    if not _MODULES_SANS_EFFET.fullmatch(nom):
        raise ImportError(nom)
    return __import__(nom, *arguments, **options)


def _ouvrir_en_lecture(fichier: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    if set(mode) - set("rtb"):
        raise PermissionError(fichier)
    return open(fichier, mode, *arguments, **options)  # noqa: PTH123


def _intervalle_borne(*bornes: int) -> range:
    if range(*bornes)[20 * _TAILLE_D_UN_CALCUL :]:
        raise TropLong
    return range(*bornes)


def _operande_borne(operation: str, gauche: Any, droite: Any) -> Any:
    """Renvoie `droite`, sauf si le résultat du calcul doit être démesuré."""
    if operation == "Add":
        if isinstance(droite, Iterator):
            # `t.extend(zip(t))` ne finirait jamais, sans exécuter une seule ligne.
            droite = iter(list(islice(droite, _TAILLE_D_UN_CALCUL)))
        if isinstance(droite, (str, list, tuple)) and len(droite) > _TAILLE_D_UN_CALCUL:
            raise TropLong
        return droite
    for base, fois in ((gauche, droite), (droite, gauche)):
        if not isinstance(fois, int):
            continue
        if operation == "Mult" and isinstance(base, (str, list, tuple)):
            taille = len(base) * fois
        elif operation == "Mult":
            taille = fois.bit_length() * 10
        else:
            taille = base.bit_length() * fois if isinstance(base, int) and base is gauche else 0
        if taille > _TAILLE_D_UN_CALCUL:
            raise TropLong
    return droite


def _puissance_bornee(base: Any, exposant: Any, modulo: Any = None) -> Any:
    return pow(base, exposant if modulo else _operande_borne("Pow", base, exposant), modulo)


def _calcul_borne(operation: str, gauche: Any, droite: Any) -> Any:
    _operande_borne(operation, gauche, droite)
    return _OPERATIONS_BORNEES[operation](gauche, droite)


class _Borneur(ast.NodeTransformer):
    def visit_BinOp(self, noeud: ast.BinOp) -> ast.AST:
        self.generic_visit(noeud)
        return self._borner("__calcul__", noeud, noeud.op, noeud.left, noeud.right) or noeud

    def visit_AugAssign(self, noeud: ast.AugAssign) -> ast.AST:
        self.generic_visit(noeud)
        # La cible d’un `+=` n’est pas relue : l’évaluer deux fois pourrait avoir un effet.
        relue = type(noeud.target)(**{**vars(noeud.target), "ctx": ast.Load()})
        cible = ast.Constant(None) if isinstance(noeud.op, ast.Add) else relue
        valeur = noeud.value
        noeud.value = self._borner("__operande__", valeur, noeud.op, cible, valeur) or valeur
        return noeud

    def visit_Call(self, noeud: ast.Call) -> ast.AST:
        self.generic_visit(noeud)
        if getattr(noeud.func, "attr", "") == "extend":
            rien = ast.Constant(None)
            noeud.args = [
                self._borner("__operande__", a, ast.Add(), rien, a) or a for a in noeud.args
            ]
        return noeud

    def _borner(
        self, outil: str, lieu: ast.expr, operation: ast.operator, *operandes: ast.expr
    ) -> ast.expr | None:
        if type(operation).__name__ not in _OPERATIONS_BORNEES:
            return None
        arguments = [ast.Constant(type(operation).__name__), *operandes]
        return ast.copy_location(ast.Call(ast.Name(outil, ast.Load()), arguments, []), lieu)


@functools.lru_cache(maxsize=64)
def _compiler_borne(definition: Definition) -> CodeType:
    source: Any = "\n" * (definition.numero - 1) + definition.texte
    if CALCUL_A_BORNER.search(source):
        source = ast.fix_missing_locations(_Borneur().visit(ast.parse(source)))
    code: CodeType = compile(source, definition.fichier, "exec", dont_inherit=True)
    return code


class Ecart:
    """Dans un bloc `with`, fabrique des copies neuves de ce dont `noms` ont besoin.

    Ce qui pourrait agir au dehors y manque : le programme qui s’en sert y échoue.
    """

    def __init__(self, espace: dict[str, Any], noms: Sequence[str]) -> None:
        self._donnees: dict[str, bytes] = {}
        primitives = {
            **vars(builtins),
            "__import__": _importer,
            "__calcul__": _calcul_borne,
            "__operande__": _operande_borne,
            "open": _ouvrir_en_lecture,
            "range": _intervalle_borne,
            "pow": _puissance_bornee,
            "input": lambda *invite: builtins.input(*invite),
        }
        self._partages: dict[str, Any] = {"__name__": "__main__", "__builtins__": primitives}
        for cite in espace.keys() & {*noms, *noms_cites(espace, noms)}:
            objet, tampon = espace[cite], io.BytesIO()
            if callable(objet) or isinstance(objet, ModuleType):
                self._partages.update({cite: objet} if _sans_effet(objet) else {})
                continue
            with contextlib.suppress(Exception):
                _Copiste(tampon).dump(objet)
                self._donnees[cite] = tampon.getvalue()
        self.octets = sum(map(len, self._donnees.values()))

    def __enter__(self) -> Ecart:
        self._hasard = random.getstate()
        self._silence = warnings.catch_warnings()
        self._silence.__enter__()
        warnings.simplefilter("ignore")
        return self

    def __exit__(self, *exception: Any) -> None:
        self._silence.__exit__(*exception)
        random.setstate(self._hasard)

    def preparer(self, definitions: Sequence[Definition]) -> ObservateurLocal | None:
        """`None` si ces définitions ne s’exécutent pas."""
        espace = {nom: pickle.loads(octets) for nom, octets in self._donnees.items()}
        espace.update(self._partages)
        try:
            # Une classe mère, ou un décorateur, doit exister avant ce qui s’en sert.
            for definition in reversed(definitions):
                exec(_compiler_borne(definition), espace)
        except (Exception, TropLong):
            return None
        return ObservateurLocal(espace)
