"""The pupils' side: the site's files, and each pupil's own copy. Nothing else is reachable."""

import gzip
import json
import mimetypes
import re
import time
from collections.abc import Mapping
from typing import Any

from tornado import web

from autograder.distribution.site.retouching import PAGE
from autograder.lesson.door import Door
from autograder.lesson.refusal import SAVE_BYTES, Refusal, elsewhere, malformed, not_open
from autograder.lesson.room import Team
from autograder.lesson.saves import Save
from autograder.reports.rendering import heading
from autograder.tp.notebook import Unreadable
from autograder.tp.storage import digest

_ID = re.compile(r"[0-9a-f]{8,64}")
# A table of its own: the module's reads Windows' registry, where .js is often text/plain.
_TYPES = mimetypes.MimeTypes()


class _Route(web.RequestHandler):
    """Takes and gives JSON, refusals included."""

    def initialize(self, door: Door) -> None:
        self.door, self.room, self.address = door, door.room, str(self.request.remote_ip)
        self.token = self.request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.cookie = f"salle-{self.request.host.partition(':')[2]}"

    def set_default_headers(self) -> None:
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def field(self, name: str, kind: type) -> Any:
        """The only texts that a page must send are identifiers."""
        value = self.body.get(name)
        if not isinstance(value, kind) or (isinstance(value, str) and not _ID.fullmatch(value)):
            raise malformed()
        return value

    def prepare(self) -> None:
        if len(self.request.body) > SAVE_BYTES:
            message = "Votre notebook dépasse 5 Mo : retirez une image ou une très longue cellule."
            raise Refusal(413, "size", message)
        try:
            self.body = dict(**json.loads(self.request.body or b"{}"))
        except (ValueError, TypeError, RecursionError) as error:
            raise malformed() from error

    def team(self) -> Team:
        team, holds = self.room.bearer(self.token)
        if team is None or not holds:
            self.door.rates.anonymous.count(self.address)
            raise elsewhere()
        self.door.rates.team.count(team.key)
        team.seen_at = time.time()
        return team

    def past_the_board(self) -> bool:
        self.door.rates.anonymous.count(self.address)
        return self.door.is_pass(self.get_cookie(self.cookie, ""))

    def write_state(self, team: Team) -> None:
        schedule, pupil, now = self.room.schedule, team.pupils[0].id, time.time()
        phase, left = schedule.phase(pupil, now), schedule.seconds_left(pupil, now)
        helped, revision = team.help_since is not None, team.saves.revision
        self.write({"phase": phase, "seconds_left": left, "help": helped, "revision": revision})

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details["exc_info"][1]
        if isinstance(error, OSError):
            error = Refusal(503, "disk", "Le disque de votre professeur refuse d’écrire.")
        elif not isinstance(error, Refusal):
            error = Refusal(status_code, "unknown", "Il n’y a rien à cette adresse.")
        self.set_status(error.status)
        self.finish({"error": error.kind, "message": str(error)})

    def log_exception(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        if not isinstance(error, Refusal | OSError):
            super().log_exception(kind, error, trace)


class _Lesson(_Route):
    def get(self) -> None:
        roll, tp, test = self.room.roll, self.room.tp, self.room.schedule.timed
        pupils = [vars(one) | {"taken": roll.is_taken(one)} for one in roll.pupils.values()]
        lesson = {
            "id": self.room.id,
            "title": tp.tp.titre if test else heading(tp),
            "notebook": f"{tp.name}.ipynb",
            "partners": not test,
            "codes": roll.codes_required or test,
            "pupils": pupils if self.past_the_board() else None,
            "free_names": not roll.listed,
        }
        self.write(lesson)


class _Enter(_Route):
    def post(self) -> None:
        if not self.past_the_board():
            raise Refusal(403, "board", "Il manque le code écrit au tableau.")
        claims, most = self.field("pupils", list), 1 if self.room.schedule.timed else 2
        if not (0 < len(claims) <= most and all(isinstance(one, dict) for one in claims)):
            raise malformed()
        welcome = self.door.knock(self.field("request", str), claims, self.address)
        self.set_status(200 if welcome else 202)
        self.write(welcome or {"message": "Votre professeur doit accepter cette demande."})


class _Copy(_Route):
    def get(self) -> None:
        team = self.team()
        if self.room.schedule.phase(team.pupils[0].id, time.time()) != "open":
            raise not_open()
        latest, news, team.news = team.saves.latest, team.news, ""
        copy = {
            "key": team.key,
            "restarts": team.restarts,
            "news": news,
            "names": team.names,
            "revision": team.saves.revision,
            "notebook": latest.notebook if latest else None,
        }
        self.write(copy | self.settings["handouts"][team.version])

    def put(self) -> None:
        team, holds = self.room.bearer(self.token)
        if team and not holds:
            self.door.rates.refused.count(team.key)
        else:
            team = self.team()
        try:
            save = Save.of(self.field("notebook", dict), self.field("revision", str))
        except (Unreadable, RecursionError) as error:
            raise Refusal(400, "notebook", "Ce notebook ne peut pas être enregistré.") from error
        self.room.store(team, save, self.field("after", list), holds)
        self.write_state(team)


class _State(_Route):
    def post(self) -> None:
        team, wanted = self.team(), self.body.get("help")
        team.cell = str(self.body.get("cell") or "")[:100]
        if wanted is not None and bool(wanted) != bool(team.help_since):
            team.help_since = time.time() if wanted else None
            self.room.save()
        self.write_state(team)


class _Leave(_Route):
    def post(self) -> None:
        self.room.leave(self.team())
        self.write({})


class _Board(_Route):
    """The address on the board. Without its code, the page that opens asks for it."""

    def get(self, code: str) -> None:
        if code and self.door.is_on_the_board(code, self.address):
            self.set_cookie(self.cookie, self.room.board_pass, httponly=True, samesite="Lax")
        self.redirect(f"{self.settings['root']}{PAGE}")

    def write_error(self, status_code: int, **details: Any) -> None:
        self.set_status(429)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish("Trop d’adresses fausses : attendez une minute.")


class _Site(_Route):
    def get(self, path: str) -> None:
        if (data := self.settings["site"].get(path)) is None:
            raise web.HTTPError(404)
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
        else:
            data = gzip.decompress(data)
        self.set_header("Content-Type", _TYPES.guess_type(path)[0] or "application/octet-stream")
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        self.set_header("Content-Length", len(data))
        # Sent apart from its headers, the file is not copied: forty pupils ask for it at once.
        self.flush()
        self.write(data)


def site_root(shell: Mapping[str, bytes]) -> str:
    """A path's content never changes, so browsers may keep it for ever."""
    return f"/s/{digest(b''.join(shell.values()))}/"


def pupil_application(
    door: Door, handouts: Mapping[str, dict[str, Any]], shell: Mapping[str, bytes]
) -> web.Application:
    root = site_root(shell)
    routes = {
        "/api/lesson": _Lesson,
        "/api/enter": _Enter,
        "/api/copy": _Copy,
        "/api/state": _State,
        "/api/leave": _Leave,
        "/([A-Za-z0-9]*)/?": _Board,
        f"(?:{root})?(.*)": _Site,
    }
    return web.Application(
        [(address, route, {"door": door}) for address, route in routes.items()],
        handouts=handouts,
        root=root,
        site=shell,
        compress_response=True,
        log_function=lambda handler: None,
    )
