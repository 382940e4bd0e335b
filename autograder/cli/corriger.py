"""`dicos corriger`."""

import argparse
import json
from pathlib import Path


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", metavar="TP", help="le nom du TP, par exemple tp2_scrabble ou tp2")
    add(
        "copies",
        nargs="*",
        type=Path,
        metavar="COPIES",
        help="des fichiers, des dossiers ou des zip ; sans eux, la classe est corrigée de nouveau",
    )
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add("--liste", type=Path, metavar="FICHIER", help="la liste des élèves (CSV ou xlsx)")
    add(
        "--exercices",
        metavar="1-6",
        help="ne noter que ces exercices, ramenés à 20 ; « tous » annule ce choix",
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
    add("--json", action="store_true", help="écrire les résultats en JSON sur la sortie standard")


def run(arguments: argparse.Namespace) -> int:
    from autograder.cli.terminal import TerminalProgress, show_results
    from autograder.grading.run import Request
    from autograder.marking_job import grade_and_publish

    request = Request(
        arguments.tp,
        arguments.copies,
        arguments.classe,
        arguments.liste,
        arguments.exercices,
        arguments.attribuer,
        arguments.noyau,
    )
    with TerminalProgress() as progress:
        results = grade_and_publish(request, progress)
    if arguments.json:
        from autograder.reports.summary import summary

        # Pure ASCII, which any console and any reader decode alike.
        print(json.dumps(summary(results), indent=1))
    else:
        show_results(results)
    return 0
