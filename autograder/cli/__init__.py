"""The `dicos` command. Each sub-command is a module with `declare(parser)` and `run(arguments)`."""

import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence

from autograder.cli.parser import FrenchParser, Version
from autograder.cli.windows import as_meant

# Command modules import their stages inside `run`, so that `--help` answers at once.
COMMANDS = {
    "demo": "corriger une classe simulée, pour voir ce que fait Dicos",
    "lab": "ouvrir les TP dans JupyterLab, ou le bureau du professeur",
    "distribuer": "préparer les TP à distribuer : zip, PDF, HTML ou site",
    "seance": "faire un TP en direct, sur le réseau de la salle",
    "corriger": "corriger des copies : notes, retours aux élèves et rapport",
    "copies": "voir de qui est chaque copie, l’attribuer, la retirer, choisir une version",
    "amenager": "pour un élève : d’autres exercices, un rattrapage ou une dispense",
    "annuler": "annuler la dernière correction ou la dernière décision",
    "formgrader": "noter à la main les réponses rédigées",
    "exporter": "exporter les notes : CSV, Excel, Pronote ou Moodle",
    "effacer": "effacer pour toujours un élève, ou toute une classe",
    "arbitre": "arbitrer un solveur de pendu",
    "tournoi": "classer les solveurs de pendu d’une classe",
    "nouveau": "créer son propre TP",
    "controle": "créer un contrôle en plusieurs versions",
    "generer": "produire les énoncés à partir des corrigés",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # Collecting nbgrader's objects on the way out takes half a second, a tenth of a grading.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # A legacy Windows console lacks some characters; that must not stop a command.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    parser = FrenchParser(
        prog="dicos",
        description="Les dictionnaires Python en Première NSI : des TP et leur correcteur.",
        epilog="Pour l’aide d’une commande : dicos COMMANDE --help",
    )
    parser.add_argument("--version", action=Version, nargs=0, help="afficher le numéro de version")
    commands = parser.add_subparsers(title="commandes", metavar="COMMANDE")
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command_parser = commands.add_parser(name, help=summary, description=description)
        if words[:1] == [name]:
            command = importlib.import_module(f"autograder.cli.{name}")
            command.declare(command_parser)
            command_parser.set_defaults(run=command.run)
    return parser.run(as_meant(words) if sys.platform == "win32" else words)
