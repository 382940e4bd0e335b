"""The tournament of the class's hangman solvers."""

import random

import ipywidgets as widgets
from markupsafe import Markup

from autograder.classroom.folder import Classroom
from autograder.desk.bench import Bench
from autograder.desk.parts import box, button, html, link, notices, quiet, row
from autograder.desk.picker import CopiesPicker
from autograder.pendu.tournament.entrants import TP, gather
from autograder.pendu.tournament.publish import PAGE, remarks, write_page
from autograder.pendu.tournament.run import hold
from autograder.pendu.wordlist import read_words
from autograder.tp.errors import UserError
from autograder.tp.text import counted, listed

# Each with the step between two words taken from the list.
_LENGTHS = [("Le concours : 4096 mots, quelques minutes", 1), ("Un essai rapide : 128 mots", 32)]


class Tournament:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._intro, self._page = bench, html(), html()
        self._files = CopiesPicker(
            "ou déposez-les ici : copies du TP5 ou programmes .py",
            bench.drafts.kept("solvers", widgets.Text()),
        )
        self._length = widgets.RadioButtons(options=_LENGTHS)
        start = row(button("Lancer le tournoi", self._hold, primary=True), self._page)
        rows = (self._intro, self._files.widget, self._length, start)
        self.widget = box("Le tournoi du pendu", *rows)
        bench.follow(self._redraw)

    def _graded(self) -> bool:
        record = self._bench.register.records.get(TP)
        return bool(record and record.given)

    def _redraw(self) -> None:
        text = "Les solveurs de la classe jouent les mêmes mots ; les notes ne changent pas."
        if self._graded():
            text += " Si vous ne choisissez aucun fichier, les copies du TP5 déjà corrigées jouent."
        self._intro.value = quiet(text)
        known = "par défaut, celle de la classe" if self._bench.register.roster else "facultative"
        self._files.class_list.hint(f"pour ce tournoi seulement ; {known}")
        classroom, self._page.value = self._bench.choice.existing, ""
        if classroom and (classroom.root / PAGE).is_file():
            self._page.value = _projection(classroom)

    def _hold(self) -> None:
        bench = self._bench
        with bench.working("Lecture des copies") as scratch:
            classroom = bench.choice.classroom()
            copies, class_list = self._files.saved(scratch)
            if not copies and not self._graded():
                raise UserError("Choisissez d’abord les copies, ou déposez-les sur cette page.")
            submissions = gather(copies, classroom, class_list)
            words = read_words().words[:: self._length.value]
            standings = hold(submissions, words, random.randrange(100_000), bench.banner)
            if not classroom.register_path.is_file():
                with classroom.locked():
                    classroom.write_register(classroom.read_register())
            write_page(standings, classroom.root / PAGE)
            bench.choice.select(classroom.root.name)
            ranked = counted(len(standings.ranked), "solveur classé", "solveurs classés")
            news = f"Le tournoi est terminé : {ranked}, {len(standings.unranked)} hors classement."
            absent = [f"Pas de copie : {listed(standings.absent)}."] if standings.absent else []
            doubts = [f"{who} : {what}" for who, what in remarks(standings)]
            bench.banner.say(Markup("<p><b>{}</b></p>{}").format(news, _projection(classroom)))
            bench.banner.say(notices(doubts + absent))


def _projection(classroom: Classroom) -> Markup:
    return link("Projeter le classement", "classes", classroom.root.name, PAGE)
