"""Simulated pupils' pages and a teacher's, talking to a real lesson server over the loopback."""

import asyncio
import contextlib
import json
import secrets
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from concurrent.futures import Future

from autograder.lesson.server import opened, serve
from tests.support import blank_copy

_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url, data=None, method=None, headers=None):
    request = urllib.request.Request(url, data, headers or {}, method=method)
    try:
        reply = _OPENER.open(request, timeout=60)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read(), reply.headers


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "still waiting"
        time.sleep(0.4)
    return result


class Silent:
    def stage(self, label, total=None): ...

    def advance(self): ...

    def warn(self, sentence): ...


class Teacher:
    def __init__(self, pupils, teacher, room=None):
        self.pupils, self.room = pupils, room
        self.root, _, self.token = teacher.partition("/?jeton=")

    def page(self, path="/"):
        status, body, _ = fetch(f"{self.root}{path}?jeton={self.token}")
        assert status == 200, body
        return body.decode().replace("\u00a0", " ")

    def press(self, action, **fields):
        form = urllib.parse.urlencode({"jeton": self.token, "action": action, **fields})
        return fetch(f"{self.root}/action", form.encode())[0]

    def finish(self):
        assert self.press("finish") == 200
        until(lambda: "Corriger de nouveau" in self.page() or 'p class="card wrong' in self.page())


@contextlib.contextmanager
def lesson(tp, classroom, class_list=None):
    ready = Future()

    def run():
        try:
            with opened(tp, classroom, class_list, False, Silent()) as prepared:

                def announce(pupils, teacher):
                    ready.set_result(Teacher(pupils, teacher, prepared.closing.room))

                asyncio.run(serve(prepared, "127.0.0.1", 0, announce))
        except Exception as error:
            ready.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    teacher = ready.result()
    try:
        yield teacher
    finally:
        if thread.is_alive():
            with contextlib.suppress(OSError):
                teacher.press("stop")
        thread.join(30)


class Page:
    """One browser."""

    def __init__(self, address):
        self.address, self.token, self.revision = address, "", ""
        self.request = secrets.token_hex(16)

    def call(self, method, route, body=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}"}
        status, reply, _ = fetch(f"{self.address}/api/{route}", data, method, headers)
        return status, json.loads(reply)

    def enter(self, *names, code=""):
        ids = {one["name"]: one["id"] for one in self.call("GET", "lesson")[1]["pupils"]}
        claims = [{"id": ids[n]} if n in ids else {"name": n} for n in names]
        claims[0]["code"] = code
        status, reply = self.call("POST", "enter", {"pupils": claims, "request": self.request})
        if status == 200:
            self.token, self.request = reply["token"], secrets.token_hex(16)
            self.codes = {one["name"]: one["code"] for one in reply["codes"]}
            self.load()
        return status

    def load(self):
        status, self.copy = self.call("GET", "copy")
        self.revision = self.copy.get("revision", "")
        return status

    def save(self, notebook):
        revision = secrets.token_hex(8)
        body = {"revision": revision, "after": [self.revision], "notebook": notebook}
        status, _ = self.call("PUT", "copy", body)
        self.revision = revision if status == 200 else self.revision
        return status

    def state(self, **body):
        return self.call("POST", "state", {"cell": None, **body})[1]


def work(text):
    notebook = blank_copy("tp2_scrabble")
    notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": text})
    return notebook


def last_cell(page):
    page.load()
    return page.copy["notebook"] and page.copy["notebook"]["cells"][-1]["source"]


def entered(teacher, *names, code=""):
    page = Page(teacher.pupils)
    assert page.enter(*names, code=code) == 200
    return page
