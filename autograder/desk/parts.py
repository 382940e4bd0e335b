"""The small widgets that panels share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any
from urllib.parse import quote

import ipywidgets as widgets
from markupsafe import Markup

from autograder.desk.wording import prose


def html(template: str = "", *values: object) -> Any:
    """`values` are escaped."""
    return widgets.HTML(Markup(template).format(*values))


def quiet(text: str) -> Markup:
    return Markup('<p class="quiet">{}</p>').format(text)


def notices(sentences: Iterable[str], role: str = "status") -> Markup:
    notice = Markup('<p class="notice" role="{}">{}</p>')
    return Markup().join(notice.format(role, prose(sentence)) for sentence in sentences)


def bullets(items: Iterable[str]) -> Markup:
    listed = Markup().join(Markup("<li>{}</li>").format(item) for item in items)
    return listed and Markup("<ul>{}</ul>").format(listed)


def link(label: str, *path: str, primary: bool = False) -> Markup:
    """To a page of the desk's server, in a new tab."""
    address = quote("/".join(["", *path]))
    template = Markup('<a class="action{}" target="_blank" href="{}">{}</a>')
    return template.format(" primary" * primary, address, label)


def box(title: str, *children: Any) -> Any:
    return widgets.VBox([html("<h2>{}</h2>", title), *children]).add_class("box")


def row(*children: Any) -> Any:
    return widgets.HBox(children)


def folded(title: str, *children: Any) -> Any:
    return widgets.Accordion([widgets.VBox(children)], titles=[title])


def button(label: str, action: Callable[[], object], primary: bool = False) -> Any:
    widget = widgets.Button(description=label, button_style="primary" if primary else "")
    widget.on_click(lambda _: action())
    return widget


def show(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


def fill(container: Any, children: Sequence[Any]) -> None:
    """Replaces a box's children. The old ones are closed, so a late click on one does nothing."""
    former, container.children = container.children, children
    for child in former:
        if child not in children:
            _close(child)


def _close(widget: Any) -> None:
    for child in getattr(widget, "children", ()):
        _close(child)
    widget.close()


class Table:
    """Rows to click on. It is one piece of HTML: a widget for each cell would take seconds."""

    def __init__(self, columns: Sequence[str], on_pick: Callable[[str], None]) -> None:
        self._head = Markup().join(Markup("<th>{}</th>").format(column) for column in columns)
        # desk.js writes the key of the row clicked in this hidden field.
        self._picked, self._html = widgets.Text(), html()
        self._picked.observe(lambda change: on_pick(change.new.partition(" ")[2]), "value")
        self.widget = widgets.VBox([self._html, self._picked]).add_class("table")

    def display(self, rows: dict[str, Sequence[str]], current: str | None) -> None:
        line = Markup('<tr data-key="{}" aria-current="{}"><td><button>{}</button></td>{}</tr>')
        body = Markup().join(
            line.format(key, str(key == current).lower(), first, _cells(others))
            for key, (first, *others) in rows.items()
        )
        self._html.value = Markup("<table><tr>{}</tr>{}</table>").format(self._head, body)


def _cells(values: Sequence[str]) -> Markup:
    return Markup().join(Markup("<td>{}</td>").format(value) for value in values)
