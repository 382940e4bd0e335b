"""Nomme une exception en français."""

from __future__ import annotations

from ..observer.observation import Incident

_SENS_DES_EXCEPTIONS = {
    "AssertionError": "une assertion est fausse",
    "AttributeError": "cette méthode n’existe pas pour ce type de valeur",
    "EOFError": "il n’y a plus de ligne à lire",
    "FileNotFoundError": "un fichier est introuvable",
    "ImportError": "une importation a échoué",
    "IndentationError": "une ligne est mal indentée",
    "IndexError": "un indice est hors des limites",
    "KeyError": "une clé est absente du dictionnaire",
    "MemoryError": "la mémoire est pleine",
    "ModuleNotFoundError": "un module est introuvable",
    "NameError": "un nom n’est pas défini",
    "PermissionError": "cet accès est interdit",
    "RecursionError": "les appels s’enchaînent sans fin",
    "SaisieInattendue": "un appel à `input()` attend une saisie",
    "SyntaxError": "Python ne comprend pas une ligne",
    "SystemExit": "le programme a demandé à s’arrêter",
    "TabError": "l’indentation mélange espaces et tabulations",
    "TypeError": "une opération ne convient pas au type d’une valeur",
    "UnboundLocalError": "une variable est lue avant d’avoir une valeur",
    "ValueError": "une valeur ne convient pas",
    "ZeroDivisionError": "il y a une division par zéro",
}


def nommer_incident(incident: Incident) -> str:
    """`KeyError` (une clé est absente du dictionnaire)."""
    sens = _SENS_DES_EXCEPTIONS.get(incident.nature)
    return f"`{incident.nature}` ({sens})" if sens else f"`{incident.nature}`"


def ecrire_incident(incident: Incident) -> str:
    """L’exception, comme Python l’écrit."""
    return f"{incident.nature}: {incident.detail}" if incident.detail else incident.nature
