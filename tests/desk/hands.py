"""Drives the desk's widgets without a browser. Only what is shown can be used."""

import datetime

import ipywidgets as widgets
from bs4 import BeautifulSoup
from traitlets import Bunch

from autograder.desk.page import Desk


def plain(text):
    return " ".join(text.split())


class Hands:
    def __init__(self, root):
        self.desk = Desk(root, root / "brouillons.json")

    def shown(self, kind, widget=None):
        widget = widget or self.desk.widget
        if widget.layout.display == "none":
            return []
        below = [
            one for child in getattr(widget, "children", ()) for one in self.shown(kind, child)
        ]
        return [widget, *below] if isinstance(widget, kind) else below

    def find(self, kind, label):
        return next(one for one in self.shown(kind) if plain(one.description).startswith(label))

    def soup(self, widget=None):
        pieces = [one.value for one in self.shown(widgets.HTML, widget)]
        return BeautifulSoup(" ".join(pieces), "html.parser")

    @property
    def text(self):
        return plain(self.soup().get_text())

    @property
    def answer(self):
        return plain(self.soup(self.desk.bench.banner.widget).get_text())

    def click(self, label):
        self.find(widgets.Button, label).click()
        assert "Erreur imprévue" not in self.text

    def open(self, tab):
        self.shown(widgets.ToggleButtons)[0].value = tab

    def set(self, label, value):
        self.find((widgets.Text, widgets.Dropdown, widgets.Checkbox), label).value = value

    def option(self, start):
        for radio in self.shown(widgets.RadioButtons):
            labels = [one if isinstance(one, str) else one[0] for one in radio.options]
            if found := [label for label in labels if label.startswith(start)]:
                radio.label = found[0]

    def give(self, label, files):
        now = datetime.datetime.now(datetime.UTC)
        self.find(widgets.FileUpload, label).value = [
            Bunch(name=name, content=data, last_modified=now, size=0, type="")
            for name, data in files.items()
        ]

    def rows(self):
        return {
            line["data-key"]: [plain(cell.get_text()) for cell in line("td")]
            for line in self.soup().select("tr[data-key]")
        }

    def marks(self):
        return {name: mark.split(" ")[0] for name, mark, _ in self.rows().values()}

    def pick(self, text):
        key = next(key for key, cells in self.rows().items() if text in " ".join(cells))
        table = next(box for box in self.shown(widgets.VBox) if "table" in box._dom_classes)
        table.children[1].value = f"{datetime.datetime.now().isoformat()} {key}"
