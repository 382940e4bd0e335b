"""Les instructions d’une fonction, lues dans son texte : où elles sont, ce qu’elles commandent."""

from __future__ import annotations

import ast
import linecache
from types import CodeType
from typing import Any

from .lecture import analyser, definition_de, ligne_de
from .observation import Ligne

_GENRES = {ast.If: "if", ast.For: "for", ast.While: "while", ast.Return: "return"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Instruction:
    """Une instruction et ses compteurs. `corps` : les numéros des lignes qu’elle commande."""

    def __init__(self, ligne: Ligne, genre: str = "", corps: range = range(0)) -> None:
        self.ligne, self.genre, self.corps = ligne, genre, corps
        self.sans_condition = False
        self.fois = self.entrees = self.vraie = 0


class Plan:
    """Sans le texte de la fonction, il n’est pas `lisible` : chaque ligne est une instruction."""

    def __init__(self, code: CodeType) -> None:
        self.fonction = "" if code.co_name == "<module>" else code.co_name
        self._fichier = code.co_filename
        self._par_ligne: dict[int, Instruction] = {}
        self.instructions: list[Instruction] = []
        self.debut = ligne_de(self._fichier, code.co_firstlineno)
        corps = _lire_le_corps(code)
        self.lisible = bool(corps)
        for noeud in corps:
            self._relever(noeud)
        self.boucles = [i for i in self.instructions if i.genre in ("for", "while") and i.corps]

    def instruction(self, numero: int) -> Instruction | None:
        """Celle qui occupe cette ligne ; aucune pour `else:` ou `except:`."""
        if not self.lisible and numero not in self._par_ligne:
            self._par_ligne[numero] = Instruction(ligne_de(self._fichier, numero))
            self.instructions.append(self._par_ligne[numero])
        return self._par_ligne.get(numero)

    def _relever(self, noeud: Any) -> None:
        muet = isinstance(noeud, ast.Expr) and isinstance(noeud.value, ast.Constant)
        if isinstance(noeud, (ast.Global, ast.Nonlocal)) or (muet and noeud.value.value is not ...):
            return
        enfants = [] if isinstance(noeud, _DEFINITIONS) else _instructions_filles(noeud)
        debut = noeud.lineno
        fin = max(debut, enfants[0].lineno - 1 if enfants else noeud.end_lineno)
        genre = _GENRES.get(type(noeud), "")
        if debut in self._par_ligne:
            # `if trouve: return nom` ne fait qu’une ligne, donc qu’une instruction.
            if genre == "return" and self._par_ligne[debut].genre in ("", "if"):
                self._par_ligne[debut].genre = genre
        else:
            instruction = Instruction(ligne_de(self._fichier, debut), genre)
            if genre and enfants and enfants[0].lineno > noeud.lineno:
                instruction.corps = range(fin + 1, noeud.body[-1].end_lineno + 1)
            instruction.sans_condition = genre == "while" and isinstance(noeud.test, ast.Constant)
            self.instructions.append(instruction)
            self._par_ligne.update(dict.fromkeys(range(debut, fin + 1), instruction))
        for enfant in enfants:
            self._relever(enfant)


def _instructions_filles(noeud: ast.AST) -> list[ast.stmt]:
    filles: list[ast.stmt] = []
    for enfant in ast.iter_child_nodes(noeud):
        if isinstance(enfant, ast.stmt):
            filles.append(enfant)
        elif not isinstance(enfant, ast.expr):
            filles += _instructions_filles(enfant)
    return filles


def _lire_le_corps(code: CodeType) -> list[ast.stmt]:
    programme = code.co_name == "<module>"
    texte = "".join(linecache.getlines(code.co_filename))
    arbre = analyser(texte) if programme else definition_de(code)
    return arbre.body if arbre and getattr(arbre, "name", "<module>") == code.co_name else []
