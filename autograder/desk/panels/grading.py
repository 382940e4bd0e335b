"""Copies in: the request that `dicos corriger` would make."""

import ipywidgets as widgets

from autograder.classroom.folder import Classroom
from autograder.classroom.listing import OtherClass
from autograder.classroom.run import UNCONFINED, Request
from autograder.desk.bench import Bench
from autograder.desk.decisions import announce
from autograder.desk.parts import box, button, html, notices, quiet, row
from autograder.desk.picker import CopiesPicker
from autograder.desk.ticks import Ticks
from autograder.intake.namesakes import which_tp
from autograder.reports.jobs import grade_and_publish
from autograder.tp.errors import UserError
from autograder.tp.text import counted


class Grading:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._files = CopiesPicker(
            "ou déposez-les ici : le zip de Capytale ou de Moodle, un dossier, des notebooks",
            bench.drafts.kept("copies", widgets.Text()),
        )
        self._ticks = Ticks("Exercices à noter", ", note ramenée à 20")
        self._warning = html()
        self._shown: object = None
        start = row(button("Corriger", self._grade, primary=True))
        self.widget = box(
            "Les copies", self._files.widget, self._ticks.widget, self._warning, start
        )
        bench.follow(self._redraw)

    def _redraw(self) -> None:
        choice, record = self._bench.choice, self._bench.record
        self._warning.value = notices([UNCONFINED] if record.kernel == "jupyter" else [])
        self._files.class_list.expect(len(self._bench.register.roster), "une fois par classe")
        tp = choice.folder.tp
        # Boxes ticked since are kept, unless what they were about has changed.
        subject = (choice.existing, choice.tp, record.exercises, list(tp.exercices))
        if subject != self._shown:
            self._shown = subject
            self._ticks.display(tp, record.exercises)

    def _grade(self, confirmed: bool = False) -> None:
        bench = self._bench
        with bench.working("Lecture des copies") as scratch:
            classroom = bench.choice.classroom()
            copies, class_list = self._files.saved(scratch)
            if not copies and not bench.record.given:
                raise UserError("Choisissez d’abord les copies, ou déposez-les sur cette page.")
            request = Request(
                bench.choice.tp,
                copies,
                classroom.root,
                class_list,
                self._ticks.selection(),
                kernel="jupyter" if bench.record.kernel == "jupyter" else "wasm",
                confirmed=confirmed,
            )
            try:
                self._run(request, classroom)
            except OtherClass as question:
                yes = f"Corriger quand même dans « {classroom.root.name} »"
                bench.banner.ask(str(question), yes, lambda: self._grade(True), "Ne rien changer")

    def _run(self, request: Request, classroom: Classroom) -> None:
        try:
            results = grade_and_publish(request, self._bench.banner)
        finally:
            # A run that failed midway may have created the class too.
            if classroom.register_path.is_file():
                self._bench.choice.select(classroom.root.name, request.tp)
        self._files.clear()
        count = counted(len(results.graded), "copie notée", "copies notées")
        announce(self._bench, f"La correction est terminée : {count} en tout.", results)
        self._bench.banner.say(quiet(which_tp(self._bench.choice.folder)))
