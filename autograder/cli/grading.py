"""The commands that grade copies. Their imports wait, so that the workers start first."""

import sys
import webbrowser
from argparse import Namespace

from autograder.cli.terminal import Terminal
from autograder.grading.pool import warm_up
from autograder.tp.catalogue import catalogue, find
from autograder.tp.errors import UserError


def corriger(arguments: Namespace, terminal: Terminal) -> None:
    lone = len(arguments.copies) == 1 and arguments.copies[0].suffix == ".ipynb"
    warm_up(1 if lone else min(2 * len(arguments.copies), 2))
    from autograder.classroom.run import Request
    from autograder.cli.marks import show_results
    from autograder.intake.namesakes import which_tp
    from autograder.reports.jobs import grade_and_publish

    request = Request(
        arguments.tp,
        arguments.copies,
        arguments.classe,
        arguments.liste,
        arguments.exercices,
        arguments.attribuer,
        arguments.noyau,
        arguments.oui,
        regrade=arguments.recorriger,
    )
    results = grade_and_publish(request, terminal)
    used = find(arguments.tp, catalogue(arguments.classe.resolve()))
    source = results.classroom.source(results.tp)
    terminal.say(which_tp(used, results.assignment, source), aside=arguments.json)
    if arguments.exercices is not None and len(results.moves) > 1:
        terminal.warn(
            "--exercices vaut pour toute la classe. Pour un seul élève : dicos annuler, puis "
            "dicos amenager."
        )
    show_results(results, arguments, terminal)


def demo(arguments: Namespace, terminal: Terminal) -> None:
    from autograder.authoring.simulation import write_simulated_class
    from autograder.classroom.folder import Classroom
    from autograder.classroom.run import Request
    from autograder.cli.tables import by_pupil
    from autograder.reports.jobs import grade_and_publish
    from autograder.reports.publish import report_path

    tp, folder = find(arguments.tp), arguments.classe
    simulated = folder / "copies-simulees"
    if Classroom(folder).read_register().records and not simulated.is_dir():
        raise UserError(f"« {folder} » est une vraie classe : choisissez un autre dossier.")
    export, class_list = write_simulated_class(tp, simulated / tp.name)
    terminal.say(
        "Classe simulée : les noms et les copies sont inventés, la correction est réelle.",
        f'> dicos corriger {tp.name} "{export}" --liste "{class_list}" --classe "{folder}"',
    )
    results = grade_and_publish(Request(str(tp.home), [export], folder, class_list), terminal)
    terminal.say(*by_pupil(results))
    if sys.stdout.isatty():
        # Windows does not read a file address's escaped accents as UTF-8.
        report = report_path(results)
        webbrowser.open(str(report) if sys.platform == "win32" else report.as_uri())
