"""The pupils' side: the site's files, and each pupil's own copy. Nothing else is reachable."""

import base64
import functools
import json
import re
import secrets
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tornado import web
from tornado.iostream import StreamClosedError

from autograder.distribution.site.served import Handout, LessonSite
from autograder.intake.names import name_key
from autograder.lesson.door import Door
from autograder.lesson.refusal import SAVE_BYTES, Rate, Refusal, malformed
from autograder.lesson.roll import Pupil
from autograder.lesson.room import Room, Team, elsewhere, not_open
from autograder.lesson.saves import Save
from autograder.reports.rendering import heading
from autograder.tp.notebook import Unreadable

_CHUNK = 2**18
_TOO_FAST = "Trop de demandes à la fois : la page va réessayer."
_ID = re.compile(r"[0-9a-f]{8,64}")

Reply = dict[str, Any] | None


class PupilApi:
    """Each route gets a token (at the door, the board's pass), the body and the address."""

    def __init__(self, room: Room, door: Door, handouts: Mapping[str, Handout]) -> None:
        self._room, self._door, self._handouts = room, door, handouts
        # A whole room may come through one address.
        self._by_address = Rate(1000, 10, _TOO_FAST)
        self._by_team = Rate(50, 10, _TOO_FAST)
        self._refused = Rate(5, 60, _TOO_FAST)
        self._guesses = Rate(40, 60, "Trop d’adresses fausses : attendez une minute.")

    def pass_for(self, code: str, address: str) -> str:
        """Empty, unless `code` is the one written on the board."""
        self._guesses.check(address)
        if secrets.compare_digest(code.upper(), self._room.board_code):
            return self._room.board_pass
        self._guesses.count(address)
        return ""

    def lesson(self, token: str, body: dict[str, Any], address: str) -> Reply:
        self._by_address.count(address)
        room, roll = self._room, self._room.roll
        assignment, test = next(iter(room.versions.values())), room.schedule.timed
        pupils = [
            {"id": p.id, "name": p.name, "taken": roll.is_taken(p)} for p in roll.pupils.values()
        ]
        return {
            "id": room.id,
            "title": assignment.tp.titre if test else heading(assignment),
            "notebook": f"{assignment.name}.ipynb",
            "test": test,
            "partners": not test,
            "codes": roll.codes_required or test,
            "pupils": pupils if self._is_pass(token) else None,
            "free_names": not roll.listed,
        }

    def enter(self, token: str, body: dict[str, Any], address: str) -> Reply:
        self._by_address.count(address)
        if not self._is_pass(token):
            raise Refusal(403, "board", "Il manque le code écrit au tableau.")
        claims = [self._claim(one) for one in _field(body, "pupils", list)[:3]]
        most = 1 if self._room.schedule.timed else 2
        if (
            not 1
            <= len({pupil.id or name_key(pupil.name) for pupil, _ in claims})
            == len(claims)
            <= most
        ):
            raise malformed()
        return self._door.knock(_identifier(body, "request"), claims, address)

    def copy(self, token: str, body: dict[str, Any], address: str) -> Reply:
        team = self._team(token, address)
        if self._room.schedule.phase(team.pupils[0].id, time.time()) != "open":
            raise not_open()
        latest, handout = team.saves.latest, self._handouts[team.version]
        news, team.news = team.news, ""
        return {
            "key": team.key,
            "restarts": team.restarts,
            "news": news,
            "names": team.names,
            "revision": latest.revision if latest else "",
            "notebook": latest.notebook if latest else None,
            "statement": handout.statement,
            "files": {n: base64.b64encode(data).decode() for n, data in handout.files.items()},
        }

    def save(self, token: str, body: dict[str, Any], address: str) -> Reply:
        team, holds = self._room.bearer(token)
        team = team if team and not holds else self._team(token, address)
        if not holds:
            self._refused.count(team.key)
        try:
            save = Save.of(_field(body, "notebook", dict), _identifier(body, "revision"))
        except (Unreadable, RecursionError) as error:
            raise Refusal(400, "notebook", "Ce notebook ne peut pas être enregistré.") from error
        self._room.store(team, save, _field(body, "after", list), holds)
        return self._state(team)

    def state(self, token: str, body: dict[str, Any], address: str) -> Reply:
        team = self._team(token, address)
        team.cell = body["cell"][:100] if isinstance(body.get("cell"), str) else None
        if "help" in body and bool(body["help"]) != bool(team.help_since):
            team.help_since = time.time() if body["help"] else None
            self._room.save()
        return self._state(team)

    def leave(self, token: str, body: dict[str, Any], address: str) -> Reply:
        self._room.leave(self._team(token, address))
        return {}

    def _team(self, token: str, address: str) -> Team:
        team, holds = self._room.bearer(token)
        if team is None or not holds:
            self._by_address.count(address)
            raise elsewhere()
        self._by_team.count(team.key)
        team.seen_at = time.time()
        return team

    def _is_pass(self, token: str) -> bool:
        expected = self._room.board_pass.encode()
        return secrets.compare_digest(token.encode(errors="replace"), expected)

    def _claim(self, claim: object) -> tuple[Pupil, str]:
        if not isinstance(claim, dict):
            raise malformed()
        roll, code = self._room.roll, str(claim.get("code") or "")
        listed = roll.pupils.get(str(claim.get("id")))
        return listed or roll.named(str(claim.get("name") or "")[:1000]), code

    def _state(self, team: Team) -> Reply:
        schedule, pupil, now = self._room.schedule, team.pupils[0].id, time.time()
        return {
            "phase": schedule.phase(pupil, now),
            "seconds_left": schedule.seconds_left(pupil, now),
            "help": team.help_since is not None,
            "revision": team.saves.latest.revision if team.saves.latest else "",
        }


