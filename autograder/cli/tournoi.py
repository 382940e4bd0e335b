"""`dicos tournoi`."""

import argparse
import json
import random
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.pendu.tournament.standings import Standings


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "copies",
        nargs="*",
        type=Path,
        metavar="COPIES",
        help="les copies du TP5 ou des programmes .py : fichiers, dossiers ou zip (par défaut, "
        "les copies du TP5 déjà corrigées)",
    )
    add("--classe", required=True, type=Path, metavar="DOSSIER", help="le dossier de la classe")
    add("--liste", type=Path, metavar="FICHIER", help="la liste des élèves (CSV ou xlsx)")
    add("--mots", type=Path, metavar="FICHIER", help="les mots (par défaut, 4096 mots français)")
    add("--graine", type=int, metavar="N", help="fixer l’ordre des mots et le hasard des solveurs")
    add("--json", action="store_true", help="écrire les résultats en JSON sur la sortie standard")


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.folder import Classroom
    from autograder.cli.terminal import TerminalProgress
    from autograder.pendu.tournament.entrants import gather
    from autograder.pendu.tournament.publish import PAGE, summary, write_page
    from autograder.pendu.tournament.run import hold
    from autograder.pendu.wordlist import DEFAULT_LIST, read_words
    from autograder.tp.text import printable

    classroom = Classroom(arguments.classe.resolve())
    word_list = read_words(arguments.mots or DEFAULT_LIST)
    submissions = gather(arguments.copies, classroom, arguments.liste)
    # A folder that cannot be made should be refused before the contests, not after.
    classroom.root.mkdir(parents=True, exist_ok=True)
    seed = random.randrange(100_000) if arguments.graine is None else arguments.graine
    with TerminalProgress() as progress:
        if word_list.warning:
            progress.warn(word_list.warning)
        standings = hold(submissions, word_list.words, seed, progress)
    page = classroom.root / PAGE
    # Taking the lock also keeps a new folder, and the names on the page, out of git.
    with classroom.locked():
        write_page(standings, page)
    if arguments.json:
        print(json.dumps(summary(standings, page), indent=1))
    else:
        for line in [*_lines(standings), "", f"Page à projeter : {page}"]:
            # Names and solvers' messages could hold escape sequences.
            print(printable(line))
    return 0


def _lines(standings: "Standings") -> list[str]:
    from autograder.pendu.tournament.publish import remarks
    from autograder.tp.text import counted, french_number

    lines = [f"Tournoi sur {counted(standings.words, 'mot')} (graine {standings.seed})"]
    lines += ["", "Rang  Trouvés  Erreurs  Octets  Nom"] if standings.ranked else []
    for row in standings.ranked:
        score, runs = row.performance.score, row.performance.runs
        lines.append(
            f"{row.rank:>4} {french_number(score.solved):>8} {french_number(score.errors):>8} "
            f"{row.entrant.size:>7}  {row.entrant.name}"
            + (f" (moyenne de {runs} essais)" if runs > 1 else "")
        )
    sections = {
        "Hors classement": [(one.name, fault.reason) for one, fault in standings.unranked],
        "À regarder": remarks(standings),
    }
    for title, items in sections.items():
        lines += ["", f"{title} :", *(f"  {who} : {what}" for who, what in items)] if items else []
    if standings.absent:
        lines += ["", f"Pas de copie : {', '.join(standings.absent)}."]
    return lines
