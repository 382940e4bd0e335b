"""`dicos copies`."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.tp.errors import UserError

if TYPE_CHECKING:
    from autograder.classroom.results import ClassResults


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tp", metavar="TP", help="le nom du TP, par exemple tp2_scrabble ou tp2")
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    for option, value, summary in (
        (
            "--attribuer",
            '"COPIE=NOM Prénom"',
            "dire de qui est une copie, désignée par son fichier ou son numéro",
        ),
        ("--retirer", "COPIE", "ne plus compter cette copie ; elle est conservée"),
        (
            "--choisir",
            "COPIE",
            "compter cette version plutôt qu’une autre, ou reprendre une copie retirée",
        ),
        ("--separer", "COPIE", "noter à la main chaque élève de ce binôme séparément"),
        ("--reunir", "COPIE", "revenir à une seule note pour ce binôme"),
        ("--version", "COPIE=B", "dans un contrôle, dire à quelle version répond cette copie"),
        ("--compter", "CODE", "répondre oui à cette question : ce cas compte"),
        ("--ignorer", "CODE", "répondre non : il ne coûte aucun point"),
        ("--vu", "ALERTE", "ne plus afficher cette alerte (son code), ou celles de cet élève"),
    ):
        add(option, action="append", default=[], metavar=value, help=summary)
    add(
        "--coefficient",
        type=lambda typed: float(typed.replace(",", ".")),
        metavar="N",
        help="le poids de ce TP dans la moyenne",
    )
    add("--json", action="store_true", help="écrire les résultats en JSON sur la sortie standard")


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.changes import (
        Change,
        Choose,
        Decide,
        Dismiss,
        MarkApart,
        SetCoefficient,
        SetVersion,
        Withdraw,
    )
    from autograder.classroom.folder import Classroom
    from autograder.classroom.run import attribution
    from autograder.cli.summary import summary
    from autograder.cli.terminal import TerminalProgress, show_copies, show_moves
    from autograder.reports.jobs import amend, refresh_pages

    classroom = Classroom.existing(arguments.classe)
    changes: list[Change] = [
        *map(attribution, arguments.attribuer),
        *map(Withdraw, arguments.retirer),
        *map(Choose, arguments.choisir),
        *map(MarkApart, arguments.separer),
        *(MarkApart(copy, apart=False) for copy in arguments.reunir),
        *(Decide(code, counts=True) for code in arguments.compter),
        *(Decide(code, counts=False) for code in arguments.ignorer),
    ]
    for typed in arguments.version:
        copy, _, letter = typed.rpartition("=")
        if not copy.strip():
            raise UserError('Pour dire la version d’une copie, écrivez --version "COPIE=B".')
        changes.append(SetVersion(copy.strip(), letter))
    if arguments.coefficient is not None:
        changes.append(SetCoefficient(arguments.coefficient))
    with TerminalProgress(arguments.classe) as progress:
        if arguments.vu or not changes:
            [results] = refresh_pages(classroom, arguments.tp, progress=progress)
            changes += [Dismiss(key) for typed in arguments.vu for key in _keys(results, typed)]
        if changes:
            results = amend(classroom, arguments.tp, changes, progress)
    if arguments.json:
        print(json.dumps(summary(results), indent=1))
    else:
        show_copies(results)
        show_moves([results])
    return 0


def _keys(results: "ClassResults", typed: str) -> list[str]:
    from autograder.intake.names import name_key
    from autograder.reports.attention import alerts_of

    keys = [
        alert.key
        for alert in alerts_of(results)
        if typed.strip("[] ").lower() == alert.key or name_key(typed) == name_key(alert.subject)
    ]
    if not keys:
        raise UserError(f"« {typed} » n’est ni le code d’une alerte, ni un élève qui en a une.")
    return keys
