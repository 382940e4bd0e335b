"""`dicos formgrader`."""

import argparse
from pathlib import Path

from autograder.cli.lab import declare_server_options, open_desk
from autograder.tp.errors import UserError


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", nargs="?", metavar="TP", help="par défaut, le dernier TP qui attend des notes")
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    declare_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.folder import Classroom

    classroom = Classroom.existing(arguments.classe)
    from autograder.classroom.reading import graded_tps, load_results
    from autograder.desk.visit import class_url
    from autograder.tp.catalogue import match_name

    if not (tps := graded_tps(classroom)):
        raise UserError(f"Aucun TP n’a encore été corrigé dans « {classroom.root} ».")
    waiting = (tp for tp in reversed(tps) if load_results(classroom, tp).to_mark)
    tp = match_name(arguments.tp, tps) if arguments.tp else next(waiting, tps[-1])
    open_desk(classroom.root.parent, class_url(classroom, "tp", tp, "noter"), arguments)
    return 0
