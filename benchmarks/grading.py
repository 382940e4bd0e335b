"""Times `dicos corriger` beside unmodified nbgrader, on the same simulated copies of TP2.

Usage: python benchmarks/grading.py [clean] [loops] [scale] [latency]   (default: all)
Whole processes, warm sandbox cache, a new class folder each time, every copy different.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from itertools import islice, product
from pathlib import Path
from typing import Any

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from autograder.authoring.simulation import copy_text, simulated_answers
from autograder.authoring.typical_answers import typical_answers
from autograder.sandbox.build import ensure_built
from autograder.tp.catalogue import find
from autograder.tp.markers import solution_of
from tests.support import gradebook_of

TP = "tp2_scrabble"
ROUNDS = 3
SCRIPTS = Path(sysconfig.get_path("scripts"))
# Users' installs keep their bytecode.
ENVIRONMENT = {name: value for name, value in os.environ.items() if "BYTECODE" not in name}
ENVIRONMENT["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ["PATH"]])
FOLLOW_THROUGH = "ne se paie qu’une fois"
_CHECK = """
import time
from tp2_exercices import tp, verifier
def pas_a_pas(*arguments): pass
exec(open("solutions.txt", encoding="utf-8").read())
times = []
for name in NAMES:
    start = time.perf_counter()
    verifier(name)
    times.append(time.perf_counter() - start)
print(max(times))
"""


def write_copies(folder: Path, count: int, loops: int = 0, printed: int = 0) -> list[str]:
    """Right and wrong answers as in the demo; a comment makes every answer's text unique."""
    cells = list(find(TP).statement)
    corpus = typical_answers(find(TP).folder)
    syllables = ["".join(pair) for pair in product("bdlmrtv", "aiou")]
    names = [f"{a}{b}{a}_{b}{a}n" for a, b in islice(product(syllables, repeat=2), 0, 2 * count, 2)]
    folder.mkdir(parents=True)
    for rank, name in enumerate(names):
        answers = simulated_answers(cells, corpus, random.Random(rank))
        notebook = json.loads(copy_text(cells, {k: f"{a}\n# {rank}" for k, a in answers.items()}))
        if rank < loops:
            endless = {"cell_type": "code", "metadata": {}, "source": "while True:\n    n = 1"}
            notebook["cells"].insert(12, endless | {"outputs": [], "execution_count": None})
        if printed:
            output = {"output_type": "stream", "name": "stdout", "text": "x" * printed}
            next(c for c in notebook["cells"] if "outputs" in c)["outputs"] = [output]
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    return names


def timed(*command: str | Path, cwd: Path, watch: bool = False) -> tuple[float, float, bytes]:
    """Seconds, peak resident MiB of the whole process tree (if watched), and the output."""
    peak, start = 0, time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(
            command, cwd=cwd, env=ENVIRONMENT, stdout=output, stderr=subprocess.DEVNULL
        )
        while watch and process.poll() is None:
            try:
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in tree))
            except psutil.Error:
                continue
            time.sleep(0.25)
        if process.wait():
            raise SystemExit(f"{command} failed")
        seconds = time.perf_counter() - start
        output.seek(0)
        return seconds, peak / 2**20, output.read()


def run_dicos(root: Path, watch: bool = False) -> tuple[float, float, Any]:
    shutil.rmtree(root / "classe", ignore_errors=True)
    words = ["corriger", TP, "copies", "--classe", "classe", "--json"]
    seconds, peak, output = timed(SCRIPTS / "dicos", *words, cwd=root, watch=watch)
    return seconds, peak, json.loads(output)["eleves"]


def run_nbgrader(root: Path, names: list[str]) -> float:
    course = root / "nbgrader"
    shutil.copytree(find(TP).folder, course / "source" / TP, ignore=shutil.ignore_patterns("prof"))
    for name in names:
        (course / "submitted" / name / TP).mkdir(parents=True)
        copy = course / "submitted" / name / TP / f"{TP}.ipynb"
        shutil.copyfile(root / "copies" / f"{name}.ipynb", copy)
    timed(SCRIPTS / "nbgrader", "generate_assignment", TP, cwd=course)
    steps = ("autograde", "generate_feedback")
    return sum(timed(SCRIPTS / "nbgrader", step, TP, cwd=course)[0] for step in steps)


def check_marks(root: Path, pupils: Any) -> str:
    equal = credited = 0
    with gradebook_of(root / "nbgrader") as gradebook:
        for pupil in pupils:
            student = Path(pupil["fichier"]).stem
            for grade in gradebook.find_submission_notebook(TP, TP, student).grades:
                ours = pupil["exercices"][grade.name.removesuffix("_test")]
                if ours["points"] == grade.score:
                    equal += 1
                elif ours["points"] > grade.score and FOLLOW_THROUGH in ours["message"]:
                    credited += 1
                else:
                    raise SystemExit(f"{student}, {grade.name}: {ours} against {grade.score}")
    return f"{equal} marks equal, {credited} higher by follow-through credit"


def compare(root: Path, label: str, loops: int) -> None:
    names = write_copies(root / "copies", 35, loops)
    runs = [run_dicos(root) for _ in range(ROUNDS)]
    ours, theirs = statistics.median(run[0] for run in runs), run_nbgrader(root, names)
    print(f"{label}: dicos {ours:.2f} s, nbgrader {theirs:.1f} s, {theirs / ours:.1f} times faster")
    print(f"  {check_marks(root, runs[0][2])}", flush=True)


def scale(root: Path) -> None:
    write_copies(root / "small" / "copies", 35)
    write_copies(root / "large" / "copies", 350, printed=5_000_000)
    small = statistics.median(run_dicos(root / "small")[0] for _ in range(ROUNDS))
    large, peak, pupils = run_dicos(root / "large", watch=True)
    print(f"35 copies: {small:.2f} s; {len(pupils)} copies of 5 MB: {large:.1f} s", end=" ")
    print(f"({large / small:.1f} times as long), {peak:.0f} MiB at the peak", flush=True)


def latency(root: Path) -> None:
    helps = [timed(SCRIPTS / "dicos", "--help", cwd=root)[0] for _ in range(9)]
    print(f"dicos --help: {statistics.median(helps):.3f} s")
    folder = shutil.copytree(find(TP).released, root / TP)
    cells = find(TP).cells
    answers = [cell for cell in cells if cell.role == "answer"]
    lesson = [cell.text for cell in cells if cell.role == "lesson" and cell.kind == "code"]
    supplied = [text for text in lesson if "valeur = {" in text or text.startswith("def ")]
    code = "\n".join([*supplied, *(solution_of(cell.text) for cell in answers)])
    (folder / "solutions.txt").write_text(code, encoding="utf-8")
    script = _CHECK.replace("NAMES", repr([cell.exercise for cell in answers]))
    slowest = float(timed(sys.executable, "-X", "utf8", "-c", script, cwd=folder)[2].split()[-1])
    print(f"slowest check of a right answer: {slowest:.4f} s", flush=True)


if __name__ == "__main__":
    parts = {
        "clean": lambda root: compare(root, "35 clean copies", 0),
        "loops": lambda root: compare(root, "35 copies, 3 with an endless loop", 3),
        "scale": scale,
        "latency": latency,
    }
    ensure_built()
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
