"""The class's copies, each read once, however many pupils signed it."""

from dataclasses import dataclass
from functools import cached_property

from autograder.classroom.results import ClassResults, ExerciseResult, PupilResult
from autograder.reports.copying.reading import Reading, read, vocabulary
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.markers import solution_of
from autograder.tp.text import listed

# Right code converges, and so does « Je ne sais pas » ; a few sentences do not.
LONG_PROSE = 100


@dataclass(frozen=True, eq=False)
class Answer:
    result: ExerciseResult
    cell: Cell

    @cached_property
    def correction(self) -> str:
        return solution_of(self.cell.text)

    @cached_property
    def given(self) -> Reading:
        return self._read(self.result.answer)

    @cached_property
    def expected(self) -> Reading:
        return self._read(self.correction)

    @cached_property
    def supplied(self) -> Reading:
        return self._read(self.cell.released_text)

    def _read(self, text: str) -> Reading:
        return read(text, self.cell.released_text, self.cell.role == "written")


@dataclass(frozen=True, eq=False)
class Copy:
    pupils: tuple[PupilResult, ...]
    # What this copy answers.
    assignment: Assignment

    @property
    def label(self) -> str:
        return listed([pupil.name for pupil in self.pupils])

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """By exercise; those left as the statement gave them are not here."""
        return {
            result.exercise.nom: Answer(result, self.assignment.answer_cell(result.exercise.nom))
            for pupil in self.pupils
            for result in pupil.exercises
            if result.verdict.etat != "non_traite"
        }

    @cached_property
    def words(self) -> frozenset[str]:
        names = (name for answer in self.answers.values() for name in answer.given.names)
        return frozenset().union(*map(vocabulary, names))

    def signed_with(self, other: "Copy") -> bool:
        return any(
            a.name in b.partners or b.name in a.partners for a in self.pupils for b in other.pupils
        )


def copies_of(results: ClassResults) -> list[Copy]:
    signatories: dict[int | str, list[PupilResult]] = {}
    for pupil in results.graded:
        signatories.setdefault(pupil.name if pupil.copy is None else pupil.copy, []).append(pupil)
    version = results.assignment.version
    return [Copy(tuple(team), version(team[0].letter)) for team in signatories.values()]
