"""For a TP whose tests say too little: what an answer does that the teacher never ruled on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.grading.answers import Answer, Aspect, Difference
from autograder.grading.inputs import calls_in
from autograder.grading.probing import Opener, Probes
from autograder.grading.questions import Ruling
from autograder.grading.readings import Program
from autograder.grading.shapes import Made
from autograder.kit.exercices.contraintes import RECURSIVITE, contrainte_enfreinte
from autograder.kit.exercices.fonction import Fonction, Procedure
from autograder.kit.exercices.objet import CodeRelu
from autograder.kit.exercices.tests_libres import Scenario
from autograder.kit.expliquer.cas import Cas, identiques
from autograder.kit.observer.observation import Appel
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.markers import solution_of

_MOST_CALLS = 40
_SORTS = ("sorted", ".sort")


@dataclass(frozen=True)
class Cases:
    """What a class adds to a TP's examples, as pairs of an exercise and a case."""

    tried: tuple[tuple[str, str], ...] = ()
    counted: tuple[tuple[str, str], ...] = ()


def open_exercises(assignment: Assignment) -> dict[str, Fonction]:
    """Those whose only tests are examples: pupils' own, or calls that a correction made."""
    return {
        name: exercise
        for name, exercise in assignment.tp.exercices.items()
        if isinstance(exercise, Fonction) and not isinstance(exercise, CodeRelu)
        if exercise.points and (exercise.exemples or assignment.hidden.get(name))
        if exercise.importe or not assignment.hidden.get(name)
    }


def cases_for(
    assignment: Assignment, copies: Iterable[Sequence[Cell]], rulings: Sequence[Ruling]
) -> Cases:
    """The calls that the copies make, and the cases that the teacher has ruled on."""
    exercises, tried = open_exercises(assignment), []
    if not exercises:
        return Cases()
    texts = {cell.text for cells in copies for cell in cells if cell.kind == "code"}
    for name, exercise in exercises.items():
        calls = {call for text in texts for call in calls_in(text, exercise.defini)}
        tried += [(name, call) for call in sorted(calls, key=lambda c: (len(c), c))[:_MOST_CALLS]]
    ruled = [one for one in rulings if one.aspect == "resultat" and one.exercise in exercises]
    return Cases(
        tuple(sorted({*tried, *((one.exercise, one.call) for one in ruled)})),
        tuple(sorted((one.exercise, one.call) for one in ruled if one.counts)),
    )


class Unstated:
    """One exercise. `correction` is a session in which its solution passes the examples.

    `reopen` gives another like it.
    """

    def __init__(
        self,
        assignment: Assignment,
        exercise: Fonction,
        correction: Session | None,
        reopen: Opener,
        cases: Cases,
    ) -> None:
        self._exercise, cell = exercise, assignment.answer_cell(exercise.nom)
        self._examples = [*exercise.exemples, *(assignment.hidden[exercise.nom] or ())]
        given = (call for name, call in cases.tried if name == exercise.nom)
        self._probes = Probes(
            exercise, self._examples, solution_of(cell.text), reopen if correction else None
        )
        self._probes.draw(correction, given)
        self._corrected = correction is not None
        self._counted = [call for name, call in cases.counted if name == exercise.nom]
        self._recursive = exercise.importe and bool(correction and self._recurs(correction))
        self._unsorting = exercise.importe and bool(correction and not self._sorts(correction))
        self._skeleton = _skeleton(cell.released_text) if len(cell.answers) == 1 else []

    def compare(
        self, session: Session, programs: Sequence[Program], answer: Answer, explain: bool
    ) -> Answer:
        """The answer, with how it differs in the best of these readings of its copy."""
        session.load(programs[0])
        liberties = tuple(self._liberties(session, answer.text))
        results = self._probes.differences(session, self._counted if explain else None)
        if not self._corrected:
            return replace(answer, differences=liberties, outcomes=results)
        for program in programs[1:] if results else ():
            session.load(program)
            other = self._probes.differences(session, self._counted if explain else None)
            results = min(other, results, key=len)
        return replace(answer, differences=liberties + results)

    def _liberties(self, session: Session, text: str) -> Iterator[Difference]:
        """Where an answer with the right results departs from an imported correction."""
        exercise = self._exercise
        if not exercise.importe:
            return
        cases = [*self._examples, *(p.case for p in self._probes.all[:20] if not p.traits)]
        trials = [t for t in exercise.jouer(session, cases) if t.reussi and type(t.cas) is Cas]
        for trial in trials:
            call = repr(Made(exercise.defini, trial.arguments))
            if not exercise.peut_modifier and (changed := exercise.arguments_abimes(trial)):
                yield Difference("argument", call, "", repr(changed[0]))
            if exercise.accepte is None and not identiques(trial.obtenu, trial.attendu):
                aspect: Aspect = "affichage" if isinstance(exercise, Procedure) else "booleen"
                yield Difference(aspect, call, repr(trial.attendu), repr(trial.obtenu))
        if self._recursive and not self._recurs(session):
            yield Difference("recursivite", "", "", "")
        if self._unsorting and self._sorts(session):
            yield Difference("tri", "", "", "")
        lines = ["".join(line.split()) for line in text.split("\n")]
        kept = sum(any(map(pattern.match, lines)) for pattern in self._skeleton)
        if 2 * kept < len(self._skeleton):
            yield Difference("squelette", "", "", "")

    def _sorts(self, session: Session) -> bool:
        return bool(contrainte_enfreinte(session, self._exercise.defini, _SORTS, (), []))

    def _recurs(self, session: Session) -> bool:
        cases = [*self._examples, *(probe.case for probe in self._probes.all[:20])]
        calls = [
            case.appel if isinstance(case, Scenario) else Appel(case.arguments) for case in cases
        ]
        return not contrainte_enfreinte(session, self._exercise.defini, (), [RECURSIVITE], calls)


def _skeleton(starter: str) -> list[re.Pattern[str]]:
    """The lines given inside a function with holes, each with anything in its holes."""
    code = re.sub(r"""(?s)("{3}|'{3}).*?\1|#[^\n]*""", "", starter)
    lines = ["".join(line.split()) for line in code.split("\n") if line[:1].isspace()]
    if not any("..." in line and line.strip(".") for line in lines):
        return []
    given = (line for line in lines if line.strip("."))
    return [re.compile(".*".join(map(re.escape, re.split(r"\.{3,}", line)))) for line in given]
