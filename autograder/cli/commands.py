"""Each command's arguments and help, in the order of `dicos --help`."""

import math
from argparse import REMAINDER, ArgumentTypeError
from collections.abc import Callable

from autograder.cli.parser import FrenchParser

Declaration = Callable[[FrenchParser], None]
# By name: the module that runs it, its summary and its arguments.
COMMANDS: dict[str, tuple[str, str, Declaration]] = {}
REFEREE_EXAMPLE = "dicos arbitre -- python solveur.py"

_TP = "tp", "TP", "le nom du TP, par exemple tp2_scrabble ou tp2"
_CLASS = "--classe", "DOSSIER", "le dossier de la classe"
_LIST = "--liste", "FICHIER", "la liste des élèves (CSV ou xlsx)"
_WORDS = "--mots", "FICHIER", "les mots (par défaut, 4096 mots français)"
_JSON = "--json", "écrire les résultats en JSON sur la sortie standard"
_NO_BROWSER = "--sans-navigateur", "afficher l’adresse sans l’ouvrir"


def _command(module: str, summary: str) -> Callable[[Declaration], None]:
    return lambda declare: COMMANDS.update({declare.__name__: (module, summary, declare)})


@_command("grading", "corriger une classe simulée, pour voir ce que fait Dicos")
def demo(parser: FrenchParser) -> None:
    parser.value("tp", "TP", "le TP à simuler", nargs="?", default="tp2")
    parser.value("--classe", "DOSSIER", "où écrire la classe simulée", default="classe-demo")


@_command("servers", "ouvrir les TP dans JupyterLab, ou le bureau du professeur")
def lab(parser: FrenchParser) -> None:
    parser.value(
        "--dossier",
        "DOSSIER",
        "le dossier de travail (par défaut, mes-tp) ; avec --prof, celui qui contient les "
        "classes (par défaut, le dossier courant)",
    )
    parser.flag("--prof", "ouvrir le bureau du professeur, pour corriger")
    _server_options(parser)


@_command("subjects", "préparer les TP à distribuer : zip, PDF, HTML ou site")
def distribuer(parser: FrenchParser) -> None:
    parser.value("tp", "TP", "les TP à préparer (par défaut, tous, sauf les contrôles)", nargs="*")
    parser.value("--vers", "DOSSIER", "le dossier où les écrire", required=True)
    parser.choice(
        "--format",
        ["zip", "py", "pdf", "html", "site"],
        "zip pour Capytale, py pour Thonny, pdf pour imprimer, html pour projeter, site pour "
        "travailler dans un navigateur",
        default="zip",
    )
    parser.flag("--corrige", "ajouter vos corrigés et fiches, et le corrigé des élèves")


@_command("servers", "faire un TP en direct, sur le réseau de la salle")
def seance(parser: FrenchParser) -> None:
    parser.value("tp", "TP", "le nom du TP ou du contrôle", nargs="?")
    parser.value(*_CLASS)
    parser.value(*_LIST)
    parser.value("--hote", "ADRESSE", "l’adresse où les élèves se connectent (par défaut, toutes)")
    parser.value("--port", "N", "le port des élèves (8000 par défaut)", type=_port)
    parser.flag("--oui", "confirmer que la liste est bien celle de cette classe")
    parser.flag(*_NO_BROWSER)
    parser.flag("--json", "écrire les deux adresses en JSON, sur une ligne")
    parser.flag("--preparer", "télécharger ce qu’il faut pour faire une séance sans Internet")


@_command("grading", "corriger des copies : notes, retours aux élèves et rapport")
def corriger(parser: FrenchParser) -> None:
    parser.value(*_TP)
    given = "des fichiers, des dossiers ou des zip ; sans eux, la classe reprend ceux qu’elle a"
    parser.value("copies", "COPIES", given, nargs="*")
    parser.value(*_CLASS, required=True)
    parser.value(*_LIST)
    counted = "les exercices notés pour toute la classe, ramenés à 20 ; « tous » annule ce choix"
    parser.value("--exercices", "1-6", counted)
    parser.values("--attribuer", '"FICHIER=NOM Prénom"', "dire de qui est une copie, pour de bon")
    _kernel_option(parser)
    parser.flag("--recorriger", "tout juger de nouveau, avec le TP et le Dicos d’aujourd’hui")
    parser.flag("--oui", "répondre oui d’avance, si Dicos demande une confirmation")
    parser.flag(*_JSON)


