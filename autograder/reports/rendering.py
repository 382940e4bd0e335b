"""The Jinja environment of every page, and the words that they share."""

import functools
import re
from typing import Any, NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from autograder.classroom.results import ClassResults, ExerciseResult, PupilResult
from autograder.kit.exercices.exercice import Exercice, Redaction
from autograder.kit.expliquer.verdict import Verdict
from autograder.reports.listing import listing
from autograder.reports.practice import class_practice, practice_for
from autograder.tp import templates
from autograder.tp.assignment import Assignment

# No script can run, whatever a copy holds, and nothing comes from the web.
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'"
)
ACQUIRED, ON_THE_WAY = 0.75, 0.5


class Look(NamedTuple):
    """A CSS class, with a sign and a word that do not rely on its colour."""

    style: str
    sign: str
    word: str


LOOKS = {
    "juste": Look("right", "✓", "juste"),
    "partiel": Look("partly", "◐", "en partie juste"),
    "faux": Look("wrong", "✗", "à corriger"),
    "non_traite": Look("blank", "○", "non traité"),
    "a_noter": Look("waiting", "✎", "en attente de note"),
}


def look(result: ExerciseResult) -> Look:
    if result.state in ("juste", "non_traite", "a_noter"):
        return LOOKS[result.state]
    return LOOKS["partiel" if result.points > 0 else "faux"]


def standing(share: float) -> Look:
    """Of a capacity, from its share of the points as a page rounds it."""
    shown = round(share, 2)
    return LOOKS["juste" if shown >= ACQUIRED else "partiel" if shown >= ON_THE_WAY else "faux"]


def standing_verdict(result: ExerciseResult) -> Verdict | None:
    """The grader's reasons, unless the teacher's mark has made them beside the point."""
    judged = result.verdict.etat
    if result.state == judged or (
        result.state != "juste" and judged in ("faux", "erreur", "trop_long")
    ):
        return result.verdict
    return None


def shown_mark(pupil: PupilResult) -> float | str:
    """The mark, or Pronote's word for its lack, which a spreadsheet leaves out of an average."""
    if pupil.mark is not None:
        return pupil.mark
    if pupil.exempt:
        return "Disp"
    excused = pupil.newcomer or pupil.departed or pupil.set_aside
    return "Abs" if pupil.state == "absente" and not excused else "N.Not"


def shown_exercises(results: ClassResults) -> list[Exercice]:
    """Those that were set, to the class or to one pupil."""
    names = {result.exercise.nom for pupil in results.graded for result in pupil.exercises}
    names.update(exercise.nom for exercise in results.exercises)
    return [one for name, one in results.assignment.tp.exercices.items() if name in names]


def heading(assignment: Assignment) -> str:
    """The notebook's own title says more than the TP's short name."""
    first = next((cell.text for cell in assignment.statement if cell.kind == "markdown"), "")
    title = re.match(r"\s*# +(.+)", first)
    return re.sub("[`*]", "", title[1]) if title else assignment.tp.titre


def render(template: str, **values: Any) -> str:
    return environment().get_template(f"{template}.html.j2").render(values)


@functools.cache
def environment() -> Environment:
    pages = templates.environment("autograder.reports")
    pages.globals |= {"looks": LOOKS, "policy": Markup(POLICY)}
    pages.tests["written"] = lambda exercise: isinstance(exercise, Redaction)
    pages.filters |= {
        "class_practice": class_practice,
        "heading": heading,
        "listing": listing,
        "look": look,
        "percent": lambda share: f"{share:.0%}".replace("%", "\u00a0%"),
        "practice_for": practice_for,
        "shown_exercises": shown_exercises,
        "shown_mark": shown_mark,
        "standing": standing,
        "standing_verdict": standing_verdict,
    }
    return pages
