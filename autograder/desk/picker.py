"""Files from the teacher: chosen in a dialogue, or dropped on the page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from autograder.desk.files import Upload, save_uploads
from autograder.desk.parts import button, html, row, show
from autograder.tp import limits
from autograder.tp.text import counted

TABLES = "csv tsv xlsx xls ods txt"
_NAMES_SHOWN = 4


class Picker:
    """A button to choose files, and the names of those chosen so far.

    `takes` lists the endings of the files that go here wherever they are dropped. A picker without
    it takes all the others, folders too, and any number of them.
    """

    def __init__(
        self, label: str, hint: str, takes: str = "", on_change: Callable[[], None] = lambda: None
    ) -> None:
        self.files: list[Upload] = []
        self._hint, self._on_change = hint, on_change
        self._upload = widgets.FileUpload(description=label, multiple=not takes, icon="")
        self._upload.observe(self._receive, "value")
        self._names, self._remove = html(), button("Retirer", self.clear)
        rules = '<span data-takes="{}" data-most-bytes="{}" data-most-files="{}"></span>'
        for_drops = html(rules, takes, limits.ARCHIVE_BYTES, limits.ENTRIES)
        show(for_drops, False)
        self.widget = row(self._upload, self._names, self._remove, for_drops).add_class("picker")
        self._keep([])

    def clear(self) -> None:
        self._keep([])
        self._on_change()

    def hint(self, text: str) -> None:
        self._hint = text
        self._keep(self.files)

    def _receive(self, change: Any) -> None:
        if new := [Upload(file.name, bytes(file.content)) for file in change.new]:
            earlier = self.files if self._upload.multiple else []
            self._keep(list(dict.fromkeys([*earlier, *new])))
            self._on_change()

    def _keep(self, files: list[Upload]) -> None:
        self.files = files
        if not files:
            self._upload.value = ()
        names = list(dict.fromkeys(file.parts[0] for file in files))
        text = ", ".join(names) if len(names) <= _NAMES_SHOWN else counted(len(files), "fichier")
        template = "<b>{}</b>" if files else '<span class="quiet">{}</span>'
        self._names.value = Markup(template).format(text or self._hint)
        show(self._remove, bool(files))


class ListPicker(Picker):
    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        super().__init__("Choisir la liste des élèves", "", TABLES, on_change)

    def expect(self, pupils_known: int, otherwise: str) -> None:
        known = f"déjà connue ({counted(pupils_known, 'élève')}) ; à redonner si elle change"
        self.hint(known if pupils_known else f"CSV ou xlsx, {otherwise}")


class CopiesPicker:
    """Copies, which may also be named by their path, and the class list."""

    def __init__(self, hint: str, path_field: Any) -> None:
        self.copies = Picker("Choisir les copies", hint)
        self.class_list = ListPicker()
        self._path = path_field
        self._path.placeholder = "ou collez ici le chemin d’un dossier de copies"
        self.widget = widgets.VBox([self.copies.widget, self._path, self.class_list.widget])

    def saved(self, scratch: Path) -> tuple[list[Path], Path | None]:
        """The copies, then the list."""
        # Windows' « Copier en tant que chemin d’accès » adds quotes.
        typed = self._path.value.strip().strip('"')
        folders = [Path(typed).expanduser()] if typed else []
        copies = save_uploads(self.copies.files, scratch) + folders
        return copies, next(iter(save_uploads(self.class_list.files, scratch)), None)

    def clear(self) -> None:
        self.copies.clear()
        self.class_list.clear()
        self._path.value = ""
