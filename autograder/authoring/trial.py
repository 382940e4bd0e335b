"""Grades, in the sandbox, copies made from a TP's own correction."""

from collections.abc import Collection, Mapping
from pathlib import Path

from autograder.grading.answers import MarkedCopy
from autograder.grading.marking import Marker
from autograder.kit.exercices.exercice import Redaction
from autograder.kit.exercices.objet import CodeRelu
from autograder.sandbox.wasm import WasmRuntime
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell, name_in
from autograder.tp.markers import solution_of
from autograder.tp.text import counted


class Trial:
    def __init__(self, assignment: Assignment, released: Path) -> None:
        self.assignment = assignment
        self.marker = Marker(assignment, WasmRuntime(released))
        answers = (cell for cell in assignment.cells if cell.role == "answer")
        self.solutions = {str(cell.exercise): solution_of(cell.text) for cell in answers}
        # Those that the sandbox could judge, and found right.
        self.passed: set[str] = set()

    def copy(self, answers: Mapping[str, str]) -> list[Cell]:
        return [
            cell.in_a_copy(answers.get(name_in(cell.grade_id or "")))
            for cell in self.assignment.statement
        ]

    def correction(self, unsolved: Collection[str]) -> tuple[list[str], dict[str, str]]:
        """Warnings for what the sandbox cannot judge; then, by exercise, why it is not right."""
        exercises = self.assignment.tp.exercices.items()
        names = [
            name
            for name, exercise in exercises
            if name not in unsolved and not isinstance(exercise, Redaction | CodeRelu)
        ]
        marked = self.marker.mark(self.copy(self.solutions), names)
        warnings, failures = [], {}
        for name, answer in marked.answers.items():
            verdict = answer.verdict
            if verdict.etat == "a_noter":
                warnings.append(_unchecked(name, marked))
            elif verdict.etat == "juste":
                self.passed.add(name)
            else:
                evidence = "".join(f"\n  {label} : {text}" for label, text in verdict.preuve)
                cause = "" if verdict.preuve else f" {verdict.cause}".rstrip()
                failures[name] = f"{verdict.constat}{cause}{evidence}"
        return warnings, failures

    def blank_statement(self) -> list[str]:
        """Judged as an attempt: the grader gives nothing to a cell that was left alone."""
        cells = (cell for cell in self.assignment.cells if cell.role == "answer")
        touched = {str(cell.exercise): f"{cell.released_text}\n_essai = 0" for cell in cells}
        answers = self.marker.mark(self.copy(touched), explain=False).answers
        return [
            f"Tel qu’il est donné aux élèves, le code de `{name}` rapporte déjà "
            f"{counted(answer.verdict.points, 'point')}."
            for name, answer in answers.items()
            if answer.verdict.points
        ]


def _unchecked(name: str, marked: MarkedCopy) -> str:
    doubts = (one for one in marked.flags if one.facts.get("exercise", name) == name)
    why = next(doubts, "Le bac à sable n’a pas su la juger.")
    return (
        f"La solution de `{name}` n’a pas pu être essayée. {why} Les réponses qui lui "
        "ressemblent seront à noter à la main, ou à corriger avec un noyau Jupyter."
    )
