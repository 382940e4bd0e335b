"""`dicos generer`."""

import argparse
from pathlib import Path

from autograder.authoring.outcome import Outcome
from autograder.tp.errors import UserError


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tp", nargs="*", metavar="TP", help="les TP à produire (par défaut, tous)")
    parser.add_argument(
        "--verifier", action="store_true", help="ne rien écrire ; dire seulement ce qui est périmé"
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.tp.catalogue import match_name, tps_in

    tps = tps_in(Path.cwd())
    if not tps:
        raise UserError(
            "Il n’y a ici aucun TP dans un dossier « corrections » : placez-vous à côté de ce "
            "dossier, ou créez un TP avec « dicos nouveau »."
        )
    names = [match_name(typed, tps) for typed in arguments.tp] or list(tps)

    from autograder.authoring.generation import generate

    announce_first_build()
    stale = False
    for name in names:
        outcome = generate(tps[name], write=not arguments.verifier)
        if not outcome.changed:
            print(f"{name} : à jour.")
        elif arguments.verifier:
            stale = True
            paths = ", ".join(path.relative_to(Path.cwd()).as_posix() for path in outcome.changed)
            print(f"{name} : à refaire avec « dicos generer » ({paths}).")
        else:
            print(f"{name} : énoncé écrit dans {Path('notebooks', name)}.")
        report(outcome)
    return int(stale)


def announce_first_build() -> None:
    from autograder.sandbox import build

    if not build.cached_path().is_file():
        print(f"{build.FIRST_BUILD}…", flush=True)


def report(outcome: Outcome) -> None:
    for line in outcome.found:
        print(f"  {line}")
    for warning in outcome.warnings:
        print(f"Attention : {warning}")
