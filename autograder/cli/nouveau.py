"""`dicos nouveau`."""

import argparse
from pathlib import Path


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "nom", metavar="NOM", help="le nom du TP, en minuscules sans accent : par exemple mon_tp"
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.course.skeleton import create_tp

    name = arguments.nom
    folder = create_tp(Path.cwd(), name).relative_to(Path.cwd())
    print(
        f"Votre TP est dans {folder}. Il fonctionne déjà ; à vous de l’adapter :\n"
        f"- {name}.ipynb, le corrigé : cours, solutions et tests cachés ;\n"
        f"- {name}_exercices.py : points, exemples, indices et erreurs reconnues.\n"
        f"Produisez ensuite l’énoncé avec : dicos generer {name}\n"
        "Le manuel détaille chaque étape à la page « Écrire son propre TP » (docs/nouveau-tp.md)."
    )
    return 0
