"""What the grader asks of a place to run code, and the limits that it sets there."""

from collections.abc import Callable
from typing import Literal, Protocol

# Fuel counts instructions, so "too slow" does not depend on the machine or its load.
FUEL_PER_CALL = 3_000_000_000
MEMORY_BYTES = 256 * 2**20
REPLY_CHARACTERS = 8 * 2**20
# What a program may add to the TP's files.
SCRATCH_BYTES = 20 * 2**20
SCRATCH_ENTRIES = 200
# A backstop for what burns no fuel. Reaching it is the one outcome that load can change.
WALL_SECONDS = 20.0

Partner = Callable[[str], str | None]


class Stopped(Exception):
    """The interpreter is dead: out of fuel, of time or of disk, or crashed."""

    def __init__(self, reason: Literal["fuel", "clock", "disk", "crash"]) -> None:
        super().__init__(reason)
        self.reason = reason


class Interpreter(Protocol):
    fuel_burnt: int

    def send(self, request: str, fuel: int, partner: Partner | None = None) -> str:
        """The guest's reply. Each line that `partner` gives renews the fuel."""

    def reset_files(self) -> None:
        """Undoes what the program wrote."""

    def close(self) -> None: ...


class Runtime(Protocol):
    def start(self) -> Interpreter:
        """A fresh interpreter, which sees the TP's released files."""

    def end_of_copy(self) -> None: ...
