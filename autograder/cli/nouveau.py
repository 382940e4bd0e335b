"""`dicos nouveau`."""

import argparse
from pathlib import Path

from autograder.cli.lab import declare_server_options


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "nom", metavar="NOM", help="le nom du TP, en minuscules sans accent : par exemple mon_tp"
    )
    parser.add_argument(
        "--ouvrir",
        action="store_true",
        help="ouvrir son corrigé dans JupyterLab ; un TP déjà créé est ouvert tel quel",
    )
    declare_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from autograder.course.catalogue import notebook_of
    from autograder.course.skeleton import create_tp

    name, root = arguments.nom, Path.cwd()
    notebook = notebook_of(Path("corrections", name))
    if not (arguments.ouvrir and notebook.is_file()):
        create_tp(root, name)
        print(
            f"Votre TP est dans {notebook.parent}. Il fonctionne déjà ; à vous de l’adapter :\n"
            f"- {name}.ipynb, le corrigé : cours, solutions et tests cachés ;\n"
            f"- {name}_exercices.py : points, exemples, indices et erreurs reconnues.\n"
            f"Pour l’ouvrir dans JupyterLab : dicos nouveau {name} --ouvrir\n"
            f"Pour produire l’énoncé : dicos generer {name}\n"
            "Le manuel détaille tout à la page « Écrire son propre TP » (docs/nouveau-tp.md)."
        )
    if arguments.ouvrir:
        from autograder.course.lab import launch

        # nbgrader's panel for graded cells comes with its other tools for teachers.
        page, browser = f"lab/tree/{notebook.as_posix()}", not arguments.sans_navigateur
        launch(root, page, formgrader=True, port=arguments.port, browser=browser)
    return 0
