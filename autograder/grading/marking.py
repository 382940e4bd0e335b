"""From a copy's cells to a verdict on each exercise."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from autograder.grading import doubts, scripts
from autograder.grading.answers import BLANK, WRITTEN, Answer, MarkedCopy, left_to_the_teacher
from autograder.grading.attempts import CopyCode, texts_to_read
from autograder.grading.cells import LONGEST_CELL, CellReader
from autograder.grading.judging import Judging
from autograder.grading.readings import Program, Readings
from autograder.grading.trials import Trial, Trials
from autograder.grading.unstated import Cases, Unstated, open_exercises
from autograder.intake.inline_answers import with_answer_cells
from autograder.intake.repair import Repaired, repair
from autograder.kit.expliquer.verdict import Verdict
from autograder.sandbox.interpreter import Runtime, Stopped
from autograder.sandbox.replay import CRASH
from autograder.sandbox.session import Session
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.markers import solution_of
from autograder.tp.text import counted

_LONGEST_COPY = 300_000


class Marker:
    """Marks the copies of one TP, each in an interpreter of its own."""

    def __init__(
        self, assignment: Assignment, runtime: Runtime, cases: Cases | None = None
    ) -> None:
        """Without `cases`, an answer is judged by the TP's own tests alone."""
        self._cases = cases
        self._unstated: dict[str, Unstated] = {}
        self.assignment = assignment
        self.runtime = runtime
        self._reader = CellReader(runtime)
        self._blank: dict[str, Trial] = {}
        self._verdicts: dict[object, Verdict] = {}

    def mark(
        self, cells: Sequence[Cell], names: Collection[str] | None = None, explain: bool = True
    ) -> MarkedCopy:
        """Without `explain`, the points are the same but no cause is looked for."""
        wanted = [name for name in self.assignment.tp.exercices if names is None or name in names]
        cells = list(with_answer_cells(self.assignment.statement, self._as_notebook(cells)))
        repaired = repair(self.assignment.statement, cells)
        code_cells = (piece.text for piece in repaired.pieces if piece.kind == "code")
        if sum(min(len(text.lstrip()), LONGEST_CELL) for text in code_cells) > _LONGEST_COPY:
            why = doubts.on_copy("long-copy", limit=_LONGEST_COPY)
            return left_to_the_teacher(self.assignment, wanted, why)
        try:
            return self._mark(cells, repaired, wanted, explain)
        except Stopped:
            why = doubts.on_copy("runaways")
            return left_to_the_teacher(self.assignment, wanted, why)
        finally:
            self.runtime.end_of_copy()

    def read_code(self, cells: Sequence[Cell]) -> CopyCode:
        cells = self._as_notebook(cells)
        return self._read(cells, repair(self.assignment.statement, cells), MarkedCopy())

    @contextlib.contextmanager
    def running(self, code: CopyCode) -> Iterator[tuple[Readings, Session]]:
        """An interpreter for this copy alone, and the programs that it can be run as."""
        readings = Readings(code)
        compiled = self._reader.compiled_course if readings.loads_the_course else {}
        compiled = compiled | dict.fromkeys(code.modules, "")
        with Session(self.runtime, (), compiled) as session:
            yield readings, session

    def _mark(
        self, cells: Sequence[Cell], repaired: Repaired, wanted: list[str], explain: bool
    ) -> MarkedCopy:
        marked = MarkedCopy(repairs=list(repaired.repairs))
        marked.flags += [doubts.on_answer("answer-elsewhere", name) for name in repaired.astray]
        code = self._read(cells, repaired, marked)
        blank = self._on_the_statement([name for name in code.slots if not code.attempts[name]])
        unstated = self._left_unstated(wanted)
        with self.running(code) as (readings, session):
            trials = Trials(self.assignment, session, blank, self._verdicts)
            judging = Judging(code, readings, session, trials, unstated, marked, explain)
            answers = judging.answers([name for name in wanted if name in code.slots])
        for name, text in repaired.written.items():
            answers[name] = Answer(text, WRITTEN if text else BLANK)
        marked.answers = {name: answers[name] for name in wanted}
        # A script has no cells to put back in order.
        marked.repairs = [] if code.modules else marked.repairs
        failures = session.replay.failures
        stops = sum(failures[place].incident == CRASH for place in session.replay.runaways)
        for count, one, several in (
            (len(session.replay.runaways) - stops, "trop longue", "trop longues"),
            (stops, "qui arrête Python", "qui arrêtent Python"),
        ):
            cut = counted(count, f"instruction {one}", f"instructions {several}")
            marked.repairs += [f"{cut} : l’exécution a repris à la suite."] * bool(count)
        marked.flags += [doubts.BLOCKED] * session.out_of_time
        answering = {block.piece for block in judging.answering}
        others = (piece for piece in repaired.pieces if piece not in answering)
        marked.others = [replace(piece, text=piece.text.lstrip("\n")) for piece in others]
        marked.repairs = list(dict.fromkeys(marked.repairs))
        marked.flags = list(dict.fromkeys(marked.flags))
        return marked

    def _read(self, cells: Sequence[Cell], repaired: Repaired, marked: MarkedCopy) -> CopyCode:
        texts = texts_to_read(self.assignment, cells, repaired)
        splits = self._reader.read(texts)
        if not splits.keys() >= set(texts):
            marked.flags.append(doubts.UNREAD_CELL)
        return CopyCode(self.assignment, cells, repaired, splits)

    def _as_notebook(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        """A copy of modules may come with those that the TP supplies, which are ours to run."""
        if not any(cell.file for cell in cells):
            return cells
        released = self.assignment.released
        modules = [cell for cell in cells if not (released / f"{cell.module}.py").is_file()]
        return list(scripts.as_cells(modules, self._reader.read(one.text for one in modules)))

    def _left_unstated(self, names: Collection[str]) -> dict[str, Unstated]:
        """The correction runs once for all copies, in an interpreter that no copy shares."""
        tp, exercises = self.assignment, open_exercises(self.assignment)
        new = {name for name in names if name in exercises} - self._unstated.keys()
        if self._cases is None or not new:
            return self._unstated
        solved = [
            cell.in_a_copy(solution_of(cell.text) if cell.role == "answer" else None)
            for cell in self.assignment.statement
        ]
        code = self.read_code(solved)
        with self.running(code) as (readings, session):
            for name, program in readings.repaired():
                if name in new and name not in self._unstated:
                    session.load(program)
                    cell = self.assignment.answer_cell(name)
                    given = solution_of(cell.text) == cell.released_text
                    right = (
                        not given
                        and exercises[name].juger(session, tp.hidden[name]).etat == "juste"
                    )
                    correction = session if right else None
                    reopen = partial(self._after, code, program)
                    unstated = Unstated(tp, exercises[name], correction, reopen, self._cases)
                    self._unstated[name] = unstated
        return self._unstated

    @contextlib.contextmanager
    def _after(self, code: CopyCode, program: Program) -> Iterator[Session]:
        with self.running(code) as (_, session):
            session.load(program)
            yield session

    def _on_the_statement(self, names: list[str]) -> dict[str, Trial]:
        """What these exercises give when left alone, found once for all copies."""
        if new := [name for name in names if name not in self._blank]:
            with self.running(self.read_code(self.assignment.blank_copy)) as (readings, session):
                trials = Trials(self.assignment, session, {}, {})
                for name, program in readings.as_saved():
                    if name in new and name not in self._blank:
                        self._blank[name] = trials.judge(name, program)
        return {name: self._blank[name] for name in names}
