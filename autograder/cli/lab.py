"""`dicos lab`."""

import argparse
from pathlib import Path


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dossier",
        type=Path,
        metavar="DOSSIER",
        help="le dossier de travail (par défaut, mes-tp) ; avec --prof, celui qui contient les "
        "classes (par défaut, le dossier courant)",
    )
    parser.add_argument(
        "--prof", action="store_true", help="ouvrir le bureau du professeur, pour corriger"
    )
    declare_server_options(parser)


def declare_server_options(parser: argparse.ArgumentParser) -> None:
    """The options of every command that starts a server for this computer."""
    parser.add_argument(
        "--sans-navigateur", action="store_true", help="afficher l’adresse sans l’ouvrir"
    )
    parser.add_argument(
        "--port", type=port, metavar="N", help="le port à utiliser (par défaut, un port libre)"
    )


def port(typed: str) -> int:
    if not (typed.isdecimal() and int(typed) <= 65535):
        raise argparse.ArgumentTypeError("il faut un nombre entier de 0 à 65535")
    return int(typed)


def open_desk(root: Path, page: str, arguments: argparse.Namespace) -> None:
    from autograder.desk.server import serve
    from autograder.distribution.lab import announce

    browser = not arguments.sans_navigateur
    serve(root, page, arguments.port, lambda address: announce("Le bureau", address, browser))


def run(arguments: argparse.Namespace) -> int:
    if arguments.prof:
        from autograder.classroom.paths import Folder

        folder = (arguments.dossier or Path()).expanduser().resolve()
        open_desk(folder.parent if Folder(folder).exists else folder, "/", arguments)
        return 0

    from autograder.distribution.lab import launch
    from autograder.distribution.working_copy import update_working_copy
    from autograder.tp.catalogue import open_tps

    root = (arguments.dossier or Path("mes-tp")).expanduser()
    for path in update_working_copy(root, open_tps()):
        print(
            f"Votre version de « {path} » est conservée. Pour obtenir celle du cours, renommez ce "
            "fichier, puis relancez la commande."
        )
    print(f"Votre travail s’enregistre dans « {root.resolve()} ».", flush=True)
    launch(root, port=arguments.port or None, browser=not arguments.sans_navigateur)
    return 0
