"""A real desk in a thread, and requests to it over the loopback."""

import contextlib
import json
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import Future
from urllib.parse import urlencode, urlsplit

import pytest

from autograder.desk.server import serve
from tests.grading.support import TP2
from tests.support import assignment

WRITTEN = next(cell.exercise for cell in assignment(TP2).cells if cell.role == "written")
PRINTS = "def signature(mot):\n    print({l: mot.count(l) for l in mot})"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgZGIGAAAOAAfXb+R4AAAAAElFTkSuQmCC"
)
DIRECT = urllib.request.ProxyHandler({})
_OPENER = urllib.request.build_opener(DIRECT)


@pytest.fixture(autouse=True, scope="module")
def own_settings(tmp_path_factory):
    """The desk notes its address among the user's settings."""
    folder = tmp_path_factory.mktemp("settings")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder))
        yield


def fetch(url, data=None, method=None, headers=None, opener=_OPENER):
    request = urllib.request.Request(url, data, headers or {}, method=method)
    try:
        reply = opener.open(request, timeout=300)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read(), reply.headers


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "still waiting"
        time.sleep(0.2)
    return result


class Desk:
    """`address` is the one that the command prints."""

    def __init__(self, address):
        parts = urlsplit(address)
        self.address, self.start, self.origin = address, parts.path, f"http://{parts.netloc}"
        self.token = parts.query.removeprefix("jeton=")
        self.cookie = {"Cookie": f"dicos-{parts.port}={self.token}"}

    def url(self, path):
        return f"{self.origin}{path}{'&' if '?' in path else '?'}jeton={self.token}"

    def get(self, path, status=200):
        answer, body, _ = fetch(self.origin + path, headers=self.cookie)
        assert answer == status, body.decode()
        return body.decode().replace("\u00a0", " ")

    def post(self, path, **fields):
        """As the page's script does; gives the last thing said."""
        form = urlencode(fields, doseq=True).encode()
        _, body, _ = fetch(self.url(path), form, headers={"X-Desk": "form"})
        return json.loads(body.splitlines()[-1])


@contextlib.contextmanager
def serving(root, page=(), lesson=None):
    ready = Future()

    def run():
        try:
            serve(root, page, None, ready.set_result, lesson)
        except Exception as error:
            ready.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    desk = Desk(ready.result())
    try:
        yield desk
    finally:
        with contextlib.suppress(OSError):
            desk.post("/arret")
        thread.join(60)
