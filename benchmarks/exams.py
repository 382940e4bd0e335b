"""What one version's answers earn in another version, in another test, and the versions' lengths.

    python benchmarks/exams.py [TESTS] [VERSIONS]

Seeds are fresh at each run. Every answer is tried on every exercise, under that exercise's name.
"""

import secrets
import statistics
import sys
from itertools import permutations
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.exam.cheating import draw, earned, lines_of


def describe(label: str, points: list[float]) -> None:
    half = sum(one >= 10 for one in points)
    print(
        f"{label}: {len(points)} pairs, mean {statistics.fmean(points):.2f}, "
        f"most {max(points):g}, {half} at 10 or more"
    )


def main(tests: int = 5, versions: int = 40) -> None:
    drawn = [draw(secrets.token_hex(8), versions) for _ in range(tests)]
    describe("neighbours", [earned(a, b) for test in drawn for a, b in permutations(test, 2)])
    dice = Random()
    pairs = [
        (dice.choice(a), dice.choice(b)) for a, b in permutations(drawn, 2) for _ in range(100)
    ]
    describe("unrelated tests", [earned(a, b) for a, b in pairs])
    later = draw(secrets.token_hex(8), versions, after=drawn[0])
    describe("next test of the folder", [earned(a, b) for a in drawn[0] for b in later])
    for test in drawn:
        lines = list(map(lines_of, test))
        print(f"lines of the correction: {min(lines)} to {max(lines)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