@_command("marks", "voir de qui est chaque copie, l’attribuer, la retirer, choisir une version")
def copies(parser: FrenchParser) -> None:
    parser.epilog = "Une COPIE se désigne par son fichier ou par son numéro."
    parser.value(*_TP)
    parser.value(*_CLASS, required=True)
    parser.values("--attribuer", '"COPIE=NOM Prénom"', "dire de qui est une copie")
    parser.values("--retirer", "COPIE", "ne plus compter cette copie ; elle est conservée")
    parser.values("--choisir", "COPIE", "compter cette version, ou reprendre une copie retirée")
    parser.values("--separer", "COPIE", "noter à la main chaque élève de ce binôme séparément")
    parser.values("--reunir", "COPIE", "revenir à une seule note pour ce binôme")
    parser.values("--version", "COPIE=B", "dire à quelle version du contrôle répond cette copie")
    parser.values("--compter", "CODE", "répondre oui à cette question : ce cas compte")
    parser.values("--ignorer", "CODE", "répondre non : il ne coûte aucun point")
    parser.values(
        "--vu", "ALERTE", "ne plus afficher cette alerte (son code), ou celles d’un élève"
    )
    parser.value("--coefficient", "N", "le poids de ce TP dans la moyenne", type=_decimal)
    parser.flag(*_JSON)


@_command("marks", "pour un élève : d’autres exercices, un rattrapage ou une dispense")
def amenager(parser: FrenchParser) -> None:
    parser.value(*_TP)
    parser.value("eleves", '"NOM Prénom"', "un élève, ou plusieurs", nargs="+")
    parser.value(*_CLASS, required=True)
    counted = "ne compter que ces exercices, ramenés à 20 ; « classe » annule ce choix"
    parser.value("--exercices", "1-4", counted)
    kept = "la copie qui compte, quand l’élève refait le TP"
    parser.choice("--rattrapage", ["meilleure", "derniere", "non"], kept)
    either = parser.add_mutually_exclusive_group()
    parser.flag("--dispense", "ne donner aucune note, sans compter d’absence", either)
    parser.flag("--sans-dispense", "lever la dispense", either)
    parser.flag(*_JSON)


@_command("marks", "annuler la dernière correction ou la dernière décision")
def annuler(parser: FrenchParser) -> None:
    parser.value(*_CLASS, required=True)
    either = parser.add_mutually_exclusive_group()
    parser.flag("--retablir", "rétablir ce qui vient d’être annulé", either)
    parser.flag("--sauvegarde", "reprendre la dernière sauvegarde d’une classe abîmée", either)


@_command("servers", "noter à la main les réponses rédigées")
def formgrader(parser: FrenchParser) -> None:
    parser.value("tp", "TP", "par défaut, le dernier TP qui attend des notes", nargs="?")
    parser.value(*_CLASS, required=True)
    _server_options(parser)


@_command("marks", "exporter les notes : CSV, Excel, Pronote ou Moodle")
def exporter(parser: FrenchParser) -> None:
    parser.value("tp", "TP", "le nom du TP, par exemple tp2 ; « tous » pour un seul tableau")
    parser.value(*_CLASS, required=True)
    formats = "csv ou xlsx : un tableau ; pronote : une colonne à coller ; moodle : sa feuille"
    parser.choice("--format", ["csv", "xlsx", "pronote", "moodle"], formats, required=True)
    parser.value("--vers", "FICHIER", "le fichier à écrire", required=True)
    parser.value("--feuille", "FICHIER", "la feuille d’évaluation téléchargée depuis Moodle")


@_command("marks", "effacer pour toujours un élève, ou toute une classe")
def effacer(parser: FrenchParser) -> None:
    parser.value("eleve", '"NOM Prénom"', "l’élève à effacer", nargs="?")
    parser.flag("--tout", "effacer toute la classe")
    parser.value(*_CLASS, required=True)
    parser.flag("--oui", "effacer sans demander de confirmation")


