"""What beginners are told: on Refactory's real programs, and on faults sown in right ones.

From the repository's root: python -m benchmarks.explanations {real,seeded,read} [options]
Refactory's exercises are declared by their examples alone, and may change their arguments, as the
data set allows. The search was tuned on two fifths of its programs for `search` and `sort_age`, and
on faults sown in those and in the right programs of TP 1, 2 and 4. Figures come from the rest,
less the duplicates, unless --tuning is given. `--others DIR` takes other assignments from the
`data` folder of github.com/githubhuyang/refactory: the third for tuning, else the second and fifth.
"""

import argparse
import ast
import contextlib
import functools
import io
import json
import random
import statistics
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from autograder.authoring.typical_answers import RIGHT, typical_answers
from autograder.kit.api import Cas, Fonction, ObservateurLocal, Verdict
from autograder.kit.enquete.enqueteur import avec_enquete
from benchmarks.seeding import Seeded, seed_fault
from tests.course.local_judge import judge_locally
from tests.support import assignment, run_cell, solutions

DATA = Path(__file__).parents[2] / "shared" / "data" / "refactory"
TUNED_TP = ("tp1_annuaire", "tp2_scrabble", "tp4_pendu")
OTHER_TP = ("tp3_tuiles", "tp5_solveur", "evaluation")


@dataclass(frozen=True)
class Program:
    """`judge(code, explain)` gives the first failed check, or the last."""

    code: str
    judge: Callable[..., Verdict]


@dataclass(frozen=True)
class Told:
    program: Program
    verdict: Verdict
    seconds: float


def refactory(label: str, tuning: bool, others: Path | None = None) -> list[Program]:
    sets = [json.loads(path.read_bytes()) for path in sorted(DATA.glob("*.json"))]
    found = []
    if others:
        sets = [_published(others / f"question_{n}") for n in ((3,) if tuning else (2, 5))]
    for data in sets:
        exercises = [
            Fonction(name, "", 1, exemples=list(map(_case, examples)), peut_modifier=True)
            for name, examples in data["examples"].items()
        ]
        codes = [data[label][key] for key in sorted(data[label])]
        random.Random(0).shuffle(codes)
        tuned_on = codes * tuning if others else codes[: 2 * len(codes) // 5]
        seen = {"".join(code.split()) for code in tuned_on}
        part = tuned_on if tuning else [c for c in codes if "".join(c.split()) not in seen]
        judge = functools.partial(_judge_in_turn, exercises, data["prelude"])
        found += [Program(code, judge) for code in part]
    random.Random(1).shuffle(found)
    return found


def course(tuning: bool) -> list[Program]:
    """Each solution, and each right program of the corpus, which come in many styles."""
    found = []
    for tp in TUNED_TP if tuning else OTHER_TP:
        exercises = assignment(tp).tp.exercices
        rights = [a for a in typical_answers(assignment(tp).folder) if a.cause == RIGHT]
        for name, code in [*solutions(tp).items(), *((a.exercise, a.code) for a in rights)]:
            if isinstance(exercises[name], Fonction) and code.startswith(("def", "from", "import")):
                judge = functools.partial(judge_locally, tp, name, hidden=False)
                found.append(Program(code, judge))
    random.Random(1).shuffle(found)
    return found


def _published(question: Path) -> dict[str, Any]:
    examples: dict[str, list[dict[str, str]]] = {}
    prelude = "".join(path.read_text() for path in question.glob("code/global.py"))
    for given in sorted(question.glob("ans/input_*.txt")):
        names: dict[str, Any] = {}
        exec(prelude, names)
        name, _, arguments = given.read_text().strip().partition("(")
        expected = given.with_name(given.name.replace("in", "out")).read_text().strip()
        written = repr(eval(f"(lambda *all: all)({arguments}", names))
        examples.setdefault(name, []).append({"arguments": written, "expected": expected})
    codes = {
        label: {path.name: path.read_text() for path in question.glob(f"code/{label}/*.py")}
        for label in ("wrong", "correct")
    }
    return {"examples": examples, "prelude": prelude, **codes}


def _case(example: dict[str, str]) -> Cas:
    arguments, expected = (ast.literal_eval(example[key]) for key in ("arguments", "expected"))
    return Cas(*arguments, attendu=expected)


def _judge_in_turn(exercises: list[Fonction], prelude: str, code: str, explain: bool) -> Verdict:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        run_cell(prelude, namespace)
        run_cell(code, namespace)
    observer = ObservateurLocal(namespace)
    for exercise in exercises:
        verdict = exercise.juger(avec_enquete(observer) if explain else observer)
        if verdict.etat != "juste":
            break
    return verdict


def tell(program: Program, explain: bool = True) -> Told | None:
    """`None` if every result is right."""
    start = time.process_time()
    verdict = program.judge(program.code, explain=explain)
    return None if verdict.etat == "juste" else Told(program, verdict, time.process_time() - start)


def seeded_faults(rights: Sequence[Program], seed: int = 2) -> Iterator[tuple[Seeded, Told]]:
    """Without end: one fault in each program, then another."""
    draw = random.Random(seed)
    donors = sorted({line.strip() for program in rights for line in program.code.split("\n")})
    while True:
        for right in rights:
            for _ in range(0 if tell(right, explain=False) else 40):
                seeded = seed_fault(right.code, donors, draw)
                told = seeded and tell(replace(right, code=seeded.code))
                if seeded and told:
                    yield seeded, told
                    break


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} ({100 * sum(flags) / max(len(flags), 1):.0f}%)"


