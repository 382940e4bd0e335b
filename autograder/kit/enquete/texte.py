"""Le texte d’une définition, son arbre, et les retouches que l’on peut y faire."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import AbstractSet, Any, Iterator, Mapping, Sequence, Tuple

from ..expliquer.cas import Piege, preciser
from ..observer.ecart import Definition
from ..observer.lecture import analyser
from ..observer.observation import Ligne
from .regles import NOMS_DES_TYPES

# Les octets de `debut` à `fin` sont remplacés par un texte.
Coupe = Tuple[int, int, str]
NOMBRES = frozenset(["int", "float", "bool"])
SEQUENCES = frozenset(["str", "list", "tuple"])
COLLECTIONS = SEQUENCES | {"dict", "set"}
_NATURES_ECRITES = {ast.List: "list", ast.ListComp: "list", ast.Tuple: "tuple", ast.Dict: "dict"}
_NATURES_RENVOYEES = {
    "len": "int",
    "count": "int",
    "index": "int",
    "sorted": "list",
    "range": "range",
}
_ATOMES = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.Dict)


def nom_appele(noeud: Any) -> str:
    fonction = getattr(noeud, "func", None)
    return str(getattr(fonction, "id", None) or getattr(fonction, "attr", ""))


@dataclass(frozen=True)
class Retouche:
    """Une petite modification, la faute qu’elle répare, et la fréquence de celle-ci, de 1 à 10.

    `noeud` est ce que l’on montre à l’élève.
    """

    texte: Texte
    noeud: Any
    faute: Piege
    poids: float
    coupes: tuple[Coupe, ...]

    @property
    def ligne(self) -> Ligne:
        return self.texte.ligne(self.noeud)

    def chevauche(self, autre: Retouche) -> bool:
        return self.texte is autre.texte and any(
            debut < sa_fin and son_debut < fin
            for debut, fin, _ in self.coupes
            for son_debut, sa_fin, _ in autre.coupes
        )


class Texte:
    """Retoucher le texte, et non l’arbre, garde à l’élève ses lignes et sa façon d’écrire."""

    def __init__(self, definition: Definition, natures: Mapping[str, set[str]]) -> None:
        self.definition = definition
        # Les types qu’ont pris les variables, d’après les essais rejoués.
        self._natures = natures
        # Les colonnes de l’arbre se comptent en octets.
        self._octets = definition.texte.encode(errors="replace")
        self._lignes = self._octets.splitlines(keepends=True)
        self._debuts = [0, *accumulate(map(len, self._lignes))]
        self.arbre = analyser(self._octets.decode()) or ast.parse("")
        self._selections: dict[object, list[Any]] = {}
        self.parents: dict[ast.AST, Any] = {}
        self.noeuds: list[Any] = [self.arbre]
        for noeud in self.noeuds:
            # Avant Python 3.12, les positions sont fausses dans une f-string.
            for enfant in () if isinstance(noeud, ast.JoinedStr) else ast.iter_child_nodes(noeud):
                self.parents[enfant] = noeud
                self.noeuds.append(enfant)
        noms = [n for n in ast.walk(self.arbre) if isinstance(n, ast.Name)]
        self.lectures = Counter(n.id for n in noms if isinstance(n.ctx, ast.Load))
        self.parametres = [n.arg for n in self.noeuds if isinstance(n, ast.arg)]
        ecrites = (n.id for n in noms if isinstance(n.ctx, ast.Store))
        self.variables = list(dict.fromkeys([*self.parametres, *ecrites]))

    def de_type(self, *natures: type, dans: ast.AST | None = None) -> list[Any]:
        if (natures, dans) not in self._selections:
            noeuds = self.noeuds if dans is None else ast.walk(dans)
            choisis = [n for n in noeuds if isinstance(n, natures) and n in self.parents]
            self._selections[natures, dans] = choisis
        return self._selections[natures, dans]

    def ancetres(self, noeud: ast.AST) -> Iterator[Any]:
        while noeud in self.parents:
            noeud = self.parents[noeud]
            yield noeud

    def englobant(self, noeud: ast.AST, *natures: type) -> Any:
        """Le nœud lui-même ou son plus proche ancêtre de l’une de ces natures, sinon `None`."""
        return next((n for n in (noeud, *self.ancetres(noeud)) if isinstance(n, natures)), None)

    def natures(self, noeud: Any) -> set[str]:
        """Les types qu’a pris cette expression, ou la variable de ce nom, si on les connaît."""
        if isinstance(noeud, ast.Constant):
            return {type(noeud.value).__name__}
        connue = _NATURES_ECRITES.get(type(noeud)) or _NATURES_RENVOYEES.get(nom_appele(noeud))
        suffixe = ""
        while isinstance(noeud, ast.Subscript):
            suffixe += "" if isinstance(noeud.slice, ast.Slice) else "[]"
            noeud = noeud.value
        nom = noeud if isinstance(noeud, str) else getattr(noeud, "id", "")
        return {connue} if connue else self._natures.get(nom + suffixe, set())

    def peut_etre(self, noeud: Any, natures: AbstractSet[str]) -> bool:
        """Ce que l’on a vu de cette expression ne l’exclut pas."""
        vues = self.natures(noeud)
        return not vues or bool(vues & natures or vues - COLLECTIONS - NOMBRES - {"NoneType"})

    def compare_sans_espoir(self, noeud: Any) -> bool:
        """Un `==` ou un `!=` entre deux valeurs qui n’ont jamais été de la même sorte."""
        if not isinstance(noeud, ast.Compare) or not isinstance(noeud.ops[0], (ast.Eq, ast.NotEq)):
            return False
        cotes = noeud.left, noeud.comparators[0]
        gauche, droite = ({NOMS_DES_TYPES.get(n) for n in self.natures(c)} for c in cotes)
        # Comparer à `()` une liste est une précaution ; à `True`, un nombre peut être égal.
        ecrite = any(
            isinstance(c, (ast.List, ast.Tuple, ast.Dict)) or self.de(c) in ('""', "''")
            for c in cotes
        )
        douteuses = {None, NOMS_DES_TYPES["bool"]} & (gauche | droite)
        return len(gauche) == len(droite) == 1 and gauche != droite and not (ecrite or douteuses)

    def preciser(self, piege: Piege, noeud: Any) -> Piege:
        """Ce piège, qui cite ce nœud."""
        cotes = [noeud.left, noeud.comparators[0]] if self.compare_sans_espoir(noeud) else []
        types = dict(
            zip(("gauche", "droite"), (NOMS_DES_TYPES[min(self.natures(c))] for c in cotes))
        )
        return preciser(piege, extrait=self.extrait(noeud), **types)

    def ligne(self, noeud: Any) -> Ligne:
        texte = self._lignes[noeud.lineno - 1].decode().rstrip()
        return Ligne(self.definition.fichier, self.definition.numero + noeud.lineno - 1, texte)

    def bornes(self, noeud: Any) -> tuple[int, int]:
        debut = self._debuts[noeud.lineno - 1] + noeud.col_offset
        return debut, self._debuts[noeud.end_lineno - 1] + noeud.end_col_offset

    def entre(self, debut: int, fin: int) -> str:
        return self._octets[debut:fin].decode()

    def de(self, noeud: ast.AST) -> str:
        return self.entre(*self.bornes(noeud))

    def atome(self, noeud: ast.AST) -> str:
        """Le texte du nœud, entre parenthèses s’il en faut pour l’insérer dans un calcul."""
        return self.de(noeud) if isinstance(noeud, _ATOMES) else f"({self.de(noeud)})"

    def extrait(self, noeud: ast.AST) -> str:
        """De quoi reconnaître le nœud dans une phrase."""
        debut = self.de(noeud).partition("\n")[0].strip().replace("`", "'")
        return debut if len(debut) <= 60 else debut[:59] + "…"

    def marge(self, instruction: Any) -> str | None:
        """L’indentation d’une instruction, si elle commence sa ligne."""
        avant = self._lignes[instruction.lineno - 1][: instruction.col_offset].decode()
        return None if avant.strip() else avant

    def etendue(self, premiere: Any, derniere: Any = None) -> tuple[int, int]:
        """Les lignes entières qu’occupent ces instructions."""
        return self._debuts[premiere.lineno - 1], self._debuts[(derniere or premiere).end_lineno]

    def decalees(self, instructions: Sequence[Any], marge: str) -> str:
        """Les lignes de ces instructions, sous une autre indentation."""
        ancienne = self.marge(instructions[0]) or ""
        lignes = self.entre(*self.etendue(instructions[0], instructions[-1])).splitlines(True)
        return "".join(marge + t[len(ancienne) :] if t.startswith(ancienne) else t for t in lignes)

    def retouche(self, noeud: Any, faute: Piege, poids: float, *coupes: Coupe) -> Retouche:
        return Retouche(self, noeud, faute, poids, coupes)

    def remplacer(
        self, noeud: Any, nouveau: str, faute: Piege, poids: float, montre: Any = None
    ) -> Retouche:
        return self.retouche(montre or noeud, faute, poids, (*self.bornes(noeud), nouveau))

    def retouchee(self, retouches: Sequence[Retouche]) -> Definition:
        coupes = [c for retouche in retouches if retouche.texte is self for c in retouche.coupes]
        octets = self._octets
        for debut, fin, nouveau in sorted(coupes, reverse=True):
            octets = octets[:debut] + nouveau.encode(errors="replace") + octets[fin:]
        return replace(self.definition, texte=octets.decode()) if coupes else self.definition
