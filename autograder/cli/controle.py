"""`dicos controle`."""

import argparse
from pathlib import Path

from autograder.authoring.bank.exam.plan import FEWEST_MINUTES, MOST_MINUTES, USUAL_MINUTES
from autograder.authoring.bank.families import FAMILIES
from autograder.tp.assignment import MOST_VERSIONS, USUAL_VERSIONS


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "nom", metavar="NOM", help="le nom du contrôle, en minuscules sans accent : par exemple ds1"
    )
    add(
        "--versions",
        type=int,
        default=USUAL_VERSIONS,
        metavar="N",
        help=f"le nombre de versions, de 1 à {MOST_VERSIONS} (par défaut, {USUAL_VERSIONS})",
    )
    add(
        "--themes",
        nargs="+",
        action="extend",
        default=[],
        metavar="THÈME",
        help=f"parmi {', '.join(FAMILIES)} (par défaut, ils sont tirés au sort)",
    )
    add(
        "--duree",
        type=int,
        default=USUAL_MINUTES,
        metavar="MINUTES",
        help=f"de {FEWEST_MINUTES} à {MOST_MINUTES} (par défaut, {USUAL_MINUTES})",
    )
    add(
        "--graine",
        type=int,
        metavar="N",
        help="pour refaire le même contrôle ; qui la connaît peut aussi en refaire le corrigé",
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.authoring.exams import Order, create_exam
    from autograder.cli.terminal import TerminalProgress

    name = arguments.nom
    order = Order(name, arguments.versions, arguments.themes, arguments.duree, arguments.graine)
    with TerminalProgress() as progress:
        progress.stage("Écriture des versions", order.versions)
        exam = create_exam(Path.cwd(), order, progress.advance)
    print(f"{name} : {exam.summary}")
    for number, slot in enumerate(exam.plan.slots, 1):
        print(f"  {number}. {slot.label}")
    for warning in exam.warnings:
        print(f"Attention : {warning}")
    print(
        f"Les sujets sont dans {Path('notebooks', name)} ; les corrigés, à garder pour vous, dans "
        f"{Path('corrections', name)}.\n"
        f"Pour le distribuer : dicos distribuer {name} --vers DOSSIER, ou dicos seance {name} "
        "--classe DOSSIER\n"
        f"Pour le corriger : dicos corriger {name} COPIES --classe DOSSIER"
    )
    return 0
