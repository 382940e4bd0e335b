"""`dicos nouveau`."""

import argparse
from pathlib import Path

from autograder.cli.generer import announce_first_build, declare_kernel, report
from autograder.cli.lab import declare_server_options


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "nom", metavar="NOM", help="le nom du TP, en minuscules sans accent : par exemple mon_tp"
    )
    parser.add_argument(
        "--depuis",
        metavar="ORIGINE",
        help="partir de votre corrigé (notebook, fichier .py, dossier) ou d’un TP du cours (tp3)",
    )
    parser.add_argument(
        "--enonce", type=Path, metavar="SUJET", help="votre énoncé, qui sera distribué tel quel"
    )
    parser.add_argument(
        "--controle", action="store_true", help="un contrôle : individuel, sans explication"
    )
    declare_kernel(parser)
    parser.add_argument(
        "--exercices", metavar="NUMÉROS", help="avec un TP du cours, les exercices à garder : 2-6"
    )
    parser.add_argument(
        "--ouvrir",
        action="store_true",
        help="ouvrir son corrigé dans JupyterLab ; un TP déjà créé est ouvert tel quel",
    )
    declare_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    name, root = arguments.nom, Path.cwd()
    notebook = Path("corrections", name, f"{name}.ipynb")
    if not (arguments.ouvrir and notebook.is_file()) or arguments.depuis or arguments.enonce:
        from autograder.authoring.creation import create
        from autograder.cli.terminal import TerminalProgress

        announce_first_build()
        origin, unconfined = _origin(arguments.depuis), arguments.noyau == "jupyter"
        options = arguments.exercices, arguments.enonce, arguments.controle
        with TerminalProgress() as progress:
            outcome = create(root, name, origin, *options, progress, unconfined)
        print(f"{name} : TP créé, énoncé écrit dans {Path('notebooks', name)}.")
        report(outcome)
        print(
            f"Tout s’écrit dans {notebook}.\n"
            f"Pour l’ouvrir dans JupyterLab : dicos nouveau {name} --ouvrir\n"
            f"Après chaque modification : dicos generer {name}\n"
            f"Le manuel détaille tout : docs/{'importer' if outcome.table else 'nouveau-tp'}.md"
        )
    if arguments.ouvrir:
        from autograder.distribution.lab import launch

        # nbgrader's panel for graded cells comes with its other tools for teachers.
        page, browser = f"lab/tree/{notebook.as_posix()}", not arguments.sans_navigateur
        launch(root, page, formgrader=True, port=arguments.port, browser=browser)
    return 0


def _origin(typed: str | None) -> Path | str | None:
    if typed is None:
        return None
    path = Path(typed)
    return path if path.suffix or path.exists() or path.name != typed else typed
