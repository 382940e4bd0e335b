"""A TP of the teacher's own: from their notebook, from one of ours, or from an example."""

from pathlib import Path

import ipywidgets as widgets

from autograder.authoring.creation import create
from autograder.authoring.naming import forgiven_name, suggest_name
from autograder.desk.bench import Bench
from autograder.desk.choice import titles
from autograder.desk.files import save_uploads
from autograder.desk.panels.own_tps import report
from autograder.desk.parts import box, button, row, show
from autograder.desk.picker import Picker
from autograder.desk.ticks import Ticks
from autograder.tp.catalogue import COURSE, tps_in
from autograder.tp.errors import UserError

_NOTEBOOK, _SHIPPED, _EXAMPLE = (
    "À partir d’un de vos notebooks : fonctions et assert, doctests ou nbgrader",
    "À partir d’un TP de Dicos, à adapter",
    "À partir d’un petit exemple, à remplacer par vos exercices",
)
_DEFAULT_NAME = suggest_name("")


class NewTP:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._shipped = tps_in(COURSE)
        self._origin = widgets.RadioButtons(options=[_NOTEBOOK, _SHIPPED, _EXAMPLE])
        hint = "ou déposez-le ici, avec ses solutions, et les fichiers de données qu’il lit"
        self._files = Picker("Choisir le notebook", hint, on_change=self._redraw)
        self._model = widgets.Dropdown(description="Modèle", options=titles(self._shipped))
        self._ticks = Ticks("Exercices à garder")
        self._adapting = widgets.VBox([self._model, self._ticks.widget])
        self._name = bench.drafts.kept("new tp", widgets.Text(description="Nom du TP"))
        start = row(button("Créer le TP", self._create, primary=True))
        rows = (self._origin, self._files.widget, self._adapting, self._name, start)
        self.widget = box("Créer un TP", *rows)
        self._listed = ""
        for menu in (self._origin, self._model):
            menu.observe(lambda _: self._redraw(), "value")
        self._redraw()

    def _redraw(self) -> None:
        origin, model = self._origin.value, self._model.value
        show(self._files.widget, origin == _NOTEBOOK)
        show(self._adapting, origin == _SHIPPED)
        notebooks = [file.parts[-1] for file in self._files.files if _is_notebook(file.name)]
        likely = _DEFAULT_NAME
        if origin == _NOTEBOOK and notebooks:
            likely = suggest_name(Path(notebooks[0]).stem)
        elif origin == _SHIPPED:
            likely = f"mon_{model}"
            if model != self._listed:
                self._listed = model
                self._ticks.display(self._shipped[model].tp)
        self._name.placeholder = likely

    def _create(self) -> None:
        with self._bench.working("Création du TP, et vérification de son corrigé") as scratch:
            name = forgiven_name(self._name.value.strip() or self._name.placeholder)
            if self._origin.value == _NOTEBOOK:
                outcome = create(Path.cwd(), name, self._notebook(scratch))
                self._files.clear()
            elif self._origin.value == _SHIPPED:
                outcome = create(Path.cwd(), name, self._model.value, self._ticks.selection())
            else:
                outcome = create(Path.cwd(), name)
            self._name.value = ""
            report(self._bench, outcome)

    def _notebook(self, scratch: Path) -> Path:
        """Saved beside its data."""
        # A file given again has been mended since.
        latest = {file.name: file for file in self._files.files}
        save_uploads(list(latest.values()), scratch)
        found = [path for path in scratch.rglob("*") if _is_notebook(path.as_posix())]
        if len(found) != 1:
            raise UserError(
                "Il y a là plusieurs notebooks : cliquez sur « Retirer », puis donnez-en un seul."
                if found
                else "Choisissez d’abord un notebook : son nom se termine par « .ipynb »."
            )
        return found[0]


def _is_notebook(path: str) -> bool:
    return ".ipynb" in Path(path.lower()).suffixes and ".ipynb_checkpoints" not in path
