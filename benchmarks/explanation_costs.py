"""What explaining costs, in CPU seconds: in a notebook, in Pyodide, and at grading.

From the repository's root: python -m benchmarks.explanation_costs [native] [pyodide] [grading]
The wrong answers are those of each TP's `prof/reponses_types.toml`. Outside Pyodide, a time is the
best of three.
"""

import functools
import json
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from autograder.authoring.typical_answers import RIGHT, TypicalAnswer, typical_answers
from autograder.tp.notebook import read_cells
from benchmarks.grading import TP, write_copies
from tests.course.local_judge import judge_locally
from tests.grading.support import marker
from tests.platforms.kernels import basthon, pupils_folder
from tests.platforms.lessons import run_filled_copy
from tests.support import TP_NAMES, assignment, solutions

LESSONS = [name for name in TP_NAMES if name.startswith("tp")]
TRIED_IN_PYODIDE = 5
ROUNDS = 3
WORTH_REPEATING = 0.2


@functools.cache
def failed_checks(tp: str) -> list[tuple[float, TypicalAnswer]]:
    """From the slowest."""
    timed = []
    for answer in (a for a in typical_answers(assignment(tp).folder) if a.cause != RIGHT):
        seconds = []
        # The first call for an exercise also runs the lesson that comes before it.
        for _ in range(ROUNDS):
            start = time.process_time()
            verdict = judge_locally(tp, answer.exercise, answer.code, hidden=False)
            seconds.append(time.process_time() - start)
            if seconds[-1] < WORTH_REPEATING:
                break
        if verdict.etat != "juste":
            timed.append((min(seconds), answer))
    return sorted(timed, key=lambda pair: -pair[0])


def native() -> None:
    for tp in LESSONS:
        timed = failed_checks(tp)
        median = statistics.median(seconds for seconds, _ in timed)
        print(f"{tp}: {len(timed)} failed checks, median {median:.2f} s; slowest:")
        for seconds, answer in timed[:3]:
            print(f"  {seconds:.2f} s  {answer.exercise}, {answer.cause}", flush=True)
    print(f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


def pyodide() -> None:
    for tp in LESSONS:
        with (
            tempfile.TemporaryDirectory() as scratch,
            basthon(pupils_folder(tp, Path(scratch))) as execute,
        ):
            run_filled_copy(tp, execute)
            print(f"{tp}, the slowest natively:")
            for _, answer in failed_checks(tp)[:TRIED_IN_PYODIDE]:
                execute(answer.code)
                seconds = execute(f"verifier({json.dumps(answer.exercise)})").seconds
                execute(solutions(tp)[answer.exercise])
                print(f"  {seconds:.2f} s  {answer.exercise}, {answer.cause}", flush=True)


def grading() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_copies(Path(scratch) / "copies", 35)
        copies = [read_cells(path.read_bytes()) for path in sorted(Path(scratch).glob("*/*"))]
    seconds, verdicts = {False: 0.0, True: 0.0}, []
    for cells in copies:
        times: dict[bool, list[float]] = {False: [], True: []}
        marks = set()
        for explain in [False, True] * ROUNDS:
            start = time.process_time()
            answers = marker(TP).mark(cells, explain=explain).answers.values()
            times[explain].append(time.process_time() - start)
            marks.add(tuple(answer.verdict.points for answer in answers))
        if len(marks) > 1:
            raise SystemExit(f"explaining changed a mark: {marks}")
        for explain, measured in times.items():
            seconds[explain] += min(measured)
        verdicts += [a.verdict for a in answers if a.verdict.pas_a_pas]
    print(f"35 copies: {seconds[False]:.2f} s without explanations, {seconds[True]:.2f} s with")
    lines, edits = sum(bool(v.ligne) for v in verdicts), sum(bool(v.retouche) for v in verdicts)
    print(f"{len(verdicts)} answers explained, {lines} with a line, {edits} with an edit")


if __name__ == "__main__":
    parts = {"native": native, "pyodide": pyodide, "grading": grading}
    for part in sys.argv[1:] or parts:
        parts[part]()
