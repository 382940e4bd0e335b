"""`dicos amenager`."""

import argparse
import json
from pathlib import Path

from autograder.tp.errors import UserError


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", metavar="TP", help="le nom du TP, par exemple tp2_scrabble ou tp2")
    add("eleves", nargs="+", metavar='"NOM Prénom"', help="un élève, ou plusieurs")
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add(
        "--exercices",
        metavar="1-4",
        help="ne compter que ces exercices, ramenés à 20 ; « classe » annule ce choix",
    )
    add(
        "--rattrapage",
        type=lambda typed: typed.lower().replace("è", "e"),
        choices=["meilleure", "derniere", "non"],
        help="la copie qui compte, quand l’élève refait le TP",
    )
    exemption = parser.add_mutually_exclusive_group().add_argument
    exemption(
        "--dispense", action="store_true", help="ne donner aucune note, sans compter d’absence"
    )
    exemption("--sans-dispense", action="store_true", help="lever la dispense")
    add("--json", action="store_true", help="écrire les résultats en JSON sur la sortie standard")


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.changes import Change, Exempt, Retake, SetExercises
    from autograder.classroom.folder import Classroom
    from autograder.cli.summary import summary
    from autograder.cli.terminal import TerminalProgress, show_results
    from autograder.reports.jobs import amend

    changes: list[Change] = []
    for pupil in arguments.eleves:
        if (exercises := arguments.exercices) is not None:
            changes.append(
                SetExercises(pupil, None if exercises.lower() == "classe" else exercises)
            )
        if (keep := arguments.rattrapage) is not None:
            changes.append(Retake(pupil, None if keep == "non" else keep))
        if arguments.dispense or arguments.sans_dispense:
            changes.append(Exempt(pupil, arguments.dispense))
    if not changes:
        raise UserError("Il manque l’aménagement : --exercices, --rattrapage ou --dispense.")
    with TerminalProgress(arguments.classe) as progress:
        results = amend(Classroom.existing(arguments.classe), arguments.tp, changes, progress)
    if arguments.json:
        print(json.dumps(summary(results), indent=1))
    else:
        show_results(results)
    return 0
