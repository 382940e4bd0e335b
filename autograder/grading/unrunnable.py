"""Verdicts on an answer's cell that does not run, or does not define what was asked."""

from dataclasses import replace

from autograder.grading.attempts import Block
from autograder.kit.enquete.regles import piege_de_l_incident
from autograder.kit.expliquer.incidents import ecrire_incident, nommer_incident
from autograder.kit.expliquer.syntaxe import verdict_de_syntaxe
from autograder.kit.expliquer.verdict import Verdict
from autograder.kit.observer.observation import Incident, Ligne, Observation


def on_syntax(error: Incident, block: Block) -> Verdict:
    lines = block.split.text.split("\n")
    number = min(max(error.ligne.numero if error.ligne else 1, 1), len(lines))
    line = Ligne(block.filename, number, lines[number - 1][:300])
    return verdict_de_syntaxe(replace(error, ligne=line))


def on_cell(seen: Observation) -> Verdict:
    if seen.incident is None:
        return Verdict("trop_long", 0, "La cellule ne se termine pas.")
    finding = f"La cellule s’arrête sur l’erreur {nommer_incident(seen.incident)}."
    evidence = (("Erreur", ecrire_incident(seen.incident)),)
    verdict = Verdict("erreur", 0, finding, evidence, seen.incident.ligne)
    pitfall = piege_de_l_incident(seen.incident)
    return verdict.explique_par(pitfall) if pitfall else verdict


def on_missing_name(name: str) -> Verdict:
    advice = "Reprenez exactement le nom donné par l’énoncé."
    return Verdict("erreur", 0, f"Votre cellule ne définit pas `{name}`.", conseil=advice)
