"""`dicos effacer`."""

import argparse
from pathlib import Path

from autograder.tp.errors import Unconfirmed, UserError


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("eleve", nargs="?", metavar='"NOM Prénom"', help="l’élève à effacer")
    add("--tout", action="store_true", help="effacer toute la classe")
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add("--oui", action="store_true", help="effacer sans demander de confirmation")


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.erasing import pupil_named
    from autograder.classroom.folder import Classroom
    from autograder.classroom.upkeep import erase_class
    from autograder.cli.terminal import TerminalProgress, confirm, say
    from autograder.reports.jobs import erase

    if arguments.tout == (arguments.eleve is not None):
        raise UserError("Indiquez soit le nom d’un élève, soit --tout.")
    classroom = Classroom.existing(arguments.classe)
    if arguments.tout:
        whose = f"toute la classe « {classroom.root.name} »"
    else:
        register = classroom.read_register()
        whose = register.students[student := pupil_named(register, arguments.eleve)]
    if not arguments.oui:
        confirm(Unconfirmed(f"Effacer pour toujours {whose}, avec ses copies et ses notes ?"))
    if not arguments.tout:
        with TerminalProgress() as progress:
            erase(classroom, student, progress)
        say(f"Il ne reste rien de {whose}. Les opérations précédentes ne peuvent plus s’annuler.")
    elif left := erase_class(classroom):
        say(f"La classe est effacée. Vos propres fichiers restent : {', '.join(left)}.")
    else:
        say("La classe est effacée.")
    return 0
