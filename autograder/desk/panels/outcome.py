"""How the class did, and the pages to open."""

from statistics import fmean

from markupsafe import Markup

from autograder.classroom.results import ClassResults
from autograder.desk.bench import Bench
from autograder.desk.parts import box, html, link, show
from autograder.tp.text import counted, french_number, listed


class Outcome:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._text = bench, html()
        self.widget = box("Les résultats", self._text)
        bench.follow(self._redraw)

    def _redraw(self) -> None:
        results = self._bench.results
        show(self.widget, results is not None)
        if results is not None:
            self._text.value = Markup("<p>{}</p>{}").format(_headline(results), _links(results))


def _headline(results: ClassResults) -> str:
    marks = [pupil.mark for pupil in results.graded if pupil.mark is not None]
    text = counted(len(marks), "copie corrigée", "copies corrigées")
    if marks:
        kind = " provisoire" if any(pupil.provisional for pupil in results.graded) else ""
        text += f" ; moyenne{kind} : {french_number(fmean(marks))}/20"
    absent = [p.name for p in results.pupils if p.state == "absente" and not p.exempt]
    return f"{text}." + (f" Sans copie, donc sans note : {listed(absent)}." if absent else "")


def _links(results: ClassResults) -> Markup:
    place = results.classroom.root.name
    reports = ("classes", place, "rapports")
    waiting = results.to_mark
    to_mark = f"Noter {counted(len(waiting), 'réponse')} à la main"
    marking = ("noter", place, results.tp)
    return Markup().join(
        [
            link(to_mark if waiting else "Revoir les notes", *marking, primary=bool(waiting)),
            link("Ouvrir le rapport", *reports, results.tp, "rapport.html"),
            link("Projeter les erreurs", *reports, results.tp, "a-projeter.html"),
            link("Imprimer les retours", *reports, results.tp, "retours-a-imprimer.html"),
            link("Suivi de la classe", *reports, "suivi.html"),
        ]
    )
