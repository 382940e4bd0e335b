"""Keeps the grader's verdicts on each copy up to date, for the teacher's eyes alone.

Only a copy's newest save is judged. A copy then gives way to the others for as long as they would
need to get as much time, and one worker is kept for the copies that are quick to judge.
"""

import asyncio
import contextlib
import logging
import os
import re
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
_QUICK_SECONDS = 0.5
_WORKERS = 3 if (os.cpu_count() or 1) > 2 else 2
# What a cell may bind or change: a definition's name, and any word of another unindented line.
_AT_TOP_LEVEL = re.compile(r"^(?:(?:def|class)\s+(\w+)|([^\s#].*))", re.M)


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
    rests_until: float = 0
    # Last time, as with an endless loop.
    slow: bool = False

    @property
    def unexplained(self) -> list[str]:
        return [n for n, one in self.standings.items() if one.wrong_since and not one.explained]

    def due(self, quick: bool) -> float | None:
        """Its place in a worker's queue, if it has one."""
        if self.busy or (quick and (self.slow or not self.pending_since)):
            return None
        if self.pending_since:
            return max(self.pending_since, self.rests_until)
        changes = (self.standings[name].changed_at for name in self.unexplained)
        return min((moment + _SECONDS_A_CAUSE_WAITS for moment in changes), default=None)


class Watch:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._wake = asyncio.Event()
        self.watched: dict[Team, Watched] = {}
        room.on_save = self._notice
        room.points = lambda team: {
            name: one.answer.verdict.points for name, one in self.standings(team).items()
        }
        for team in room.active:
            if team.saves.latest:
                self._notice(team)

    def standings(self, team: Team) -> dict[str, Standing]:
        return self.watched[team].standings if team in self.watched and team.saves.latest else {}

    async def run(self) -> None:
        await asyncio.gather(*(self._work(quick=rank == 0) for rank in range(_WORKERS)))

    def _notice(self, team: Team) -> None:
        watched = self.watched.setdefault(team, Watched())
        watched.pending_since = watched.pending_since or time.time()
        self._wake.set()

    async def _work(self, quick: bool) -> None:
        while True:
            pool = process_pool(1)
            try:
                first = next(iter(self._room.versions.values()))
                await asyncio.wait([asyncio.wrap_future(pool.submit(_get_ready, first, quick))])
                while await self._judge(await self._next(quick), pool):
                    self._wake.set()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    async def _next(self, quick: bool) -> Team:
        while not (due := {t: at for t, w in self.watched.items() if (at := w.due(quick))}):
            self._wake.clear()
            await self._wake.wait()
        return min(due, key=due.__getitem__)

    async def _judge(self, team: Team, pool: ProcessPoolExecutor) -> bool:
        """Says whether the worker is still fit for use."""
        watched, assignment = self.watched[team], self._room.versions[team.version]
        explain, start = watched.pending_since is None, time.time()
        if explain:
            names = watched.unexplained[:1]
        else:
            cells = team.saves.latest.cells if team.saves.latest else ()
            names = _affected(assignment, watched.cells, cells)
            watched.cells, watched.pending_since = cells, None
        watched.busy, fit = True, True
        try:
            task = pool.submit(_mark, assignment, watched.cells, names, explain)
            answers = (await asyncio.wrap_future(task)).answers
        except Exception:
            logging.exception("Le correcteur n’a pas pu juger une copie.")
            # One copy must not blind the teacher to the others.
            answers, fit = dict.fromkeys(names, Answer("", UNDECIDED)), False
        for name, answer in answers.items():
            watched.standings[name] = _updated(watched.standings.get(name), answer, explain)
        watched.busy = False
        if not explain:
            cost = time.time() - start
            watched.rests_until = start + cost * len(self.watched) / _WORKERS
            watched.slow = cost > _QUICK_SECONDS
        return fit


def _updated(old: Standing | None, answer: Answer, explained: bool) -> Standing:
    now, wrong = time.time(), answer.verdict.etat in WRONG
    if old and old.answer.text == answer.text and wrong == bool(old.wrong_since):
        seen, sees = old.answer.verdict, answer.verdict
        same = old.explained and (seen.constat, seen.preuve) == (sees.constat, sees.preuve)
        return old if same else Standing(answer, old.changed_at, old.wrong_since, explained)
    return Standing(answer, now, (old and old.wrong_since) or now if wrong else None, explained)


def _affected(assignment: Assignment, old: Sequence[Cell], new: Sequence[Cell]) -> list[str]:
    """The exercises whose cell has changed, or uses such a cell; all, if any other cell has."""
    exercises, changed = list(assignment.tp.exercices), set(old) ^ set(new)
    if not {name_in(cell.grade_id or "") for cell in changed} <= set(exercises):
        return exercises
    answers, users = [c for c in new if name_in(c.grade_id or "") in exercises], changed
    while users:
        tops = (found for cell in users for found in _AT_TOP_LEVEL.findall(cell.text))
        bound = _words(" ".join(map("".join, tops)))
        users = {cell for cell in answers if cell not in changed and bound & _words(cell.text)}
        changed |= users
    return [name for name in exercises if any(name == name_in(c.grade_id or "") for c in changed)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _get_ready(assignment: Assignment, quick: bool) -> None:
    # Saving a copy matters more than judging it.
    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 2 if quick else 10))
    _mark(assignment, assignment.blank_copy, list(assignment.tp.exercices), False)


def _mark(tp: Assignment, cells: Sequence[Cell], names: list[str], explain: bool) -> MarkedCopy:
    return MarkedCopy(marker_for(Job(tp, ())).mark(cells, names, explain).answers)
