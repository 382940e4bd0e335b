"""HTTP: who may come in, and how a page's function is run and answered."""

import asyncio
import concurrent.futures
import inspect
import json
import re
import secrets
import shutil
import threading
from collections.abc import Callable
from importlib.resources import files
from itertools import count
from typing import IO, Any

from tornado import web

from autograder.desk import pages  # noqa: F401 (fills ROUTES)
from autograder.desk.office import Office
from autograder.desk.visit import ROUTES, Elsewhere, Missing, Visit
from autograder.pendu.tournament.publish import PAGE
from autograder.reports.jobs import publish_outdated
from autograder.reports.rendering import POLICY
from autograder.tp import limits
from autograder.tp.errors import Unconfirmed, UserError

_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; script-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'"
)
_STRANGER = "Cette page est celle du professeur : ouvrez l’adresse complète que Dicos a donnée."


class _Guarded(web.RequestHandler):
    policy = _POLICY

    @property
    def office(self) -> Office:
        office: Office = self.settings["office"]
        return office

    @property
    def scripted(self) -> bool:
        """Whether desk.js sent this request, rather than a link or a bare form."""
        return "X-Desk" in self.request.headers

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", f"{self.policy}; frame-ancestors 'none'")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> Any:
        request, origin = self.request, self.request.headers.get("Origin")
        # Cookies ignore ports: each desk has its own, and it proves nothing from another page.
        cookie = f"dicos-{request.host.rpartition(':')[2]}"
        ours = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        trusted = ours and (origin or request.method == "GET")
        token = self.get_argument("jeton", self.get_cookie(cookie, "") if trusted else "")
        if (
            request.host_name not in ("127.0.0.1", "localhost")
            or origin not in (None, f"http://{request.host}")
            or not secrets.compare_digest(token.encode(), self.office.token.encode())
        ):
            raise web.HTTPError(403)
        self.set_cookie(cookie, token, httponly=True, samesite="Strict")

    def write_error(self, status_code: int, **details: Any) -> None:
        if status_code == 403:
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.finish(_STRANGER)
            return
        visit = Visit(self.office)
        error = details["exc_info"][1]
        self.set_status(404 if isinstance(error, Missing) else status_code)
        self.finish(visit.render("problem", notice=visit.refusal(error)))

    def log_exception(self, *exception: Any) -> None:
        """`Visit.refusal` logs what is a fault of ours."""


class _Page(_Guarded):
    def initialize(self, views: dict[str, Callable[[Visit], Any]]) -> None:
        self._views = views

    async def get(self, **names: str) -> None:
        visit = self._visit(names)
        # A page that follows a lesson in another tab must not take this one's answers.
        if self.request.headers.get("X-Desk") != "poll":
            visit.notices, self.office.notices = self.office.notices, []
        try:
            self.write(await self._run(visit))
        except Elsewhere as elsewhere:
            self.office.notices += visit.notices
            self.redirect(str(elsewhere))
        except (UserError, OSError) as error:
            self.set_status(404 if isinstance(error, Missing) else 409)
            self.write(visit.render("problem", notice=visit.refusal(error)))

    async def post(self, **names: str) -> None:
        """To desk.js, a line of JSON for each step of the work, so the form stays on screen."""
        visit, loop = self._visit(names), asyncio.get_running_loop()
        if self.scripted:
            self.set_header("Content-Type", "application/x-ndjson")
            visit.report = lambda news: loop.call_soon_threadsafe(self._tell, news)
        try:
            outcome = {"go": await self._run(visit) or ""}
            if visit.deposit.name not in outcome["go"]:
                shutil.rmtree(visit.deposit, ignore_errors=True)
        except Exception as error:
            visit.notices = [refusal := visit.refusal(error)]
            outcome = {"question" if isinstance(error, Unconfirmed) else "error": refusal.text}
            if self.scripted:
                outcome["html"], visit.notices = visit.render("notices"), []
        self.office.notices += visit.notices
        if self.scripted:
            await asyncio.sleep(0)
            self._tell(outcome)
        else:
            self.redirect(outcome.get("go") or self.request.headers.get("Referer", "/"), status=303)

    def _visit(self, names: dict[str, str]) -> Visit:
        if self.request.method not in self._views:
            raise web.HTTPError(404)
        return Visit(self.office, names, {n: self.get_arguments(n) for n in self.request.arguments})

    async def _run(self, visit: Visit) -> Any:
        view = self._views[str(self.request.method)]
        return await (view(visit) if inspect.iscoroutinefunction(view) else _apart(view, visit))

    def _tell(self, news: dict[str, Any]) -> None:
        self.write(json.dumps(news) + "\n")
        # The work goes on if its page is closed.
        self.flush().add_done_callback(lambda sent: sent.exception())


