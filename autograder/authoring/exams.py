"""`dicos controle`: a test drawn from the bank, written with all its versions."""

import contextlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from random import Random

from autograder.authoring.bank.exam.notebook import version_cells
from autograder.authoring.bank.exam.plan import TOTAL, USUAL_MINUTES, Plan, make_plan, read_themes
from autograder.authoring.bank.exam.spreading import HALF, Stakes, exposure, spread, stakes_of
from autograder.authoring.bank.model import Rule
from autograder.authoring.bank.practice.series import NAME as PRACTICE
from autograder.authoring.bank.practice.series import solved_cores
from autograder.authoring.compiler import compile_notebook
from autograder.authoring.creation import installing
from autograder.authoring.naming import new_tp
from autograder.grading.pool import on_all_cores
from autograder.tp.assignment import LETTERS, MOST_VERSIONS, USUAL_VERSIONS, Assignment
from autograder.tp.errors import UserError
from autograder.tp.freshness import DIGEST, digest_of
from autograder.tp.imports import lighten_nbgrader
from autograder.tp.storage import read_json, write_bytes, write_json
from autograder.tp.text import counted

# Beside the versions' corrections: the rules of each, for later tests to keep away from.
RULES = "regles.json"


@dataclass(frozen=True)
class Order:
    """With no `seed`, one is drawn and written nowhere."""

    name: str
    versions: int = USUAL_VERSIONS
    themes: Sequence[str] = ()
    minutes: int = USUAL_MINUTES
    seed: int | None = None
    # What pupils read, if not the name.
    title: str = ""


@dataclass(frozen=True)
class Exam:
    folder: Path
    plan: Plan
    # By letter.
    stakes: dict[str, Stakes]
    warnings: list[str]

    @property
    def most_shared(self) -> float:
        """The most that one version's answers can earn in another."""
        return max((exposure(*pair) for pair in combinations(self.stakes.values(), 2)), default=0)

    @property
    def summary(self) -> str:
        count = counted(len(self.stakes), "version")
        text = f"un contrôle de {self.plan.minutes} minutes, noté sur {TOTAL}, en {count}."
        if len(self.stakes) == 1:
            return text
        most = self.most_shared
        gain = f"rapportent au plus {counted(most, 'point')}" if most else "ne rapportent rien"
        return f"{text} Les réponses d’une version {gain} dans une autre."


def create_exam(root: Path, order: Order, advance: Callable[[], None] = lambda: None) -> Exam:
    """Leaves the whole test, or nothing. `advance` is called after each version."""
    if not 1 <= order.versions <= MOST_VERSIONS:
        raise UserError(f"Un contrôle a de 1 à {MOST_VERSIONS} versions.")
    letters = LETTERS[: order.versions]
    test = replace(new_tp(root, order.name), short=False, letters=letters)
    folder = test.home
    seed = secrets.token_hex(16) if order.seed is None else str(order.seed)
    plan = make_plan(read_themes(order.themes), order.minutes, Random(f"plan {seed}"))
    public: dict[str, list[Stakes]] = {PRACTICE: [dict.fromkeys(solved_cores(), 0)]}
    others = _other_exams(folder.parent)
    # A seed that is given makes the same test in any folder.
    avoided = public | others if order.seed is None else public
    outsiders = [stakes for versions in avoided.values() for stakes in versions]
    drawn = spread(plan.slots, order.versions, outsiders, Random(f"rules {seed}"))
    rules = dict(zip(letters, drawn, strict=True))
    stakes: dict[str, Stakes] = {k: stakes_of(plan.slots, its) for k, its in rules.items()}
    with installing(test) as draft:
        title = order.title or order.name
        tasks = {one: (one, title, plan, rules[k], seed) for k, one in draft.versions.items()}
        for version, compiled in on_all_cores(_compiled, tasks):
            _write(version, compiled.result())
            advance()
        write_json(draft.home / RULES, stakes)
    return Exam(folder, plan, stakes, _warnings(order, plan, stakes, public | others))


def _write(version: Assignment, files: dict[str, bytes]) -> None:
    lighten_nbgrader()
    from autograder.authoring import release

    for name, data in files.items():
        write_bytes(version.folder / name, data)
    release.apply(release.outdated(version))
    write_bytes(version.folder / DIGEST, digest_of(version).encode())


def _compiled(
    version: Assignment, title: str, plan: Plan, rules: list[Rule], seed: str
) -> dict[str, bytes]:
    cells = version_cells(title, version.letter, plan, rules, seed)
    return compile_notebook(version.stem, cells, exam=True).files


def _other_exams(parent: Path) -> dict[str, list[Stakes]]:
    found: dict[str, list[Stakes]] = {}
    for path in sorted(parent.glob(f"*/{RULES}")):
        with contextlib.suppress(ValueError, TypeError, AttributeError):
            found[path.parent.name] = [
                {core: float(points) for core, points in stakes.items()}
                for stakes in read_json(path).values()
            ]
    return found


def _warnings(
    order: Order, plan: Plan, stakes: dict[str, Stakes], others: dict[str, list[Stakes]]
) -> list[str]:
    warnings = []
    if plan.minutes < order.minutes - 5:
        warnings.append(
            f"Ces thèmes ne donnent que {plan.minutes} minutes de travail, et le sujet annonce "
            f"cette durée. Pour en remplir {order.minutes}, ajoutez des thèmes."
        )
    for name, versions in others.items():
        shared = max((exposure(a, b) for a in stakes.values() for b in versions), default=0)
        if shared >= HALF:
            warnings.append(
                f"Le corrigé de « {name} » peut rapporter jusqu’à {counted(shared, 'point')} dans "
                "ce contrôle : refaites-le avec plus de thèmes, ou sans imposer de graine."
            )
    return warnings
