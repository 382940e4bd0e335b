"""Explique en français une erreur de syntaxe."""

from __future__ import annotations

import re

from ..observer.observation import Incident
from .cas import Piege
from .incidents import ecrire_incident
from .verdict import Verdict

_FAUTES_DE_SYNTAXE = (
    (r"expected ':'", "Il manque les deux-points à la fin de cette ligne, ou elle est mal formée."),
    (r"expected an indented block", "Après une ligne qui finit par `:`, il faut indenter."),
    (r"unexpected indent", "Cette ligne est trop indentée."),
    (r"unindent does not match", "Cette ligne n’est alignée sur aucune des précédentes."),
    (r"tabs and spaces", "L’indentation mélange des espaces et des tabulations."),
    (r"never closed|unexpected EOF", "Une parenthèse, un crochet ou une accolade reste ouvert."),
    (r"unmatched|does not match opening", "Ce signe fermant ne correspond à aucun signe ouvrant."),
    (r"unterminated|EOL while", "Un guillemet ouvre un texte, et aucun ne le ferme."),
    (r"'==' ", "Un seul `=` affecte une valeur ; pour comparer, il en faut deux : `==`."),
    (r"forgot a comma", "Il manque sans doute une virgule."),
    (r"outside function", "Ce `return` est hors de la fonction : il faut l’indenter."),
    (r"invalid (non-printable )?character", "Cette ligne contient un caractère inconnu de Python."),
)


def verdict_de_syntaxe(incident: Incident) -> Verdict:
    cause = next(
        (phrase for motif, phrase in _FAUTES_DE_SYNTAXE if re.search(motif, incident.detail)),
        "Cette ligne, ou la précédente, ne respecte pas la syntaxe de Python.",
    )
    piege = Piege(
        "erreur-de-syntaxe",
        "Une erreur de syntaxe",
        cause,
        "Corrigez cette ligne, puis exécutez la cellule jusqu’à ce qu’elle passe sans erreur.",
        "Exécuter chaque cellule avant de rendre sa copie ; lire la ligne que Python désigne.",
    )
    endroit = f"la ligne {incident.ligne.numero}" if incident.ligne else "ce programme"
    preuve = (("Erreur", ecrire_incident(incident)),)
    constat = f"Python ne comprend pas {endroit} : c’est une erreur de syntaxe."
    return Verdict("erreur", 0, constat, preuve, incident.ligne).explique_par(piege)
