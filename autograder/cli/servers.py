"""The commands that serve pages until they are stopped. The desk is slow, so imported late."""

import json
import sys
import webbrowser
from argparse import Namespace
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import graded_tps, load_results
from autograder.cli.terminal import Terminal
from autograder.distribution.lab import announce, launch
from autograder.distribution.working_copy import update_working_copy
from autograder.reports.jobs import set_list
from autograder.tp.catalogue import find, match_name, open_tps
from autograder.tp.errors import UserError


def lab(arguments: Namespace, terminal: Terminal) -> None:
    root = (arguments.dossier or Path("" if arguments.prof else "mes-tp")).expanduser()
    if arguments.prof:
        root = root.resolve()
        _open_desk(root.parent if Classroom(root).exists else root, [], arguments)
        return
    for path in update_working_copy(root, open_tps()):
        terminal.say(
            f"Votre version de « {path} » est conservée. Pour obtenir celle du cours, renommez ce "
            "fichier, puis relancez la commande."
        )
    terminal.say(f"Votre travail s’enregistre dans « {root.resolve()} ».")
    launch(root, arguments.port, not arguments.sans_navigateur)


def formgrader(arguments: Namespace, terminal: Terminal) -> None:
    classroom = Classroom.existing(arguments.classe)
    if not (tps := graded_tps(classroom)):
        raise UserError(f"Aucun TP n’a encore été corrigé dans « {classroom.root} ».")
    waiting = (tp for tp in reversed(tps) if load_results(classroom, tp).to_mark)
    tp = match_name(arguments.tp, tps) if arguments.tp else next(waiting, tps[-1])
    page = ["classes", classroom.root.name, "tp", tp, "noter"]
    _open_desk(classroom.root.parent, page, arguments)


def _open_desk(root: Path, page: list[str], arguments: Namespace) -> None:
    from autograder.desk.server import serve

    browser = not arguments.sans_navigateur
    serve(root, page, arguments.port, lambda address: announce("Le bureau", address, browser))


def seance(arguments: Namespace, terminal: Terminal) -> None:
    from autograder.lesson.server import Lesson, prepare

    if arguments.preparer:
        prepare(terminal)
        terminal.say("Cet ordinateur est prêt : une séance n’aura pas besoin d’Internet.")
        return
    if not (arguments.tp and arguments.classe):
        raise UserError("Il manque le TP ou la classe : dicos seance tp2 --classe 1G3.")
    from autograder.desk.server import serve

    classroom, source = Classroom(arguments.classe.resolve()), find(arguments.tp).loaded()
    set_list(classroom, arguments.liste, arguments.oui, terminal)
    lesson = Lesson(classroom, source, terminal, arguments.hote, arguments.port)

    def ready(teacher: str) -> None:
        pupils = lesson.addresses[0]
        if arguments.json:
            terminal.say(json.dumps({"eleves": pupils, "professeur": teacher}))
            return
        terminal.say(f"À écrire au tableau : {pupils}", f"Votre page : {teacher}")
        terminal.say("Pour arrêter : Ctrl+C.")
        if sys.stdout.isatty() and not arguments.sans_navigateur:
            webbrowser.open(teacher)

    serve(classroom.root.parent, ["classes", classroom.root.name, "seance"], None, ready, lesson)
    terminal.say("Séance arrêtée. Les copies restent dans le dossier de la classe.", aside=True)
