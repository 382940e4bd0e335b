"""The desk's last step: marks and feedback, out."""

import base64
import tempfile
from pathlib import Path

import ipywidgets as widgets
from markupsafe import Markup

from autograder.desk.files import feedback_archive, save_uploads
from autograder.desk.parts import Picker, html, notices, reporting, show, step
from autograder.grading.results import ClassResults
from autograder.reports.exports import export, pronote_pupils
from autograder.text import counted

_FORMATS = [
    ("Pronote : une colonne à coller", "pronote"),
    ("Excel ou LibreOffice (xlsx)", "xlsx"),
    ("CSV", "csv"),
    ("Moodle ou Éléa : la feuille d’évaluation", "moodle"),
]


class Downloads:
    """Links hold their file, so they are made again whenever the marks change."""

    def __init__(self) -> None:
        self._results: ClassResults | None = None
        self._format = widgets.Dropdown(options=_FORMATS, description="Format")
        self._worksheet = Picker(
            "Choisir la feuille", "celle que Moodle vous a donnée", on_change=self._export
        )
        self._marks, self._feedback = html(""), html("")
        rows = (self._format, self._worksheet.widget, self._marks, self._feedback)
        self.widget = step("4. Les notes et les retours", *rows)
        self._format.observe(lambda _: self._export(), "value")

    def offer(self, results: ClassResults | None) -> None:
        if not (results and self._results and _name(results) == _name(self._results)):
            self._results = None
            self._worksheet.clear()
        self._results = results
        show(self.widget, results is not None)
        if results is not None:
            name, label = f"retours {_name(results)}.zip", "Télécharger les retours"
            self._feedback.value = _link(label, name, feedback_archive(results)) + Markup(
                '<span class="quiet">Un zip, avec une page par élève.</span>'
            )
            self._export()

    def _export(self) -> None:
        results, chosen = self._results, self._format.value
        if results is None:
            return
        show(self._worksheet.widget, chosen == "moodle")
        self._marks.value = ""
        if chosen == "moodle" and not self._worksheet.files:
            return
        with reporting(self._marks), tempfile.TemporaryDirectory() as scratch:
            worksheet = next(iter(save_uploads(self._worksheet.files, Path(scratch))), None)
            exported = export(results, chosen, worksheet)
            column = _column(results, exported.data) if chosen == "pronote" else ""
            name = f"notes {_name(results)}{exported.suffix}"
            link = _link("Télécharger les notes", name, exported.data)
            self._marks.value = "".join([notices(exported.warnings), column, link])


def _name(results: ClassResults) -> str:
    return f"{results.classroom.root.name} - {results.tp}"


def _link(label: str, name: str, data: bytes) -> Markup:
    return Markup(
        '<a class="action" download="{}" href="data:application/octet-stream;base64,{}">{}</a>'
    ).format(name, base64.b64encode(data).decode(), label)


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
