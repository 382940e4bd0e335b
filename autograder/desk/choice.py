"""The desk's first step: which class, which TP, which exercises."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets as widgets

from autograder.course.assignment import load_assignment
from autograder.course.catalogue import catalogue
from autograder.course.source import read_source
from autograder.desk.classes import classes_in, new_class
from autograder.desk.parts import notices, reporting, show, step
from autograder.errors import UserError
from autograder.grading.classroom import Classroom, Record
from autograder.grading.run import UNCONFINED

_NEW = ""


class Choice:
    def __init__(self, root: Path, on_change: Callable[[], None]) -> None:
        self._root, self._on_change = root, on_change
        self._class = widgets.Dropdown(description="Classe")
        self._name = widgets.Text(description="Nom", placeholder="par exemple, 1re NSI")
        self._tp = widgets.Dropdown(description="TP")
        self._boxes, self._message = widgets.VBox(), widgets.HTML()
        self._exercises: dict[str, widgets.Checkbox] = {}
        self._folded = widgets.Accordion([self._boxes], titles=["Exercices à noter"])
        self._records: dict[str, Record] = {}
        self._folders: dict[str, Path] = {}
        self._updating = False
        rows = (widgets.HBox([self._class, self._name]), self._tp, self._folded, self._message)
        self.widget = step("1. La classe et le TP", *rows)
        self._class.observe(lambda _: self._picked(None), "value")
        self._tp.observe(lambda _: self._picked(self.tp), "value")

    @property
    def tp(self) -> str:
        return str(self._tp.value)

    @property
    def record(self) -> Record:
        return self._records.get(self.tp, Record())

    def classroom(self) -> Classroom:
        if self._class.value == _NEW:
            return new_class(self._root, self._name.value)
        return Classroom((self._root / self._class.value).resolve())

    def exercises(self) -> str:
        """As `--exercices` takes them."""
        ticked = [name for name, box in self._exercises.items() if box.value]
        if not ticked:
            raise UserError("Cochez au moins un exercice à noter.")
        return "tous" if len(ticked) == len(self._exercises) else ",".join(ticked)

    def select(self, name: str | None = None, tp: str | None = None) -> None:
        """Reads the classes again. By default: the class last graded, and its last TP."""
        names = list(classes_in(self._root))
        self._updating = True
        self._class.options = [*((n, n) for n in sorted(names)), ("Nouvelle classe…", _NEW)]
        self._class.value = name or next(iter(names), _NEW)
        self._name.value = ""
        self._changed(tp)

    def _picked(self, tp: str | None) -> None:
        if not self._updating:
            self._changed(tp)

    def _changed(self, tp: str | None) -> None:
        self._updating, self._records, self._message.value = True, {}, ""
        show(self._name, self._class.value == _NEW)
        with reporting(self._message):
            self._list_tps(tp)
            self._list_exercises()
        self._updating = False
        self._on_change()

    def _list_tps(self, wanted: str | None) -> None:
        self._folders = catalogue()
        if self._class.value != _NEW:
            self._records = self.classroom().read_register().records
            self._folders = catalogue(self.classroom().root / "source")
        graded = [tp for tp, record in self._records.items() if record.copies]
        likely = [wanted, *reversed(graded), self.tp, *self._folders]
        self._tp.options = [(_title(folder), tp) for tp, folder in self._folders.items()]
        self._tp.value = next(tp for tp in likely if tp in self._folders)

    def _list_exercises(self) -> None:
        self._exercises = {}
        tp = load_assignment(self._folders[self.tp]).tp
        for name, exercise in tp.exercices.items():
            if exercise.points:
                ticked = self.record.exercises is None or name in self.record.exercises
                label = f"{tp.numero(name)}. {exercise.titre}"
                self._exercises[name] = widgets.Checkbox(ticked, description=label, indent=False)
                self._exercises[name].observe(lambda _: self._count(), "value")
        self._boxes.children = list(self._exercises.values())
        self._count()
        if self.record.kernel == "jupyter":
            self._message.value = notices([UNCONFINED])

    def _count(self) -> None:
        ticked, total = sum(box.value for box in self._exercises.values()), len(self._exercises)
        which = "tous" if ticked == total else f"{ticked} sur {total}, note ramenée à 20"
        self._folded.titles = [f"Exercices à noter : {which}"]


def _title(folder: Path) -> str:
    try:
        lines = (line for c in read_source(folder) for line in c.text.splitlines())
        return next((line[2:] for line in lines if line.startswith("# ")), folder.name)
    except UserError:
        # A TP that the teacher is still writing must not hide the others.
        return folder.name
