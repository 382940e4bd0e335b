"""Grades, in the sandbox, copies made from a TP's own correction."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from autograder.authoring.compiler.workbench import runtime_in
from autograder.grading.marking import Marker
from autograder.grading.readings import Program, Readings
from autograder.kit.exercices.exercice import Redaction
from autograder.kit.exercices.fonction import Fonction
from autograder.kit.exercices.objet import CodeRelu
from autograder.sandbox.guest.facts import Statement
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell, name_in
from autograder.tp.markers import solution_of


class Trial:
    def __init__(self, assignment: Assignment, released: Path, unconfined: bool = False) -> None:
        self.assignment = assignment
        self.marker = Marker(assignment, runtime_in(released, unconfined))
        answers = (cell for cell in assignment.cells if cell.role == "answer")
        self.solutions = {n: solution_of(cell.text) for cell in answers for n in cell.answers}
        # Those that the sandbox could judge, and found right.
        self.passed: set[str] = set()

    def copy(self, answers: Mapping[str, str]) -> list[Cell]:
        return [
            cell.in_a_copy(answers.get(name_in(cell.grade_id or "")))
            for cell in self.assignment.statement
        ]

    def correction(self, unsolved: Collection[str]) -> tuple[list[str], dict[str, str]]:
        """The exercises that the sandbox cannot judge; then, by exercise, why it is not right."""
        exercises = self.assignment.tp.exercices.items()
        names = [
            name
            for name, exercise in exercises
            if name not in unsolved and not isinstance(exercise, Redaction | CodeRelu)
        ]
        marked = self.marker.mark(self.copy(self.solutions), names)
        unchecked, failures = [], {}
        for name, answer in marked.answers.items():
            verdict = answer.verdict
            if verdict.etat == "a_noter":
                unchecked.append(name)
            elif verdict.etat == "juste":
                self.passed.add(name)
            else:
                evidence = "".join(f"\n  {label} : {text}" for label, text in verdict.preuve)
                cause = "" if verdict.preuve else f" {verdict.cause}".rstrip()
                failures[name] = f"{verdict.constat}{cause}{evidence}"
        return unchecked, failures

    def starters(self) -> dict[str, float]:
        """What the starting code would earn, where it does, if it counted as an attempt."""
        cells = (cell for cell in self.assignment.cells if cell.role == "answer")
        touched = {str(cell.exercise): f"{cell.released_text}\n_essai = 0" for cell in cells}
        answers = self.marker.mark(self.copy(touched), explain=False).answers
        return {name: one.verdict.points for name, one in answers.items() if one.verdict.points}

    def cases_passed(self, name: str) -> list[bool]:
        """By the solution: each example, then each hidden case."""
        exercise = self.assignment.tp.exercices[name]
        if not isinstance(exercise, Fonction):
            return []
        with self.replacing(name) as answering:
            cases = [*exercise.exemples, *(self.assignment.hidden[name] or ())]
            return [one.reussi for one in exercise.jouer(answering(self.solutions[name]), cases)]

    @contextlib.contextmanager
    def replacing(self, name: str) -> Iterator[Callable[[str], Session]]:
        """Gives, for any answer, a session where it follows only what this exercise needs."""
        readings, program = self._solved
        cases = [*getattr(self.assignment.tp.exercices[name], "exemples", ())]
        texts = [self.solutions[name], *(repr(case.arguments) for case in cases)]
        wanted = set(re.findall(r"\w+", " ".join(texts))) | {"*"}
        whole = getattr(self.assignment.tp.exercices[name], "lit_tout_le_notebook", False)
        needed: list[Statement] = []
        for statement in reversed(program):
            facts = readings.facts.get((statement.filename, statement.first))
            if whole or facts is None or wanted & {*facts.binds, *facts.touches}:
                needed.insert(0, statement)
                wanted.update(facts.reads if facts else ())

        def answering(text: str) -> Session:
            session.load([*needed, Statement("<essai>", text, 1, text.count("\n") + 1)])
            return session

        with Session(self.marker.runtime) as session:
            yield answering

    @cached_property
    def _solved(self) -> tuple[Readings, Program]:
        readings = Readings(self.marker.read_code(self.copy(self.solutions)))
        return readings, readings.repaired()[-1][1]
