"""From a copy's cells to a verdict on each exercise."""

import contextlib
from collections.abc import Collection, Sequence

from autograder.course.assignment import Assignment
from autograder.grading.answers import BLANK, WRITTEN, Answer, MarkedCopy, left_to_the_teacher
from autograder.grading.judging import Judging
from autograder.grading.programs import CopyCode
from autograder.intake.notebook import Cell
from autograder.intake.repair import Repaired, repair
from autograder.sandbox.guest.facts import Split
from autograder.sandbox.interpreter import Runtime
from autograder.sandbox.session import Session

_SPLITS_KEPT = 2000
# A whole TP's answers make about 5,000 characters.
_LONGEST_CELL = 50_000
_LONGEST_COPY = 300_000


class Marker:
    """Marks the copies of one TP, each in an interpreter of its own."""

    def __init__(self, assignment: Assignment, runtime: Runtime) -> None:
        self.assignment = assignment
        self.runtime = runtime
        self._splits: dict[str, Split] = {}

    def mark(self, cells: Sequence[Cell], names: Collection[str] | None = None) -> MarkedCopy:
        repaired = repair(self.assignment.statement, cells)
        code_cells = (piece.text for piece in repaired.pieces if piece.kind == "code")
        if sum(min(len(text), _LONGEST_CELL) for text in code_cells) > _LONGEST_COPY:
            why = f"Le code de cette copie dépasse la limite de {_LONGEST_COPY} caractères"
            return left_to_the_teacher(self.assignment, names or self.assignment.tp.exercices, why)
        marked = MarkedCopy(repairs=list(repaired.repairs), flags=list(repaired.flags))
        with contextlib.ExitStack() as stack:
            stack.callback(self.runtime.end_of_copy)
            code = self._read(repaired, marked)
            session = stack.enter_context(Session(self.runtime))
            judging = Judging(self.assignment, session, code, marked)
            for name in self.assignment.tp.exercices:
                if name in repaired.written:
                    text = repaired.written[name]
                    marked.answers[name] = Answer(text, WRITTEN if text else BLANK)
                elif names is None or name in names:
                    marked.answers[name] = judging.answer(name)
        judging.report_unused_code()
        answering = {block.piece for block in judging.chosen.values()}
        marked.others = [piece for piece in repaired.pieces if piece not in answering]
        marked.answers = {n: a for n, a in marked.answers.items() if names is None or n in names}
        marked.repairs = list(dict.fromkeys(marked.repairs))
        marked.flags = list(dict.fromkeys(marked.flags))
        return marked

    def read_code(self, cells: Sequence[Cell]) -> CopyCode:
        """The copy's statements, to run one of its answers in some other way."""
        return self._read(repair(self.assignment.statement, cells), MarkedCopy())

    def _read(self, repaired: Repaired, marked: MarkedCopy) -> CopyCode:
        if len(self._splits) > _SPLITS_KEPT:
            self._splits.clear()
        # This interpreter sees our solutions, so it never runs a pupil's code.
        with Session(self.runtime) as reader:
            return CopyCode(self.assignment, repaired, lambda t: self._split(t, reader, marked))

    def _split(self, text: str, reader: Session, marked: MarkedCopy) -> Split:
        split = self._splits.get(text) or (
            reader.split(text) if len(text) <= _LONGEST_CELL else None
        )
        if split is None:
            marked.flags.append("Une cellule trop longue ou trop complexe n’a pas pu être lue.")
            return Split(text, ())
        self._splits[text] = split
        return split
