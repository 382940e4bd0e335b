"""Forty simulated pupils save to a real `dicos seance` every five seconds, over the loopback.

Usage: python -m benchmarks.lesson [MINUTES]   (default: 10)
Every save changes an answer; five pupils' always hold an endless loop.
Each pupil first downloads the site's largest files.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, product
from pathlib import Path

import psutil

from autograder.authoring.typical_answers import typical_answers
from autograder.distribution.site.shell import built_shell
from autograder.lesson.pupil_routes import site_root
from autograder.tp.catalogue import find
from autograder.tp.progress import Progress
from tests.desk.support import fetch
from tests.lesson.classmates import Page, Teacher
from tests.support import blank_copy, filled_copy, grade_id, solutions

TP, PUPILS, LOOPING, PERIOD = "tp2_scrabble", 40, 5, 5
ENDLESS = "def signature(mot):\n    i = 0\n    while i < len(mot):\n        lettre = mot[i]"
SYLLABLES = ["".join(pair) for pair in product("bdlmrtv", "aiou")]
NAMES = [
    f"{a.upper()}{b.upper()}RD {b.title()}{a}n"
    for a, b in islice(product(SYLLABLES, repeat=2), 0, 7 * (PUPILS + 1), 7)
]


def pupil(address: str, name: str, end: float, heavy: list[str]) -> tuple[list[float], int]:
    """How long each save took, and how many were refused or not found again."""
    chance, page = random.Random(name), Page(address)
    time.sleep(chance.uniform(0, PERIOD))
    for path in heavy:
        fetch(page.address + path, headers={"Accept-Encoding": "gzip"})
    page.enter(name)
    corpus, notebook = typical_answers(find(TP).folder), blank_copy(TP)
    waits, lost = [], 0
    while (start := time.monotonic()) < end:
        answer = chance.choice(corpus)
        cell = next(cell for cell in notebook["cells"] if grade_id(cell) == answer.exercise)
        code = answer.code if chance.random() < 0.5 else solutions(TP)[answer.exercise]
        if name in NAMES[:LOOPING]:
            cell = next(cell for cell in notebook["cells"] if grade_id(cell) == "signature")
            code = ENDLESS
        cell["source"] = f"{code}\n# {len(waits)}"
        lost += page.save(notebook) != 200
        waits.append(time.monotonic() - start)
        time.sleep(PERIOD / 2)
        lost += page.state(cell=answer.exercise)["revision"] != page.revision
        time.sleep(max(0, start + PERIOD - time.monotonic()))
    page.load()
    return waits, lost + (page.copy["notebook"]["cells"] != notebook["cells"])


def delays(teacher: Teacher, end: float) -> list[float]:
    """From one more pupil's save to the grid, asked for once a second as the page does."""
    page, found = Page(teacher.pupils), []
    page.enter(NAMES[-1])
    while time.monotonic() < end:
        right = len(found) % 2 == 0
        start = time.monotonic()
        page.save(filled_copy(TP, **({} if right else {"signature": "def signature(m): 1 / 0"})))
        box = f'{page.copy["key"]}#e4" class="box {"right" if right else "wrong"}'
        while not re.search(box, teacher.page()) and time.monotonic() < end + 60:
            time.sleep(1)
        found.append(time.monotonic() - start)
        time.sleep(PERIOD)
    return found


def memory(process: psutil.Process, end: float) -> int:
    peak = 0
    while time.monotonic() < end:
        tree = [process, *process.children(recursive=True)]
        peak = max(peak, sum(one.memory_info().rss for one in tree))
        time.sleep(1)
    return peak


def main(minutes: float, folder: Path) -> None:
    files = built_shell(Progress())
    heavy = [site_root(files) + name for name in sorted(files, key=lambda n: len(files[n]))[-5:]]
    words = ["seance", TP, "--classe", str(folder), "--hote", "127.0.0.1", "--port", "0", "--json"]
    with psutil.Popen(
        [sys.executable, "-m", "autograder", *words], stdout=subprocess.PIPE
    ) as server:
        teacher = Teacher(*json.loads(server.stdout.readline()).values())
        end = time.monotonic() + 60 * minutes
        try:
            with ThreadPoolExecutor(PUPILS + 2) as pool:
                peak, grid = pool.submit(memory, server, end), pool.submit(delays, teacher, end)
                runs = list(
                    pool.map(lambda n: pupil(teacher.pupils, n, end, heavy), NAMES[:PUPILS])
                )
        finally:
            teacher.post(f"{teacher.start}/arret")
    waits = [wait for run in runs for wait in run[0]]
    late = statistics.quantiles(waits, n=20)[-1]
    print(f"load average: {psutil.getloadavg()[0]:.1f}, on {psutil.cpu_count()} cores")
    print(f"{len(waits)} saves, {sum(run[1] for run in runs)} lost or refused")
    print(f"95% answered within {1000 * late:.0f} ms, the slowest in {1000 * max(waits):.0f} ms")
    print(f"{peak.result() / 1e6:.0f} MB at the peak, all processes together")
    shown = grid.result()
    print(
        f"a change reaches the grid in {statistics.median(shown):.1f} s (median of {len(shown)});"
    )
    print(f"  {sum(delay > 2 for delay in shown)} took over 2 s, the slowest {max(shown):.1f} s")
    half = len(shown) // 2
    first, second = statistics.median(shown[:half]), statistics.median(shown[half:])
    print(f"  {first:.1f} s in the first half of the run, {second:.1f} s in the second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(float(sys.argv[1]) if sys.argv[1:] else 10, Path(scratch) / "classe")
