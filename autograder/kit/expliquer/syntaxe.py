"""Explique en français une erreur de syntaxe. Un geste n’est conseillé que s’il répare la ligne."""

from __future__ import annotations

import re
from typing import Any

from ..observer.lecture import analyser
from ..observer.observation import Incident
from .cas import Piege
from .incidents import ecrire_incident
from .verdict import Verdict

_SIGNE_EGAL = r"(?<![=!<>+\-*/:])=(?!=)"
# Ce que l’on remplace, par quoi, et la faute que cela répare.
_RETOUCHES_DE_SYNTAXE: tuple[tuple[str, Any, str], ...] = (
    (r"\s*(#[^\"']*)?$", ":", "Il manque les deux-points à la fin de cette ligne."),
    (
        rf"(?<=[\"'])\s*{_SIGNE_EGAL}(?=[^{{]*(?:}}|,\s*$|[\"']\s*$))",
        ":",
        "Dans un dictionnaire, une clé et sa valeur sont séparées par `:`, et non par `=`.",
    ),
    (
        rf"^(\s*(?:if|elif|while|assert|return)\b.*?){_SIGNE_EGAL}",
        r"\1==",
        "Un seul `=` affecte une valeur ; pour comparer, il en faut deux : `==`.",
    ),
    (r"=([<>!])", r"\1=", "Dans `<=`, `>=` et `!=`, le signe `=` vient en second."),
    (r"\belse\s+if\b", "elif", "En Python, « sinon, si » s’écrit en un mot : `elif`."),
    (r"\belse\b(?=\s*[^\s:])", "elif", "`else` ne prend pas de condition ; `elif` en prend une."),
    (
        r"\b(?:Def|If|Else|Elif|For|While|Return|In|And|Or|Not)\b",
        lambda mot: mot[0].lower(),
        "Les mots-clés de Python s’écrivent sans majuscule.",
    ),
    (
        r"(?<![\w\"' ]) *\b\d+(?: \d+)+",
        r'"\g<0>"',
        "Des chiffres séparés par des espaces font un texte, qui s’écrit entre guillemets.",
    ),
    (
        r"""(?<=[\w"'\])]) +(?=["'][^"']*["']\s*:)""",
        ", ",
        "Il manque une virgule entre deux entrées.",
    ),
)
_FAUTES_DE_SYNTAXE = (
    (r"expected an indented block", "Après une ligne qui finit par `:`, il faut indenter."),
    (r"unexpected indent", "Cette ligne est trop indentée."),
    (r"unindent does not match", "Cette ligne n’est alignée sur aucune des précédentes."),
    (r"tabs and spaces", "L’indentation mélange des espaces et des tabulations."),
    (r"never closed|unexpected EOF", "Une parenthèse, un crochet ou une accolade reste ouvert."),
    (r"unmatched|does not match opening", "Ce signe fermant ne correspond à aucun signe ouvrant."),
    (r"unterminated|EOL while", "Un guillemet ouvre un texte, et aucun ne le ferme."),
    (r"outside function", "Ce `return` est hors de la fonction : il faut l’indenter."),
    (r"invalid (non-printable )?character", "Cette ligne contient un caractère inconnu de Python."),
)


def verdict_de_syntaxe(incident: Incident) -> Verdict:
    lues = (phrase for motif, phrase in _FAUTES_DE_SYNTAXE if re.search(motif, incident.detail))
    cause = next(lues, "") or _faute_reparee(incident.ligne.texte.strip() if incident.ligne else "")
    cause = cause or "Cette ligne, ou la précédente, ne respecte pas la syntaxe de Python."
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


def _faute_reparee(ligne: str) -> str:
    for motif, retouche, phrase in () if _se_comprend(ligne) else _RETOUCHES_DE_SYNTAXE:
        if _se_comprend(re.sub(motif, retouche, ligne, count=motif.endswith("$"))):
            return phrase
    return ""


def _se_comprend(ligne: str) -> bool:
    """Seule, à la tête d’un bloc, à la suite d’un test, ou dans un dictionnaire ouvert."""
    cadres = ("{}", "{}\n pass", "if 1: pass\n{}\n pass", "{{{}\n}}", "{}\n}}", "{{{}")
    return any(analyser(cadre.format(ligne)) for cadre in cadres)
