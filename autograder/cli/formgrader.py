"""`dicos formgrader`."""

import argparse
from pathlib import Path

from autograder.cli.lab import declare_server_options


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", nargs="?", metavar="TP", help="par défaut, le dernier TP qui attend des notes")
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    declare_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.folder import Classroom

    classroom = Classroom.existing(arguments.classe)
    from autograder.formgrader.server import serve

    serve(classroom, arguments.tp, arguments.port, browser=not arguments.sans_navigateur)
    return 0
