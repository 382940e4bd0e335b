"""Marks copies on all cores. A worker that dies costs its copy, never the class."""

import contextlib
import functools
import gc
import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from typing import Generic, Literal, Self, TypeVar

from autograder.grading import doubts
from autograder.grading.answers import MarkedCopy, left_to_the_teacher
from autograder.grading.marking import Marker
from autograder.grading.other_versions import right_elsewhere
from autograder.grading.unstated import Cases
from autograder.tp.assignment import MOST_VERSIONS, Assignment
from autograder.tp.cell import Cell

Kernel = Literal["wasm", "jupyter"]
Key = TypeVar("Key")
# Starting a worker costs about as much as marking this many copies.
_COPIES_PER_WORKER = 4
_CORES = min(os.cpu_count() or 1, 8)
_warm: list[ProcessPoolExecutor] = []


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


class Workers(Generic[Key]):
    """Marking starts at once."""

    def __init__(self, assignment: Assignment, copies: Mapping[Key, tuple[Job, Sequence[Cell]]]):
        self._assignment, self._copies = assignment, copies
        wanted = min(_CORES, -(-len(copies) // _COPIES_PER_WORKER))
        self._pool = _warm_pool() or process_pool(max(wanted, 1))
        self._futures = {self._pool.submit(_mark, *task): key for key, task in copies.items()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for future in self._futures:
            future.cancel()
        if self._pool not in _warm:
            self._pool.shutdown(wait=False)

    def __iter__(self) -> Iterator[tuple[Key, MarkedCopy]]:
        for future in as_completed(self._futures):
            key = self._futures.pop(future)
            if isinstance(future.exception(), BrokenProcessPool):
                # One death fails every pending copy: each gets a second chance, alone.
                with process_pool(1) as pool:
                    future = pool.submit(_mark, *self._copies[key])
            yield key, self._outcome(future, self._copies[key][0])

    def _outcome(self, future: Future[MarkedCopy], job: Job) -> MarkedCopy:
        error = future.exception()
        if error is None:
            return future.result()
        why = doubts.on_copy("grader-failed", error=type(error).__name__)
        return left_to_the_teacher(self._assignment, job.exercises, why)


@contextlib.contextmanager
def keep_warm(ahead: int = 2) -> Iterator[None]:
    """Meanwhile, the same workers do all the marking. `ahead` of them start getting ready now."""
    if _warm:
        yield
        return
    _warm.append(process_pool(_CORES))
    for _ in range(ahead):
        _warm[0].submit(_get_ready)
    try:
        yield
    finally:
        _warm.pop().shutdown(wait=False, cancel_futures=True)


def _warm_pool() -> ProcessPoolExecutor | None:
    """Renewed if one of its workers has died."""
    try:
        for pool in _warm:
            pool.submit(int)
    except BrokenProcessPool:
        _warm[0] = process_pool(_CORES)
    return next(iter(_warm), None)


def _get_ready() -> None:
    importlib.import_module("autograder.sandbox.wasm")


def process_pool(size: int) -> ProcessPoolExecutor:
    """Workers that start the same way on every system, and die with their parent."""
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Ctrl+C reaches the whole console; the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
    # Judging makes many short-lived objects, and few cycles.
    gc.set_threshold(50_000)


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
