"""`dicos distribuer`."""

import argparse
from pathlib import Path


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tp",
        nargs="*",
        metavar="TP",
        help="les TP à préparer (par défaut, tous, sauf les contrôles)",
    )
    parser.add_argument(
        "--vers", required=True, type=Path, metavar="DOSSIER", help="le dossier où les écrire"
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("zip", "py", "pdf", "html", "site"),
        default="zip",
        help="zip pour Capytale (par défaut), py pour Thonny, pdf pour imprimer, html pour "
        "projeter, site pour travailler dans un navigateur",
    )
    parser.add_argument(
        "--corrige",
        action="store_true",
        help="ajouter vos corrigés et fiches, et le corrigé des élèves",
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.distribution.destination import check_destination, teacher_files, write_handouts
    from autograder.distribution.handouts import handouts
    from autograder.tp.catalogue import find, open_tps
    from autograder.tp.text import counted

    tps = list(dict.fromkeys(map(find, arguments.tp))) or open_tps()
    destination = arguments.vers.expanduser()
    check_destination(destination, tps)
    files: dict[str, bytes] = {}
    if arguments.format == "site":
        from autograder.distribution.site import build_site
        from autograder.distribution.statement import read_statement

        for tp in tps:
            for version in tp.versions.values():
                read_statement(version)
        build_site(tps, destination, arguments.corrige)
        print(f"Site écrit dans « {destination} ».")
    else:
        for tp in tps:
            files |= handouts(tp, arguments.format, arguments.corrige)
        write_handouts(destination, files, [tp for tp in tps if tp.is_test])
        print(f"{counted(len(files), 'fichier écrit', 'fichiers écrits')} dans « {destination} » :")
        print(*(f"  {name}" for name in files), sep="\n")
    reserved = teacher_files(destination)
    if earlier := [name for name in reserved if not any(f.startswith(name) for f in files)]:
        print("Attention, ce dossier contenait déjà des réponses, qui y sont toujours :")
        print(*(f"  {name}" for name in earlier), sep="\n")
    if reserved or (arguments.format == "site" and arguments.corrige):
        print("Ne donnez pas ce dossier entier aux élèves : il contient des réponses.")
    return 0
