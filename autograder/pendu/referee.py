"""One contest against any command, and the cause when it cannot be played to the end."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from autograder.kit.pendu.concours import Concours
from autograder.pendu.dialogue import Dialogue
from autograder.pendu.process import SolverProcess
from autograder.pendu.results import tally
from autograder.tp.text import counted, french_number, printable

_TICK = 0.05
_CENSUS_PERIOD = 0.5
# How long a solver is observed, once play is over, to tell one cause from another.
_GLANCE = 0.3
# How long a solver may take to exit, after END or once its input is closed.
_EXIT_PATIENCE = 2.0
_SHOWN_ERROR_LINES = 20
# Gets the number of words played, and the score so far.
OnProgress = Callable[[int, str], None]

_MORE_TIME = "S’il a seulement besoin de plus de temps, augmentez --delai."
_STOP_AT_END = "Il doit se terminer dès qu’il lit END à la place d’un nouveau mot."
_FLOOD = (
    "Le solveur inonde sa sortie : il écrit bien plus que les réponses demandées. Il doit lire un "
    "motif, répondre une seule lettre sur une ligne, puis lire le motif suivant. Pour un affichage "
    "de mise au point, utilisez la sortie d’erreur : print(…, file=sys.stderr)."
)
_DEAF = (
    "Le solveur inonde sa sortie de réponses sans lire tous les motifs qu’il reçoit. Il doit lire "
    "une ligne après chacune de ses réponses, et n’écrire rien d’autre."
)


@dataclass
class Outcome:
    """French sentences: `fault` says why the contest is unfinished; `remarks` leave it valid."""

    fault: str = ""
    remarks: list[str] = field(default_factory=list)


def referee(
    command: Sequence[str], contest: Concours, delay: float, tell: OnProgress = lambda *news: None
) -> Outcome:
    """Play `contest`, which keeps the score, allowing `delay` seconds for each answer."""
    solver = SolverProcess(command)
    dialogue = Dialogue(contest, solver.input, solver.output)
    try:
        dialogue.start()
        in_time = _watch(solver, dialogue, delay, lambda: tell(contest.joues, tally(contest)))
        dialogue.halted = True
        if contest.termine and not dialogue.writing:
            outcome = _after_end(solver, dialogue, min(delay, _EXIT_PATIENCE))
        elif in_time:
            outcome = Outcome(_why_stopped(solver, dialogue))
        else:
            outcome = Outcome(_why_silent(solver, dialogue, delay))
    finally:
        solver.kill()
        dialogue.join(1)
        if not dialogue.writing:
            solver.input.close()
    if dialogue.odd_answers:
        outcome.remarks.append(_odd_answers(dialogue))
    if errors := solver.error_output.strip().splitlines()[-_SHOWN_ERROR_LINES:]:
        excerpt = "".join(f"\n  | {printable(line[:200])}" for line in errors)
        outcome.remarks.insert(0, f"Fin de la sortie d’erreur du solveur :{excerpt}")
    return outcome


def _watch(
    solver: SolverProcess, dialogue: Dialogue, delay: float, on_progress: Callable[[], None]
) -> bool:
    """Wait for the end of play; False if the solver kept silent for too long."""
    answers = 0
    last_answer = last_census = time.monotonic()
    while dialogue.playing:
        dialogue.join(_TICK)
        on_progress()
        now = time.monotonic()
        if dialogue.answers_played != answers:
            answers, last_answer = dialogue.answers_played, now
        elif dialogue.playing and now - last_answer > delay:
            solver.note_descendants()
            return False
        if now - last_census > _CENSUS_PERIOD:
            solver.note_descendants()
            last_census = now
    return True


def _after_end(solver: SolverProcess, dialogue: Dialogue, patience: float) -> Outcome:
    # Its input stays open: closing it would stop a solver that ignores END, and hide the mistake.
    exit_code = solver.exit_code(patience)
    dialogue.join(_GLANCE)
    if dialogue.flooded:
        return Outcome(_FLOOD)
    warnings = []
    if exit_code is None:
        warnings.append(
            f"Le solveur ignore la ligne END : l’arbitre a dû l’arrêter. {_STOP_AT_END}"
        )
    elif exit_code:
        warnings.append(
            f"Le solveur a planté à la fin du concours ({_status(exit_code)}). {_STOP_AT_END}"
        )
    # One more line is the answer to END, which is told above.
    if (extra := dialogue.lines_received - dialogue.answers_played) > 1:
        warnings.append(
            f"Le solveur a écrit {extra} lignes de trop : ses réponses étaient sans doute "
            "décalées. Le dernier motif d’une partie, gagnée ou perdue, n’attend pas de réponse."
        )
    return Outcome(remarks=warnings)


def _why_stopped(solver: SolverProcess, dialogue: Dialogue) -> str:
    # A solver that prints one letter in a loop repeats it, but the flood is the cause.
    dialogue.join(_GLANCE)
    if dialogue.flooded:
        return _FLOOD
    return dialogue.fault or _early_exit(solver.exit_code(_EXIT_PATIENCE))


def _why_silent(solver: SolverProcess, dialogue: Dialogue, delay: float) -> str:
    if dialogue.writing:
        return _DEAF
    if exit_code := solver.exit_code():
        # It crashed, but a child of its own holds the pipe open.
        return _early_exit(exit_code)
    silence = f"Le solveur n’a pas répondu en {french_number(delay)} s"
    if dialogue.unfinished_line:
        text = dialogue.unfinished_line.decode("utf-8", errors="replace")[:40]
        return f"{silence} : il a écrit « {text} » sans le retour à la ligne qui clôt une réponse."
    if exit_code == 0:
        return _early_exit(exit_code)
    computed = solver.processor_time()
    dialogue.join(_GLANCE)
    if solver.processor_time() - computed > _GLANCE / 10 or not dialogue.playing:
        return f"{silence} : boucle sans fin ou calcul trop long. {_MORE_TIME}"
    # At the end of its input a waiting solver exits, and writes out whatever it held back.
    solver.input.close()
    dialogue.join(min(delay, _EXIT_PATIENCE))
    if dialogue.lines_received > dialogue.answers_played or dialogue.unfinished_line:
        return (
            f"{silence} : sa réponse est sans doute restée dans le tampon de sortie. Il faut le "
            "vider après chaque lettre ; en Python : print(lettre, flush=True). " + _MORE_TIME
        )
    if not dialogue.is_alive():
        return (
            f"{silence} : il attendait une ligne, alors que c’était à lui de jouer. Vérifiez qu’il "
            "répond à chaque motif d’une partie en cours, et qu’il vide sa sortie (flush)."
        )
    return f"{silence} : il est en pause, ou n’a pas vidé sa sortie (flush). {_MORE_TIME}"


def _early_exit(exit_code: int | None) -> str:
    if exit_code is None:
        return "Le solveur a fermé sa sortie avant la fin du concours."
    if exit_code:
        return f"Le solveur a planté avant la fin du concours ({_status(exit_code)})."
    return (
        "Le solveur s’est arrêté avant la fin du concours. Il doit enchaîner les parties jusqu’à "
        "lire la ligne END."
    )


def _status(exit_code: int) -> str:
    return f"code de sortie {exit_code}" if exit_code > 0 else f"arrêté par le signal {-exit_code}"


def _odd_answers(dialogue: Dialogue) -> str:
    count = counted(dialogue.odd_answers, "réponse qui n’est", "réponses qui ne sont")
    example = (
        f"« {dialogue.first_odd_answer[:40]} »" if dialogue.first_odd_answer else "une ligne vide"
    )
    return (
        f"Le solveur a donné {count} pas une lettre de a à z, par exemple {example}. Une telle "
        "réponse compte pour une erreur : il ne doit rien écrire d’autre, pas même une invite."
    )
