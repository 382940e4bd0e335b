"""A remedy, worded as the command that carries it out."""

from autograder.tp.doubts import Action, Remedy
from autograder.tp.text import quotable

_COMMANDS: dict[Action, str] = {
    "attribute": 'dicos copies {tp} {folder} --attribuer "{copy}={value}"',
    "add_partner": 'dicos copies {tp} {folder} --attribuer "{copy}={value} et NOM Prénom"',
    "choose": 'dicos copies {tp} {folder} --choisir "{copy}"',
    "set_version": 'dicos copies {tp} {folder} --version "{copy}=LETTRE"',
    "mark": "dicos formgrader {folder}",
    "grade": "dicos corriger {tp} {folder}",
    "regrade": "dicos corriger {tp} {folder} --recorriger",
    "unconfine": "dicos corriger {tp} {folder} --noyau jupyter",
    "refresh": "dicos copies {tp} {folder}",
    "give_list": "dicos corriger {tp} {folder} --liste FICHIER",
    "restore": "dicos annuler {folder} --sauvegarde",
    "confirm": "relancez la commande avec --oui",
    "generate": "dicos generer {tp}",
    "change": "option --{value}",
}


def with_remedy(text: str, remedy: Remedy | None, tp: object = None, folder: object = None) -> str:
    if remedy is None:
        return text
    command = _COMMANDS[remedy.action].format(
        tp=remedy.tp or (tp if tp and isinstance(tp, str) else "TP"),
        folder=f'--classe "{folder}"' if folder else "--classe DOSSIER",
        copy=quotable(remedy.copy),
        value=quotable(remedy.value) or "NOM Prénom",
    )
    return f"{text} Pour {remedy.purpose} : {command}"
