"""The confined runtime: CPython in WebAssembly, with one scratch folder and nothing else."""

import contextlib
import functools
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Literal, NoReturn

from wasmtime import Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

from autograder.sandbox import interpreter as limits
from autograder.sandbox.build import ensure_built, new_engine
from autograder.sandbox.interpreter import Partner, Stopped
from autograder.sandbox.scratch import Scratch, starting_files


@functools.cache
def _load() -> tuple[Engine, Component]:
    engine, path = new_engine(), ensure_built()
    try:
        return engine, _deserialize(engine, path)
    except WasmtimeError:
        # Damaged, or compiled for another processor.
        path.unlink(missing_ok=True)
        return engine, _deserialize(engine, ensure_built())


def _deserialize(engine: Engine, path: Path) -> Component:
    if sys.platform == "win32":
        # Mapping the file would lock it, and wine cannot map it at all.
        return Component.deserialize(engine, path.read_bytes())
    return Component.deserialize_file(engine, str(path))


class _Caller:
    """A guest blocked in a system call cannot be interrupted, only left behind with its thread.

    The thread serves many calls: starting one costs ten times a short call.
    """

    def __init__(self) -> None:
        self.calls: SimpleQueue[Callable[[], str]] = SimpleQueue()
        self.replies: SimpleQueue[str | Exception] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        while True:
            try:
                self.replies.put(self.calls.get()())
            except Exception as error:
                self.replies.put(error)


_idle_callers: list[_Caller] = []
_WATCH_SECONDS = 0.05
# A file that is deleted while open still grows, unseen in its folder.
_MOST_DISK_LOST = 25 * limits.SCRATCH_BYTES


class WasmRuntime:
    """Runs one interpreter at a time: the clock backstop stops every store of the process."""

    def __init__(self, folder: Path) -> None:
        self.files = starting_files(folder)
        self.idle_scratches: list[Scratch] = []
        self.engine, self.component = _load()
        self.linker = Linker(self.engine)
        self.linker.add_wasip2()
        self.running: dict[int, WasmInterpreter] = {}
        running = self.running
        with self.linker.root() as root:
            root.add_func("exchange", lambda _, text: running[threading.get_ident()].answer(text))

    def start(self) -> "WasmInterpreter":
        return WasmInterpreter(self)

    def end_of_copy(self) -> None:
        """Nothing outlives an interpreter."""


class WasmInterpreter:
    def __init__(self, runtime: WasmRuntime) -> None:
        self._runtime = runtime
        self._store = Store(runtime.engine)
        self._store.set_limits(memory_size=limits.MEMORY_BYTES)
        self._store.set_fuel(limits.FUEL_PER_CALL)
        self._store.set_epoch_deadline(1)
        idle = runtime.idle_scratches
        self._scratch = idle.pop() if idle else Scratch(runtime.files)
        self._scratch.reset()
        wasi = WasiConfig()
        wasi.preopen_dir(self._scratch.path, "/", fs_mutable=True)
        self._store.set_wasi(wasi)
        instance = runtime.linker.instantiate(self._store, runtime.component)
        self._handle: Any = instance.get_func(self._store, "handle")
        self._partner: Partner | None = None
        self._fuel = self._exchanges = self.fuel_burnt = 0
        self._stuck = False
        self._disk_lost = 0

    def send(self, request: str, fuel: int, partner: Partner | None = None) -> str:
        self._partner, self._fuel = partner, fuel
        self._store.set_fuel(fuel)
        self._store.set_epoch_deadline(1)
        reply = self._wait_for(request, limits.WALL_SECONDS * max(1, fuel / limits.FUEL_PER_CALL))
        left = self._store.get_fuel()
        self.fuel_burnt += fuel - left
        if self._scratch.overflows():
            raise Stopped("disk")
        if isinstance(reply, str) and len(reply) <= limits.REPLY_CHARACTERS:
            return reply
        if isinstance(reply, str | WasmtimeError | UnicodeError):
            raise Stopped("crash" if left else "fuel")
        raise reply

    def answer(self, printed: str) -> str | None:
        line = None if self._partner is None else self._partner(printed)
        if line is None:
            self._partner = None
        else:
            self._exchanges += 1
            self.fuel_burnt += self._fuel - self._store.get_fuel()
            self._store.set_fuel(self._fuel)
        return line

    def reset_files(self) -> None:
        self._scratch.reset()

    def close(self) -> None:
        if not self._stuck:
            self._store.close()
        if self._stuck or self._scratch.overflows():
            self._scratch.discard()
        else:
            self._runtime.idle_scratches.append(self._scratch)

    def _wait_for(self, request: str, seconds: float) -> str | Exception:
        """The clock starts again after each exchange of a dialogue."""
        try:
            caller = _idle_callers.pop()
        except IndexError:
            caller = _Caller()
        caller.calls.put(functools.partial(self._call, request))
        deadline, exchanges, free = time.monotonic() + seconds, self._exchanges, None
        while True:
            with contextlib.suppress(Empty):
                reply = caller.replies.get(timeout=_WATCH_SECONDS)
                _idle_callers.append(caller)
                return reply
            if exchanges != self._exchanges:
                deadline, exchanges = time.monotonic() + seconds, self._exchanges
            before, free = free, shutil.disk_usage(self._scratch.path).free
            self._disk_lost += (before or free) - free
            full = self._scratch.overflows()
            if full or time.monotonic() > deadline or self._disk_lost > _MOST_DISK_LOST:
                self._stop(caller, "disk" if full else "clock")

    def _stop(self, caller: _Caller, reason: Literal["disk", "clock"]) -> NoReturn:
        self._stuck, self._partner = True, None
        self._runtime.engine.increment_epoch()
        # Unless it is blocked, the guest stops at once, and its files can be closed.
        with contextlib.suppress(Empty):
            caller.replies.get(timeout=1)
            self._stuck = False
        raise Stopped(reason)

    def _call(self, request: str) -> str:
        self._runtime.running[threading.get_ident()] = self
        try:
            reply: str = self._handle(self._store, request)
            self._handle.post_return(self._store)
            return reply
        finally:
            del self._runtime.running[threading.get_ident()]
