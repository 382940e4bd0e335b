"""`dicos corriger`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from autograder.tp.errors import Unconfirmed


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", metavar="TP", help="le nom du TP, par exemple tp2_scrabble ou tp2")
    add(
        "copies",
        nargs="*",
        type=Path,
        metavar="COPIES",
        help="des fichiers, des dossiers ou des zip ; sans eux, la classe reprend ceux qu’elle a",
    )
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add("--liste", type=Path, metavar="FICHIER", help="la liste des élèves (CSV ou xlsx)")
    add(
        "--exercices",
        metavar="1-6",
        help="les exercices notés pour toute la classe, ramenés à 20 ; « tous » annule ce choix",
    )
    add(
        "--attribuer",
        action="append",
        default=[],
        metavar='"FICHIER=NOM Prénom"',
        help="dire de qui est une copie ; la réponse est retenue",
    )
    add(
        "--noyau",
        choices=["wasm", "jupyter"],
        default="wasm",
        help="wasm : le bac à sable (par défaut) ; jupyter : un vrai noyau, sans aucun confinement",
    )
    add(
        "--recorriger",
        action="store_true",
        help="juger de nouveau toutes les copies, avec le TP et le Dicos d’aujourd’hui",
    )
    add(
        "--oui",
        action="store_true",
        help="répondre oui d’avance, si Dicos demande une confirmation",
    )
    add("--json", action="store_true", help="écrire les résultats en JSON sur la sortie standard")


def run(arguments: argparse.Namespace) -> int:
    from autograder.grading.pool import warm_up

    # The workers start while the copies are being read.
    lone = len(arguments.copies) == 1 and arguments.copies[0].suffix == ".ipynb"
    warm_up(1 if lone else min(2 * len(arguments.copies), 2))

    from autograder.classroom.run import Request
    from autograder.cli.terminal import TerminalProgress, confirm, show_results
    from autograder.intake.namesakes import which_tp
    from autograder.reports.jobs import grade_and_publish
    from autograder.tp.catalogue import catalogue, find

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
    try:
        with TerminalProgress(arguments.classe) as progress:
            results = grade_and_publish(request, progress)
    except Unconfirmed as question:
        confirm(question)
        with TerminalProgress(arguments.classe) as progress:
            results = grade_and_publish(replace(request, confirmed=True), progress)
    used = find(arguments.tp, catalogue(arguments.classe.resolve()))
    print(
        which_tp(used, results.assignment, results.classroom.source(results.tp)),
        file=sys.stderr if arguments.json else sys.stdout,
    )
    if arguments.exercices is not None and len(results.moves) > 1:
        progress.warn(
            "--exercices vaut pour toute la classe. Pour un seul élève : dicos annuler, puis "
            "dicos amenager."
        )
    if arguments.json:
        from autograder.cli.summary import summary

        # Pure ASCII, which any console and any reader decode alike.
        print(json.dumps(summary(results), indent=1))
    else:
        show_results(results)
    return 0
