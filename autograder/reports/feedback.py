"""What is handed back: a page for each pupil, and all of them in one page to print."""

import re
from collections.abc import Callable
from itertools import count

from autograder.classroom.results import ClassResults, PupilResult
from autograder.intake.names import tidy
from autograder.reports.freshness import watch_of
from autograder.reports.rendering import render

HANDOUTS = "retours"

# What Windows refuses, and the dot, since it also refuses `AUX.` at the start of a name.
_UNSAFE = re.compile(r'[<>:"/\\|?*.]')
_LONGEST_NAME = 50


def feedback_page(results: ClassResults, pupil: PupilResult) -> str:
    return feedback_writer(results)(pupil)


def feedback_writer(results: ClassResults) -> Callable[[PupilResult], str]:
    """For several pages: their stamp reads the whole class, so it is made once."""
    watch = watch_of(results, 3)
    return lambda one: render("feedback", watch, results=results, pupils=[one], whole_class=False)


def printable_feedback(results: ClassResults) -> str:
    watch = watch_of(results, 2)
    return render("feedback", watch, results=results, pupils=results.graded, whole_class=True)


def handout_suffix(results: ClassResults) -> str:
    return f" - {results.tp}.html"


def handout_names(results: ClassResults) -> dict[str, str]:
    """By pupil, a readable file name, distinct even where the system ignores case."""
    names: dict[str, str] = {}
    taken = set()
    for pupil in results.graded:
        base = tidy(_UNSAFE.sub(" ", pupil.name)[:_LONGEST_NAME]) or "Élève"
        stems = (base if rank == 1 else f"{base} ({rank})" for rank in count(1))
        stem = next(stem for stem in stems if stem.casefold() not in taken)
        taken.add(stem.casefold())
        names[pupil.name] = stem + handout_suffix(results)
    return names
