"""The tournament of the class's hangman solvers."""

from autograder.classroom.reading import graded_tps
from autograder.desk.visit import CLASS, Visit, action, page
from autograder.pendu.tournament.entrants import TP
from autograder.pendu.tournament.publish import PAGE
from autograder.pendu.tournament.run import hold
from autograder.pendu.wordlist import read_words
from autograder.tp.errors import UserError
from autograder.tp.text import counted


@page(f"{CLASS}/tournoi")
def tournament(visit: Visit) -> str:
    held = PAGE if (visit.classroom.root / PAGE).is_file() else ""
    return visit.render("tournament", graded=TP in graded_tps(visit.classroom), held=held)


@action(f"{CLASS}/tournoi")
def play(visit: Visit) -> None:
    if not visit.copies and TP not in graded_tps(visit.classroom):
        raise UserError("Choisissez d’abord les copies, ou déposez-les sur cette page.")
    visit.stage("Lecture des copies")
    words = read_words()[:: visit.number("pas", 1, 32)]
    standings = hold(visit.classroom, visit.copies, visit.file("liste"), words, None, visit)
    ranked = counted(len(standings.ranked), "solveur classé", "solveurs classés")
    others = f"{len(standings.unranked)} hors classement"
    visit.say(f"Le tournoi est terminé : {ranked}, {others}.", standings.remarks)
