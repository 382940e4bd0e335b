"""The Jinja environment of every page, and the words that they share."""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.course.assignment import Assignment
from autograder.grading.results import ExerciseResult
from autograder.kit.affichage import en_html
from autograder.kit.exercice import Redaction
from autograder.kit.verdict import Verdict
from autograder.reports.listing import listing
from autograder.text import counted, french_number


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


def standing_verdict(result: ExerciseResult) -> Verdict | None:
    """The grader's reasons, unless the teacher's mark has made them beside the point."""
    judged = result.verdict.etat
    if result.state == judged or (
        result.state != "juste" and judged in ("faux", "erreur", "trop_long")
    ):
        return result.verdict
    return None


def listed(items: Sequence[str]) -> str:
    """`a, b et c`."""
    return " et ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def heading(assignment: Assignment) -> str:
    """The notebook's own title says more than the TP's short name."""
    first = next((cell.text for cell in assignment.statement if cell.kind == "markdown"), "")
    title = re.match(r"\s*# +(.+)", first)
    return re.sub("[`*]", "", title[1]) if title else assignment.tp.titre


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html.j2").render(values)


@functools.cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("autograder.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["looks"] = LOOKS
    environment.tests["written"] = lambda exercise: isinstance(exercise, Redaction)
    environment.filters |= {
        "counted": counted,
        "heading": heading,
        "listed": listed,
        "listing": listing,
        "look": look,
        "number": french_number,
        "percent": lambda share: f"{share:.0%}".replace("%", "\u00a0%"),
        "prose": lambda sentence: Markup(en_html(sentence)),
        "standing_verdict": standing_verdict,
    }
    return environment
