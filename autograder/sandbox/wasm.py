"""The confined runtime: CPython in WebAssembly, with one read-only folder and nothing else."""

import functools
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from wasmtime import Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

from autograder.sandbox import interpreter as limits
from autograder.sandbox.build import ensure_built, new_engine
from autograder.sandbox.interpreter import Partner, Stopped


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


class WasmRuntime:
    """Runs one interpreter at a time: the clock backstop stops every store of the process."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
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
        wasi = WasiConfig()
        wasi.preopen_dir(str(runtime.folder), "/", fs_mutable=False)
        self._store.set_wasi(wasi)
        instance = runtime.linker.instantiate(self._store, runtime.component)
        self._handle: Any = instance.get_func(self._store, "handle")
        self._partner: Partner | None = None
        self._fuel = self._exchanges = self.fuel_burnt = 0
        self._stuck = False

    def send(self, request: str, fuel: int, partner: Partner | None = None) -> str:
        self._partner, self._fuel = partner, fuel
        self._store.set_fuel(fuel)
        self._store.set_epoch_deadline(1)
        reply = self._wait_for(request, limits.WALL_SECONDS * max(1, fuel / limits.FUEL_PER_CALL))
        left = self._store.get_fuel()
        self.fuel_burnt += fuel - left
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

    def close(self) -> None:
        if not self._stuck:
            self._store.close()

    def _wait_for(self, request: str, seconds: float) -> str | Exception:
        """The clock starts again after each exchange of a dialogue."""
        try:
            caller = _idle_callers.pop()
        except IndexError:
            caller = _Caller()
        caller.calls.put(functools.partial(self._call, request))
        while True:
            exchanges = self._exchanges
            try:
                reply = caller.replies.get(timeout=seconds)
            except Empty:
                if exchanges == self._exchanges:
                    self._stuck, self._partner = True, None
                    self._runtime.engine.increment_epoch()
                    raise Stopped("clock") from None
            else:
                _idle_callers.append(caller)
                return reply

    def _call(self, request: str) -> str:
        self._runtime.running[threading.get_ident()] = self
        try:
            reply: str = self._handle(self._store, request)
            self._handle.post_return(self._store)
            return reply
        finally:
            del self._runtime.running[threading.get_ident()]
