"""The small widgets that the desk's steps share."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from autograder.desk.files import Upload
from autograder.errors import UserError

# Its groups are the file's label and the name suggested.
ATTRIBUTION = re.compile(r'relancez la commande avec --attribuer "([^"]*)=([^"]*)"\.')
# The stages advise commands and options; the desk has a button for each.
_REWORDINGS = {
    ATTRIBUTION.pattern: "écrivez le nom ci-dessous.",
    r"\s*Pour noter à la main\s: dicos .*": "",
    r"donnez la liste\s: dicos .*": "choisissez la liste à l’étape 2, puis corrigez de nouveau.",
    r"\s*Le rapport dit comment faire\.": "",
    r"donnez-la avec --feuille": "choisissez-la ici",
    r"relancez (la commande|«\sdicos corriger\s»)": "cliquez de nouveau sur « Corriger »",
    r"Après le signe .* de --attribuer, é": "É",
    r"Avec --noyau jupyter, l": "Pour ce TP, l",
}


def reworded(sentence: str) -> str:
    for pattern, replacement in _REWORDINGS.items():
        sentence = re.sub(pattern, replacement, sentence)
    return sentence


def html(template: str, *values: object) -> Any:
    """`values` are escaped."""
    return widgets.HTML(Markup(template).format(*values))


def notices(sentences: Iterable[str], role: str = "status") -> str:
    notice = Markup('<p class="notice" role="{}">{}</p>')
    return "".join(notice.format(role, reworded(sentence)) for sentence in sentences)


def step(title: str, *children: Any) -> Any:
    return widgets.VBox([html("<h2>{}</h2>", title), *children]).add_class("step")


def button(label: str, action: Callable[[], None], primary: bool = False) -> Any:
    widget = widgets.Button(description=label, button_style="primary" if primary else "")
    widget.on_click(lambda _: action())
    return widget


def show(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


@contextlib.contextmanager
def reporting(message: Any) -> Iterator[None]:
    """Shows any error in this HTML widget: Voilà has nowhere else to print it."""
    try:
        yield
    except Exception as error:
        known = UserError.from_system(error) if isinstance(error, OSError) else error
        text = str(known) if isinstance(known, UserError) else f"Erreur imprévue : {error!r}"
        message.value += notices([text], "alert")


class Picker:
    """A button to choose files, and the names of those chosen so far."""

    def __init__(
        self,
        label: str,
        hint: str,
        multiple: bool = False,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self.files: list[Upload] = []
        self._hint, self._on_change = hint, on_change
        self._upload = widgets.FileUpload(description=label, multiple=multiple, icon="")
        self._upload.observe(self._receive, "value")
        self._names = widgets.HTML()
        self._remove = button("Retirer", self.clear)
        self.widget = widgets.HBox([self._upload, self._names, self._remove])
        self.clear()

    def clear(self) -> None:
        self._upload.value = ()
        self._keep([])

    def _receive(self, change: Any) -> None:
        if new := [Upload(file.name, bytes(file.content)) for file in change.new]:
            earlier = self.files if self._upload.multiple else []
            self._keep(list(dict.fromkeys([*earlier, *new])))

    def _keep(self, files: list[Upload]) -> None:
        self.files = files
        names = ", ".join(file.name for file in files)
        template = "<b>{}</b>" if files else '<span class="quiet">{}</span>'
        self._names.value = Markup(template).format(names or self._hint)
        show(self._remove, bool(files))
        self._on_change()


class ProgressBar:
    """The grader's `Progress`, on the page."""

    def __init__(self) -> None:
        self._label, self._bar, self.message = widgets.HTML(), widgets.IntProgress(), widgets.HTML()
        self._running = widgets.VBox([self._label, self._bar])
        self.widget = widgets.VBox([self._running, self.message]).add_class("stays-lit")
        self._stage = ""
        show(self._running, False)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        self.message.value = ""
        self.stage("Lecture des copies")
        show(self._running, True)
        with reporting(self.message):
            yield
        show(self._running, False)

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
        self.message.value += notices([sentence])
