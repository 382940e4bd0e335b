"""False flags and planted copies, in simulated classes and in classes of real programs.

From the repository's root: python -m benchmarks.copying [--tuning] [--classes N]
The thresholds were chosen with --tuning, which draws from other seeds and from the first third of
the Refactory programs of ../shared/data; figures come from the other two thirds.
"""

import argparse
import functools
import json
import random
import re
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.kit.api import TP, Fonction
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from tests.reports import pupils_at_work as at_work
from tests.support import TP_NAMES, assignment

DATA = Path(__file__).parents[2] / "shared" / "data" / "refactory"

Works = list[dict[str, tuple[str, bool]]]
Maker = Callable[[int, random.Random], tuple[Assignment, Works]]

PLANTED: dict[str, Callable[..., set[int] | None]] = {
    "two wrong answers, odd names": lambda _, *a: at_work.plant(*a, 2, odd=True),
    "one wrong answer, odd names": lambda _, *a: at_work.plant(*a, 1, odd=True),
    "two wrong answers, as they are": lambda _, *a: at_work.plant(*a, 2),
    "a whole copy": lambda _, *a: at_work.plant(*a),
    "a whole copy, renamed": lambda _, *a: at_work.plant(*a, disguised=True),
    "the correction": lambda *a: at_work.paste_correction(*a, prose=True),
    "the correction's code": at_work.paste_correction,
    "the correction's code but two answers": lambda *a: at_work.paste_correction(*a, 2),
}


def simulated(pupils: Callable[[Assignment, random.Random], Works]) -> Maker:
    lessons = [assignment(name) for name in TP_NAMES if name != "entrainement"]

    def make(rank: int, draw: random.Random) -> tuple[Assignment, Works]:
        lesson = lessons[rank % len(lessons)]
        return lesson, pupils(lesson, draw)

    return make


def real(repeats: int, tuning: bool) -> Maker:
    """Each assignment is set `repeats` times; no program is drawn twice in a class."""
    cells, pools = [], {}
    for path in sorted(DATA.glob("*.json")):
        data = json.loads(path.read_bytes())
        pools[path.stem] = [
            (data[label][key], label == "wrong")
            for label in ("wrong", "correct")
            for key in _part(sorted(data[label]), tuning)
        ]
        header, _, body = data["reference"].strip().partition("\n")
        header += _supplied_docstring(list(data["correct"].values()))
        text = f"{header}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        for rank in range(repeats):
            marks = {"solution": True, "grade_id": f"{path.stem}_{rank}"}
            cells.append(Cell("code", text, marks=marks))
    exercises = [Fonction(str(cell.grade_id), "", 1, exemples=[]) for cell in cells]
    # The data set has no notebook: this stands for what would be read from one.
    lesson = Assignment(DATA, DATA)
    vars(lesson).update(cells=tuple(cells), _declared=(TP("refactory", exercises), {}))

    def make(_: int, draw: random.Random) -> tuple[Assignment, Works]:
        works: Works = [{} for _ in range(at_work.SIZE)]
        for name, pool in pools.items():
            for index, answer in enumerate(draw.sample(pool, repeats * len(works))):
                works[index // repeats][f"{name}_{index % repeats}"] = answer
        return lesson, works

    return make


def _supplied_docstring(programs: list[str]) -> str:
    """The data set has no statement, but a text that a tenth of the programs hold came from it."""
    texts = Counter(text for code in programs for text in re.findall(r'(?s)""".*?"""', code))
    return "".join(f"\n    {text}" for text, n in texts.most_common(1) if n > len(programs) / 10)


def _part(keys: list[str], tuning: bool) -> list[str]:
    """Neighbouring programs are often one student's successive tries, so the cut is in order."""
    return keys[: len(keys) // 3] if tuning else keys[len(keys) // 3 :]


def measure(title: str, make: Maker, seeds: range) -> None:
    flags: list[list[Any]] = []
    found: dict[str, list[bool]] = {name: [] for name in PLANTED}
    for seed in seeds:
        draw = random.Random(seed)
        lesson, works = make(seed, draw)
        flags.append(at_work.flagged(lesson, works))
        for name, plant in PLANTED.items():
            changed = [dict(work) for work in works]
            if ranks := plant(lesson, changed, draw):
                kind = "identiques" if len(ranks) > 1 else "corrige"
                facts = at_work.flagged(lesson, changed)
                found[name].append(any(k == kind and ranks <= named for k, named in facts))
    kinds = [kind for facts in flags for kind, _ in facts]
    print(
        f"\n{title}: {len(kinds) / len(seeds):.2f} false flags a class "
        f"({kinds.count('identiques')} between pupils, {kinds.count('corrige')} with the "
        f"correction, at most {max(map(len, flags))} in one of the {len(seeds)} classes)"
    )
    for name, hits in found.items():
        print(f"  {sum(hits):4}/{len(hits)}  {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--classes", type=int, default=120)
    options = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    first = 0 if options.tuning else 20_000
    run = functools.partial(measure, seeds=range(first, first + options.classes))
    run("Simulated, typical answers", simulated(at_work.typical_class))
    run("Simulated, varied answers", simulated(at_work.varied_class))
    run("Refactory, 2 exercises", real(1, options.tuning))
    run("Refactory, 10 exercises", real(5, options.tuning))
