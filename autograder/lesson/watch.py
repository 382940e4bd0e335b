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
from dataclasses import dataclass, field, replace

import psutil

from autograder.grading.answers import UNDECIDED, Answer
from autograder.grading.pool import process_pool
from autograder.grading.workers import Job, marker_for
from autograder.lesson.room import Room, Standing, Team
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell

WRONG = ("faux", "erreur", "trop_long")
# A state is quick to find and a cause is not: causes wait this long behind other pupils' states.
_SECONDS_LATER = 20
_QUICK_SECONDS = 0.5
_WORKERS = 3 if (os.cpu_count() or 1) > 2 else 2
# What a cell may bind or change: a definition's name, and any word of another unindented line.
_AT_TOP_LEVEL = re.compile(r"^(?:(?:def|class)\s+(\w+)|([^\s#].*))", re.M)


@dataclass
class Watched:
    cells: tuple[Cell, ...] = ()
    # When the oldest save not yet judged came in.
    pending_since: float | None = None
    # Since when each of these waits: a wrong answer for its cause, another because of one it uses.
    later: dict[str, float] = field(default_factory=dict)
    busy: bool = False
    rests_until: float = 0
    # Last time, as with an endless loop.
    slow: bool = False

    def due(self, quick: bool) -> float | None:
        """Its place in a worker's queue, if it has one."""
        if self.busy or (quick and (self.slow or not self.pending_since)):
            return None
        moments = [self.pending_since] if self.pending_since else []
        moments = moments or [moment + _SECONDS_LATER for moment in self.later.values()]
        return max(min(moments), self.rests_until) if moments else None


class Watch:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._wake = asyncio.Event()
        self.watched: dict[Team, Watched] = {}
        room.on_save = self._notice
        for team in room.active:
            if team.saves.latest:
                self._notice(team)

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
                ready = pool.submit(_get_ready, next(iter(self._room.versions.values())), quick)
                await asyncio.wait([asyncio.wrap_future(ready)])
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
        explain, now, fit = watched.pending_since is None, time.time(), True
        names = list(watched.later)[:1]
        if not explain:
            cells = team.saves.latest.cells if team.saves.latest else ()
            names, users = _affected(assignment, watched.cells, cells)
            watched.cells, watched.pending_since = cells, None
            watched.later = dict.fromkeys(users, now) | watched.later
        watched.busy = True
        try:
            task = pool.submit(_mark, assignment, watched.cells, names, explain)
            answers, cost = await asyncio.wrap_future(task)
        except Exception:
            logging.exception("Le correcteur n’a pas pu juger une copie.")
            # One copy must not blind the teacher to the others.
            answers, cost, fit = dict.fromkeys(names, Answer("", UNDECIDED)), 0, False
        watched.busy = False
        for name, answer in answers.items():
            team.standings[name] = _updated(team.standings.get(name), answer, explain)
            since = watched.later.pop(name, now)
            watched.later |= {name: since} if answer.verdict.etat in WRONG and not explain else {}
        if not explain:
            watched.rests_until = now + cost * len(self.watched) / _WORKERS
            watched.slow = cost > _QUICK_SECONDS
        return fit


def _updated(old: Standing | None, answer: Answer, explained: bool) -> Standing:
    now, wrong = time.time(), answer.verdict.etat in WRONG
    if old and old.answer.text == answer.text and wrong == bool(old.wrong_since):
        # Its cause stays on screen until it has been looked for again.
        return old if wrong and not explained else replace(old, answer=answer)
    return Standing(answer, now, (old and old.wrong_since) or now if wrong else None)


def _affected(
    assignment: Assignment, old: Sequence[Cell], new: Sequence[Cell]
) -> tuple[list[str], list[str]]:
    """The exercises whose cell has changed, or all if any other has; then those that use them."""
    owners = {name: assignment.answer_cell(name).grade_id for name in assignment.tp.exercices}
    changed, ids = set(old) ^ set(new), set(owners.values())
    if not {cell.grade_id for cell in changed} <= ids:
        return list(owners), []
    own = [name for name in owners if any(owners[name] == cell.grade_id for cell in changed)]
    answers, users = [cell for cell in new if cell.grade_id in ids], changed
    while users:
        tops = (found for cell in users for found in _AT_TOP_LEVEL.findall(cell.text))
        bound = _words(" ".join(map("".join, tops)))
        users = {cell for cell in answers if cell not in changed and bound & _words(cell.text)}
        changed |= users
    return own, [name for name in owners if any(owners[name] == cell.grade_id for cell in changed)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _get_ready(assignment: Assignment, quick: bool) -> None:
    # Saving a copy matters more than judging it.
    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 2 if quick else 10))
    _mark(assignment, assignment.blank_copy, list(assignment.tp.exercices), False)


def _mark(
    tp: Assignment, cells: Sequence[Cell], names: list[str], explain: bool
) -> tuple[dict[str, Answer], float]:
    """With the processor time that it took, which a busy computer does not stretch."""
    start = time.process_time()
    return marker_for(Job(tp, ())).mark(cells, names, explain).answers, time.process_time() - start
