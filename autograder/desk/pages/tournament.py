"""The tournament of the class's hangman solvers."""

import random

from autograder.classroom.reading import graded_tps
from autograder.desk.visit import CLASS, Visit, action, page
from autograder.pendu.tournament.entrants import TP, gather
from autograder.pendu.tournament.publish import PAGE, remarks, write_page
from autograder.pendu.tournament.run import hold
from autograder.pendu.wordlist import read_words
from autograder.tp.errors import UserError
from autograder.tp.text import counted, listed


@page(f"{CLASS}/tournoi")
def tournament(visit: Visit) -> str:
    held = PAGE if (visit.classroom.root / PAGE).is_file() else ""
    return visit.render("tournament", graded=TP in graded_tps(visit.classroom), held=held)


@action(f"{CLASS}/tournoi")
def play(visit: Visit) -> None:
    if not visit.copies and TP not in graded_tps(visit.classroom):
        raise UserError("Choisissez d’abord les copies, ou déposez-les sur cette page.")
    visit.stage("Lecture des copies")
    submissions = gather(visit.copies, visit.classroom, visit.file("liste"))
    words = read_words().words[:: visit.number("pas", 1, 32)]
    standings = hold(submissions, words, random.randrange(100_000), visit)
    write_page(standings, visit.classroom.root / PAGE)
    ranked = counted(len(standings.ranked), "solveur classé", "solveurs classés")
    absent = [f"Pas de copie : {listed(standings.absent)}."] if standings.absent else []
    visit.say(
        f"Le tournoi est terminé : {ranked}, {len(standings.unranked)} hors classement.",
        [f"{who} : {what}" for who, what in remarks(standings)] + absent,
    )
