"""`dicos arbitre`: the hangman contest's referee."""

import argparse
import math
import random
import sys
from pathlib import Path

from autograder.tp.errors import UserError

_EXAMPLE = "dicos arbitre -- python solveur.py"
_SOLVER_AT_FAULT = 1


def declare(parser: argparse.ArgumentParser) -> None:
    parser.usage = "dicos arbitre [options] -- COMMANDE…"
    parser.epilog = f"Exemple : {_EXAMPLE}"
    add = parser.add_argument
    add("commande", nargs=argparse.REMAINDER, metavar="COMMANDE", help="ce qui lance le solveur")
    add("--mots", type=Path, metavar="FICHIER", help="la liste (par défaut, 4096 mots français)")
    add("--graine", type=int, metavar="N", help="fixer l’ordre des mots")
    add("--essais", type=_count, default=1, metavar="N", help="faire la moyenne de N concours")
    add(
        "--delai",
        type=_seconds,
        default=10.0,
        metavar="SECONDES",
        help="le temps accordé pour chaque réponse (10 par défaut)",
    )
    add("--transcription", type=Path, metavar="FICHIER", help="écrire le dialogue dans ce fichier")
    add(
        "--source",
        type=Path,
        metavar="FICHIER",
        help="le fichier dont la taille compte, si la commande ne le nomme pas",
    )


def run(arguments: argparse.Namespace) -> int:
    from autograder.kit.pendu.concours import Concours, ligne_de_score
    from autograder.pendu import display, results
    from autograder.pendu.process import resolve
    from autograder.pendu.referee import referee
    from autograder.pendu.size import check_size, source_files
    from autograder.pendu.wordlist import DEFAULT_LIST, read_words

    typed = arguments.commande[1:] if arguments.commande[:1] == ["--"] else arguments.commande
    if not typed:
        raise UserError(f"Il manque la commande qui lance le solveur, comme dans « {_EXAMPLE} ».")
    command = resolve(typed)
    list_path = arguments.mots or DEFAULT_LIST
    word_list = read_words(list_path)
    sources = [arguments.source] if arguments.source else source_files(typed)
    size_allowed, size_verdict = check_size(sources)
    if arguments.transcription:
        _start_transcript(arguments.transcription, [list_path, *sources, *source_files(typed)])
    if word_list.warning:
        _warn(word_list.warning)
    (print if size_allowed else _warn)(size_verdict)

    first_seed = random.randrange(100_000) if arguments.graine is None else arguments.graine
    contests = []
    already_said = set()
    for trial in range(1, arguments.essais + 1):
        seed = first_seed + trial - 1
        name = f"Essai {trial} sur {arguments.essais}" if arguments.essais > 1 else "Concours"
        title = f"{name} (graine {seed})"
        contest = Concours(word_list.words, seed, transcrire=bool(arguments.transcription))
        try:
            with display.progress(contest, name) as refresh:
                outcome = referee(command, contest, arguments.delai, refresh)
        finally:
            if arguments.transcription:
                with arguments.transcription.open("a", encoding="utf-8") as file:
                    file.write(display.transcript(contest, title))
                contest.transcription.clear()
        excerpt = [display.error_excerpt(outcome.error_output)] if outcome.error_output else []
        for message in excerpt + outcome.warnings:
            if outcome.fault or message not in already_said:
                already_said.add(message)
                _warn(message)
        if outcome.fault:
            _warn(f"{outcome.fault}\n{display.interruption(contest, seed)}")
            return _SOLVER_AT_FAULT
        print(f"{title} : {display.tally(contest)}.", flush=True)
        contests.append(contest)

    heading = f"Moyennes des {len(contests)} essais :\n" if len(contests) > 1 else ""
    print(f"\n{heading}{results.length_table(contests)}\n")
    score = results.mean_score(contests)
    _warn(ligne_de_score(score.solved, score.errors))
    return 0


def _warn(message: str) -> None:
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)


def _start_transcript(path: Path, inputs: list[Path]) -> None:
    if path.exists() and any(map(path.samefile, inputs)):
        raise UserError(f"La transcription écraserait « {path} » : donnez-lui un autre nom.")
    path.write_bytes(b"")


def _count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("il faut un entier au moins égal à 1")
    return int(text)


def _seconds(text: str) -> float:
    seconds = float(text.replace(",", "."))
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError("il faut un nombre de secondes strictement positif")
    return seconds
