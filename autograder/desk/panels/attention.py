"""The warnings, each with what answers it."""

from collections import defaultdict
from functools import partial
from typing import Any

import ipywidgets as widgets

from autograder.classroom.alerts import MOVE
from autograder.classroom.changes import Dismiss
from autograder.classroom.results import Alert, ClassResults
from autograder.desk.bench import Bench
from autograder.desk.decisions import decide
from autograder.desk.naming import attribution
from autograder.desk.parts import box, bullets, button, fill, folded, html, quiet, row, show
from autograder.desk.wording import prose
from autograder.reports.summary import alerts_of
from autograder.tp.text import counted, listed

_MOVES_SHOWN = 3
_IF_WRONG = "Pour préciser de qui est cette copie, écrivez le nom ; sinon, cliquez sur « Vu »."


class Attention:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._list = bench, widgets.VBox()
        self._items: dict[object, Any] = {}
        self.widget = box("À regarder", self._list)
        bench.follow(self._redraw)

    def _redraw(self) -> None:
        results, items = self._bench.results, dict[object, Any]()
        if results is not None:
            names = tuple(pupil.name for pupil in results.pupils if pupil.matched)
            for group in _grouped(alerts_of(results)):
                # An item that still holds is left alone: the teacher may be typing in it.
                key = (results.classroom, results.tp, names, *group)
                items[key] = self._items.get(key) or self._item(results, group)
        self._items = items
        fill(self._list, list(items.values()))
        show(self.widget, bool(items))

    def _item(self, results: ClassResults, group: list[Alert]) -> Any:
        first = group[0]
        if first.key.startswith(MOVE):
            title = counted(len(group), "note a changé", "notes ont changé")
            moves = html("{}", bullets(alert.text for alert in group))
            few = len(group) <= _MOVES_SHOWN
            parts = [html("<b>{}</b>", title), moves] if few else [folded(title, moves)]
        else:
            subject = listed([alert.subject for alert in group])
            parts = [html("<b>{}</b>{}", subject and f"{subject}. ", prose(first.text))]
        if first.copy is not None and first.suggestion is not None:
            if any(one.id == first.copy and one.counts_for for one in results.copies):
                parts.append(html("{}", quiet(_IF_WRONG)))
            parts.append(attribution(self._bench, results, first.copy, first.suggestion))
        seen = button("Vu", partial(decide, self._bench, *(Dismiss(one.key) for one in group)))
        return row(widgets.VBox(parts), seen).add_class("item")


def _grouped(alerts: list[Alert]) -> list[list[Alert]]:
    """Questions come first. The same sentence is said once, and so are the marks that moved."""
    groups: dict[object, list[Alert]] = defaultdict(list)
    for alert in sorted(alerts, key=lambda alert: alert.suggestion is None):
        about = None if alert.suggestion is None else alert.copy
        groups[MOVE if alert.key.startswith(MOVE) else (alert.text, about)].append(alert)
    return list(groups.values())
