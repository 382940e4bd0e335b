"""Une question à choix multiple. La réponse est une variable, donc une ligne du notebook."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Mapping

from ..expliquer.verdict import Verdict
from ..observer.observation import Inconnu, Observateur
from .exercice import Exercice


@dataclass
class Choix(Exercice):
    """L’élève donne la lettre de chaque bonne réponse parmi `propositions`. C’est tout ou rien.

    Le bloc caché donne `bonnes` (par exemple `"AC"`) et `explications`, par lettre. Déclarées ici,
    elles sont lisibles par l’élève, que la vérification corrige alors aussitôt.
    """

    propositions: int = 4
    bonnes: str = ""
    explications: Mapping[str, str] = field(default_factory=dict)

    def preparer(self, **options: Any) -> tuple[str, Mapping[str, str]]:
        return self._corrige(**options)

    def _corrige(
        self, bonnes: str, explications: Mapping[str, str] | None = None
    ) -> tuple[str, Mapping[str, str]]:
        return bonnes, explications or {}

    def juger(self, observateur: Observateur, caches: Any = None) -> Verdict:
        permises = ascii_uppercase[: self.propositions]
        conseil = (
            f"Écrivez une lettre de A à {permises[-1]} entre les guillemets, puis exécutez la "
            "cellule."
        )
        observation = observateur.lire(self.nom)
        valeur = observation.valeur
        lettres = _lettres_choisies(valeur)
        if observation.incident is not None or valeur == Inconnu("ellipsis") or lettres == "":
            return Verdict("non_traite", 0, "Cette question attend sa réponse.", conseil=conseil)
        if lettres is None or not set(lettres) <= set(permises):
            constat = "Cette réponse ne désigne aucune des propositions."
            if caches:
                # L’élève a pu recopier la proposition : seul le professeur peut en juger.
                return Verdict("a_noter", 0, f"{constat} Votre professeur la lira.")
            return Verdict("erreur", 0, constat, conseil=conseil)
        bonnes, explications = caches or (self.bonnes, self.explications)
        choisies = ", ".join(lettres)
        if not bonnes:
            constat = f"Vous avez répondu {choisies}. Enregistrez le notebook pour garder ce choix."
            return Verdict("juste", self.points, constat, provisoire=True)
        if set(lettres) == set(bonnes):
            remarque = " ".join(
                explications[lettre] for lettre in lettres if lettre in explications
            )
            return Verdict("juste", self.points, "C’est la bonne réponse.", conseil=remarque)
        preuve = [("Votre réponse", choisies)]
        preuve += [("Réponse attendue", ", ".join(bonnes))] if caches else []
        fausses = [lettre for lettre in lettres if lettre not in bonnes]
        cause = " ".join(explications[lettre] for lettre in fausses if lettre in explications)
        constat = "Ce n’est pas la bonne réponse." if fausses else "Cette réponse est incomplète."
        return Verdict("faux", 0, constat, tuple(preuve), cause=cause)


def _lettres_choisies(valeur: Any) -> str | None:
    """`"b"`, `"A et C"`, `"ca"` ou `["A", "C"]`, en majuscules et dans l’ordre."""
    if isinstance(valeur, (list, tuple, set)) and all(isinstance(v, str) for v in valeur):
        valeur = " ".join(valeur)
    if not isinstance(valeur, str):
        return None
    lettres = re.sub(r"\bET\b|\bR[ÉE]PONSES?\b|[\W_]", "", valeur.upper())
    return "".join(sorted(lettres)) if len(set(lettres)) == len(lettres) else None
