"""The thread that carries lines between the contest and a solver's pipes.

It blocks freely, which is both fast and portable; the referee watches it from outside.
"""

import string
import threading
from typing import IO

from autograder.kit.pendu.concours import Concours, FauteDuSolveur

# The contest lets a solver answer ahead of the questions; this far ahead, it is flooding.
MAX_LINES_AHEAD = 1000
MAX_LINE_BYTES = 10_000

_LETTERS = {
    (letter + end).encode(): letter for letter in string.ascii_lowercase for end in ("", "\r")
}


class Dialogue(threading.Thread):
    """Ends when the solver closes its output or floods it."""

    def __init__(self, contest: Concours, to_solver: IO[bytes], from_solver: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._contest = contest
        self._to_solver = to_solver
        self._from_solver = from_solver
        self._lines_sent = 0
        # Set by the referee when time is up: later answers are counted, but not played.
        self.halted = False
        self.playing = True
        self.writing = False
        self.flooded = False
        self.fault = ""
        self.lines_received = 0
        self.answers_played = 0
        self.unfinished_line = b""
        self.odd_answers = 0
        self.first_odd_answer = ""

    def run(self) -> None:
        try:
            self._play()
        except FauteDuSolveur as fault:
            self.fault = str(fault)
        self.playing = False
        # What comes afterwards helps to tell the cause: a flood, or an answer that was held back.
        while self._receive() is not None:
            pass
        self._from_solver.close()

    def _play(self) -> None:
        contest = self._contest
        self._send(contest.ouvrir())
        while (lines := self._receive()) is not None:
            for line in lines:
                if self.halted:
                    return
                reply = contest.repondre(_LETTERS.get(line) or self._unusual(line))
                self.answers_played += 1
                self._send(reply)
                if contest.termine:
                    return

    def _send(self, lines: list[str]) -> None:
        self._lines_sent += len(lines)
        self.writing = True
        try:  # noqa: SIM105 (contextlib.suppress is too slow for this loop)
            self._to_solver.write(("\n".join(lines) + "\n").encode())
        except (OSError, ValueError):
            # The solver is gone. Its last answers may still be in the pipe, and they count.
            pass
        self.writing = False

    def _receive(self) -> list[bytes] | None:
        """The lines completed by the next read; None when there is nothing more to read."""
        chunk = b"" if self.flooded else self._from_solver.read(8192)
        if not chunk:
            return None
        lines = (self.unfinished_line + chunk).split(b"\n")
        self.unfinished_line = lines.pop()
        self.lines_received += len(lines)
        self.flooded = (
            self.lines_received > self._lines_sent + MAX_LINES_AHEAD
            or len(self.unfinished_line) > MAX_LINE_BYTES
        )
        return None if self.flooded else lines

    def _unusual(self, line: bytes) -> str:
        answer = line.decode("utf-8", errors="replace").strip()
        if answer not in _LETTERS.values():
            if not self.odd_answers:
                self.first_odd_answer = answer
            self.odd_answers += 1
        return answer
