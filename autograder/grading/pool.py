"""The one pool of worker processes. They start on demand, and stay warm until the program ends."""

import functools
import gc
import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

Key = TypeVar("Key")
Result = TypeVar("Result")


def on_all_cores(
    work: Callable[..., Result], tasks: Mapping[Key, tuple[Any, ...]]
) -> Iterator[tuple[Key, Future[Result]]]:
    """Each task as it ends. A worker that dies costs its own task, never another."""
    futures = {_submit(work, *arguments): key for key, arguments in tasks.items()}
    try:
        for future in as_completed(futures):
            key = futures.pop(future)
            if isinstance(future.exception(), BrokenProcessPool):
                # One death fails every pending task: each gets a second chance, alone.
                with process_pool(1) as pool:
                    future = pool.submit(work, *tasks[key])
            yield key, future
    except KeyboardInterrupt:
        stop_workers()
        raise
    finally:
        for future in futures:
            future.cancel()


def warm_up(count: int) -> None:
    for _ in range(count):
        _submit(_get_ready)


def stop_workers() -> None:
    """Python would otherwise wait for their tasks before it exits."""
    for worker in multiprocessing.active_children():
        worker.kill()


def process_pool(size: int) -> ProcessPoolExecutor:
    """Workers that start the same way on every system, and die with their parent."""
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _follow_parent)


@functools.cache
def _shared() -> ProcessPoolExecutor:
    return process_pool(min(os.cpu_count() or 1, 8))


def _submit(work: Callable[..., Result], *arguments: Any) -> Future[Result]:
    try:
        return _shared().submit(work, *arguments)
    except BrokenProcessPool:
        _shared.cache_clear()
        return _shared().submit(work, *arguments)


def _get_ready() -> None:
    importlib.import_module("autograder.grading.workers")
    importlib.import_module("autograder.sandbox.wasm")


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
