"""The whole tournament: every distinct solver plays the same words, on all cores."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.grading.pool import on_all_cores
from autograder.kit.pendu.concours import OCTETS_LIMITE
from autograder.kit.pendu.solveur_pieges import SOLVEUR_TROP_GROS
from autograder.pendu.results import mean_score
from autograder.pendu.tournament.contest import Played, Run, play
from autograder.pendu.tournament.entrants import Submissions, read_entrants
from autograder.pendu.tournament.standings import (
    Entrant,
    Fault,
    Performance,
    Solver,
    Standings,
    rank,
)
from autograder.sandbox import build
from autograder.tp.progress import Progress
from autograder.tp.text import counted

RUNS_BY_CHANCE = 10


def hold(
    submissions: Submissions, words: Sequence[str], seed: int, progress: Progress
) -> Standings:
    build.build_if_missing(progress.stage)
    progress.stage("Lecture des solveurs", len(submissions.teams))
    entries: list[tuple[Entrant, str | Fault]] = []
    for entrant in read_entrants(submissions):
        entries.append((entrant, _admitted(entrant.solver)))
        progress.advance()
    sources = list(dict.fromkeys(entry for _, entry in entries if isinstance(entry, str)))
    results = _results(sources, words, seed, progress)
    outcomes = [(one, _placed(one, results[e]) if isinstance(e, str) else e) for one, e in entries]
    return Standings(
        len(words),
        seed,
        rank([(one, outcome) for one, outcome in outcomes if isinstance(outcome, Performance)]),
        [(one, outcome) for one, outcome in outcomes if isinstance(outcome, Fault)],
        submissions.absent,
        submissions.ignored,
    )


def _admitted(solver: Solver | Fault) -> str | Fault:
    if isinstance(solver, Fault):
        return solver
    if solver.size < OCTETS_LIMITE:
        return solver.text
    reason = f"Le solveur pèse {solver.size} octets : il en faut moins de {OCTETS_LIMITE}."
    return Fault("trop_gros", reason, diagnostic=SOLVEUR_TROP_GROS.code)


def _placed(entrant: Entrant, outcome: Performance | Fault) -> Performance | Fault:
    """A file that is nobody's plays, so that its author may claim it, but takes no one's rank."""
    if entrant.attributed or isinstance(outcome, Fault):
        return outcome
    found, errors = counted(outcome.score.solved, "mot"), counted(outcome.score.errors, "erreur")
    reason = f"Ce solveur trouve {found}, avec {errors}, mais il n’est attribué à aucun élève."
    return Fault("non_attribue", reason)


def _results(
    sources: Sequence[str], words: Sequence[str], seed: int, progress: Progress
) -> dict[str, Performance | Fault]:
    outcomes: dict[str, dict[int, Played | Fault]] = defaultdict(dict)

    def stage(label: str, runs: Sequence[Run]) -> None:
        if runs:
            progress.stage(label, len(runs))
            tasks = {(run.source, run.number): (run,) for run in runs}
            for (source, number), future in on_all_cores(play, tasks):
                error = future.exception()
                outcomes[source][number] = Fault.ours(error) if error else future.result()
                progress.advance()

    # Long programs tend to be slow: started last, one would keep a single core busy at the end.
    longest_first = sorted(sources, key=len, reverse=True)
    stage("Concours", [Run(source, words, seed) for source in longest_first])
    lucky = [
        s for s in longest_first if isinstance(one := outcomes[s][1], Played) and one.by_chance
    ]
    again = [Run(source, words, seed, n) for source in lucky for n in range(2, RUNS_BY_CHANCE + 1)]
    stage("Autres essais des solveurs qui jouent au hasard", again)
    return {s: _overall([runs[n] for n in sorted(runs)]) for s, runs in outcomes.items()}


def _overall(outcomes: Sequence[Played | Fault]) -> Performance | Fault:
    played = []
    for outcome in outcomes:
        if isinstance(outcome, Fault):
            return outcome
        played.append(outcome)
    remark = next((one.remark for one in played if one.remark), "")
    return Performance(mean_score([one.tally for one in played]), len(played), remark)
