"""The `dicos` command. `commands` says what can be typed; each runs a function of its name."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence

from autograder.cli.commands import COMMANDS
from autograder.cli.parser import FrenchParser, Version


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
    for name, (module, summary, declare) in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        # Only this one is declared, and imported only if it runs: `--help` answers at once.
        if words[:1] == [name]:
            declare(command)
            command.set_defaults(run=f"autograder.cli.{module}:{name}")
    return parser.run(words)
