"""Real beginners' programs, in classes of 35, marked from a correction that prints one call.

    python benchmarks/questions.py [--every N] [--show] ASSIGNMENT.json...

Each file is in the form of ../shared/data/refactory. The call is its first example with an
argument of three items or more. Nobody answers the questions.
"""

import argparse
import ast
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

from autograder.authoring.creation import create
from autograder.grading.marking import Marker
from autograder.grading.questions import settle
from autograder.grading.unstated import cases_for
from autograder.sandbox.wasm import WasmRuntime
from autograder.tp.assignment import Assignment
from autograder.tp.cell import FILE_TAG, Cell

CLASS = 35
# The classes that served to tune the grader, and are left out: one in 8, and one in 9.
TUNED_ON, TUNED_STEPS = ("search", "sort_age"), (8, 9)


def imported(data: dict, root: Path) -> Assignment:
    calls = []
    for name, cases in data["examples"].items():
        tried = [ast.literal_eval(case["arguments"]) for case in cases]
        long = (one for one in tried if any(isinstance(a, list | tuple) and a[2:] for a in one))
        arguments = ", ".join(map(repr, next(long, tried[0])))
        calls.append(f"print({name}({arguments}))")
    path = root / "corrige.py"
    path.write_text("\n\n".join([data["prelude"], data["reference"], *calls]), encoding="utf-8")
    print(*calls, sep="\n")
    create(root, "essai", path)
    return Assignment.written_in(root / "corrections" / "essai")


def measure(path: Path, every: int, show: bool, root: Path) -> None:
    data = json.loads(path.read_bytes())
    tp = imported(data, root)
    programs = [(label, name) for label in ("correct", "wrong") for name in data[label]]
    Random(0).shuffle(programs)
    fates, asked, unasked = Counter(), [], 0
    for start in range(0, len(programs), CLASS * every):
        if path.stem in TUNED_ON and any(start // CLASS % step == 0 for step in TUNED_STEPS):
            continue
        copies = {
            key: [Cell("code", f"{data['prelude']}\n{data[key[0]][key[1]]}", (f"{FILE_TAG}a.py",))]
            for key in programs[start : start + CLASS]
        }
        marker = Marker(tp, WasmRuntime(tp.released), cases_for(tp, copies.values(), []))
        marked = {key: marker.mark(cells, explain=False) for key, cells in copies.items()}
        marked, questions = settle(marked, [])
        asked.append(max(Counter(one.exercise for one in questions).values(), default=0))
        covered = {key for one in questions for key in one.given}
        for key, copy in marked.items():
            states = {answer.verdict.etat for answer in copy.answers.values()}
            fate = "charged" if states - {"juste", "a_noter"} else "waiting"
            fate = "full marks" if states == {"juste"} else fate
            fates[key[0], fate] += 1
            unasked += fate == "waiting" and key not in covered
            if show and (key[0], fate) in (("correct", "charged"), ("wrong", "full marks")):
                print(key, fate)
        for one in questions if show else ():
            print(" ", one.text, one.traits, dict(Counter(label for label, _ in one.given)))
    for label in ("correct", "wrong"):
        own = {fate: count for (kind, fate), count in sorted(fates.items()) if kind == label}
        total = sum(own.values())
        shares = ", ".join(f"{fate} {n} ({n / total:.1%})" for fate, n in own.items())
        print(f"{path.stem}, {total} {label}: {shares}")
    print(f"questions an exercise: {dict(sorted(Counter(asked).items()))}; {unasked} wait for more")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="keep one class in N")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    for file in options.files:
        with tempfile.TemporaryDirectory() as scratch:
            measure(file, options.every, options.show, Path(scratch))
