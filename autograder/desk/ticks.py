"""A TP's exercises, as boxes to tick."""

from collections.abc import Collection
from typing import Any

import ipywidgets as widgets

from autograder.desk.parts import fill
from autograder.kit.exercices.tp import TP
from autograder.tp.errors import UserError


class Ticks:
    """Folded under a title that counts them. `if_some` follows that count when it is not all."""

    def __init__(self, title: str, if_some: str = "", *below: Any) -> None:
        self._title, self._if_some = title, if_some
        self._boxes: dict[str, widgets.Checkbox] = {}
        self._column = widgets.VBox()
        self.widget = widgets.Accordion([widgets.VBox([self._column, *below])], titles=[title])

    def display(self, tp: TP, ticked: Collection[str] | None = None) -> None:
        self._boxes = {}
        for name, exercise in tp.exercices.items():
            if exercise.points:
                label = f"{tp.numero(name)}. {exercise.titre}"
                value = ticked is None or name in ticked
                self._boxes[name] = widgets.Checkbox(value, description=label, indent=False)
                self._boxes[name].observe(lambda _: self._count(), "value")
        fill(self._column, list(self._boxes.values()))
        self._count()

    def selection(self) -> str:
        """As `select_exercises` reads it."""
        ticked = [name for name, box in self._boxes.items() if box.value]
        if not ticked:
            raise UserError("Cochez au moins un exercice.")
        return "tous" if len(ticked) == len(self._boxes) else ",".join(ticked)

    def _count(self) -> None:
        ticked, total = sum(box.value for box in self._boxes.values()), len(self._boxes)
        which = "tous" if ticked == total else f"{ticked} sur {total}{self._if_some}"
        self.widget.titles = [f"{self._title} : {which}"]
