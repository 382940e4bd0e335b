"""`dicos seance`."""

import argparse
import json
import sys
from pathlib import Path

from autograder.cli.lab import port
from autograder.tp.errors import UserError


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", nargs="?", metavar="TP", help="le nom du TP ou du contrôle")
    add("--classe", type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add("--liste", type=Path, metavar="FICHIER", help="la liste des élèves (CSV ou xlsx)")
    add(
        "--hote",
        metavar="ADRESSE",
        help="l’adresse où les élèves se connectent (par défaut, toutes)",
    )
    add("--port", type=port, metavar="N", help="le port des élèves (8000 par défaut)")
    add("--oui", action="store_true", help="confirmer que la liste est bien celle de cette classe")
    add("--sans-navigateur", action="store_true", help="afficher l’adresse sans l’ouvrir")
    add("--json", action="store_true", help="écrire les deux adresses en JSON, sur une ligne")
    add(
        "--preparer",
        action="store_true",
        help="télécharger ce qu’il faut, pour faire ensuite une séance sans Internet",
    )


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.preparer or (arguments.tp and arguments.classe)):
        raise UserError("Il manque le TP ou la classe : dicos seance tp2 --classe 1G3.")
    import webbrowser

    from autograder.classroom.folder import Classroom
    from autograder.cli.terminal import TerminalProgress, say
    from autograder.desk.server import serve
    from autograder.desk.visit import class_url
    from autograder.lesson.server import Lesson, prepare
    from autograder.reports.jobs import set_list
    from autograder.tp.catalogue import find

    if arguments.preparer:
        with TerminalProgress() as progress:
            prepare(progress)
        say("Cet ordinateur est prêt : une séance n’aura pas besoin d’Internet.")
        return 0

    classroom, source = Classroom(arguments.classe.resolve()), find(arguments.tp).loaded()
    with TerminalProgress() as progress:
        set_list(classroom, arguments.liste, arguments.oui, progress)
        lesson = Lesson(classroom, source, progress, arguments.hote, arguments.port)

    def announce(teacher: str) -> None:
        pupils = lesson.addresses[0]
        if arguments.json:
            print(json.dumps({"eleves": pupils, "professeur": teacher}), flush=True)
            return
        say(f"À écrire au tableau : {pupils}", f"Votre page : {teacher}", "Pour arrêter : Ctrl+C.")
        if sys.stdout.isatty() and not arguments.sans_navigateur:
            webbrowser.open(teacher)

    serve(classroom.root.parent, class_url(classroom, "seance"), None, announce, lesson)
    print("Séance arrêtée. Les copies restent dans le dossier de la classe.", file=sys.stderr)
    return 0
