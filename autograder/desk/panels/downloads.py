"""Marks and feedback, out."""

import tempfile
from pathlib import Path

import ipywidgets as widgets
from markupsafe import Markup

from autograder.classroom.results import ClassResults
from autograder.desk.banner import explained
from autograder.desk.bench import Bench, current_results
from autograder.desk.files import feedback_archive, save_uploads
from autograder.desk.parts import box, button, html, notices, row, show
from autograder.desk.picker import TABLES, Picker
from autograder.desk.wording import SCRATCH
from autograder.reports.exports import Export, export, export_term, pronote_pupils
from autograder.reports.publish import publish_outdated
from autograder.tp.errors import UserError
from autograder.tp.text import counted

_TERM = "tous"
_FORMATS = [
    ("Pronote : une colonne à coller", "pronote"),
    ("Excel ou LibreOffice (xlsx)", "xlsx"),
    ("CSV", "csv"),
    ("Moodle ou Éléa : la feuille d’évaluation", "moodle"),
    ("Tous les TP de la classe (xlsx)", _TERM),
]


class Downloads:
    """A file is made at the click, from the gradebook: it cannot be stale."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._subject, self._preview = bench, "", html()
        self._format = widgets.Dropdown(options=_FORMATS, description="Format")
        self._worksheet = Picker(
            "Choisir la feuille", "celle que Moodle vous a donnée", TABLES, self._redraw
        )
        marks = button("Télécharger les notes", self._save_marks)
        feedback = button("Télécharger les retours", self._save_feedback)
        rows = (self._format, self._worksheet.widget, self._preview, row(marks, feedback))
        self.widget = box("Les notes et les retours", *rows)
        self._format.observe(lambda _: self._redraw(), "value")
        bench.follow(self._redraw)

    def _redraw(self) -> None:
        results, chosen = self._bench.results, self._format.value
        show(self.widget, results is not None)
        show(self._worksheet.widget, chosen == "moodle")
        if results is not None and _name(results) != self._subject:
            self._subject = _name(results)
            self._worksheet.clear()
        if results is None or chosen == _TERM or (chosen == "moodle" and not self._worksheet.files):
            self._preview.value = ""
            return
        try:
            exported = self._export(results)
            column = _column(results, exported.data) if chosen == "pronote" else ""
            self._preview.value = notices(exported.warnings) + column
        except Exception as error:
            self._preview.value = explained(error)

    def _export(self, results: ClassResults) -> Export:
        if self._format.value == "moodle" and not self._worksheet.files:
            raise UserError("Choisissez d’abord la feuille d’évaluation du devoir Moodle.")
        with tempfile.TemporaryDirectory(prefix=SCRATCH) as scratch:
            worksheet = next(iter(save_uploads(self._worksheet.files, Path(scratch))), None)
            return export(results, self._format.value, worksheet)

    def _current(self) -> ClassResults:
        return current_results(self._bench.choice.classroom(), self._bench.choice.tp)

    def _save_marks(self) -> None:
        with self._bench.working("Préparation des notes"):
            results = self._current()
            if self._format.value == _TERM:
                name = results.classroom.root.name
                exported = export_term(publish_outdated(results.classroom), "xlsx")
                self._bench.banner.say(notices(exported.warnings))
            else:
                name, exported = _name(results), self._export(results)
            self._bench.banner.deliver(f"notes {name}{exported.suffix}", exported.data)

    def _save_feedback(self) -> None:
        with self._bench.working("Préparation des retours, une page par élève"):
            results = self._current()
            self._bench.banner.deliver(f"retours {_name(results)}.zip", feedback_archive(results))


def _name(results: ClassResults) -> str:
    return f"{results.classroom.root.name} - {results.tp}"


def _column(results: ClassResults, data: bytes) -> str:
    pupils = pronote_pupils(results)
    if not pupils:
        return ""
    # HTML drops a textarea's first line break, which here would shift every mark.
    return Markup(
        "<p>{}, de {} à {} : cliquez dans le cadre, copiez (Ctrl + C), puis collez dans Pronote."
        '</p><p><textarea class="column" aria-label="Colonne de notes" readonly '
        'onfocus="this.select()" onclick="this.select()">\n{}</textarea></p>'
    ).format(counted(len(pupils), "ligne"), pupils[0].name, pupils[-1].name, data.decode())
