"""One request, as a page's function sees it; and the table of those functions."""

import base64
import functools
import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader
from tornado.web import HTTPError

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import graded_tps, load_results
from autograder.classroom.results import ClassResults
from autograder.desk.office import Notice, Office
from autograder.reports.rendering import environment, heading
from autograder.tp.assignment import Assignment
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress

View = TypeVar("View", bound=Callable[..., Any])
# By address, then by method. A coroutine runs on the server's loop, where lessons live; any other
# function in a thread. A page gives its HTML; an action, where to go next if not back.
ROUTES: dict[str, dict[str, Callable[["Visit"], Any]]] = {}
CLASS = "/classes/{classe}"
WORK = f"{CLASS}/tp/{{tp}}"


def _route(method: str, address: str) -> Callable[[View], View]:
    def register(view: View) -> View:
        ROUTES.setdefault(address, {})[method] = view
        return view

    return register


page = functools.partial(_route, "GET")
action = functools.partial(_route, "POST")


class Missing(UserError):
    """The address names something that is not there, or no longer."""


class Elsewhere(Exception):
    """The page is at this other address."""


def url(*parts: object) -> str:
    return "".join(f"/{quote(str(part), safe='')}" for part in parts)


def class_url(classroom: Classroom, *parts: object) -> str:
    return url("classes", classroom.root.name, *parts)


def work_url(results: ClassResults, *parts: object) -> str:
    return class_url(results.classroom, "tp", results.tp, *parts)


@dataclass
class Visit(Progress):
    """`report` tells the browser how far the work has got."""

    office: Office
    names: dict[str, str] = field(default_factory=dict)
    form: dict[str, list[str]] = field(default_factory=dict)
    report: Callable[[dict[str, Any]], object] = lambda news: None
    notices: list[Notice] = field(default_factory=list)
    _done: int = 0

    def text(self, name: str) -> str:
        return self.form.get(name, [""])[-1].strip()

    def number(self, name: str, lowest: int, highest: int) -> int:
        typed = self.text(name)
        if not (typed.isdecimal() and len(typed) < 10 and lowest <= int(typed) <= highest):
            raise UserError(f"Indiquez un nombre entier, de {lowest} à {highest}.")
        return int(typed)

    def ticked(self) -> str | None:
        """The exercises, as `select_exercises` reads them; `None` if no box was touched."""
        ticked = ",".join(self.form.get("exercice", []))
        if ticked == self.text("proposes"):
            return None
        if not ticked:
            raise UserError("Cochez au moins un exercice.")
        return ticked

    @property
    def deposit(self) -> Path:
        """Where the files sent with this form are."""
        key = self.names.get("depot") or self.text("depot")
        return self.office.scratch / (key if key.isalnum() else "none")

    def files(self, name: str) -> list[Path]:
        """The files and folders given in this field, under their own names."""
        return sorted(self.deposit.glob(f"{name}/*/*"))

    @property
    def copies(self) -> list[Path]:
        """Those sent, and the folder whose path was pasted; Windows copies a path with quotes."""
        typed = self.text("chemin").strip('"')
        return self.files("copies") + ([Path(typed).expanduser()] if typed else [])

    def file(self, name: str) -> Path | None:
        return next(reversed(self.files(name)), None)

    @functools.cached_property
    def classroom(self) -> Classroom:
        name = self.names["classe"]
        if name not in self.office.classes:
            raise Missing(f"La classe « {name} » n’existe pas, ou a changé de nom.")
        return self.office.classes[name]

    @functools.cached_property
    def results(self) -> ClassResults:
        tp = self.names["tp"]
        if tp not in graded_tps(self.classroom):
            raise Missing(f"« {tp} » n’a pas de copie dans cette classe.")
        return load_results(self.classroom, tp)

    @property
    def _class_if_any(self) -> Classroom | None:
        return self.office.classes.get(self.names.get("classe") or self.text("classe"))

    def render(self, template: str, **values: Any) -> str:
        shared = {"visit": self, "office": self.office, "classroom": self._class_if_any}
        return _templates().get_template(f"{template}.html.j2").render(shared | values)

    def say(self, text: str, details: Sequence[str] = (), undo: str = "") -> None:
        self.notices.insert(0, Notice(text, "right", tuple(details), undo))

    def deliver(self, name: str, data: bytes) -> None:
        self.report({"download": name, "data": base64.b64encode(data).decode()})
        self.say(f"« {name} » est dans vos téléchargements.")

    def stage(self, label: str, total: int | None = None) -> None:
        self._done = 0
        self.report({"stage": label, "total": total})

    def advance(self) -> None:
        self._done += 1
        self.report({"done": self._done})

    def warn(self, sentence: str, remedy: Remedy | None = None) -> None:
        notice = Notice(self.worded(sentence), "partly", (), "", remedy, self._class_if_any)
        self.notices.append(notice)

    def refusal(self, error: BaseException) -> Notice:
        remedy = error.remedy if isinstance(error, UserError) else None
        text = self.worded(error)
        if isinstance(error, HTTPError):
            text = "Cette page n’existe pas, ou n’existe plus."
        elif not isinstance(error, UserError | OSError):
            logging.error("Erreur imprévue", exc_info=error)
            text = f"Dicos a rencontré une erreur imprévue ({type(error).__name__})."
        return Notice(text, "wrong", (), "", remedy, self._class_if_any)

    def worded(self, problem: object) -> str:
        """A file from the browser is cited by its name alone."""
        known = UserError.from_system(problem) if isinstance(problem, OSError) else problem
        text = str(known)
        for place in self.deposit.glob("*/*"):
            text = text.replace(f"{place}{os.sep}", "")
        return text


def title_of(tp: Assignment | ClassResults) -> str:
    if isinstance(tp, ClassResults):
        return tp.own_title or title_of(tp.assignment)
    # A TP that the teacher is still writing must not hide the others.
    try:
        return heading(tp)
    except UserError:
        return tp.name


@functools.cache
def _templates() -> Environment:
    loaders = [PackageLoader("autograder.desk"), PackageLoader("autograder.reports")]
    templates = environment().overlay(loader=ChoiceLoader(loaders))
    templates.filters = templates.filters | {"title_of": title_of}
    templates.globals = templates.globals | {f.__name__: f for f in (url, class_url, work_url)}
    return templates
