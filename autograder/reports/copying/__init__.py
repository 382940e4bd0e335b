"""Facts for the teacher about copying: what is the same, side by side. No mark depends on them."""

import functools
from collections.abc import Callable, Iterable

from autograder.classroom.results import Alert, ClassResults
from autograder.reports.copying.classmates import between_classmates
from autograder.reports.copying.copies import Copy, copies_of
from autograder.reports.copying.correction import from_the_correction
from autograder.reports.copying.fact import Fact
from autograder.reports.copying.versions import same_version_and_answers, to_another_version

# Each kind of fact has one finder; the report, the desk and the terminal show whatever it yields.
FINDERS: tuple[Callable[[list[Copy]], Iterable[Fact]], ...] = (
    between_classmates,
    from_the_correction,
    to_another_version,
    same_version_and_answers,
)


@functools.lru_cache(maxsize=1)
def copying_facts(results: ClassResults) -> list[Fact]:
    copies = copies_of(results)
    return [fact for find in FINDERS for fact in find(copies) if fact.key not in results.dismissed]


def copying_alerts(results: ClassResults) -> list[Alert]:
    """The same, as warnings that the teacher can dismiss."""
    return [
        Alert(fact.key, f"{fact.sentence} Le rapport montre ces réponses.", subject=fact.names)
        for fact in copying_facts(results)
    ]
