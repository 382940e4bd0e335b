"""The unconfined runtime, for a TP that needs packages: a real Jupyter kernel for each copy."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from autograder.sandbox import interpreter as limits
from autograder.sandbox.interpreter import Partner, Stopped

_NEW_SERVICE = """
import json
from autograder.sandbox.guest.service import Service
ask = get_ipython().kernel.raw_input
service = Service(lambda printed: json.loads(ask(printed)), guarded=True)
"""
_DIALOGUE_SECONDS = 600


class KernelRuntime:
    """Also its own interpreter: starting one gives the same kernel a new namespace."""

    fuel_burnt = 0

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._manager: KernelManager | None = None

    def start(self) -> "KernelRuntime":
        if self._manager is None:
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            shutil.copytree(self._folder, self._scratch.name, dirs_exist_ok=True)
            # With no kernel directory, `python3` is this environment's own interpreter.
            self._manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
            quiet = subprocess.DEVNULL
            self._manager.start_kernel(cwd=self._scratch.name, stdout=quiet, stderr=quiet)
            self._client = self._manager.blocking_client()
            self._client.start_channels()
            self._client.wait_for_ready(timeout=120)
        self._execute(_NEW_SERVICE, 120, None)
        return self

    def send(self, request: str, fuel: int, partner: Partner | None = None) -> str:
        seconds = limits.WALL_SECONDS * max(1, fuel / limits.FUEL_PER_CALL)
        code = f"display({{'text/plain': service.handle({request!r})}}, raw=True)"
        return self._execute(code, _DIALOGUE_SECONDS if partner else seconds, partner)

    def reset_files(self) -> None:
        shutil.copytree(self._folder, self._scratch.name, dirs_exist_ok=True)

    def close(self) -> None:
        """The kernel serves the copy's next exercise."""

    def end_of_copy(self) -> None:
        if self._manager is not None:
            self._client.stop_channels()
            self._manager.shutdown_kernel(now=True)
            self._scratch.cleanup()
            self._manager = None

    def _execute(self, code: str, seconds: float, partner: Partner | None) -> str:
        shown = [""]

        def keep(message: dict[str, Any]) -> None:
            if message["msg_type"] == "display_data":
                shown[0] = message["content"]["data"].get("text/plain", "")

        def answer(message: dict[str, Any]) -> None:
            line = partner(message["content"]["prompt"]) if partner else None
            self._client.input(json.dumps(line))

        try:
            self._client.execute_interactive(
                code, store_history=False, timeout=seconds, output_hook=keep, stdin_hook=answer
            )
        except TimeoutError:
            self.end_of_copy()
            raise Stopped("clock") from None
        return shown[0]
