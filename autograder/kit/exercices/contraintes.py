"""Ce qu’un énoncé interdit ou exige : un nom, une méthode, une tournure, la récursivité."""

from __future__ import annotations

from typing import Sequence

from ..expliquer.cas import Piege, preciser
from ..expliquer.verdict import Verdict
from ..observer.inventaire import TOURNURES_CONNUES, inventorier
from ..observer.observation import Appel, Ligne, Observateur
from ..observer.recursivite import se_rappelle

RECURSIVITE = "récursivité"
CONSTRUCTION_INTERDITE = Piege(
    "construction-interdite",
    "Un outil interdit par l’énoncé",
    "Votre code utilise {outil}, ce que l’énoncé interdit.",
    "Écrivez vous-même, étape par étape, le travail que vous lui confiez.",
    "Relire les contraintes d’un énoncé avant de programmer.",
)
CONSTRUCTION_EXIGEE = Piege(
    "construction-exigee",
    "Une méthode imposée qui n’est pas suivie",
    "L’énoncé demande d’utiliser {outil}, et votre code s’en passe.",
    "Reprenez l’exercice en suivant la méthode demandée.",
    "Relire les contraintes d’un énoncé avant de programmer.",
)
_EN_TOUTES_LETTRES = {
    RECURSIVITE: "la récursivité",
    "boucle": "une boucle",
    "compréhension": "une compréhension",
    "tranche": "une tranche (`t[a:b]`)",
}


def nommer_outil(mot: str) -> str:
    """`max`, la méthode `sort`, une boucle."""
    if mot.startswith("."):
        return f"la méthode `{mot[1:]}`"
    return _EN_TOUTES_LETTRES.get(mot, f"`{mot}`")


def contrainte_enfreinte(
    observateur: Observateur,
    nom: str,
    interdits: Sequence[str],
    exiges: Sequence[str],
    appels: Sequence[Appel],
) -> Verdict | None:
    """Le verdict, sans aucun point, de la première contrainte qui n’est pas respectée."""
    if not interdits and not exiges:
        return None
    inventaire = observateur.employer(inventorier, nom)
    if inventaire is None:
        return Verdict("a_noter", 0, "Votre professeur vérifiera les contraintes de l’énoncé.")
    employes: dict[str, Ligne | None] = dict(inventaire)
    if RECURSIVITE in (*interdits, *exiges):
        vue = observateur.employer(se_rappelle, nom, list(appels)) if appels else None
        # Quand on ne peut pas l’essayer, on en croit le texte de la fonction.
        if vue or (vue is None and f"def {nom}" in employes):
            employes[RECURSIVITE] = employes.get(f"def {nom}")
    refus = Verdict("faux", 0, "Une contrainte de l’énoncé n’est pas respectée.")
    for mot in interdits:
        if mot in employes:
            piege = preciser(CONSTRUCTION_INTERDITE, outil=nommer_outil(mot))
            return refus.explique_par(piege, employes[mot])
    for mot in exiges:
        illisible = "?" in employes and mot in TOURNURES_CONNUES
        if not (mot in employes or f"def {mot}" in employes or illisible):
            return refus.explique_par(preciser(CONSTRUCTION_EXIGEE, outil=nommer_outil(mot)))
    return None
