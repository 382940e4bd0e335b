"""The TP that the teacher has made."""

from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from autograder.authoring.generation import generate
from autograder.authoring.outcome import Outcome
from autograder.desk.bench import Bench
from autograder.desk.parts import box, bullets, button, fill, html, link, notices, quiet, row, show
from autograder.desk.wording import prose
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import own_tps
from autograder.tp.freshness import is_ready


class OwnTPs:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._list = bench, widgets.VBox()
        self._shown: list[tuple[Assignment, bool]] = []
        self.widget = box("Vos TP", self._list)
        bench.follow(self._redraw)

    def _redraw(self) -> None:
        found = [(own, is_ready(own)) for own in own_tps(Path.cwd())]
        show(self.widget, bool(found))
        if found != self._shown:
            self._shown = found
            fill(self._list, [self._item(*one) for one in found])

    def _item(self, own: Assignment, ready: bool) -> Any:
        state = "Prêt à distribuer." if ready else "Modifié : l’énoncé est à mettre à jour."
        place = own.written_notebook.relative_to(Path.cwd())
        text = html("<b>{}</b>{}", own.name, quiet(f"{state} Fichier : {place}"))
        edit = html("{}", link("Modifier", "modifier", own.name))
        update = button("Mettre l’énoncé à jour", partial(self._update, own), not ready)
        return row(text, edit, update).add_class("item")

    def _update(self, own: Assignment) -> None:
        with self._bench.working("Vérification du corrigé"):
            report(self._bench, generate(Assignment.written_in(own.home)))


def report(bench: Bench, outcome: Outcome) -> None:
    """Says what a TP now holds, and makes it the one chosen."""
    bench.choice.select(tp=outcome.name)
    template = Markup("<p><b>Le TP « {} » est prêt à distribuer.</b></p>")
    bench.banner.say(
        template.format(outcome.name)
        + notices(outcome.warnings)
        + bullets(map(prose, outcome.found))
    )
