"""Simulated pupils' pages and a teacher's, talking to a real lesson server over the loopback."""

import contextlib
import json
import secrets
import urllib.request
from http.cookiejar import CookieJar

from autograder.classroom.folder import Classroom
from autograder.lesson.server import Lesson
from autograder.reports.jobs import set_list
from autograder.tp.catalogue import find
from autograder.tp.progress import Progress
from tests.desk.support import DIRECT, Desk, fetch, serving
from tests.support import blank_copy


class Teacher(Desk):
    """Addresses start from the lesson's page."""

    def __init__(self, pupils, teacher, room=None):
        super().__init__(teacher)
        self.pupils, self.room = pupils, room

    def page(self, path=""):
        return self.get(self.start + path)

    def press(self, gesture, **fields):
        """Whether it was accepted."""
        return "go" in self.post(f"{self.start}/gestes", geste=gesture, **fields)

    def finish(self):
        return self.post(f"{self.start}/fin")


@contextlib.contextmanager
def lesson(tp, folder, class_list=None):
    classroom = Classroom(folder.resolve())
    set_list(classroom, class_list, False, Progress())
    held = Lesson(classroom, find(tp), Progress(), "127.0.0.1", 0)
    with serving(folder.parent, ["classes", folder.name, "seance"], held) as desk:
        yield Teacher(held.addresses[0], desk.address, held.room)


class Page:
    """One browser, in which the address on the board was typed."""

    def __init__(self, address):
        self.token, self.revision, self.request = "", "", secrets.token_hex(16)
        self.open(address)

    def open(self, address):
        cookies = urllib.request.HTTPCookieProcessor(CookieJar())
        self.address = address.rpartition("/")[0]
        self._opener = urllib.request.build_opener(DIRECT, cookies)
        fetch(address, opener=self._opener)

    def call(self, method, route, body=None):
        data = None if body is None else json.dumps(body).encode()
        token = "" if route in ("lesson", "enter") else self.token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        status, reply, _ = fetch(f"{self.address}/api/{route}", data, method, headers, self._opener)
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
    return page.copy["notebook"] and "".join(page.copy["notebook"]["cells"][-1]["source"])


def entered(teacher, *names, code=""):
    page = Page(teacher.pupils)
    assert page.enter(*names, code=code) == 200
    return page


def admitted(teacher, *names):
    """A page for each of these pupils, let in by one click of the teacher's."""
    pages = [Page(teacher.pupils) for _ in names]
    assert {page.enter(name) for page, name in zip(pages, names, strict=True)} == {202}
    assert teacher.press("accepter", demandes=" ".join(page.request for page in pages))
    assert {page.enter(name) for page, name in zip(pages, names, strict=True)} == {200}
    return pages
