"""Times what a teacher does after grading, each beside the whole class's grading in the same run.

Usage: python benchmarks/actions.py
35 simulated copies of TP2. « Command » rows are whole processes; « desk » rows run in one process
with warm workers, pages included. Each figure is the median of the rounds.
"""

import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from autograder.classroom import changes
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import HandMark
from autograder.classroom.run import Request
from autograder.reports import jobs
from autograder.reports.jobs import publish_outdated
from autograder.sandbox.build import ensure_built
from autograder.tp.cell import code, markdown
from autograder.tp.notebook import notebook_bytes
from autograder.tp.progress import Progress
from benchmarks.grading import ROUNDS, SCRIPTS, TP, timed, write_copies

QUIET = Progress()
MAXI = "def maxi(t):\n    m = {}\n    for x in t:\n        m = max(m, x)\n    return m\n"


def processor_time() -> float:
    """Of this process and its children, living or not."""
    me = psutil.Process()
    return sum(sum(one.cpu_times()[:4]) for one in (me, *me.children(recursive=True)))


def row(label: str, action: Callable[[int], object], between: Callable[[], object] = int) -> None:
    walls, cpus = [], []
    for round_ in range(ROUNDS):
        between()
        wall, cpu = time.perf_counter(), processor_time()
        action(round_)
        walls.append(time.perf_counter() - wall)
        cpus.append(processor_time() - cpu)
    wall, cpu = statistics.median(walls), statistics.median(cpus)
    print(f"{label:32}{wall:6.2f} s{cpu:6.2f} s of CPU", flush=True)


def main(root: Path) -> None:
    names = write_copies(root / "copies", 35 + 2 * ROUNDS + 1)
    (root / "late").mkdir()
    late = [
        (root / "copies" / f"{n}.ipynb").rename(root / "late" / f"{n}.ipynb") for n in names[35:]
    ]
    folder = root / "classe"
    classroom = Classroom(folder)

    def command(*words: str | Path) -> None:
        timed(SCRIPTS / "dicos", *words, "--classe", folder, cwd=root)

    def hand_mark(round_: int) -> None:
        jobs.set_marks(classroom, TP, [HandMark(1 + round_, "cout_du_solveur", 0.5, "Précisez.")])
        publish_outdated(classroom)

    def late_copy(_: int) -> None:
        jobs.grade_and_publish(Request(TP, [late.pop()], folder), QUIET)

    row(
        "command: the class",
        lambda _: command("corriger", TP, "copies"),
        lambda: shutil.rmtree(folder, True),
    )
    row("command: one late copy", lambda _: command("corriger", TP, late.pop()))
    late_copy(0)
    row("desk: one late copy", late_copy)
    row(
        "desk: an attribution",
        lambda n: jobs.amend(
            classroom, TP, [changes.attribute(1 + n, f"NOUVEAU {'ABC'[n]}do")], QUIET
        ),
    )
    row("desk: an undo", lambda _: jobs.undo(classroom, QUIET))
    row("desk: a hand mark", hand_mark)
    tp, asked = str(with_a_question(root, names[:35])), Classroom(root / "autre")
    [question] = jobs.grade_and_publish(
        Request(tp, [root / "scripts"], asked.root), QUIET
    ).questions
    row(
        "desk: an answer to a question",
        lambda n: jobs.amend(asked, "maxi", [changes.decide(question.code, n % 2 == 0)], QUIET),
    )


def with_a_question(root: Path, names: list[str]) -> Path:
    """A TP with no hidden test, and copies of which a third start from 0."""
    home, right = root / "corrections" / "maxi", MAXI.format("t[0]")
    for folder in (home, root / "scripts"):
        folder.mkdir(parents=True)
    cells = [markdown("## Exercice"), code(f"{right}\nassert maxi([1, 5, 2]) == 5")]
    (home / "maxi.ipynb").write_bytes(notebook_bytes(cells))
    timed(SCRIPTS / "dicos", "generer", cwd=root)
    for rank, name in enumerate(names):
        text = f"# {rank}\n{right if rank % 3 else MAXI.format(0)}"
        (root / "scripts" / f"{name}.py").write_text(text, encoding="utf-8")
    return home


if __name__ == "__main__":
    ensure_built()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
