"""A test in 40 versions sat by simulated classes: versions recognised, and facts about copying.

    python benchmarks/exam_classes.py [CLASSES]

Seeds are fresh at each run. An honest pupil leaves a tenth of the exercises and makes one slip in
half of the others. Two pupils hand in another version's answers, without their docstrings.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

from autograder.tp.assignment import LETTERS
from tests.course.mutation import mutants
from tests.exam.support import copy_of, solutions, without_metadata
from tests.support import save

PUPILS, CHEATS = 35, 2


def dicos(root: Path, *words: str) -> str:
    command = [sys.executable, "-m", "autograder", *words]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def answers(root: Path, letter: str, cheats: bool, dice: Random) -> dict[str, str]:
    if cheats:
        other = dice.choice([one for one in LETTERS if one != letter])
        return {n: re.sub(r'    """.*"""\n', "", s) for n, s in solutions(root, other).items()}
    return {
        name: dice.choice(list(mutants(text)))[1] if dice.random() < 0.5 else text
        for name, text in solutions(root, letter).items()
        if dice.random() > 0.1
    }


def main(classes: int = 3) -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    dice, counts = Random(), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        dicos(root, "controle", "ds1", "--versions", "40")
        for number in range(classes):
            given = {f"ELEVE{letter} Prénom": letter for letter in dice.sample(LETTERS, PUPILS)}
            cheats = list(given)[:CHEATS]
            for name, letter in given.items():
                copy = copy_of(root, letter, name, answers(root, letter, name in cheats, dice))
                save(without_metadata(copy), root / f"copies{number}" / f"{name}.ipynb")
            words = ("corriger", "ds1", f"copies{number}", "--classe", f"classe{number}", "--json")
            before = os.times()
            summary = json.loads(dicos(root, *words))
            *_, user, system, clock = (b - a for a, b in zip(before, os.times(), strict=True))
            print(f"{PUPILS} versions: {clock:.1f} s, {user + system:.1f} s of CPU", flush=True)
            counts["copies"] += len(given)
            counts["recognised"] += sum(p["version"] == given[p["nom"]] for p in summary["eleves"])
            for alert in summary["a_regarder"]:
                who = "cheat" if alert["sujet"] in cheats else "honest"
                counts[f"{who}: {alert['code'].partition('-')[0]}"] += 1
    print(dict(counts))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
