"""A test in versions, drawn from the bank."""

from itertools import count
from pathlib import Path

import ipywidgets as widgets
from markupsafe import Markup

from autograder.authoring.bank.exam.plan import FEWEST_MINUTES, MOST_MINUTES, USUAL_MINUTES
from autograder.authoring.bank.families import FAMILIES
from autograder.authoring.exams import Order, create_exam
from autograder.authoring.naming import forgiven_name
from autograder.desk.bench import Bench
from autograder.desk.parts import box, button, folded, html, notices, quiet, row
from autograder.tp.assignment import MOST_VERSIONS, USUAL_VERSIONS

_INTRODUCTION = (
    "Chaque version a les mêmes thèmes et le même barème, mais ses propres règles : les réponses "
    "du voisin n’y servent presque à rien. Les copies se corrigent toutes ensemble."
)
_READY = Markup(
    "<p><b>« {} » est prêt :</b> {}</p>{}<ol>{}</ol>"
    "<p>Il est déjà choisi dans les onglets « Distribuer » et « Séance en direct ».</p>"
)


class NewExam:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._name = bench.drafts.kept("new exam", widgets.Text(description="Nom"))
        self._versions = widgets.Dropdown(
            description="Versions", options=range(1, MOST_VERSIONS + 1), value=USUAL_VERSIONS
        )
        lengths = [(f"{n} minutes", n) for n in range(FEWEST_MINUTES, MOST_MINUTES + 1, 5)]
        self._minutes = widgets.Dropdown(description="Durée", options=lengths, value=USUAL_MINUTES)
        self._themes = {
            name: widgets.Checkbox(False, description=family.title, indent=False)
            for name, family in FAMILIES.items()
        }
        for tick in self._themes.values():
            tick.observe(lambda _: self._redraw(), "value")
        self._fold = folded("", *self._themes.values())
        start = row(button("Créer le contrôle", self._create, primary=True))
        fields = (self._name, self._versions, self._minutes, self._fold)
        self.widget = box("Créer un contrôle", html("{}", quiet(_INTRODUCTION)), *fields, start)
        bench.follow(self._redraw)

    @property
    def _ticked(self) -> list[str]:
        return [name for name, tick in self._themes.items() if tick.value]

    def _redraw(self) -> None:
        which = f"{len(self._ticked)} sur {len(FAMILIES)}" if self._ticked else "tirés au sort"
        self._fold.titles = [f"Thèmes : {which}"]
        names = (f"controle_{number}" for number in count(1))
        self._name.placeholder = next(n for n in names if not Path("corrections", n).exists())

    def _create(self) -> None:
        bench = self._bench
        with bench.working("Création du contrôle"):
            name = forgiven_name(self._name.value.strip() or self._name.placeholder)
            order = Order(name, self._versions.value, self._ticked, self._minutes.value)
            bench.banner.stage("Écriture des versions", order.versions)
            exam = create_exam(Path.cwd(), order, bench.banner.advance)
            self._name.value = ""
            bench.choice.select(tp=name)
            items = Markup().join(Markup("<li>{}</li>").format(s.label) for s in exam.plan.slots)
            bench.banner.say(_READY.format(name, exam.summary, notices(exam.warnings), items))
