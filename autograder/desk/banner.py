"""The one place where the desk answers: progress, news, questions and errors."""

import base64
import contextlib
import uuid
from collections.abc import Callable, Iterator

import ipywidgets as widgets
from markupsafe import Markup

from autograder.desk.parts import button, fill, html, notices, row, show
from autograder.tp.errors import UserError


def explained(error: Exception) -> Markup:
    known = UserError.from_system(error) if isinstance(error, OSError) else error
    text = str(known) if isinstance(known, UserError) else f"Erreur imprévue : {error!r}"
    return notices([text], "alert")


class Banner:
    """It stays in view wherever the page is scrolled to. It is also the stages' `Progress`."""

    def __init__(self) -> None:
        self._label, self._bar, self._message = html(), widgets.IntProgress(), html()
        self._running = widgets.VBox([self._label, self._bar])
        self._close, self._offers = button("Fermer", self.clear), row()
        self._buttons = row(self._offers, self._close)
        children = [self._running, self._message.add_class("news"), self._buttons]
        self.widget = widgets.VBox(children).add_class("banner")
        self._stage = ""
        self.clear()

    def clear(self) -> None:
        self._message.value, self._close.description = "", "Fermer"
        fill(self._offers, [])
        show(self._running, False)
        show(self.widget, False)

    def say(self, message: str) -> None:
        """`message` is escaped, unless it is markup."""
        self._message.value += str(Markup('<div role="status">{}</div>').format(message))
        show(self.widget, True)

    def offer(self, label: str, action: Callable[[], object]) -> None:
        self._offers.children += (button(label, action),)

    def ask(self, question: str, yes: str, action: Callable[[], object], no: str) -> None:
        self.say(notices([question], "alert"))
        self.offer(yes, action)
        self._close.description = no

    def deliver(self, name: str, data: bytes) -> None:
        """Has the browser save a file: desk.js clicks on each new link of this kind."""
        link = Markup(
            '<a data-once="{0}" download="{1}" href="data:application/octet-stream;base64,{2}">'
            "{1}</a> est dans vos téléchargements."
        )
        self.say(link.format(uuid.uuid4().hex, name, base64.b64encode(data).decode()))

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows any error: Voilà has nowhere else to print it."""
        try:
            yield
        except Exception as error:
            self.say(explained(error))

    @contextlib.contextmanager
    def running(self, label: str) -> Iterator[None]:
        self.clear()
        self.stage(label)
        show(self._buttons, False)
        show(self._running, True)
        show(self.widget, True)
        with self.reporting():
            yield
        show(self._running, False)
        show(self._buttons, True)
        show(self.widget, bool(self._message.value))

    def stage(self, label: str, total: int | None = None) -> None:
        self._stage, self._label.value = label, Markup("{}…").format(label)
        self._bar.value, self._bar.max = 0, total or 1
        show(self._bar, total is not None)

    def advance(self) -> None:
        self._bar.value += 1
        self._label.value = Markup("{} : {} sur {}").format(
            self._stage, self._bar.value, self._bar.max
        )

    def warn(self, sentence: str) -> None:
        self.say(notices([sentence]))
