"""The whole tournament: every distinct solver plays the same words, on all cores."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.grading.pool import on_all_cores
from autograder.kit.pendu.concours import OCTETS_LIMITE
from autograder.kit.pendu.solveur_pieges import SOLVEUR_TROP_GROS
from autograder.pendu.results import mean_of
from autograder.pendu.tournament.contest import Run, play
from autograder.pendu.tournament.entrants import gather, read_entrants
from autograder.pendu.tournament.publish import PAGE, write_page
from autograder.pendu.tournament.standings import Entrant, Fault, Played, Solver, Standings
from autograder.tp.progress import Progress
from autograder.tp.storage import keep_out_of_git
from autograder.tp.text import counted

RUNS_BY_CHANCE = 10


def hold(
    classroom: Classroom,
    paths: Sequence[Path],
    class_list: Path | None,
    words: Sequence[str],
    seed: int | None,
    progress: Progress,
) -> Standings:
    """Writes the page to project in the class's folder, and nothing else."""
    teams, absent, ignored = gather(paths, classroom, class_list)
    if not classroom.root.exists():
        # The page has names. A folder that cannot be made is also refused before the contests.
        keep_out_of_git(classroom.root)
    seed = random.randrange(100_000) if seed is None else seed
    entrants = list(read_entrants(teams, progress))
    solvers = (one.solver for one in entrants if isinstance(one.solver, Solver))
    runs = _runs({one.text for one in solvers if one.size < OCTETS_LIMITE}, words, seed, progress)
    outcomes = [(one, _outcome(one, runs)) for one in entrants]
    standings = Standings(len(words), seed, outcomes, absent, ignored)
    write_page(standings, classroom.root / PAGE)
    return standings


def _runs(
    sources: set[str], words: Sequence[str], seed: int, progress: Progress
) -> dict[str, dict[int, Played | Fault]]:
    """By source, then by number."""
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
    stage("Concours", [Run(one, words, seed) for one in sorted(sources, key=len, reverse=True)])
    lucky = [s for s in sources if isinstance(first := outcomes[s][1], Played) and first.by_chance]
    again = [Run(source, words, seed, n) for source in lucky for n in range(2, RUNS_BY_CHANCE + 1)]
    stage("Autres essais des solveurs qui jouent au hasard", again)
    return outcomes


def _outcome(entrant: Entrant, runs: dict[str, dict[int, Played | Fault]]) -> Played | Fault:
    solver, played = entrant.solver, []
    if isinstance(solver, Fault):
        return solver
    if solver.size >= OCTETS_LIMITE:
        reason = f"Le solveur pèse {solver.size} octets : il en faut moins de {OCTETS_LIMITE}."
        return Fault("trop_gros", reason, diagnostic=SOLVEUR_TROP_GROS.code)
    for _, outcome in sorted(runs[solver.text].items()):
        if isinstance(outcome, Fault):
            return outcome
        played.append(outcome)
    score = mean_of([one.score for one in played])
    if not entrant.attributed:
        # A file that is nobody's plays, so that its author may claim it, but takes no one's rank.
        found, errors = counted(score.solved, "mot"), counted(score.errors, "erreur")
        reason = f"Ce solveur trouve {found}, avec {errors}, mais il n’est attribué à aucun élève."
        return Fault("non_attribue", reason)
    return Played(score, len(played), remark=next((one.remark for one in played if one.remark), ""))