def report_real(told: list[Told]) -> None:
    # A function that is missing or still empty has no fault to find.
    written = [one.verdict for one in told if one.verdict.etat != "non_traite"]
    print(f"{len(told) - len(written)} not written")
    for label, verdicts in ("all", written), ("value", [v for v in written if v.etat == "faux"]):
        print(
            f"{label}: cause {share([bool(v.cause) for v in verdicts])};",
            f"with a line {share([bool(v.cause and v.ligne) for v in verdicts])};",
            f"less mere differences {share(list(map(_is_more_than_a_difference, verdicts)))};",
            f"edit {share([bool(v.retouche) for v in verdicts])}",
        )
    print(Counter(verdict.diagnostic for verdict in written).most_common())


def _is_more_than_a_difference(verdict: Verdict) -> bool:
    mere = str(verdict.diagnostic).startswith(("elements-", "ecart-", "reponse-constante"))
    return bool(verdict.cause and verdict.ligne) and not mere


def report_seeded(results: list[tuple[Seeded, Told]]) -> None:
    quiet = [r for r in results if r[1].verdict.etat == "faux"]
    groups = {"all": results, "no exception": quiet}
    for kind in sorted({seeded.kind for seeded, _ in quiet}):
        groups[f"  {kind}"] = [r for r in quiet if r[0].kind == kind]
    for label, group in groups.items():
        named = [(told.verdict.ligne, seeded.faulty_lines) for seeded, told in group]
        right = [line is not None and line.numero in faulty for line, faulty in named]
        wrong = [line is not None and line.numero not in faulty for line, faulty in named]
        print(f"{label}: right line {share(right)}, wrong line {share(wrong)}")


def report_cost(told: list[Told]) -> None:
    seconds = sorted(one.seconds for one in told)
    print(
        f"CPU per failed check: median {statistics.median(seconds):.2f} s,",
        f"95% {seconds[int(0.95 * len(seconds))]:.2f} s, most {seconds[-1]:.2f} s,",
        f"total {sum(seconds):.0f} s",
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
    parser.add_argument("--others", type=Path)
    parser.add_argument("--course", action="store_true", help="sow in the course's programs")
    parser.add_argument("--sample", type=int, help="default: all, 400 and 100")
    parser.add_argument("--skip", type=int, default=0, help="wrong programs already read")
    options = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    real = functools.partial(refactory, tuning=options.tuning, others=options.others)
    if options.part == "seeded":
        rights = course(options.tuning) if options.course else real("correct")
        results = list(islice(seeded_faults(rights), options.sample or 400))
        report_seeded(results)
        report_cost([told for _, told in results])
        return
    outcomes = filter(None, map(tell, real("wrong")[options.skip :]))
    if options.part == "read":
        for rank, one in enumerate(islice(outcomes, options.sample or 100), 1):
            show(rank, one)
        return
    told = list(islice(outcomes, options.sample))
    report_real(told)
    report_cost(told)


if __name__ == "__main__":
    main()
