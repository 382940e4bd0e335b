"""`dicos generer`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.tp.errors import UserError

if TYPE_CHECKING:
    from autograder.authoring.outcome import Outcome


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tp", nargs="*", metavar="TP", help="les TP à produire (par défaut, tous)")
    parser.add_argument(
        "--verifier", action="store_true", help="ne rien écrire ; dire seulement ce qui est périmé"
    )
    declare_kernel(parser)


def declare_kernel(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--noyau",
        choices=["wasm", "jupyter"],
        default="wasm",
        help="où exécuter le corrigé. wasm : le bac à sable ; jupyter : sans aucun confinement",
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
    from autograder.cli.terminal import TerminalProgress

    announce_first_build()
    stale = False
    for name in names:
        with TerminalProgress() as progress:
            unconfined = arguments.noyau == "jupyter"
            outcome = generate(tps[name], not arguments.verifier, progress, unconfined)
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


def report(outcome: "Outcome") -> None:
    from autograder.authoring.roles import ROLES, comment
    from autograder.tp.text import counted, printable

    lines = [("", "Définition", "Rôle", "Pourquoi")] * bool(outcome.table)
    for row in outcome.table:
        role = ROLES[row.role] + f", {counted(row.points, 'point')}" * bool(row.points)
        lines.append((str(row.number or ""), f"{row.kind} {row.name}", role, row.reason))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for cells in lines:
        print(printable("  " + "  ".join(map(str.ljust, cells, widths))).rstrip())
    for row in ([row for row in outcome.table if row.role == "hidden"] or outcome.table)[:1]:
        example = comment(row.name, "given" if row.role == "hidden" else "by_hand")
        print(f"  Un rôle se change par un commentaire dans le corrigé, tel que `{example}`.")
    for line in outcome.found:
        print(f"  {line}")
    if outcome.given:
        print(f"  Fichiers donnés aux élèves : {', '.join(outcome.given)}.")
    if outcome.kept:
        print(f"  Fichiers qui restent chez vous : {', '.join(outcome.kept)}.")
        print(f"  Pour en donner un, écrivez dans le corrigé `# joindre : {outcome.kept[0]}`.")
    for warning in outcome.warnings:
        print(f"Attention : {warning}")
