"""The class, line by line: whose each copy is, and the mark that it gives."""

from collections.abc import Sequence

import ipywidgets as widgets
from markupsafe import Markup

from autograder.classroom.results import ClassResults, CopyInfo, PupilResult
from autograder.desk.bench import Bench
from autograder.desk.panels.card import STATES, copy_card, pupil_card
from autograder.desk.parts import Table, box, fill, html, quiet, row, show
from autograder.reports.rendering import shown_mark
from autograder.tp.text import counted, french_number


class Pupils:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._table = Table(["Élève", "Note", "Copie"], self._pick)
        self._card = widgets.VBox().add_class("box")
        self._current = ""
        self._shown: object = None
        self._split = row(self._table.widget, self._card).add_class("split")
        self._empty = box(
            "Aucune copie", html("{}", quiet("Ce TP n’a pas encore été corrigé ici."))
        )
        self.widget = widgets.VBox([self._split, self._empty])
        bench.follow(self._redraw)

    def _pick(self, key: str) -> None:
        self._current = key
        with self._bench.drawing, self._bench.banner.reporting():
            self._redraw()

    def _redraw(self) -> None:
        results = self._bench.results
        show(self._split, results is not None)
        show(self._empty, results is None)
        if results is None:
            return
        lines = _lines(results)
        self._table.display({k: _cells(results, one) for k, one in lines.items()}, self._current)
        current = lines.get(self._current)
        # A card that still holds is left alone: the teacher may be typing in it.
        shown = (results.classroom, results.tp, results.copies, results.roster, _facts(current))
        if shown != self._shown:
            self._shown = shown
            if isinstance(current, PupilResult):
                fill(self._card, pupil_card(self._bench, results, current))
            elif current is not None:
                fill(self._card, copy_card(self._bench, results, current))
            else:
                hint = (
                    "Cliquez sur une ligne pour changer l’auteur d’une copie, la retirer, choisir "
                    "entre plusieurs versions ou aménager ce TP pour un élève."
                )
                fill(self._card, [html("{}", quiet(hint))])


def _lines(results: ClassResults) -> dict[str, PupilResult | CopyInfo]:
    """The pupils, then the copies that are nobody's."""
    pupils = {f"pupil {pupil.name}": pupil for pupil in results.pupils if pupil.matched}
    owned = {copy for pupil in pupils.values() for copy in pupil.versions}
    return pupils | {f"copy {copy.id}": copy for copy in results.copies if copy.id not in owned}


def _facts(one: PupilResult | CopyInfo | None) -> object:
    if not isinstance(one, PupilResult):
        return one
    counted_for = [result.number for result in one.exercises]
    return (one.name, one.copy, one.letter, one.exempt, one.retake, one.own_exercises, counted_for)


def _cells(results: ClassResults, one: PupilResult | CopyInfo) -> Sequence[str]:
    if isinstance(one, CopyInfo):
        return [Markup("<i>{}</i>").format(STATES[one.state]), "", one.label]
    remarks = {
        counted(len(one.versions), "version"): len(one.versions) > 1,
        "binôme": bool(one.partners),
        "exercices à part": one.own_exercises,
        "rattrapage": one.retake is not None,
    }
    file = next((copy.label for copy in results.copies if copy.id == one.copy), "")
    details = ", ".join(remark for remark, holds in remarks.items() if holds)
    return [one.name, _mark(one), Markup('{} <div class="quiet">{}</div>').format(file, details)]


def _mark(pupil: PupilResult) -> str:
    mark = shown_mark(pupil)
    template = '{} <span class="quiet">provisoire</span>' if pupil.provisional else "{}"
    return Markup(template).format(mark if isinstance(mark, str) else french_number(mark))
