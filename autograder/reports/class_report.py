"""The teacher's page: what needs them, then how the class did."""

import os
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from autograder.classroom.results import ClassResults, PupilResult
from autograder.reports.copying import copying_facts
from autograder.reports.feedback import handout_paths
from autograder.reports.mastery import mastery, success_rates
from autograder.reports.mistakes import Mistake, failures
from autograder.reports.rendering import render
from autograder.reports.term import Term

_BAND = 2


@dataclass(frozen=True)
class Spread:
    mean: float
    median: float
    lowest: float
    highest: float
    # From, up to, and how many marks; only the last band includes its upper end.
    bands: list[tuple[int, int, int]]


def spread(marks: Sequence[float]) -> Spread:
    starts = range(0, 20, _BAND)
    counts = Counter(min(max(mark // _BAND * _BAND, 0), starts[-1]) for mark in marks)
    bands = [(start, start + _BAND, counts[start]) for start in starts]
    return Spread(statistics.fmean(marks), statistics.median(marks), min(marks), max(marks), bands)


def class_report(
    results: ClassResults, term: Term, mistakes: list[Mistake], warnings: Sequence[str]
) -> str:
    marks = [pupil.mark for pupil in results.graded if pupil.mark is not None]
    return render(
        "report",
        results=results,
        warnings=warnings,
        unmatched=[pupil for pupil in results.pupils if not pupil.matched],
        unreadable=[p for p in results.pupils if p.matched and p.state == "illisible"],
        doubtful=[pupil for pupil in results.graded if pupil.matched and pupil.flags],
        absent=[
            p.name for p in results.pupils if p.state == "absente" and not (p.exempt or p.newcomer)
        ],
        lost_marks=_lost_marks(results),
        waiting=Counter(name for name, _ in results.to_mark),
        facts=copying_facts(results),
        repairs=_by_repair(results.pupils),
        links={name: quote(file) for name, file in handout_paths(results).items()},
        originals={p.name: _link(results, p.original) for p in results.pupils if p.original},
        rates=success_rates(results),
        spread=spread(marks) if marks else None,
        mistakes=mistakes,
        unexplained=sum(not result.verdict.diagnostic for _, result in failures(results)),
        mastery=mastery(term),
    )


def projection_page(results: ClassResults, mistakes: list[Mistake]) -> str:
    """The examples alone, in large type: the report itself shows names and marks."""
    return render("projection", results=results, mistakes=[m for m in mistakes if m.example])


def _lost_marks(results: ClassResults) -> list[str]:
    """Other changes of mark are among the warnings on each copy."""
    names = {pupil.name for pupil in results.pupils}
    gone = [move.sentence for move in results.moves if move.name not in names]
    return [flag for p in results.pupils if p.state == "absente" for flag in p.flags] + gone


def _by_repair(pupils: Iterable[PupilResult]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for pupil in pupils:
        for repair in dict.fromkeys(pupil.repairs):
            names.setdefault(repair, []).append(pupil.name)
    return names


def _link(results: ClassResults, target: Path) -> str:
    return quote(Path(os.path.relpath(target, results.classroom.reports(results.tp))).as_posix())
