"""`dicos exporter`."""

import argparse
from pathlib import Path

from autograder.tp.errors import UserError


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", metavar="TP", help="le nom du TP, par exemple tp2 ; « tous » pour un seul tableau")
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add(
        "--format",
        required=True,
        type=str.lower,
        choices=["csv", "xlsx", "pronote", "moodle"],
        help="csv ou xlsx : un tableau ; pronote : une colonne à coller ; moodle : sa feuille",
    )
    add("--vers", required=True, type=Path, metavar="FICHIER", help="le fichier à écrire")
    add(
        "--feuille",
        type=Path,
        metavar="FICHIER",
        help="la feuille d’évaluation téléchargée depuis Moodle",
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.folder import Classroom
    from autograder.cli.terminal import TerminalProgress
    from autograder.reports.destination import check_destination
    from autograder.reports.exports import export, export_term, pronote_pupils
    from autograder.reports.jobs import refresh_pages
    from autograder.reports.publish import publish_outdated
    from autograder.tp.storage import write_bytes
    from autograder.tp.text import counted

    target: Path = arguments.vers
    if arguments.feuille is not None and arguments.format != "moodle":
        raise UserError("L’option --feuille ne sert qu’avec --format moodle.")
    classroom = Classroom.existing(arguments.classe)
    progress = TerminalProgress(arguments.classe)
    check_destination(target, classroom, arguments.feuille)
    if arguments.tp.lower() == "tous":
        exported = export_term(publish_outdated(classroom), arguments.format)
    else:
        [results] = refresh_pages(classroom, arguments.tp, progress=progress)
        exported = export(results, arguments.format, arguments.feuille)
    try:
        write_bytes(target, exported.data)
    except OSError as error:
        # The system names the temporary file, which the teacher has never heard of.
        raise UserError.from_system(OSError(error.errno, error.strerror, str(target))) from None
    print(f"Notes exportées dans « {target} ».")
    if arguments.format == "pronote" and results.roster and (pupils := pronote_pupils(results)):
        lines = counted(len(pupils), "ligne")
        print(f"{lines} à coller dans Pronote, de {pupils[0].name} à {pupils[-1].name}.")
    for doubt in exported.warnings:
        progress.warn(doubt.text, doubt.remedy)
    if (target.suffix.lower() == ".xlsx") != (exported.suffix == ".xlsx"):
        progress.warn(f"Pour que ce fichier s’ouvre, son nom doit finir par {exported.suffix}.")
    return 0
