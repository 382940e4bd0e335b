"""Time `dicos arbitre` beside a bare pipe loop: same words, same trivial solver, whole processes.

Usage: python benchmarks/referee.py [--words FILE] [--rounds N]
Exits with 1 if the referee costs more than 1.5 times the bare loop.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from autograder.pendu.wordlist import DEFAULT_LIST, read_words

TARGET = 1.5

SOLVER = """\
import sys
read, write, flush = sys.stdin.readline, sys.stdout.write, sys.stdout.flush
while (pattern := read()) != "END\\n":
    errors = 0
    for letter in "eairnstoulcpmdgbvfhqxyjzkw":
        write(letter + "\\n")
        flush()
        pattern = read()
        errors += letter not in pattern
        if errors == 6 or "_" not in pattern:
            break
"""

# The least that can keep the score: no time limit, no check, no report, one write per answer.
BARE_LOOP = """\
import subprocess, sys
solver = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
write, flush, read = solver.stdin.write, solver.stdin.flush, solver.stdout.readline
score = total = 0
for word in open(sys.argv[1], "rb").read().split():
    pattern, errors = bytearray(b"_" * len(word) + b"\\n"), 0
    write(pattern)
    while errors < 6 and b"_" in pattern:
        flush()
        letter = read()[0]
        if letter in word:
            for position, hidden in enumerate(word):
                if hidden == letter:
                    pattern[position] = letter
        else:
            errors += 1
        write(pattern)
    score += errors < 6
    total += errors
solver.communicate(b"END\\n")
print(f"score is {score}, totalerr is {total}", file=sys.stderr)
"""


def timed(command: list[str]) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start, done.stderr.splitlines()[-1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=Path, default=DEFAULT_LIST)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    words = read_words(options.words)
    bare_times, referee_times = [], []
    with tempfile.TemporaryDirectory() as folder:
        clean_list, solver_file = Path(folder, "words.txt"), Path(folder, "solver.py")
        clean_list.write_text("\n".join(words), encoding="ascii")
        solver_file.write_text(SOLVER, encoding="ascii")
        solver = [sys.executable, str(solver_file)]
        bare = [sys.executable, "-c", BARE_LOOP, str(clean_list), *solver]
        dicos = [sys.executable, "-m", "autograder", "arbitre", "--mots", str(clean_list), "--"]
        # In turn, so that a change in the machine's load weighs on both.
        for _ in range(options.rounds):
            bare_time, bare_score = timed(bare)
            referee_time, referee_score = timed(dicos + solver)
            if bare_score != referee_score:
                sys.exit(f"The scores differ: {bare_score!r}, {referee_score!r}")
            bare_times.append(bare_time)
            referee_times.append(referee_time)
    print(f"{len(words)} words, {options.rounds} rounds, {referee_score.decode()}")
    for name, times in (("bare pipe loop", bare_times), ("dicos arbitre", referee_times)):
        spread = f"{min(times):.2f} to {max(times):.2f}"
        print(f"{name:15} median {statistics.median(times):.2f} s ({spread})")
    ratio = statistics.median(referee_times) / statistics.median(bare_times)
    print(f"ratio {ratio:.2f} (target: at most {TARGET})")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
