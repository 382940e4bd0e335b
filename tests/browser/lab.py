"""Starts our JupyterLab as a user does, and drives a notebook in it."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from autograder.tp.markers import without_own_import
from tests.support import grade_id

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Lab:
    """`address` is the one that the command printed; `home` stands for the user's own folder."""

    address: str
    folder: Path
    home: Path
    log: Path

    @property
    def root(self):
        return self.folder / "mes-tp"

    @property
    def origin(self):
        return re.match(r"http://[^/]+", self.address)[0]

    def url(self, path):
        return f"{self.origin}/{quote(path)}?{self.address.partition('?')[2]}"

    def api(self, path, method="GET"):
        request = urllib.request.Request(self.url(f"api/{path}"), method=method)
        with _DIRECT.open(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    def stop_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def user_environment(home):
    """An environment that is not activated, where Jupyter's and our settings go under `home`."""
    own = Path(sys.executable).parent
    path = os.pathsep.join(folder for folder in os.get_exec_path() if Path(folder) != own)
    return os.environ | {
        "PATH": path,
        "PYTHONUTF8": "1",
        "JUPYTER_CONFIG_DIR": str(home / "jupyter"),
        "JUPYTER_DATA_DIR": str(home / "jupyter"),
        "XDG_DATA_HOME": str(home / "data"),
    }


@contextlib.contextmanager
def running_lab(folder, *arguments):
    """Runs `dicos ARGUMENTS` in `folder`, for any command that starts JupyterLab."""
    home, log = folder / "home", folder / "lab.log"
    options = ["--sans-navigateur", "--port", str(free_port())]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "autograder", *map(str, arguments), *options],
            cwd=folder,
            env=user_environment(home),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        lab = Lab(_printed_address(process, log), folder, home, log)
        try:
            yield lab
        finally:
            lab.api("shutdown", "POST")
            process.wait(60)
    finally:
        process.kill()


def _printed_address(process, log):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        found = re.search(rb"(http://\S+token=\w+)\s", log.read_bytes())
        if found:
            return found[1].decode()
        time.sleep(0.1)
    raise AssertionError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


class Notebook:
    """An open notebook. A cell is named by its `grade_id`, or by the start of its code."""

    def __init__(self, page, lab, path):
        self.page = page
        self._cells = json.loads((lab.root / path).read_bytes())["cells"]
        page.goto(lab.url(f"lab/workspaces/{uuid.uuid4().hex}/tree/{path}"))
        self._panel = page.locator(".jp-NotebookPanel")
        # Lab drops a run asked for while the kernel starts.
        page.locator("#jp-main-statusbar").get_by_text("Python 3 | Inactif").wait_for()

    def cell(self, name):
        return self._panel.locator(".jp-Notebook .jp-Cell").nth(self._index(name))

    def output(self, name):
        return self.cell(name).locator(".jp-Cell-outputArea")

    def type(self, name, code):
        """Replaces the cell's code."""
        self.cell(name).locator(".cm-content").first.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def run(self, *names):
        """Runs these cells, in turn, and returns the last one's output."""
        for name in names:
            prompt = self.cell(name).locator(".jp-InputPrompt").first
            before = prompt.text_content()
            prompt.click()
            self.page.keyboard.press("Shift+Enter")
            self.page.wait_for_function(
                r"([prompt, before]) => /\d/.test(prompt.textContent)"
                " && prompt.textContent !== before",
                arg=[prompt.element_handle(), before],
            )
        return self.output(names[-1])

    def run_through(self, name):
        """Runs each code cell down to this one, errors or not, and returns its output."""
        cells = enumerate(self._cells[: self._index(name) + 1])
        return self.run(*(index for index, cell in cells if cell["cell_type"] == "code"))

    def _index(self, name):
        if isinstance(name, int):
            return name
        by_id = [i for i, cell in enumerate(self._cells) if grade_id(cell) == name]
        texts = (without_own_import("".join(cell["source"])) for cell in self._cells)
        by_code = [i for i, text in enumerate(texts) if text.startswith(name)]
        assert by_id or by_code, f"no cell is named {name!r}"
        return (by_id or by_code)[0]
