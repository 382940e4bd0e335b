"""Marks copies on all cores."""

import functools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from autograder.grading import doubts
from autograder.grading.answers import MarkedCopy, left_to_the_teacher
from autograder.grading.marking import Marker
from autograder.grading.other_versions import right_elsewhere
from autograder.grading.pool import Key, on_all_cores
from autograder.grading.unstated import Cases
from autograder.tp.assignment import MOST_VERSIONS, Assignment
from autograder.tp.cell import Cell

Kernel = Literal["wasm", "jupyter"]


@dataclass(frozen=True)
class Job:
    """What a worker needs to mark any copy of one TP."""

    assignment: Assignment
    exercises: Collection[str]
    kernel: Kernel = "wasm"
    explain: bool = True
    cases: Cases | None = None

    def marker(self) -> Marker:
        if self.kernel == "jupyter":
            from autograder.sandbox.kernel import KernelRuntime

            return Marker(self.assignment, KernelRuntime(self.assignment.released), self.cases)
        from autograder.sandbox.wasm import WasmRuntime

        return Marker(self.assignment, WasmRuntime(self.assignment.released), self.cases)

    def mark(self, marker: Marker, cells: Sequence[Cell]) -> MarkedCopy:
        marked = marker.mark(cells, self.exercises, self.explain)
        if self.explain:
            marked.elsewhere = right_elsewhere(marker, cells, marked)
        return marked


def mark_all(copies: Mapping[Key, tuple[Job, Sequence[Cell]]]) -> Iterator[tuple[Key, MarkedCopy]]:
    for key, future in on_all_cores(_mark, copies):
        if error := future.exception():
            job, why = copies[key][0], doubts.on_copy("grader-failed", error=type(error).__name__)
            yield key, left_to_the_teacher(job.assignment, job.exercises, why)
        else:
            yield key, future.result()


def marker_for(job: Job) -> Marker:
    """The same as last time, unless the TP's files have changed."""
    folders = job.assignment.home, job.assignment.outlet
    stamp = tuple(path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*.*"))
    whole = _loaded(replace(job.assignment, letter=""), stamp)
    version = whole.versions.get(job.assignment.letter, whole)
    return _marker(replace(job, assignment=version, exercises=(), explain=True), stamp)


@functools.lru_cache(8)
def _loaded(assignment: Assignment, stamp: tuple[int, ...]) -> Assignment:
    return assignment


@functools.lru_cache(MOST_VERSIONS)
def _marker(job: Job, stamp: tuple[int, ...]) -> Marker:
    return job.marker()


def _mark(job: Job, cells: Sequence[Cell]) -> MarkedCopy:
    return job.mark(marker_for(job), cells)
