"""What the referee shows beside the results: progress, an interruption, the transcript."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autograder.kit.pendu.concours import Concours
from autograder.pendu.quoting import printable
from autograder.tp.text import counted

_SHOWN_ERROR_LINES = 20


@contextmanager
def progress(contest: Concours, title: str) -> Iterator[Callable[[], None]]:
    """A function that brings the bar up to date; there is a bar only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (
        title,
        BarColumn(),
        MofNCompleteColumn(),
        "{task.description}",
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=len(contest.mots))
        yield lambda: bar.update(task, completed=contest.joues, description=tally(contest))


def tally(contest: Concours) -> str:
    solved = counted(contest.trouves, "mot trouvé", "mots trouvés")
    return f"{solved}, {counted(contest.erreurs, 'erreur')}"


def interruption(contest: Concours, seed: int) -> str:
    if contest.termine:
        return f"Pas de score. Pour rejouer le même ordre : --graine {seed}."
    return (
        f"Concours interrompu, sans score, au mot {contest.joues + 1} sur {len(contest.mots)} "
        f"(« {contest.partie.mot} », motif « {contest.partie.motif} ») ; "
        f"jusque-là : {tally(contest)}.\n"
        f"Pour revoir le dialogue : --graine {seed} --transcription dialogue.txt"
    )


def error_excerpt(error_output: str) -> str:
    lines = error_output.strip().splitlines()[-_SHOWN_ERROR_LINES:]
    indented = (f"  | {printable(line, 200)}" for line in lines)
    return "\n".join(["Fin de la sortie d’erreur du solveur :", *indented])


def transcript(contest: Concours, title: str) -> str:
    lines = (f"{author} > {printable(line, 200)}\n" for author, line in contest.transcription)
    return f"# {title}\n{''.join(lines)}"
