"""Kernels that pupils have and we do not. Each is a function from a cell's text to a `Run`."""

import functools
import json
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from tests.platforms.installations import cached, plain_environment, program, run
from tests.support import assignment

BASTHON = Path(__file__).parent / "basthon"
WIDGET = "application/vnd.jupyter.widget-view+json"
PATIENCE = 120


@dataclass(frozen=True)
class Run:
    """`error` is all that the pupil reads of an exception; `seconds` is CPU time, where known."""

    outputs: list
    error: str | None
    seconds: float | None = None

    def shown(self, kind):
        return "\n".join(output.get("data", {}).get(kind, "") for output in self.outputs)

    @property
    def html(self):
        return self.shown("text/html")

    @property
    def has_widget(self):
        return any(WIDGET in output.get("data", {}) for output in self.outputs)

    @property
    def text(self):
        return self.shown("text/plain") + "".join(o.get("text", "") for o in self.outputs)


def pupils_folder(tp, parent):
    ignored = shutil.ignore_patterns("__pycache__", ".*")
    return shutil.copytree(assignment(tp).released, parent / tp, ignore=ignored)


def _basthon_installation():
    def install(folder):
        shutil.copy(BASTHON / "package.json", folder)
        run(program("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)

    return cached("basthon", (BASTHON / "package.json").read_text(encoding="utf-8"), install)


@contextmanager
def basthon(folder):
    """Basthon's kernel, with the files of `folder` attached to the notebook."""
    attached = [path for path in folder.iterdir() if path.is_file() and path.suffix != ".ipynb"]
    command = [program("node"), BASTHON / "kernel.mjs", _basthon_installation(), *attached]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as node:

        def execute(code):
            watchdog = threading.Timer(PATIENCE, node.kill)
            watchdog.start()
            try:
                print(json.dumps(code), file=node.stdin, flush=True)
                answer = node.stdout.readline()
            finally:
                watchdog.cancel()
            assert answer, f"Basthon died or hung on:\n{code}"
            return Run(**json.loads(answer))

        try:
            yield execute
        finally:
            node.kill()


def _interpreter(version):
    command = [program("uv"), "python", "find", "--system", "--no-project", version]
    found = subprocess.run(command, capture_output=True, encoding="utf-8")
    if found.returncode == 0:
        return found.stdout.strip()
    if not shutil.which("micromamba"):
        pytest.skip(f"Python {version} is missing: run `uv python install {version}`")

    def create(folder):
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        run("micromamba", "create", *options, "--prefix", folder / "env", f"python={version}")

    prefix = cached(f"python-{version}", version, create) / "env"
    return prefix if sys.platform == "win32" else prefix / "bin" / "python"


@functools.cache
def _jupyter_python(version, requirements):
    interpreter = _interpreter(version)

    def install(folder):
        run("uv", "venv", "--no-project", "--python", interpreter, folder)
        run("uv", "pip", "install", "--compile-bytecode", "--python", folder, *requirements)

    folder = cached(f"kernel-{version}", f"{interpreter} {requirements}", install)
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


@contextmanager
def jupyter(folder, version, requirements):
    """A Jupyter kernel on that version of Python, which holds nothing of Dicos."""
    python = _jupyter_python(version, requirements)
    manager = KernelManager()
    manager._kernel_spec = KernelSpec(
        argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    )
    manager.start_kernel(cwd=folder, env=plain_environment())
    client = manager.client()

    def execute(code):
        outputs = []

        def keep(message):
            if message["msg_type"] in ("stream", "display_data", "execute_result"):
                outputs.append(message["content"])

        options = {"output_hook": keep, "allow_stdin": False, "stop_on_error": False}
        reply = client.execute_interactive(code, timeout=PATIENCE, **options)["content"]
        return Run(outputs, None if reply["status"] == "ok" else "\n".join(reply["traceback"]))

    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
