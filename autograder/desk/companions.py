"""The servers that the desk's links open: Formgrader, a lesson, and the editor of a TP."""

import asyncio
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.tp.errors import UserError

_ADDRESS = re.compile(rb"(http://[^/\s]+/)\S*(\?(?:token|jeton)=[\w-]+)\s")


class Companions:
    """Each is a `dicos` command: nbgrader serves one gradebook in a process.

    They belong to the server, not to the page's kernel, so reloading the desk leaves them alone.
    """

    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self._running: dict[Path, tuple[subprocess.Popen[bytes], Path]] = {}

    async def address(self, folder: Path, words: tuple[str, ...], cwd: Path) -> tuple[str, str]:
        """The origin and the token of the one that serves `folder`; `words` start it if need be."""
        if folder not in self._running or self._running[folder][0].poll() is not None:
            self._start(folder, words, cwd)
        process, log = self._running[folder]
        while process.poll() is None:
            if found := _ADDRESS.search(log.read_bytes()):
                return found[1].decode(), found[2].decode()
            await asyncio.sleep(0.1)
        raise UserError(log.read_text(encoding="utf-8", errors="replace"))

    def stop(self) -> None:
        for process, _ in self._running.values():
            process.terminate()
            process.wait()

    def _start(self, folder: Path, words: tuple[str, ...], cwd: Path) -> None:
        with tempfile.NamedTemporaryFile(dir=self._logs, delete=False) as log:
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-X",
                    "utf8",
                    "-m",
                    "autograder",
                    *words,
                    "--sans-navigateur",
                ],
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._running[folder] = process, Path(log.name)
