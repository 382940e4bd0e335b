"""What real beginners are told, on the Refactory programs of ../shared/data.

From the repository's root: python -m benchmarks.explanations {real,seeded,read} [options]
Exercises are declared by their examples alone, and may change their arguments, as the data set
allows. A fifth of the programs served to tune the search; figures come from the rest, less the
duplicates of that fifth, unless --tuning is given.
"""

import argparse
import ast
import contextlib
import io
import json
import random
import resource
import statistics
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from autograder.kit.api import Cas, Fonction, ObservateurLocal, Piege, Verdict
from autograder.kit.enquete import differences
from autograder.kit.enquete.enqueteur import avec_enquete
from benchmarks.seeding import Seeded, seed_fault
from tests.support import run_cell

DATA = Path(__file__).parents[2] / "shared" / "data" / "refactory"


@dataclass(frozen=True)
class Program:
    exercises: tuple[Fonction, ...]
    prelude: str
    code: str


@dataclass(frozen=True)
class Told:
    program: Program
    verdict: Verdict
    seconds: float


def programs(label: str, tuning: bool) -> list[Program]:
    found = []
    for path in sorted(DATA.glob("*.json")):
        data = json.loads(path.read_bytes())
        exercises = tuple(
            Fonction(name, "", 1, exemples=list(map(_case, examples)), peut_modifier=True)
            for name, examples in data["examples"].items()
        )
        codes = [data[label][key] for key in sorted(data[label])]
        random.Random(0).shuffle(codes)
        tuned_on = codes[: len(codes) // 5]
        seen = {"".join(code.split()) for code in tuned_on}
        part = tuned_on if tuning else [c for c in codes if "".join(c.split()) not in seen]
        found += [Program(exercises, data["prelude"], code) for code in part]
    random.Random(1).shuffle(found)
    return found


def _case(example: dict[str, str]) -> Cas:
    arguments, expected = (ast.literal_eval(example[key]) for key in ("arguments", "expected"))
    return Cas(*arguments, attendu=expected)


def tell(program: Program, explain: bool = True) -> Told | None:
    """The first failed check; `None` if every result is right."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        run_cell(program.prelude, namespace)
        run_cell(program.code, namespace)
    observer = ObservateurLocal(namespace)
    for exercise in program.exercises:
        start = time.process_time()
        verdict = exercise.juger(avec_enquete(observer) if explain else observer)
        if verdict.etat != "juste":
            return Told(program, verdict, time.process_time() - start)
    return None


def seeded_faults(tuning: bool) -> Iterator[tuple[Seeded, Told]]:
    draw = random.Random(2)
    donors = sorted({t.strip() for p in programs("wrong", tuning) for t in p.code.split("\n")})
    for right in programs("correct", tuning):
        for _ in range(0 if tell(right, explain=False) else 40):
            seeded = seed_fault(right.code, donors, draw)
            told = seeded and tell(Program(right.exercises, right.prelude, seeded.code))
            if seeded and told:
                yield seeded, told
                break


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} ({100 * sum(flags) / max(len(flags), 1):.0f}%)"


def report_real(told: list[Told]) -> None:
    described = {v.code for v in vars(differences).values() if isinstance(v, Piege)}
    for label, states in (
        ("all", ("faux", "erreur", "trop_long", "non_traite")),
        ("value", ("faux",)),
    ):
        verdicts = [one.verdict for one in told if one.verdict.etat in states]
        # Saying how the result differs is not a cause.
        causes = [bool(v.cause) and v.diagnostic not in described for v in verdicts]
        print(
            f"{label}: cause {share(causes)};",
            f"line {share([v.ligne is not None for v in verdicts])};",
            f"edit {share([bool(v.retouche) for v in verdicts])}",
        )
    print(Counter(one.verdict.diagnostic for one in told).most_common())


def report_seeded(results: list[tuple[Seeded, Told]]) -> None:
    groups = {"all": results, "no exception": [r for r in results if r[1].verdict.etat == "faux"]}
    groups |= {
        kind: [r for r in results if r[0].kind == kind]
        for kind in sorted({s.kind for s, _ in results})
    }
    for label, group in groups.items():
        named = [(told.verdict.ligne, seeded.faulty_lines) for seeded, told in group]
        right = [line is not None and line.numero in faulty for line, faulty in named]
        wrong = [line is not None and line.numero not in faulty for line, faulty in named]
        print(f"{label}: right line {share(right)}, wrong line {share(wrong)}")


def report_cost(told: list[Told]) -> None:
    seconds = sorted(one.seconds for one in told)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"CPU per failed check: median {statistics.median(seconds):.2f} s,",
        f"95% {seconds[int(0.95 * len(seconds))]:.2f} s, most {seconds[-1]:.2f} s;",
        f"peak {peak:.0f} MiB",
    )


def show(rank: int, told: Told) -> None:
    lines = enumerate(told.program.code.split("\n"), 1)
    code = "\n".join(f"{number:2} {line}" for number, line in lines if line.strip())
    verdict = told.verdict
    print(f"===== {rank}. {verdict.diagnostic}", code, verdict.texte, verdict.retouche, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["real", "seeded", "read"])
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--sample", type=int, help="default: all, 400 and 60")
    parser.add_argument("--skip", type=int, default=0, help="wrong programs already read")
    options = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    if options.part == "seeded":
        results = list(islice(seeded_faults(options.tuning), options.sample or 400))
        report_seeded(results)
        report_cost([told for _, told in results])
        return
    outcomes = (tell(program) for program in programs("wrong", options.tuning)[options.skip :])
    if options.part == "read":
        for rank, one in enumerate(islice(filter(None, outcomes), options.sample or 60), 1):
            show(rank, one)
        return
    judged = list(islice(outcomes, options.sample))
    told = [one for one in judged if one]
    print(
        f"{len(judged)} programs labelled wrong, {len(judged) - len(told)} give only right results"
    )
    report_real(told)
    report_cost(told)


if __name__ == "__main__":
    main()
