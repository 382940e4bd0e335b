"""What a finder hands to the report."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.classroom.results import ExerciseResult, PupilResult
from autograder.reports.copying.copies import Copy
from autograder.tp.text import listed


@dataclass(frozen=True)
class Exhibit:
    """Answers to one exercise, side by side: each text under its label."""

    about: ExerciseResult
    remark: str
    sides: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Fact:
    """`sentence` says what was observed, and draws no conclusion."""

    kind: str
    copies: tuple[Copy, ...]
    sentence: str
    exhibits: tuple[Exhibit, ...]

    @property
    def key(self) -> str:
        return "-".join([self.kind, *sorted({str(copy.pupils[0].copy) for copy in self.copies})])

    @property
    def pupils(self) -> list[PupilResult]:
        return [pupil for copy in self.copies for pupil in copy.pupils]

    @property
    def names(self) -> str:
        return listed([pupil.name for pupil in self.pupils])


def where(exhibits: Iterable[Exhibit]) -> str:
    """`aux exercices 2 et 5 et à un défi`."""
    by_name = {exhibit.about.exercise.nom: exhibit.about.number for exhibit in exhibits}
    numbers = [str(number) for number in sorted(filter(None, by_name.values()))]
    challenges = len(by_name) - len(numbers)
    places = []
    if numbers:
        places.append(("aux exercices " if numbers[1:] else "à l’exercice ") + listed(numbers))
    if challenges:
        places.append("à un défi" if challenges == 1 else f"à {challenges} défis")
    return ", ainsi qu’".join(places)
