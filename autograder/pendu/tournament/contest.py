"""One solver plays one contest, alone in a sandbox that holds no file."""

import re
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.kit.expliquer.verdict import Verdict
from autograder.kit.observer.observation import Appel, Observation
from autograder.kit.pendu.concours import LIGNE_DE_FIN, Concours
from autograder.kit.pendu.solveur_pieges import INVITE_DANS_INPUT, RESSOURCE_EXTERIEURE
from autograder.kit.pendu.solveur_rencontre import Rencontre
from autograder.pendu.results import mean_score
from autograder.pendu.tournament.standings import Fault, Played, State
from autograder.sandbox.guest.facts import Statement
from autograder.sandbox.interpreter import FUEL_PER_CALL, Partner, Runtime
from autograder.sandbox.session import Session
from autograder.sandbox.wasm import WasmRuntime
from autograder.tp.text import counted

# The budget grows word by word, so that a hopelessly slow solver is stopped early.
FUEL_AT_START = 5 * FUEL_PER_CALL
FUEL_PER_WORD = 100_000_000
# Carrying a line costs the host time, which would otherwise be free.
FUEL_PER_LINE = 1_000_000
# A backstop, far above what the budget allows: reaching it says more of the machine.
WALL_SECONDS_AT_START, WALL_SECONDS_PER_WORD = 120, 0.5

# The hook sees a file being opened even if the solver catches the error. Python itself tries to
# open `<programme>` to quote a syntax error.
_PRELUDE = """
import random, sys
solveur = {source!r}
opened = []
def watch(event, arguments):
    if event == "open" and not isinstance(arguments[0], int) and len(opened) < 1:
        if not str(arguments[0]).startswith("<"):
            opened.append(str(arguments[0])[:160])
sys.addaudithook(watch)
random.seed({luck!r})
untouched = random.getstate()
def conduct():
    return "".join(opened), random.getstate() != untouched
"""
# Sources of chance that leave the shared generator untouched.
_OWN_GENERATOR = re.compile(r"\b(Random|SystemRandom|secrets|urandom)\b")
_STATES: dict[str, State] = {
    "non_traite": "sans_solveur",
    "trop_long": "trop_long",
    "erreur": "erreur",
}


@dataclass(frozen=True)
class Run:
    """`seed` orders the words; with `number`, it also seeds the solver's `random`."""

    source: str
    words: Sequence[str]
    seed: int
    number: int = 1


class _BudgetedSession(Session):
    """Closes the solver's input once it has spent its budget, and says so in `stopped`."""

    def __init__(self, runtime: Runtime, prelude: str, contest: Concours) -> None:
        super().__init__(runtime, [Statement("<tournoi>", prelude, 1, prelude.count("\n") + 1)])
        self._contest = contest
        self.stopped: Fault | None = None

    def dialoguer(self, nom: str, interlocuteur: Partner, patience: float = 1) -> Observation:
        start, lines = time.monotonic(), 0
        # A solver that ends by itself leaves its unflushed output to be diagnosed; one that loops
        # on a closed input is killed with it.
        farewell = iter([LIGNE_DE_FIN] * 3)

        def within_budget(printed: str) -> str | None:
            nonlocal lines
            lines += 1
            words = self._contest.joues
            if self.fuel_burnt + lines * FUEL_PER_LINE > FUEL_AT_START + words * FUEL_PER_WORD:
                done = f"{counted(words, 'mot')} sur {len(self._contest.mots)}"
                reason = f"Le solveur est trop lent : il a épuisé son budget après {done}."
                self.stopped = Fault("trop_long", reason)
            elif time.monotonic() - start > WALL_SECONDS_AT_START + words * WALL_SECONDS_PER_WORD:
                self.stopped = _OUT_OF_TIME
            return None if self.stopped else interlocuteur(printed) or next(farewell, None)

        return super().dialoguer(nom, within_budget, patience)


_OUT_OF_TIME = Fault(
    "non_juge",
    "Le temps est écoulé : le solveur est bloqué, ou l’ordinateur était trop occupé. "
    "Relancez le tournoi pour le savoir.",
)


def play(run: Run) -> Played | Fault:
    contest = Concours(run.words, run.seed)
    meeting = Rencontre(contest)
    prelude = _PRELUDE.format(source=run.source, luck=f"{run.seed} {run.number}")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty,
        _BudgetedSession(WasmRuntime(Path(empty)), prelude, contest) as session,
    ):
        verdict = meeting.jouer(session, "solveur", run.source)
        opened, drew = session.appeler("conduct", [Appel()])[0].valeur or ("", False)
    if opened:
        reason = "Le solveur cherche à ouvrir un fichier, ce que le concours interdit."
        return Fault("ressource_exterieure", reason, str(opened), RESSOURCE_EXTERIEURE.code)
    if session.stopped or session.out_of_time:
        return session.stopped or _OUT_OF_TIME
    # A real referee would read the prompt as part of each answer, so that score means nothing.
    if verdict and (not contest.termine or verdict.diagnostic == INVITE_DANS_INPUT.code):
        return _fault(verdict, session)
    # A solver killed after its last word has taken the prelude's memory with it.
    drew = drew or (verdict is not None and "random" in run.source)
    by_chance, breach = bool(drew or _OWN_GENERATOR.search(run.source)), verdict or meeting.ecart
    return Played(mean_score([contest]), 1, by_chance, breach.constat if breach else "")


def _fault(verdict: Verdict, session: Session) -> Fault:
    # The rules allow all of the standard library; the sandbox has only most of it.
    if module := session.missing_module(sys.stdlib_module_names):
        reason = f"Le module `{module}` manque dans le bac à sable : il faut s’en passer."
        return Fault("non_juge", reason)
    if verdict.diagnostic == RESSOURCE_EXTERIEURE.code:
        return Fault.of("ressource_exterieure", verdict)
    return Fault.of(_STATES.get(verdict.etat, "protocole"), verdict)
