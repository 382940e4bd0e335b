"""Which class and which TP: the two menus above the panels."""

import contextlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import ipywidgets as widgets

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import graded_tps
from autograder.desk.classes import classes_in, new_class
from autograder.desk.drafts import Drafts
from autograder.desk.parts import row, show
from autograder.intake.names import tidy
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import ready_tps
from autograder.tp.errors import UserError

_NEW = ""


class Choice:
    def __init__(self, root: Path, drafts: Drafts, on_change: Callable[[], None]) -> None:
        self._root, self._drafts, self._on_change = root, drafts, on_change
        self._class, self._tp = widgets.Dropdown(description="Classe"), widgets.Dropdown()
        self._tp.description = "TP"
        name = widgets.Text(description="Nom", placeholder="par exemple, 1re NSI")
        self._name = drafts.kept("new class", name)
        self._folders: dict[str, Assignment] = {}
        self._updating = False
        self.class_menu, self.tp_menu = row(self._class, self._name), row(self._tp)
        self._class.observe(lambda change: self._picked(change.new, None), "value")
        self._tp.observe(lambda change: self._picked(self._class.value, change.new), "value")

    @property
    def tp(self) -> str:
        return str(self._tp.value)

    @property
    def folder(self) -> Assignment:
        """The TP's source."""
        return self._folders[self.tp]

    @property
    def existing(self) -> Classroom | None:
        name = self._class.value
        return None if name == _NEW else Classroom((self._root / name).resolve())

    def classroom(self) -> Classroom:
        """The class chosen, or the one that the name typed would make."""
        return self.existing or new_class(self._root, self._name.value)

    def select(self, name: str | None = None, tp: str | None = None) -> None:
        """Reads classes and TP again. By default: the same, or else those last graded."""
        names = list(classes_in(self._root))
        if name in names and name == tidy(self._name.value):
            self._name.value = ""
        likely = [name, self._drafts.get("class"), *names, _NEW]
        chosen = next(one for one in likely if one in [*names, _NEW])
        self._updating = True
        try:
            _offer(self._class, [*((n, n) for n in sorted(names)), ("Nouvelle classe…", _NEW)])
            self._class.value = chosen
            show(self._name, chosen == _NEW)
            self._list_tps(tp or self._drafts.get(f"tp of {chosen}"))
        finally:
            self._updating = False
        self._drafts.set("class", self._class.value)
        self._drafts.set(f"tp of {chosen}", self.tp)

    def _picked(self, name: str, tp: str | None) -> None:
        if not self._updating:
            self.select(name, tp)
            self._on_change()

    def _list_tps(self, wanted: str | None) -> None:
        self._folders, graded = ready_tps(), []
        if classroom := self.existing:
            self._folders = ready_tps(classroom.root)
            # A damaged class must not hide the others; opening it says what is wrong.
            with contextlib.suppress(UserError):
                graded = graded_tps(classroom)
        likely = [wanted, *reversed(graded), self.tp, *self._folders]
        _offer(self._tp, titles(self._folders))
        self._tp.value = next(tp for tp in likely if tp in self._folders)


def _offer(menu: widgets.Dropdown, options: list[tuple[str, str]]) -> None:
    if list(menu.options) != options:
        menu.options = options


def titles(folders: dict[str, Assignment]) -> list[tuple[str, str]]:
    """A menu's options. An adapted TP often keeps its model's title, so it also gets its name."""
    found = {name: _title(folder) for name, folder in folders.items()}
    counts = Counter(found.values())
    return [(f"{name} : {t}" if counts[t] > 1 else t, name) for name, t in found.items()]


def _title(folder: Assignment) -> str:
    try:
        lines = (line for c in folder.cells for line in c.text.splitlines())
        return next((line[2:] for line in lines if line.startswith("# ")), folder.name)
    except UserError:
        # A TP that the teacher is still writing must not hide the others.
        return folder.name
