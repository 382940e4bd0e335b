"""The desk: it turns what the teacher chose into the request that `dicos corriger` would make."""

import contextlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from autograder.desk.choice import Choice
from autograder.desk.downloads import Downloads
from autograder.desk.files import originals_of, save_uploads
from autograder.desk.outcome import outcome
from autograder.desk.parts import Picker, ProgressBar, button, html, reporting, step
from autograder.errors import UserError
from autograder.formgrader.watching import watching
from autograder.grading.classroom import Classroom
from autograder.grading.reading import load_results
from autograder.grading.results import ClassResults
from autograder.grading.run import Request
from autograder.marking_job import grade_and_publish


class Desk:
    """`root` holds the class folders."""

    def __init__(self, root: Path) -> None:
        self._watch = contextlib.ExitStack()
        self._choice = Choice(root, self._follow)
        self._copies = Picker(
            "Choisir les copies", "le zip de Capytale ou de Moodle, ou des notebooks", multiple=True
        )
        self._folder = widgets.Text(placeholder="ou le chemin d’un dossier de copies")
        self._list = Picker("Choisir la liste des élèves", "CSV ou xlsx, une fois par classe")
        self._start = button("Corriger", self._grade, primary=True)
        self._progress, self._downloads = ProgressBar(), Downloads()
        self._outcome, self._problem = widgets.VBox(), html("")
        inputs = (self._copies.widget, self._folder, self._list.widget, widgets.HBox([self._start]))
        heading = '<h1>Bureau du professeur</h1><p class="quiet">Vos classes sont dans « {} ».</p>'
        self.widget = widgets.VBox(
            [
                html(heading, root),
                self._choice.widget,
                step("2. Les copies", *inputs, self._progress.widget),
                self._problem,
                self._outcome,
                self._downloads.widget,
            ]
        ).add_class("desk")
        self._choice.select()

    def _grade(self) -> None:
        with self._working() as scratch:
            class_list = next(iter(save_uploads(self._list.files, scratch / "liste")), None)
            request = self._request(self._chosen_copies(scratch))
            self._run(replace(request, class_list=class_list, exercises=self._choice.exercises()))
            self._list.clear()
            self._forget_copies()

    def _settle(self, results: ClassResults, names: Mapping[str, str]) -> None:
        with self._working() as scratch:
            if not names:
                raise UserError("Pour attribuer une copie, écrivez d’abord le nom de l’élève.")
            held = originals_of(results, names)
            copies = save_uploads([held], scratch) if held else self._chosen_copies(scratch)
            if not copies:
                raise UserError(
                    "Ce fichier n’avait pas été retenu : choisissez de nouveau les copies, "
                    "ci-dessus, puis cliquez sur « Attribuer »."
                )
            attributions = [f"{file}={name}" for file, name in names.items()]
            self._run(replace(self._request(copies), attributions=attributions))
            if not held:
                self._forget_copies()

    def _chosen_copies(self, scratch: Path) -> list[Path]:
        # Windows' « Copier en tant que chemin d’accès » adds quotes.
        typed = self._folder.value.strip().strip('"')
        folders = [Path(typed).expanduser()] if typed else []
        return save_uploads(self._copies.files, scratch) + folders

    def _forget_copies(self) -> None:
        self._copies.clear()
        self._folder.value = ""

    def _request(self, copies: Sequence[Path]) -> Request:
        request = Request(self._choice.tp, copies, self._choice.classroom().root)
        unconfined = self._choice.record.kernel == "jupyter"
        return replace(request, kernel="jupyter") if unconfined else request

    def _run(self, request: Request) -> None:
        self._watch.close()
        try:
            grade_and_publish(request, self._progress)
        finally:
            # A run that failed midway may have created the class too.
            if Classroom(request.folder).register_path.is_file():
                self._choice.select(request.folder.name, request.tp)

    @contextlib.contextmanager
    def _working(self) -> Iterator[Path]:
        self._start.disabled = True
        self.widget.add_class("busy")
        with self._progress.running(), tempfile.TemporaryDirectory(prefix="dicos-") as scratch:
            yield Path(scratch)
        self.widget.remove_class("busy")
        self._start.disabled = False

    def _follow(self) -> None:
        """Shows the chosen class and TP, now and whenever Formgrader changes a mark."""
        self._watch.close()
        self._show()
        if self._choice.record.copies:
            with reporting(self._problem):
                gradebook = self._choice.classroom().gradebook_path
                self._watch.enter_context(watching(gradebook, self._show))

    def _show(self) -> None:
        results, self._problem.value = None, ""
        with reporting(self._problem):
            if self._choice.record.copies:
                classroom = self._choice.classroom()
                with classroom.locked():
                    results = load_results(classroom, self._choice.tp)
        with reporting(self._problem):
            shown = [outcome(results, partial(self._settle, results))] if results else []
            self._outcome.children = shown
            self._downloads.offer(results)
