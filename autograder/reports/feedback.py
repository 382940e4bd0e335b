"""What is handed back: a page for each pupil, and all of them in one page to print."""

import io
import re
import zipfile
from itertools import count

from autograder.classroom.results import ClassResults, PupilResult
from autograder.intake.names import tidy
from autograder.reports.rendering import render

HANDOUTS, UNATTRIBUTED = "retours", "a-attribuer"

# What Windows refuses, and the dot, since it also refuses `AUX.` at the start of a name.
_UNSAFE = re.compile(r'[<>:"/\\|?*.]')
_LONGEST_NAME = 50


def feedback_page(results: ClassResults, pupil: PupilResult) -> str:
    return render("feedback", results=results, pupils=[pupil], whole_class=False)


def printable_feedback(results: ClassResults) -> str:
    pupils = [pupil for pupil in results.graded if pupil.matched]
    return render("feedback", results=results, pupils=pupils, whole_class=True)


def feedback_zip(results: ClassResults) -> bytes:
    """To hand back. A copy that is nobody's yet stays out."""
    packed, names = io.BytesIO(), handout_names(results)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for pupil in (pupil for pupil in results.graded if pupil.matched):
            archive.writestr(
                names[pupil.name], feedback_page(results, pupil).encode(errors="replace")
            )
    return packed.getvalue()


def handout_paths(results: ClassResults) -> dict[str, str]:
    """By pupil, from the TP's report. What is nobody's yet stays out of the folder handed back."""
    names = handout_names(results)
    return {
        p.name: f"{HANDOUTS if p.matched else UNATTRIBUTED}/{names[p.name]}" for p in results.graded
    }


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
