"""From a copy's cells to a verdict on each exercise."""

import contextlib
from collections.abc import Collection, Iterator, Sequence

from autograder.grading.answers import BLANK, WRITTEN, Answer, MarkedCopy, left_to_the_teacher
from autograder.grading.attempts import CopyCode, texts_to_read
from autograder.grading.cells import LONGEST_CELL, CellReader
from autograder.grading.judging import Judging
from autograder.grading.readings import Readings
from autograder.grading.trials import Trial, Trials
from autograder.intake.inline_answers import with_answer_cells
from autograder.intake.repair import Repaired, repair
from autograder.sandbox.interpreter import Runtime, Stopped
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.text import counted

_LONGEST_COPY = 300_000


class Marker:
    """Marks the copies of one TP, each in an interpreter of its own."""

    def __init__(self, assignment: Assignment, runtime: Runtime) -> None:
        self.assignment = assignment
        self.runtime = runtime
        self._reader = CellReader(runtime)
        self._blank: dict[str, Trial] = {}

    def mark(
        self, cells: Sequence[Cell], names: Collection[str] | None = None, explain: bool = True
    ) -> MarkedCopy:
        """Without `explain`, the points are the same but no cause is looked for."""
        wanted = [name for name in self.assignment.tp.exercices if names is None or name in names]
        cells = list(with_answer_cells(self.assignment.statement, cells))
        repaired = repair(self.assignment.statement, cells)
        code_cells = (piece.text for piece in repaired.pieces if piece.kind == "code")
        if sum(min(len(text), LONGEST_CELL) for text in code_cells) > _LONGEST_COPY:
            why = f"Le code de cette copie dépasse la limite de {_LONGEST_COPY} caractères"
            return left_to_the_teacher(self.assignment, wanted, why)
        try:
            return self._mark(cells, repaired, wanted, explain)
        except Stopped:
            why = "Trop d’instructions de cette copie ne se terminent pas"
            return left_to_the_teacher(self.assignment, wanted, why)
        finally:
            self.runtime.end_of_copy()

    def read_code(self, cells: Sequence[Cell]) -> CopyCode:
        return self._read(cells, repair(self.assignment.statement, cells), MarkedCopy())

    @contextlib.contextmanager
    def running(self, code: CopyCode) -> Iterator[tuple[Readings, Session]]:
        """An interpreter for this copy alone, and the programs that it can be run as."""
        readings = Readings(code)
        compiled = self._reader.compiled_course if readings.loads_the_course else None
        with Session(self.runtime, (), compiled) as session:
            yield readings, session

    def _mark(
        self, cells: Sequence[Cell], repaired: Repaired, wanted: list[str], explain: bool
    ) -> MarkedCopy:
        marked = MarkedCopy(repairs=list(repaired.repairs), flags=list(repaired.flags))
        code = self._read(cells, repaired, marked)
        blank = self._on_the_statement([name for name in code.slots if not code.attempts[name]])
        with self.running(code) as (readings, session):
            judging = Judging(code, readings, session, blank, marked, explain)
            answers = judging.answers([name for name in wanted if name in code.slots])
        for name, text in repaired.written.items():
            answers[name] = Answer(text, WRITTEN if text else BLANK)
        marked.answers = {name: answers[name] for name in wanted}
        if runaways := len(session.replay.runaways):
            cut = counted(runaways, "instruction trop longue", "instructions trop longues")
            marked.repairs.append(f"{cut} : l’exécution a repris à la suite.")
        if session.out_of_time:
            marked.flags.append(
                "Un programme est resté bloqué : si l’ordinateur était très occupé, relancez la "
                "correction."
            )
        answering = {block.piece for block in judging.answering}
        marked.others = [piece for piece in repaired.pieces if piece not in answering]
        marked.repairs = list(dict.fromkeys(marked.repairs))
        marked.flags = list(dict.fromkeys(marked.flags))
        return marked

    def _read(self, cells: Sequence[Cell], repaired: Repaired, marked: MarkedCopy) -> CopyCode:
        texts = texts_to_read(self.assignment, cells, repaired)
        splits = self._reader.read(texts)
        if not splits.keys() >= set(texts):
            marked.flags.append("Une cellule trop longue ou trop complexe n’a pas pu être lue.")
        return CopyCode(self.assignment, cells, repaired, splits)

    def _on_the_statement(self, names: list[str]) -> dict[str, Trial]:
        """What these exercises give when left alone, found once for all copies."""
        if new := [name for name in names if name not in self._blank]:
            with self.running(self.read_code(self.assignment.blank_copy)) as (readings, session):
                trials = Trials(self.assignment, session, {})
                for name, program in readings.as_saved():
                    if name in new and name not in self._blank:
                        self._blank[name] = trials.judge(name, program)
        return {name: self._blank[name] for name in names}
