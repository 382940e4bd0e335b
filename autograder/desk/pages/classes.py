"""A class over the year: its marks, its list, its history, and each of its pupils."""

from autograder.desk.visit import CLASS, Missing, Visit, action, class_url, page
from autograder.reports.exports import export_term
from autograder.reports.jobs import redo, set_list, undo
from autograder.reports.term import FALL, LOW, TREND, load_term
from autograder.tp.errors import UserError


@page(CLASS)
def year(visit: Visit) -> str:
    rules = {"trend": TREND, "fall": FALL, "low": LOW}
    roster = visit.classroom.read_register().roster
    return visit.render("class", term=load_term(visit.classroom), roster=roster, rules=rules)


@action(f"{CLASS}/notes")
def download(visit: Visit) -> None:
    exported = export_term(load_term(visit.classroom), visit.text("format"))
    visit.deliver(f"notes {visit.classroom.root.name}{exported.suffix}", exported.data)
    for warning in exported.warnings:
        visit.warn(warning.text, warning.remedy)


@page(f"{CLASS}/eleves/{{eleve}}")
def pupil(visit: Visit) -> str:
    term = load_term(visit.classroom)
    course = next((one for one in term.courses if one.name == visit.names["eleve"]), None)
    if course is None:
        raise Missing("Cet élève n’a pas de note dans cette classe, ou n’y est plus.")
    return visit.render("pupil", term=term, course=course)


@page(f"{CLASS}/reglages")
def settings(visit: Visit) -> str:
    return visit.render("settings", register=visit.classroom.read_register())


@action(f"{CLASS}/liste")
def give_list(visit: Visit) -> None:
    if visit.file("liste") is None:
        raise UserError("Choisissez d’abord la liste des élèves.")
    set_list(visit.classroom, visit.file("liste"), bool(visit.text("confirme")), visit)
    visit.say("La liste est enregistrée.")


@action(f"{CLASS}/historique")
def step(visit: Visit) -> str | None:
    """`etape` is where the page saw the class: a second click must not undo a second step."""
    register, forward = visit.classroom.read_register(), bool(visit.text("retablir"))
    step = register.to_redo if forward else register.to_undo
    if step is None or str(register.position) != visit.text("etape"):
        raise UserError("La classe a changé entre-temps : rien n’a été fait.")
    visit.stage("Mise à jour des notes")
    touched = (redo if forward else undo)(visit.classroom, visit)
    moves = [move.sentence for results in touched for move in results.moves]
    visit.say(f"{'Rétabli' if forward else 'Annulé'} : {step.label}.", moves)
    return None if touched else class_url(visit.classroom, "reglages")