def _field(body: dict[str, Any], name: str, kind: type) -> Any:
    if not isinstance(body.get(name), kind):
        raise malformed()
    return body[name]


def _identifier(body: dict[str, Any], name: str) -> str:
    if not _ID.fullmatch(text := _field(body, name, str)):
        raise malformed()
    return str(text)


class _Quiet(web.RequestHandler):
    @property
    def cookie(self) -> str:
        return f"salle-{self.request.host.partition(':')[2]}"

    def set_default_headers(self) -> None:
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def write_error(self, status_code: int, **details: Any) -> None:
        self.finish({"error": "unknown", "message": "Il n’y a rien à cette adresse."})


class _Api(_Quiet):
    def initialize(self, **methods: Callable[[str, dict[str, Any], str], Reply]) -> None:
        self._methods = methods

    def get(self) -> None:
        method = self._methods.get(str(self.request.method))
        if method is None:
            raise web.HTTPError(405)
        token = self.request.headers.get("Authorization", "").removeprefix("Bearer ")
        token = token or self.get_cookie(self.cookie, "")
        try:
            reply = method(token, self._body(), str(self.request.remote_ip))
        except Refusal as refusal:
            self.set_status(refusal.status)
            reply = {"error": refusal.kind, "message": str(refusal)}
        except OSError:
            self.set_status(503)
            reply = {"error": "disk", "message": "Le disque de votre professeur refuse d’écrire."}
        if reply is None:
            self.set_status(202)
        waiting = {"message": "Votre professeur doit accepter cette demande."}
        self.finish(waiting if reply is None else reply)

    post = put = get

    def _body(self) -> dict[str, Any]:
        if len(self.request.body) > SAVE_BYTES:
            message = "Votre notebook dépasse 5 Mo : retirez une image ou une très longue cellule."
            raise Refusal(413, "size", message)
        try:
            body = json.loads(self.request.body or b"{}")
        except (ValueError, RecursionError) as error:
            raise malformed() from error
        if not isinstance(body, dict):
            raise malformed()
        return body


class _Board(_Quiet):
    """The address on the board. Without its code, the page that opens asks for it."""

    def initialize(self, api: PupilApi, entry: str) -> None:
        self._api, self._entry = api, entry

    def get(self, code: str) -> None:
        try:
            given = self._api.pass_for(code, str(self.request.remote_ip)) if code else ""
        except Refusal as refusal:
            self.set_status(refusal.status)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(str(refusal))
            return
        if given:
            self.set_cookie(self.cookie, given, httponly=True, samesite="Lax")
        self.redirect(self._entry)


class _Site(_Quiet):
    def initialize(self, site: LessonSite) -> None:
        self._site = site

    async def get(self, path: str) -> None:
        file = self._site.files.get(path)
        if file is None:
            raise web.HTTPError(404)
        gzipped = (
            file.gzipped if "gzip" in self.request.headers.get("Accept-Encoding", "") else None
        )
        data = _contents(gzipped or file.path)
        self.set_header("Content-Type", file.content_type)
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        self.set_header("Content-Length", len(data))
        if gzipped:
            self.set_header("Content-Encoding", "gzip")
        try:
            # In pieces, or forty pupils would each hold a copy of Python in our memory.
            for start in range(0, len(data), _CHUNK):
                self.write(data[start : start + _CHUNK])
                await self.flush()
        except StreamClosedError:
            return


_contents = functools.cache(Path.read_bytes)


def pupil_application(api: PupilApi, site: LessonSite) -> web.Application:
    routes: list[Any] = [
        ("/api/lesson", _Api, {"GET": api.lesson}),
        ("/api/enter", _Api, {"POST": api.enter}),
        ("/api/copy", _Api, {"GET": api.copy, "PUT": api.save}),
        ("/api/state", _Api, {"POST": api.state}),
        ("/api/leave", _Api, {"POST": api.leave}),
        ("/([A-Za-z0-9]*)/?", _Board, {"api": api, "entry": site.entry}),
        ("(.*)", _Site, {"site": site}),
    ]
    return web.Application(routes, compress_response=True, log_function=lambda handler: None)
