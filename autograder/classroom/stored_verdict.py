"""A verdict on disk. The keys are spelt out here, so that the kit is free to rename its fields."""

from typing import Any

from autograder.kit.expliquer.verdict import Verdict
from autograder.kit.observer.observation import Ligne

# Raise it when a key changes its meaning or goes, and keep reading the older ones. A new key with
# a default needs no new format. Notebooks that state none are of format 1.
FORMAT = 1


def to_stored(verdict: Verdict) -> dict[str, Any]:
    line = verdict.ligne
    return {
        "etat": verdict.etat,
        "points": verdict.points,
        "constat": verdict.constat,
        "preuve": verdict.preuve,
        "ligne": line and {"fichier": line.fichier, "numero": line.numero, "texte": line.texte},
        "diagnostic": verdict.diagnostic,
        "titre": verdict.titre,
        "cause": verdict.cause,
        "conseil": verdict.conseil,
        "a_revoir": verdict.a_revoir,
        "provisoire": verdict.provisoire,
        "ligne_ailleurs": verdict.ligne_ailleurs,
        "pas_a_pas": verdict.pas_a_pas,
        "retouche": verdict.retouche,
    }


def from_stored(stored: dict[str, Any]) -> Verdict:
    line = stored["ligne"]
    return Verdict(
        etat=stored["etat"],
        points=stored["points"],
        constat=stored["constat"],
        preuve=tuple(map(tuple, stored["preuve"])),
        ligne=line and Ligne(line["fichier"], line["numero"], line["texte"]),
        diagnostic=stored["diagnostic"],
        titre=stored["titre"],
        cause=stored["cause"],
        conseil=stored["conseil"],
        a_revoir=stored["a_revoir"],
        provisoire=stored["provisoire"],
        ligne_ailleurs=stored["ligne_ailleurs"],
        pas_a_pas=stored.get("pas_a_pas", ""),
        retouche=stored.get("retouche", ""),
    )
