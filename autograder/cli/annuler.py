"""`dicos annuler`."""

import argparse
from pathlib import Path


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--retablir", action="store_true", help="rétablir ce qui vient d’être annulé")
    either(
        "--sauvegarde",
        action="store_true",
        help="reprendre la dernière sauvegarde d’une classe abîmée",
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.backups import restore
    from autograder.classroom.folder import Classroom
    from autograder.classroom.reading import graded_tps
    from autograder.cli.terminal import TerminalProgress, say, show_moves
    from autograder.reports.jobs import redo, refresh_pages, undo

    classroom = Classroom.existing(arguments.classe)
    if arguments.sauvegarde:
        day = restore(classroom)
        refresh_pages(classroom, *graded_tps(classroom))
        say(f"La classe est revenue à sa sauvegarde du {day:%d/%m/%Y}.")
        return 0
    with classroom.locked(), TerminalProgress(arguments.classe) as progress:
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
