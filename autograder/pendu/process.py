"""A solver's process and all those that it starts."""

import contextlib
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

import psutil

from autograder.tp.errors import UserError

_KEPT_ERROR_BYTES = 8192
_INTERPRETERS = {".py": "python", ".js": "node", ".pl": "perl", ".rb": "ruby", ".sh": "sh"}


def resolve(command: Sequence[str]) -> list[str]:
    """The command with its program's full path, as a shell would find it."""
    program = shutil.which(command[0])
    if program is None:
        raise _cannot_start(command[0])
    return [program, *command[1:]]


def _cannot_start(program: str) -> UserError:
    if os.path.isfile(program):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        interpreter = _INTERPRETERS.get(Path(program).suffix.lower())
        advice = (
            f"essayez « dicos arbitre -- {interpreter} {program} »"
            if interpreter
            else "faites-le précéder de son interpréteur, ou de ./ si c’est un exécutable"
        )
        return UserError(f"Le fichier « {program} » ne se lance pas tel quel : {advice}.")
    advice = (
        "ne mettez pas toute la commande entre guillemets"
        if " " in Path(program).name
        else "vérifiez son nom, et que ce programme est installé"
    )
    return UserError(f"La commande « {program} » est introuvable : {advice}.")


class SolverProcess:
    """Its pipes are unbuffered: a thread blocked on one holds no lock that another would need."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        # With this variable, a solver that forgets to flush would pass here and hang elsewhere.
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
        # Windows would give Python's error messages a legacy code page.
        environment["PYTHONIOENCODING"] = "utf-8"
        try:
            # Windows ignores start_new_session.
            self._popen = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=0,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise _cannot_start(command[0]) from error
        assert self._popen.stdin and self._popen.stdout
        self.input = self._popen.stdin
        self.output = self._popen.stdout
        self._family: set[psutil.Process] = set()
        self._birth = 0.0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._popen.pid)
            self._family.add(root)
            self._birth = root.create_time()
        self._error_tail = b""
        self._error_reader = threading.Thread(target=self._keep_error_tail, daemon=True)
        self._error_reader.start()

    @property
    def error_output(self) -> str:
        """The end of what it wrote on its standard error."""
        return self._error_tail.decode("utf-8", errors="replace")

    def exit_code(self, patience: float = 0) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._popen.wait(patience)
        return None

    def processor_time(self) -> float:
        """The seconds of computing done so far by the processes that are still alive."""
        total = 0.0
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                times = member.cpu_times()
                total += times.user + times.system
        return total

    def note_descendants(self) -> None:
        """Remember them now: once its parent is gone, a process may be impossible to trace."""
        descendants: set[psutil.Process] = set()
        for member in sorted(self._family, key=lambda process: process.pid):
            if member not in descendants:
                with contextlib.suppress(psutil.Error):
                    descendants.update(member.children(recursive=True))
        self._family = {member for member in self._family | descendants if member.is_running()}

    def kill(self) -> None:
        """Leave no process behind, even if the solver itself has already exited."""
        killed: set[psutil.Process] = set()
        # A process may start another between the census and its own death, hence several rounds.
        for _ in range(10):
            self._family.update(self._orphans())
            self.note_descendants()
            if self._family <= killed:
                break
            for member in self._family - killed:
                with contextlib.suppress(psutil.Error):
                    member.kill()
            killed |= self._family
        self._popen.kill()
        self._popen.wait()
        self._error_reader.join(1)

    def _orphans(self) -> list[psutil.Process]:
        orphans = []
        for pid in psutil.pids():
            with contextlib.suppress(psutil.Error, OSError):
                if self._started(pid):
                    orphans.append(psutil.Process(pid))
        return orphans

    def _started(self, pid: int) -> bool:
        if sys.platform == "win32":
            # An orphan keeps its parent's id, which is not reused while we hold its handle.
            process = psutil.Process(pid)
            return 0 < self._birth <= process.create_time() and process.ppid() == self._popen.pid
        # An orphan gets a new parent but stays in the solver's session.
        return os.getsid(pid) == self._popen.pid

    def _keep_error_tail(self) -> None:
        assert self._popen.stderr
        with self._popen.stderr as errors:
            while chunk := errors.read(65536):
                self._error_tail = (self._error_tail + chunk)[-_KEPT_ERROR_BYTES:]