@_command("hangman", "arbitrer un solveur de pendu")
def arbitre(parser: FrenchParser) -> None:
    parser.usage = "dicos arbitre [options] -- COMMANDE…"
    parser.epilog = f"Exemple : {REFEREE_EXAMPLE}"
    parser.value("commande", "COMMANDE", "ce qui lance le solveur", nargs=REMAINDER)
    parser.value(*_WORDS)
    parser.value("--graine", "N", "fixer l’ordre des mots")
    parser.value("--essais", "N", "faire la moyenne de N concours", type=_count, default=1)
    parser.value("--delai", "SECONDES", "le temps pour chaque réponse", type=_seconds, default=10)
    parser.value("--transcription", "FICHIER", "écrire le dialogue dans ce fichier")
    parser.value("--source", "FICHIER", "le fichier à peser, si la commande ne le nomme pas")


@_command("hangman", "classer les solveurs de pendu d’une classe")
def tournoi(parser: FrenchParser) -> None:
    given = "des copies du TP5, des .py, des dossiers ou des zip (par défaut, le TP5 déjà corrigé)"
    parser.value("copies", "COPIES", given, nargs="*")
    parser.value(*_CLASS, required=True)
    parser.value(*_LIST)
    parser.value(*_WORDS)
    parser.value("--graine", "N", "fixer l’ordre des mots et le hasard des solveurs")
    parser.flag(*_JSON)


@_command("subjects", "créer son propre TP")
def nouveau(parser: FrenchParser) -> None:
    parser.value("nom", "NOM", "le nom du TP, en minuscules sans accent : par exemple mon_tp")
    origin = "partir de votre corrigé (notebook, fichier .py, dossier) ou d’un TP du cours (tp3)"
    parser.value("--depuis", "ORIGINE", origin)
    parser.value("--enonce", "SUJET", "votre énoncé, qui sera distribué tel quel")
    parser.flag("--controle", "un contrôle : individuel, sans explication")
    _kernel_option(parser)
    parser.value("--exercices", "NUMÉROS", "avec un TP du cours, les exercices à garder : 2-6")
    parser.flag("--ouvrir", "ouvrir son corrigé dans JupyterLab, même si le TP existe déjà")
    _server_options(parser)


@_command("subjects", "créer un contrôle en plusieurs versions")
def controle(parser: FrenchParser) -> None:
    from autograder.authoring.bank.exam.plan import FEWEST_MINUTES, MOST_MINUTES, USUAL_MINUTES
    from autograder.authoring.bank.families import FAMILIES
    from autograder.tp.assignment import MOST_VERSIONS, USUAL_VERSIONS

    themes = f"parmi {', '.join(FAMILIES)} (par défaut, ils sont tirés au sort)"
    seed = "pour refaire le même contrôle ; qui la connaît peut aussi en refaire le corrigé"
    parser.value("nom", "NOM", "le nom du contrôle, en minuscules sans accent : par exemple ds1")
    parser.value("--versions", "N", f"de 1 à {MOST_VERSIONS}", default=USUAL_VERSIONS)
    parser.value("--themes", "THÈME", themes, nargs="+", action="extend", default=[])
    parser.value("--duree", "MINUTES", f"{FEWEST_MINUTES} à {MOST_MINUTES}", default=USUAL_MINUTES)
    parser.value("--graine", "N", seed)


@_command("subjects", "produire les énoncés à partir des corrigés")
def generer(parser: FrenchParser) -> None:
    parser.value("tp", "TP", "les TP à produire (par défaut, tous)", nargs="*")
    parser.flag("--verifier", "ne rien écrire ; dire seulement ce qui est périmé")
    _kernel_option(parser)


def _server_options(parser: FrenchParser) -> None:
    parser.flag(*_NO_BROWSER)
    parser.value("--port", "N", "le port à utiliser (par défaut, un port libre)", type=_port)


def _kernel_option(parser: FrenchParser) -> None:
    kernels = "wasm : le bac à sable ; jupyter : un vrai noyau, sans aucun confinement"
    parser.choice("--noyau", ["wasm", "jupyter"], kernels, default="wasm")


def _port(typed: str) -> int:
    if not (typed.isdecimal() and int(typed) <= 65535):
        raise ArgumentTypeError("il faut un nombre entier de 0 à 65535")
    return int(typed)


def _count(typed: str) -> int:
    if int(typed) < 1:
        raise ArgumentTypeError("il faut un entier au moins égal à 1")
    return int(typed)


def _decimal(typed: str) -> float:
    return float(typed.replace(",", "."))


def _seconds(typed: str) -> float:
    if not 0 < _decimal(typed) < math.inf:
        raise ArgumentTypeError("il faut un nombre de secondes strictement positif")
    return _decimal(typed)
