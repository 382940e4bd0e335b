"""What the desk's links open: a class's pages, and its Formgrader."""

import asyncio
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import AuthenticatedFileHandler, JupyterHandler
from markupsafe import Markup
from tornado import web

from autograder.desk.classes import classes_in
from autograder.errors import UserError
from autograder.formgrader.server import first_page
from autograder.grading.classroom import Classroom
from autograder.grading.reading import graded_tps


class Formgraders:
    """One `dicos formgrader` for each class: nbgrader serves one gradebook in a process.

    They belong to the server, not to the page's kernel, so reloading the desk leaves them alone.
    """

    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self._running: dict[Classroom, tuple[subprocess.Popen[bytes], Path]] = {}

    async def address(self, classroom: Classroom, tp: str) -> str:
        if classroom not in self._running or self._running[classroom][0].poll() is not None:
            self._start(classroom, tp)
        process, log = self._running[classroom]
        while process.poll() is None:
            if found := re.search(rb"(http://[^/\s]+/)\S*(\?token=\w+)\s", log.read_bytes()):
                return found[1].decode() + first_page(classroom, tp) + found[2].decode()
            await asyncio.sleep(0.1)
        raise UserError(log.read_text(encoding="utf-8", errors="replace"))

    def stop(self) -> None:
        for process, _ in self._running.values():
            process.terminate()
            process.wait()

    def _start(self, classroom: Classroom, tp: str) -> None:
        words = ["formgrader", tp, "--classe", str(classroom.root), "--sans-navigateur"]
        with tempfile.NamedTemporaryFile(dir=self._logs, delete=False) as log:
            process = subprocess.Popen(
                [sys.executable, "-X", "utf8", "-m", "autograder", *words],
                cwd=self._logs,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._running[classroom] = process, Path(log.name)


class Pages(AuthenticatedFileHandler):
    """Jupyter's `/files` gives a page an origin of its own, whose links are then refused."""

    @property
    def content_security_policy(self) -> str:
        return "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"

    def validate_absolute_path(self, root: str, absolute_path: str) -> Any:
        parts = Path(absolute_path).parts[len(Path(root).parts) :]
        known = parts and parts[0] in classes_in(Path(root))
        if not known or parts[1:2] not in [("rapports",), ("originaux",)]:
            raise web.HTTPError(404)
        return web.StaticFileHandler.validate_absolute_path(self, root, absolute_path)


class Marking(JupyterHandler):
    def initialize(self, root: Path, formgraders: Formgraders) -> None:
        self._root, self._formgraders = root, formgraders

    @web.authenticated
    async def get(self, name: str, tp: str) -> None:
        classroom = classes_in(self._root).get(name)
        if classroom is None or tp not in graded_tps(classroom):
            raise web.HTTPError(404)
        self.write('<!DOCTYPE html><html lang="fr"><title>Formgrader</title>')
        self.write('<body style="font:16px system-ui;margin:3em"><p>Ouverture de Formgrader…</p>')
        await self.flush()
        try:
            address = await self._formgraders.address(classroom, tp)
            self.write(Markup('<meta http-equiv="refresh" content="0;url={}">').format(address))
        except UserError as error:
            self.write(Markup('<p role="alert">{}</p>').format(error))


def routes(root: Path, formgraders: Formgraders) -> list[Any]:
    return [
        (r"/classes/(.*)", Pages, {"path": str(root)}),
        (r"/noter/([^/]+)/([^/]+)", Marking, {"root": root, "formgraders": formgraders}),
    ]
