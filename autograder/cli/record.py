"""`python -m autograder.pendu.record LISTE SOLVEUR.py`"""

import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from autograder.cli.hangman import check_not_an_input
from autograder.cli.parser import FrenchParser
from autograder.cli.terminal import Terminal
from autograder.kit.pendu.concours import OCTETS_LIMITE
from autograder.pendu.wordlist import read_words
from autograder.tp.errors import UserError
from autograder.tp.text import counted

# A seed covers at least a byte, so that the search can avoid the forbidden ones.
_WINDOWS = range(8, 23)
_MAX_SIZE = 2 * OCTETS_LIMITE


def main(argv: Sequence[str] | None = None) -> int:
    parser = FrenchParser(
        prog="python -m autograder.pendu.record",
        description="Fabriquer un solveur de pendu compact, taillé pour une liste de mots.",
    )
    parser.value("liste", "LISTE", "les mots, un par ligne", type=Path)
    parser.value("solveur", "SOLVEUR.py", "le fichier à écrire", type=Path)
    parser.value("--octets", "N", "la taille à ne pas dépasser", default=OCTETS_LIMITE - 1)
    window = (
        f"la taille des graines, de {_WINDOWS[0]} à {_WINDOWS[-1]} : un bit de plus gagne "
        "quelques mots, mais double la durée de la recherche"
    )
    parser.value("--fenetre", "BITS", window, type=int, choices=_WINDOWS, default=16)
    parser.set_defaults(run=f"{__name__}:record")
    return parser.run(list(sys.argv[1:] if argv is None else argv))


def record(arguments: Namespace, terminal: Terminal) -> None:
    if not find_spec("numpy"):
        raise UserError("Il manque NumPy : installez-le avec « python -m pip install numpy ».")
    from autograder.pendu.record.builder import build

    if arguments.octets > _MAX_SIZE:
        raise UserError(f"--octets ne peut pas dépasser {_MAX_SIZE}.")
    words, target = read_words(arguments.liste, terminal), arguments.solveur
    # Said now rather than after minutes of search.
    check_not_an_input(target, [arguments.liste])
    if target.is_dir() or not target.parent.is_dir():
        raise UserError(f"« {target} » ne désigne pas un fichier dans un dossier existant.")
    terminal.say("Recherche en cours : elle peut durer plusieurs minutes.")
    solver = build(words, arguments.octets, arguments.fenetre)
    target.write_bytes(solver.source)
    terminal.say(
        f"« {target} » : {counted(len(solver.source), 'octet')}, "
        f"{counted(solver.solved, 'mot trouvé', 'mots trouvés')} sur {solver.words}, "
        f"{counted(solver.errors, 'erreur')}."
    )