def _apart(view: Callable[[Visit], Any], visit: Visit) -> asyncio.Future[Any]:
    """In a thread that Ctrl+C does not wait for: every job can be interrupted."""
    outcome = concurrent.futures.Future[Any]()

    def run() -> None:
        try:
            outcome.set_result(view(visit))
        except Exception as error:
            outcome.set_exception(error)

    outcome.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


@web.stream_request_body
class _Upload(_Guarded):
    """One file, straight to the disk. Its name may be a pupil's, or a path in a dropped folder."""

    _stream: IO[bytes] | None = None

    def prepare(self) -> None:
        super().prepare()
        self.request.connection.set_max_body_size(limits.ARCHIVE_BYTES)  # type: ignore[union-attr]
        # On Windows, a colon would name a drive.
        parts = re.split(r"[/\\]", self.get_argument("nom").replace(":", "_"))
        parts = [part for part in parts if part.strip(". ")] or ["sans nom"]
        field = self.office.scratch.joinpath(*self.path_args)
        # Two groups' zips often share their name.
        places = (field.joinpath(str(rank), *parts) for rank in count(1))
        path = next(place for place in places if not place.exists())
        path.parent.mkdir(parents=True, exist_ok=True)
        self._stream = path.open("wb")

    def data_received(self, chunk: bytes) -> None:
        if self._stream:
            self._stream.write(chunk)

    def put(self, deposit: str, field: str) -> None:
        if self._stream:
            self._stream.close()


class _Asset(_Guarded):
    def get(self, name: str) -> None:
        styles = name == "page.css"
        folder = ("reports", "templates") if styles else ("desk", "static")
        self.set_header("Content-Type", f"text/{'css' if styles else 'javascript'}; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.write(files("autograder").joinpath(*folder, name).read_bytes())


class _Written(_Guarded, web.StaticFileHandler):
    """A class's static pages, brought up to date first, and its original copies."""

    policy = POLICY

    async def get(self, name: str, part: str, path: str) -> None:  # type: ignore[override]
        visit = Visit(self.office, {"classe": name})
        if path.endswith((".html", ".csv")):
            await _apart(lambda one: publish_outdated(one.classroom), visit)
        self.root = str(visit.classroom.root / part)
        await super().get(path)

    def get_content_type(self) -> str:
        # A browser would run what a pupil handed in as a page.
        own = self.path_args[1] == "originaux"
        return "application/octet-stream" if own else super().get_content_type()

    def compute_etag(self) -> None:
        """Tornado's is kept for ever, and these files change."""


def application(office: Office) -> web.Application:
    routes: list[Any] = [
        (re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", address), _Page, {"views": views})
        for address, views in ROUTES.items()
    ]
    routes += [
        (r"/depots/([0-9a-f]+)/([a-z]+)", _Upload),
        (r"/(page\.css|(?:desk|morph|files|marking|lesson)\.js)", _Asset),
        (r"/classes/([^/]+)/(rapports|originaux|feedback)/(.+)", _Written, {"path": ""}),
        (rf"/classes/([^/]+)/()({re.escape(PAGE)})", _Written, {"path": ""}),
        (".*", _Page, {"views": {}}),
    ]
    return web.Application(routes, office=office, log_function=lambda handler: None)
