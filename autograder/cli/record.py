"""`python -m autograder.pendu.record LISTE SOLVEUR.py`"""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from autograder.tp.errors import UserError
from autograder.cli.parser import FrenchParser
from autograder.kit.pendu.concours import OCTETS_LIMITE
from autograder.pendu.wordlist import read_words
from autograder.tp.text import counted

# A seed covers at least a byte, so that the search can avoid the forbidden ones.
_WINDOWS = range(8, 23)
_MAX_SIZE = 2 * OCTETS_LIMITE


def main(argv: Sequence[str] | None = None) -> int:
    return _parser().run(argv)


def _parser() -> FrenchParser:
    parser = FrenchParser(
        prog="python -m autograder.pendu.record",
        description="Fabriquer un solveur de pendu compact, taillé pour une liste de mots.",
    )
    add = parser.add_argument
    add("liste", type=Path, metavar="LISTE", help="les mots, un par ligne")
    add("solveur", type=Path, metavar="SOLVEUR.py", help="le fichier à écrire")
    add(
        "--octets",
        type=int,
        default=OCTETS_LIMITE - 1,
        metavar="N",
        help="la taille à ne pas dépasser (%(default)s par défaut)",
    )
    add(
        "--fenetre",
        type=int,
        choices=_WINDOWS,
        default=16,
        metavar="BITS",
        help=f"la taille des graines, de {_WINDOWS[0]} à {_WINDOWS[-1]} (%(default)s par défaut) : "
        "un bit de plus gagne quelques mots, mais double la durée de la recherche",
    )
    parser.set_defaults(run=_run)
    return parser


def _run(arguments: argparse.Namespace) -> int:
    if not find_spec("numpy"):
        raise UserError("Il manque NumPy : installez-le avec « python -m pip install numpy ».")
    from autograder.pendu.record.builder import build

    if arguments.octets > _MAX_SIZE:
        raise UserError(f"--octets ne peut pas dépasser {_MAX_SIZE}.")
    word_list = read_words(arguments.liste)
    target: Path = arguments.solveur
    # Said now rather than after minutes of search.
    if target.exists() and target.samefile(arguments.liste):
        raise UserError(f"Le solveur écraserait la liste « {target} » : donnez-lui un autre nom.")
    if target.is_dir() or not target.parent.is_dir():
        raise UserError(
            f"Impossible d’écrire « {target} » : indiquez un fichier dans un dossier existant."
        )
    if word_list.warning:
        print(word_list.warning, file=sys.stderr)
    print("Recherche en cours : elle peut durer plusieurs minutes.", flush=True)
    solver = build(word_list.words, arguments.octets, arguments.fenetre)
    target.write_bytes(solver.source)
    print(
        f"« {target} » : {counted(len(solver.source), 'octet')}, "
        f"{counted(solver.solved, 'mot trouvé', 'mots trouvés')} sur {solver.words}, "
        f"{counted(solver.errors, 'erreur')}."
    )
    return 0
