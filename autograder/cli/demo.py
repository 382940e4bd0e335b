"""`dicos demo`."""

import argparse
import sys
from pathlib import Path

from autograder.tp.errors import UserError


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tp", nargs="?", default="tp2", metavar="TP", help="le TP à simuler (par défaut, tp2)"
    )
    parser.add_argument(
        "--classe",
        type=Path,
        default=Path("classe-demo"),
        metavar="DOSSIER",
        help="où écrire la classe simulée (par défaut, classe-demo)",
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.authoring.simulation import write_simulated_class
    from autograder.classroom.folder import Classroom
    from autograder.classroom.run import Request
    from autograder.cli.terminal import TerminalProgress, open_page, show_results
    from autograder.reports.jobs import grade_and_publish
    from autograder.reports.publish import report_path
    from autograder.tp.catalogue import find

    tp = find(arguments.tp)
    simulated = arguments.classe / "copies-simulees"
    if Classroom(arguments.classe).read_register().records and not simulated.is_dir():
        raise UserError(
            f"« {arguments.classe} » est une vraie classe : choisissez un autre dossier."
        )
    export, class_list = write_simulated_class(tp, simulated / tp.name)
    print("Classe simulée : les noms et les copies sont inventés, la correction est réelle.")
    options = f'--liste "{class_list}" --classe "{arguments.classe}"'
    print(f'> dicos corriger {tp.name} "{export}" {options}', flush=True)
    with TerminalProgress() as progress:
        request = Request(str(tp.home), [export], arguments.classe, class_list)
        results = grade_and_publish(request, progress)
    show_results(results)
    if sys.stdout.isatty():
        open_page(report_path(results))
    return 0
