"""Measure the record solvers with the contest's referee, and write their records.json.

Usage: python benchmarks/hangman_record.py [--orders N] [--curve]

Each solver plays the list that it was built from in N orders, then words that it has never met.
--curve also builds and measures a solver of each size for the plot of score against bytes, which
takes a few minutes and NumPy; without it the plot's points are kept.

The solvers themselves come from:
    python -m autograder.pendu.record LIST corrections/tp5_solveur/prof/record_XX.py --fenetre 18
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from autograder.kit.pendu.concours import OCTETS_LIMITE, Concours
from autograder.pendu.referee import referee
from autograder.pendu.wordlist import read_words
from autograder.tp import words as shipped

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "corrections" / "tp5_solveur" / "prof"
RECORDS = FOLDER / "records.json"
CONTEST_LIST = ROOT.parent / "shared" / "data" / "hangman-contest-4096.txt"
# The list that each solver was built from, and the one in which to find words that are new to it.
LISTS = {
    "en": (CONTEST_LIST, shipped.FOLDER / "mots_en.txt"),
    "fr": (shipped.FOLDER / "mots_fr.txt", shipped.FOLDER / "lexique_fr.txt"),
}
MAX_NEW_WORDS = 4096
CURVE_SIZES = (750, 1000, 1350, 1700, OCTETS_LIMITE - 1)
CURVE_WINDOW = 11


def play(solver: Path, words: list[str], seed: int = 0) -> Concours:
    contest = Concours(words, seed)
    outcome = referee([sys.executable, str(solver)], contest, delay=60)
    if outcome.fault or outcome.remarks:
        sys.exit(f"{solver.name}: {outcome}")
    return contest


def score(contest: Concours) -> dict[str, int]:
    return {"mots": contest.joues, "resolus": contest.trouves, "erreurs": contest.erreurs}


def measure(language: str, orders: int) -> dict[str, object]:
    solver = FOLDER / f"record_{language}.py"
    own_list, other_list = LISTS[language]
    words = read_words(own_list)
    # Windows does not tell the processor time of children: it reads 0 there.
    processor_start, start = os.times().children_user, time.perf_counter()
    contests = [play(solver, words, seed) for seed in range(orders)]
    processor, elapsed = os.times().children_user - processor_start, time.perf_counter() - start
    solved = [contest.trouves for contest in contests]
    new_words = sorted(set(read_words(other_list)) - set(words))
    random.Random(0).shuffle(new_words)
    return {
        "resolus": statistics.mean(solved),
        "erreurs": statistics.mean(contest.erreurs for contest in contests),
        "octets": solver.stat().st_size,
        "liste": own_list.name,
        "mots": len(words),
        "ordres": orders,
        "minimum": min(solved),
        "maximum": max(solved),
        "ecart_type": round(statistics.pstdev(solved), 2),
        "secondes_de_calcul": round(processor / orders, 1),
        "secondes_avec_arbitre": round(elapsed / orders, 1),
        "mots_nouveaux": {
            "liste": other_list.name,
            **score(play(solver, new_words[:MAX_NEW_WORDS])),
        },
    }


def curve(list_path: Path) -> dict[str, object]:
    from autograder.pendu.record.builder import build

    words = read_words(list_path)
    points = []
    with tempfile.TemporaryDirectory() as folder:
        solver = Path(folder, "solver.py")
        for size in CURVE_SIZES:
            solver.write_bytes(build(words, size, CURVE_WINDOW).source)
            points.append({"octets": solver.stat().st_size, **score(play(solver, words))})
    return {"liste": list_path.name, "fenetre": CURVE_WINDOW, "points": points}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=10)
    parser.add_argument("--curve", action="store_true")
    options = parser.parse_args()
    if not CONTEST_LIST.exists():
        sys.exit(f"The contest's words are needed, at {CONTEST_LIST}")
    records = json.loads(RECORDS.read_bytes()) if RECORDS.exists() else {}
    for language in LISTS:
        records[language] = measure(language, options.orders)
    # What pupils race when they play the course's English list, which is not the contest's.
    course_list = shipped.FOLDER / "mots_en.txt"
    on_course_list = play(FOLDER / "record_en.py", read_words(course_list))
    records["en"]["liste_du_cours"] = {"liste": course_list.name, **score(on_course_list)}
    if options.curve:
        records["courbe"] = curve(CONTEST_LIST)
    text = json.dumps(records, indent=2)
    RECORDS.write_text(f"{text}\n", encoding="utf-8", newline="\n")
    print(text)


if __name__ == "__main__":
    main()
