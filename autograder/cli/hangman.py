"""The commands of the hangman contest."""

import random
from argparse import Namespace
from pathlib import Path

from autograder.cli.commands import REFEREE_EXAMPLE
from autograder.cli.terminal import Terminal, section
from autograder.kit.pendu.concours import Concours, ligne_de_score
from autograder.pendu import results
from autograder.pendu.process import resolve
from autograder.pendu.referee import referee
from autograder.pendu.size import check_size, source_files
from autograder.pendu.wordlist import DEFAULT_LIST, read_words
from autograder.tp.errors import UserError
from autograder.tp.text import counted, french_number

_SOLVER_AT_FAULT = 1


def arbitre(arguments: Namespace, terminal: Terminal) -> int:
    typed = arguments.commande[1:] if arguments.commande[:1] == ["--"] else arguments.commande
    if not typed:
        raise UserError(f"Il manque la commande qui lance le solveur : « {REFEREE_EXAMPLE} ».")
    command, list_path = resolve(typed), arguments.mots or DEFAULT_LIST
    words, transcript = read_words(list_path, terminal), arguments.transcription
    sources = [arguments.source] if arguments.source else source_files(typed)
    size_allowed, size_verdict = check_size(sources)
    if transcript:
        check_not_an_input(transcript, [list_path, *sources, *source_files(typed)])
        transcript.write_bytes(b"")
    terminal.say(size_verdict, aside=not size_allowed)

    first_seed = random.randrange(100_000) if arguments.graine is None else arguments.graine
    contests, already_said = [], set[str]()
    for trial, seed in enumerate(range(first_seed, first_seed + arguments.essais), 1):
        name = f"Essai {trial} sur {arguments.essais}" if arguments.essais > 1 else "Concours"
        title = f"{name} (graine {seed})"
        contests.append(contest := Concours(words, seed, transcrire=bool(transcript)))
        terminal.show_bar(name, len(words))
        try:
            outcome = referee(command, contest, arguments.delai, terminal.reach)
        finally:
            if transcript:
                results.add_to_transcript(transcript, title, contest)
        for message in outcome.remarks:
            if outcome.fault or message not in already_said:
                already_said.add(message)
                terminal.say(*message.split("\n"), aside=True)
        if outcome.fault:
            terminal.say(outcome.fault, *results.interruption(contest, seed), aside=True)
            return _SOLVER_AT_FAULT
        terminal.say(f"{title} : {results.tally(contest)}.")

    heading = [f"Moyennes des {len(contests)} essais :"] if len(contests) > 1 else []
    terminal.say("", *heading, *results.length_table(contests), "")
    score = results.mean_score(contests)
    terminal.say(ligne_de_score(score.solved, score.errors), aside=True)
    return 0


def check_not_an_input(output: Path, inputs: list[Path]) -> None:
    if output.exists() and any(map(output.samefile, inputs)):
        raise UserError(f"Cette commande écraserait « {output} » : choisissez un autre nom.")


def tournoi(arguments: Namespace, terminal: Terminal) -> None:
    from autograder.classroom.folder import Classroom
    from autograder.pendu.tournament.publish import PAGE, summary
    from autograder.pendu.tournament.run import hold

    classroom = Classroom(arguments.classe.resolve())
    words = read_words(arguments.mots or DEFAULT_LIST, terminal)
    held = hold(classroom, arguments.copies, arguments.liste, words, arguments.graine, terminal)
    if arguments.json:
        terminal.say_json(summary(held, classroom.root / PAGE))
        return
    terminal.say(f"Tournoi sur {counted(held.words, 'mot')} (graine {held.seed})")
    if held.ranked:
        terminal.say("", "Rang  Trouvés  Erreurs  Octets  Nom")
    for rank, entrant, played in held.ranked:
        solved, errors = french_number(played.score.solved), french_number(played.score.errors)
        mean = f" (moyenne de {played.runs} essais)" if played.runs > 1 else ""
        terminal.say(f"{rank:>4} {solved:>8} {errors:>8} {entrant.size:>7}  {entrant.name}{mean}")
    terminal.say(
        *section("Hors classement", [f"{one.name} : {why.reason}" for one, why in held.unranked]),
        *section("À regarder", held.remarks),
        "",
        f"Page à projeter : {classroom.root / PAGE}",
    )
