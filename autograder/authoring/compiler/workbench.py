"""Runs a teacher's code, one step at a time, where it can cost the teacher nothing."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from autograder.grading.readings import STAND_INS
from autograder.kit.observer.observation import Appel, Observation
from autograder.sandbox.channel import Channel
from autograder.sandbox.guest.facts import Outcome, Statement
from autograder.sandbox.interpreter import FUEL_PER_CALL, Runtime, Stopped
from autograder.sandbox.wasm import WasmRuntime

PROBE = "_dicos"
_SOURCE = files(__package__).joinpath("probe.py").read_text(encoding="utf-8")
_INSTALL = f"{PROBE} = (lambda s: exec({_SOURCE!r}, s) or s['Probe'](globals()))({{}})"
_BOM = b"\xef\xbb\xbf"


class Failure(Exception):
    """A step that went wrong. `nature` is the error's class, empty if the step does not end."""

    def __init__(self, seen: Observation) -> None:
        incident = None if seen.trop_long else seen.incident
        self.nature, self.detail = (incident.nature, incident.detail) if incident else ("", "")

    def __str__(self) -> str:
        """Follows the name of what failed."""
        detail = f" ({self.detail})" if self.detail else ""
        return {
            "": "ne se termine pas, ou dure trop longtemps",
            "SaisieInattendue": "attend une saisie au clavier",
            "AssertionError": f"échoue{detail}",
        }.get(self.nature, f"s’arrête sur l’erreur {self.nature}{detail}")


class Workbench:
    """A step that does not end kills the interpreter: the earlier ones are then run again."""

    def __init__(self, runtime: Runtime, folder: Path) -> None:
        self._channel, self._folder = Channel(runtime), folder
        self._journal: list[tuple[str, Appel, float]] = []

    def run(self, text: str, patience: float = 5) -> Any:
        """The value of an expression, as plain data. Raises `Failure`."""
        return self.checked(PROBE, Appel((text,)), patience).valeur

    def attempt(self, text: str) -> None:
        self.observe(PROBE, Appel((f"{text}\npass",)), patience=2)

    def appeler(self, nom: str, appels: Iterable[Appel], patience: float = 1) -> list[Observation]:
        """As the kit's observers do."""
        return [self.observe(nom, call, patience) for call in appels]

    def ask(self, method: str, *arguments: Any) -> Any:
        """Calls the probe on plain data."""
        return self.run(f"{PROBE}.{method}(*{arguments!r})")

    def checked(self, name: str, call: Appel, patience: float = 5) -> Observation:
        seen = self.observe(name, call, patience)
        if seen.incident or seen.trop_long:
            raise Failure(seen)
        return seen

    def observe(self, name: str, call: Appel, patience: float = 5) -> Observation:
        try:
            self._start()
            seen = self._call(name, call, patience)
        except Stopped:
            return Observation(trop_long=True)
        self._journal.append((name, call, patience))
        return seen

    def lacking(self, modules: Iterable[str]) -> set[str]:
        """Imports these modules, and gives those that a stand-in replaces."""
        for module in modules:
            self.attempt(f"__import__({module!r}, globals())")
        self._start()
        return set(self._channel.send(Outcome, FUEL_PER_CALL, "run", [], []).missing)

    def opened(self) -> dict[str, bool]:
        """By relative path, whether each file was read before it was written."""
        return {Path(name).as_posix(): read for name, read in self.run(f"{PROBE}.opened").items()}

    def note_on_files(self) -> str:
        """A cause of failure that no error names, to follow a sentence."""
        paths = (self._folder / name for name in self.opened())
        marked = [p.name for p in paths if p.suffix != ".py" and p.is_file() and _has_bom(p)]
        advice = 'commence par un BOM, qui se lit avec `encoding="utf-8-sig"`'
        return f" ; « {marked[0]} » {advice}" if marked else ""

    def close(self) -> None:
        self._channel.close()

    def _start(self) -> None:
        if self._channel.interpreter is None:
            self._channel.send(type(None), FUEL_PER_CALL, "restart", {})
            install = [STAND_INS, Statement("<sonde>", _INSTALL, 1, 1)]
            self._channel.send(Outcome, FUEL_PER_CALL, "run", install, [])
            for step in self._journal:
                self._call(*step)

    def _call(self, name: str, call: Appel, patience: float) -> Observation:
        request = "call", name, [call], patience
        seen: list[Observation] = self._channel.send(
            list[Observation], int(FUEL_PER_CALL * patience), *request
        )
        return seen[0]


def _has_bom(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_BOM)) == _BOM


def runtime_in(folder: Path, unconfined: bool = False) -> Runtime:
    if not unconfined:
        return WasmRuntime(folder)
    from autograder.sandbox.kernel import KernelRuntime

    return KernelRuntime(folder)


@contextlib.contextmanager
def workbench(folder: Path | None, unconfined: bool = False) -> Iterator[Workbench]:
    """It sees a copy of `folder`."""
    with tempfile.TemporaryDirectory() as empty:
        runtime = runtime_in(folder or Path(empty), unconfined)
        try:
            with contextlib.closing(Workbench(runtime, folder or Path(empty))) as bench:
                yield bench
        finally:
            runtime.end_of_copy()
