"""Les réponses qui ne sont pas de simples fonctions : une classe, une variable, du code relu."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..expliquer.verdict import Verdict
from ..observer.observation import Observateur, Portrait
from .fonction import Fonction


@dataclass
class Objet(Fonction):
    """Une classe ou une variable, jugée par des scénarios."""

    def _sans_reponse(self, portrait: Portrait) -> Verdict | None:
        if not portrait.existe:
            return self.introuvable(portrait)
        if portrait.vide or portrait.nature == "ellipsis":
            conseil = "Complétez sa cellule, exécutez-la, puis relancez la vérification."
            return Verdict("non_traite", 0, f"`{self.defini}` reste à écrire.", conseil=conseil)
        return None


@dataclass
class CodeRelu(Objet):
    """Du code sans aucun test, que le professeur note."""

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        portrait = observateur.decrire(self.defini)
        vide = self._sans_reponse(portrait) if portrait.existe else None
        return vide or Verdict("a_noter", 0, "Ce code est lu par votre professeur.")
