"""`dicos annuler`."""

import argparse
from pathlib import Path


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add("--retablir", action="store_true", help="rétablir ce qui vient d’être annulé")


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.folder import Classroom
    from autograder.cli.terminal import TerminalProgress, say, show_moves
    from autograder.reports.jobs import redo, undo

    classroom = Classroom.existing(arguments.classe)
    with classroom.locked(), TerminalProgress() as progress:
        results = (redo if arguments.retablir else undo)(classroom, progress)
        register = classroom.read_register()
    if arguments.retablir and register.to_undo:
        say(f"Rétabli : {register.to_undo.label}.")
    elif step := register.to_redo:
        say(f"Annulé : {step.label}.")
        if step.tp not in register.records:
            say(f"La classe n’a plus de notes pour {step.tp}.")
        say(f'Pour rétablir : dicos annuler --classe "{arguments.classe}" --retablir')
    show_moves(results)
    return 0
