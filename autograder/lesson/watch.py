"""Keeps the grader's verdicts on each copy up to date, for the teacher's eyes alone."""

import asyncio
import contextlib
import logging
import os
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

import psutil

from autograder.grading.answers import UNDECIDED, Answer, MarkedCopy
from autograder.grading.workers import Job, marker_for, process_pool
from autograder.lesson.room import Room, Team
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell, name_in

WRONG = ("faux", "erreur", "trop_long")
# A state is quick to find and a cause is not: causes wait this long behind other pupils' states.
_SECONDS_A_CAUSE_WAITS = 20
_MOST_WORKERS = 3


@dataclass
class Standing:
    """One exercise of one copy."""

    answer: Answer
    changed_at: float
    wrong_since: float | None
    explained: bool


@dataclass
class Watched:
    cells: tuple[Cell, ...] = ()
    standings: dict[str, Standing] = field(default_factory=dict)
    # When the oldest save not yet judged came in.
    pending_since: float | None = None
    busy: bool = False

    @property
    def unexplained(self) -> list[str]:
        return [n for n, one in self.standings.items() if one.wrong_since and not one.explained]

    @property
    def due(self) -> float | None:
        if self.busy or not (self.pending_since or self.unexplained):
            return None
        waiting = [self.standings[n].changed_at + _SECONDS_A_CAUSE_WAITS for n in self.unexplained]
        return self.pending_since or min(waiting)


class Watch:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._wake = asyncio.Event()
        self.watched: dict[Team, Watched] = {}
        room.on_save = self._notice
        for team in room.active:
            if team.saves.latest:
                self._notice(team)

    def standings(self, team: Team) -> dict[str, Standing]:
        return self.watched[team].standings if team in self.watched and team.saves.latest else {}

    async def run(self) -> None:
        await asyncio.gather(
            *(self._work() for _ in range(min(os.cpu_count() or 1, _MOST_WORKERS)))
        )

    def _notice(self, team: Team) -> None:
        watched = self.watched.setdefault(team, Watched())
        watched.pending_since = watched.pending_since or time.time()
        self._wake.set()

    async def _work(self) -> None:
        while True:
            pool = process_pool(1)
            try:
                pool.submit(_get_ready, _job(self._first_version))
                while await self._judge_next(pool):
                    pass
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    @property
    def _first_version(self) -> Assignment:
        return next(iter(self._room.versions.values()))

    async def _judge_next(self, pool: ProcessPoolExecutor) -> bool:
        """Says whether the worker is still fit for use."""
        while not (due := {t: w.due for t, w in self.watched.items() if w.due}):
            self._wake.clear()
            await self._wake.wait()
        team = min(due, key=lambda one: due[one] or 0)
        watched, assignment = self.watched[team], self._room.versions[team.version]
        explain = watched.pending_since is None
        if explain:
            names = watched.unexplained
        else:
            cells = team.saves.latest.cells if team.saves.latest else ()
            names = _changed(assignment, watched.cells, cells)
            watched.cells, watched.pending_since = cells, None
        watched.busy, fit = True, True
        try:
            task = pool.submit(_mark, _job(assignment), watched.cells, names, explain)
            answers = (await asyncio.wrap_future(task)).answers
        except Exception:
            logging.exception("Le correcteur n’a pas pu juger une copie.")
            # One copy must not blind the teacher to the others.
            answers, fit = dict.fromkeys(names, Answer("", UNDECIDED)), False
        for name, answer in answers.items():
            watched.standings[name] = _updated(watched.standings.get(name), answer, explain)
        watched.busy = False
        return fit


def _updated(old: Standing | None, answer: Answer, explained: bool) -> Standing:
    now, wrong = time.time(), answer.verdict.etat in WRONG
    if old and old.answer.text == answer.text and wrong == bool(old.wrong_since):
        return (
            old
            if old.explained and wrong
            else Standing(answer, old.changed_at, old.wrong_since, explained)
        )
    return Standing(answer, now, (old and old.wrong_since) or now if wrong else None, explained)


def _changed(assignment: Assignment, old: Sequence[Cell], new: Sequence[Cell]) -> list[str]:
    """The exercises whose own cell has changed; all of them if any other cell has."""
    exercises = list(assignment.tp.exercices)
    changed = {name_in(cell.grade_id or "") for cell in set(old) ^ set(new)}
    return [name for name in exercises if name in changed or not changed <= set(exercises)]


def _job(assignment: Assignment) -> Job:
    return Job(assignment, ())


def _get_ready(job: Job) -> None:
    # Saving a copy matters more than judging it.
    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    marker_for(job)


def _mark(job: Job, cells: Sequence[Cell], names: list[str], explain: bool) -> MarkedCopy:
    return MarkedCopy(marker_for(job).mark(cells, names, explain).answers)
