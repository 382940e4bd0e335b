"""The `dicos` command. Each sub-command is a module with `declare(parser)` and `run(arguments)`."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from autograder.cli.french_parser import FrenchParser
from autograder.cli.windows import as_meant
from autograder.errors import UserError

# Command modules import their stages inside `run`, so that `--help` answers at once.
COMMANDS = {
    "demo": "corriger une classe simulée, pour voir ce que fait Dicos",
    "lab": "ouvrir les TP dans JupyterLab, ou le bureau du professeur",
    "distribuer": "préparer les TP à distribuer : zip, PDF, HTML ou site",
    "corriger": "corriger des copies : notes, retours aux élèves et rapport",
    "formgrader": "noter à la main les réponses rédigées",
    "exporter": "exporter les notes : CSV, Excel, Pronote ou Moodle",
    "arbitre": "arbitrer un solveur de pendu",
    "tournoi": "classer les solveurs de pendu d’une classe",
    "nouveau": "créer son propre TP",
    "generer": "produire les énoncés à partir des corrigés",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        # A legacy Windows console lacks some characters; that must not stop a command.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    parser = FrenchParser(
        prog="dicos",
        description="Les dictionnaires Python en Première NSI : des TP et leur correcteur.",
        epilog="Pour l’aide d’une commande : dicos COMMANDE --help",
    )
    commands = parser.add_subparsers(title="commandes", metavar="COMMANDE")
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command_parser = commands.add_parser(name, help=summary, description=description)
        if words[:1] == [name]:
            command = importlib.import_module(f"autograder.cli.{name}")
            command.declare(command_parser)
            command_parser.set_defaults(run=command.run)
    try:
        arguments = parser.parse_args(as_meant(words) if sys.platform == "win32" else words)
        if "run" not in arguments:
            parser.print_help()
            return 0
        return int(arguments.run(arguments))
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:
        # Whoever was reading has seen enough, as with `dicos … | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(UserError.from_system(error), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrompu.", file=sys.stderr)
        return 130
