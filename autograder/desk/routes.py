"""What the desk's links open: a class's pages, its Formgrader, its lesson, and a TP to edit."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import AuthenticatedFileHandler, JupyterHandler
from markupsafe import Markup
from tornado import web

from autograder.classroom.reading import graded_tps
from autograder.desk.classes import classes_in
from autograder.desk.companions import Companions
from autograder.desk.wording import prose
from autograder.formgrader.server import first_page
from autograder.lesson.running import lessons_folder, running
from autograder.pendu.tournament.publish import PAGE
from autograder.reports.rendering import POLICY
from autograder.tp.catalogue import catalogue, own_tps
from autograder.tp.errors import UserError


class Pages(AuthenticatedFileHandler):
    """Jupyter's `/files` gives a page an origin of its own, whose links are then refused."""

    @property
    def content_security_policy(self) -> str:
        return f"{POLICY}; frame-ancestors 'none'"

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")

    def validate_absolute_path(self, root: str, absolute_path: str) -> Any:
        parts = Path(absolute_path).parts[len(Path(root).parts) :]
        known = parts and parts[0] in classes_in(Path(root))
        if not known or parts[1:2] not in [("rapports",), ("originaux",), (PAGE,)]:
            raise web.HTTPError(404)
        return web.StaticFileHandler.validate_absolute_path(self, root, absolute_path)


class _Opening(JupyterHandler):
    def initialize(self, root: Path, companions: Companions) -> None:
        self._root, self._companions = root, companions

    async def _open(
        self, title: str, folder: Path, page: str, *words: str, cwd: Path | None = None
    ) -> None:
        waiting = Markup(
            '<!DOCTYPE html><html lang="fr"><title>Dicos</title>'
            '<body style="font:16px system-ui;margin:3em"><p>Ouverture de {0}…</p>'
        )
        self.write(waiting.format(title))
        await self.flush()
        try:
            origin, token = await self._companions.address(folder, words, cwd or folder)
            address = origin + page + token
            self.write(Markup('<meta http-equiv="refresh" content="0;url={}">').format(address))
        except UserError as error:
            self.write(Markup('<p role="alert">{}</p>').format(prose(str(error))))


class Marking(_Opening):
    @web.authenticated
    async def get(self, name: str, tp: str) -> None:
        classroom = classes_in(self._root).get(name)
        if classroom is None or tp not in graded_tps(classroom):
            raise web.HTTPError(404)
        words = ("formgrader", tp, "--classe", str(classroom.root))
        await self._open("Formgrader", classroom.root, first_page(classroom, tp), *words)


class Teaching(_Opening):
    @web.authenticated
    async def get(self, name: str, tp: str) -> None:
        classroom = classes_in(self._root).get(name)
        if classroom is None or tp not in catalogue(classroom.root):
            raise web.HTTPError(404)
        if lesson := running(classroom):
            self.redirect(lesson.teacher)
            return
        words = ("seance", tp, "--classe", str(classroom.root))
        await self._open("la séance", lessons_folder(classroom), "", *words, cwd=Path.cwd())


class Editing(_Opening):
    @web.authenticated
    async def get(self, name: str) -> None:
        own = next((own for own in own_tps(self._root) if own.name == name), None)
        if own is None:
            raise web.HTTPError(404)
        page = quote(f"lab/tree/{own.written_notebook.relative_to(self._root).as_posix()}")
        await self._open("JupyterLab", self._root, page, "nouveau", name, "--ouvrir")


def routes(root: Path, home: Path, companions: Companions) -> list[Any]:
    """`root` holds the classes, and `home` the teacher's own TP."""
    return [
        (r"/classes/(.*)", Pages, {"path": str(root)}),
        (r"/noter/([^/]+)/([^/]+)", Marking, {"root": root, "companions": companions}),
        (r"/seance/([^/]+)/([^/]+)", Teaching, {"root": root, "companions": companions}),
        (r"/modifier/([^/]+)", Editing, {"root": home, "companions": companions}),
    ]
