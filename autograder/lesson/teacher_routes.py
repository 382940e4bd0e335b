"""The teacher's side, on the loopback alone and behind a token."""

import datetime
import re
import secrets
import time
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader
from tornado import web

from autograder.authoring.bank.exam.plan import USUAL_MINUTES
from autograder.lesson.actions import Actions
from autograder.lesson.overview import Overview, row_of
from autograder.lesson.watch import Watch
from autograder.reports.anonymity import Mask, name_words
from autograder.reports.publish import publish_outdated
from autograder.reports.rendering import POLICY, environment
from autograder.tp.assignment import Assignment
from autograder.tp.cell import NAME_CELL
from autograder.tp.errors import UserError

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'"
)
# With nobody in by then, something is probably in the way.
_SECONDS_BEFORE_WORRY = 90


@dataclass
class Console:
    """`addresses` are those that pupils may type, the likeliest first."""

    actions: Actions
    watch: Watch
    addresses: list[str]
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    started_at: float = field(default_factory=time.time)

    def __post_init__(self) -> None:
        loaders = [PackageLoader("autograder.lesson"), PackageLoader("autograder.reports")]
        self._pages = environment().overlay(loader=ChoiceLoader(loaders))

    def render(self, page: str, **values: Any) -> str:
        room, now = self.actions.room, time.time()
        overview, assignment = Overview(room, self.watch), next(iter(room.versions.values()))
        alone = not any(team.seen_at for team in room.teams.values())
        return self._pages.get_template(f"{page}.html.j2").render(
            values,
            console=self,
            room=room,
            assignment=assignment,
            overview=overview,
            closing=self.actions.closing,
            demands=self.actions.door.waiting,
            now=now,
            alone=alone,
            worried=alone and now - self.started_at > _SECONDS_BEFORE_WORRY,
            clock=_clock,
            minutes=_announced_minutes(assignment),
            mask=Mask(name_words(pupil.name for pupil in room.roll.ever.values()), ""),
        )


def _announced_minutes(assignment: Assignment) -> int:
    """How long a test lasts, as its first cell tells pupils."""
    found = re.search(r"(\d+)\sminutes", assignment.statement[0].text)
    return int(found[1]) if found else USUAL_MINUTES


def _clock(moment: float) -> str:
    when = datetime.datetime.fromtimestamp(moment)
    day = "" if when.date() == datetime.date.today() else f"le {when:%d/%m} à "
    return f"{day}{when.hour} h {when:%M}".replace(" h ", "\u00a0h\u00a0")


class _Guarded(web.RequestHandler):
    policy = _POLICY

    @property
    def console(self) -> Console:
        console: Console = self.settings["console"]
        return console

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", f"{self.policy}; frame-ancestors 'none'")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        # Cookies ignore ports, so each lesson has its own; and one is never enough to act.
        cookie = f"dicos-seance-{self.request.host.rpartition(':')[2]}"
        remembered = self.get_cookie(cookie, "") if self.request.method == "GET" else ""
        token = self.get_argument("jeton", remembered)
        if not secrets.compare_digest(token.encode(), self.console.token.encode()):
            raise web.HTTPError(403)
        self.set_cookie(cookie, token, httponly=True, samesite="Strict")

    def write_error(self, status_code: int, **details: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(
            "Cette page est celle du professeur : ouvrez l’adresse complète que Dicos a donnée."
            if status_code == 403
            else "Cette page n’existe pas, ou n’existe plus."
        )


class _Page(_Guarded):
    def initialize(self, page: str) -> None:
        self._page = page

    def get(self) -> None:
        self.finish(self.console.render(self._page))


class _Copy(_Guarded):
    def get(self, key: str, save: str | None) -> None:
        room = self.console.actions.room
        if key not in room.teams:
            raise web.HTTPError(404)
        team = room.teams[key]
        kept = next((one for one in team.saves.kept if one.path.name == save), None)
        if save and kept is None:
            raise web.HTTPError(404)
        shown = kept.read() if kept else team.saves.latest
        supplied = {cell.released_text.strip() for cell in room.versions[team.version].statement}
        row = row_of(room, self.console.watch, team)
        answers = [] if kept else [box.standing.answer.text for box in row.boxes if box.standing]
        cells = [
            cell
            for cell in (shown.cells if shown else ())
            if cell.text.strip() not in supplied and cell.grade_id != NAME_CELL
            if cell.text.strip() and not any(cell.text.strip() in text for text in answers)
        ]
        self.finish(self.console.render("copy", row=row, kept=kept, cells=cells))


class _Action(_Guarded):
    def post(self) -> None:
        form = {name: self.get_body_argument(name) for name in self.request.body_arguments}
        try:
            self.console.actions.do(form)
        except KeyError:
            raise web.HTTPError(404) from None
        except (UserError, OSError) as error:
            self.set_status(400)
            self.finish(str(UserError.from_system(error) if isinstance(error, OSError) else error))


class _Script(_Guarded):
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.finish(files("autograder.lesson").joinpath("templates/live.js").read_bytes())


class _Report(_Guarded, web.StaticFileHandler):
    policy = POLICY

    def prepare(self) -> None:
        super().prepare()
        closing = self.console.actions.closing
        if self.request.path.endswith(".html") and closing.results and not closing.doing:
            publish_outdated(closing.classroom)


def teacher_application(console: Console) -> web.Application:
    root = console.actions.closing.classroom.root
    routes: list[Any] = [
        ("/", _Page, {"page": "teacher"}),
        ("/projection", _Page, {"page": "projection"}),
        ("/codes", _Page, {"page": "codes"}),
        (r"/copie/([\w-]+)(?:/([\w.-]+))?", _Copy),
        ("/action", _Action),
        ("/live.js", _Script),
        ("/rapports/(.+)", _Report, {"path": str(root / "rapports")}),
        ("/feedback/(.+)", _Report, {"path": str(root / "feedback")}),
    ]
    return web.Application(routes, console=console, log_function=lambda handler: None)
