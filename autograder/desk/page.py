"""The desk's page: its tabs, and the panels in each."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import ipywidgets as widgets

from autograder.desk.bench import Bench
from autograder.desk.drafts import Drafts
from autograder.desk.panels.attention import Attention
from autograder.desk.panels.downloads import Downloads
from autograder.desk.panels.grading import Grading
from autograder.desk.panels.handouts import Handouts
from autograder.desk.panels.history import History
from autograder.desk.panels.live import Live
from autograder.desk.panels.new_exam import NewExam
from autograder.desk.panels.new_tp import NewTP
from autograder.desk.panels.outcome import Outcome
from autograder.desk.panels.own_tps import OwnTPs
from autograder.desk.panels.pupils import Pupils
from autograder.desk.panels.tournament import Tournament
from autograder.desk.parts import html, row, show


class Panel(Protocol):
    widget: Any


@dataclass(frozen=True)
class Tab:
    """`by_class` and `by_tp` say which menus stand above its panels."""

    title: str
    panels: Sequence[Callable[[Bench], Panel]]
    by_class: bool = True
    by_tp: bool = True


TABS = [
    Tab("Corriger", [Grading, Attention, Outcome, Downloads, History]),
    Tab("Élèves et copies", [Pupils, History]),
    Tab("Séance en direct", [Live]),
    Tab("Distribuer", [Handouts], by_class=False),
    Tab("Mes TP", [OwnTPs, NewTP], by_class=False, by_tp=False),
    Tab("Contrôle", [NewExam], by_class=False, by_tp=False),
    Tab("Tournoi", [Tournament], by_tp=False),
]


class Desk:
    """`root` holds the class folders; `drafts` is a file that lasts as long as the server."""

    def __init__(self, root: Path, drafts: Path) -> None:
        self.bench = bench = Bench(root, Drafts(drafts))
        self._bodies = {
            tab.title: widgets.VBox([panel(bench).widget for panel in tab.panels]) for tab in TABS
        }
        opened = bench.drafts.get("tab") or TABS[0].title
        self._tabs = widgets.ToggleButtons(options=list(self._bodies), value=opened)
        self._tabs.observe(lambda _: self._turn(), "value")
        heading = '<h1>Bureau du professeur</h1><p class="quiet">Vos classes sont dans « {} ».</p>'
        self.widget = bench.page
        self.widget.children = [
            html(heading, root),
            self._tabs.add_class("tabs"),
            row(bench.choice.class_menu, bench.choice.tp_menu).add_class("menus"),
            bench.problem,
            *self._bodies.values(),
            bench.banner.widget,
        ]
        self._turn()
        threading.Thread(target=bench.watch, daemon=True).start()

    def _turn(self) -> None:
        current = next(tab for tab in TABS if tab.title == self._tabs.value)
        for title, body in self._bodies.items():
            show(body, title == current.title)
        show(self.bench.choice.class_menu, current.by_class)
        show(self.bench.choice.tp_menu, current.by_tp)
        self.bench.drafts.set("tab", current.title)
        self.bench.turn()
