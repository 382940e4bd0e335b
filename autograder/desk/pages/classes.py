"""A class over the year: its marks, its list, its history, and each of its pupils."""

from autograder.classroom.backups import restore
from autograder.classroom.reading import graded_tps
from autograder.classroom.upkeep import erase_class, rename_class
from autograder.desk.visit import CLASS, Missing, Visit, action, class_url, page
from autograder.reports.exports import export_term
from autograder.reports.jobs import erase, refresh_pages, set_list, undo
from autograder.reports.term import FALL, LOW, TREND, Course, load_term
from autograder.tp.errors import UserError
from autograder.tp.text import listed


@page(CLASS)
def year(visit: Visit) -> str:
    rules = {"trend": TREND, "fall": FALL, "low": LOW}
    return visit.render("class", term=load_term(visit.classroom), rules=rules)


@action(f"{CLASS}/notes")
def download(visit: Visit) -> None:
    exported = export_term(load_term(visit.classroom), visit.text("format"))
    visit.deliver(f"notes {visit.classroom.root.name}{exported.suffix}", exported.data)
    for warning in exported.warnings:
        visit.warn(warning.text, warning.remedy)


@page(f"{CLASS}/eleves/{{eleve}}")
def pupil(visit: Visit) -> str:
    register, student = visit.classroom.read_register(), visit.names["eleve"]
    if student not in register.students:
        raise Missing("Cet élève ne fait pas partie de la classe.")
    term, name = load_term(visit.classroom), register.students[student]
    course = next(
        (one for one in term.courses if one.student == student), Course(student, name, {})
    )
    return visit.render("pupil", term=term, course=course, register=register)


@action(f"{CLASS}/eleves/{{eleve}}/effacement")
def erase_pupil(visit: Visit) -> str:
    erase(visit.classroom, visit.names["eleve"], visit)
    visit.office.forget()
    visit.say("Cet élève est effacé : il ne reste rien de lui dans la classe.")
    return class_url(visit.classroom)


@page(f"{CLASS}/reglages")
def settings(visit: Visit) -> str:
    return visit.render("settings", register=visit.classroom.read_register())


@action(f"{CLASS}/nom")
def rename(visit: Visit) -> str:
    renamed = rename_class(visit.classroom, visit.text("nom"))
    visit.say("La classe est renommée.")
    return class_url(renamed, "reglages")


@action(f"{CLASS}/effacement")
def erase_all(visit: Visit) -> str:
    if left := erase_class(visit.classroom):
        visit.warn(
            f"Vos propres fichiers restent dans « {visit.classroom.root} » : {listed(left)}."
        )
    visit.office.forget()
    visit.say("La classe est effacée.")
    return "/"


@action(f"{CLASS}/reparation")
def mend(visit: Visit) -> None:
    if visit.text("remede") == "restore":
        visit.say(f"La sauvegarde du {restore(visit.classroom):%d/%m/%Y} est reprise.")
    refresh_pages(visit.classroom, *graded_tps(visit.classroom), progress=visit)


@action(f"{CLASS}/liste")
def give_list(visit: Visit) -> None:
    if visit.file("liste") is None:
        raise UserError("Choisissez d’abord la liste des élèves.")
    set_list(visit.classroom, visit.file("liste"), bool(visit.text("confirme")), visit)
    visit.say("La liste est enregistrée.")
    if visit.classroom in visit.office.lessons:
        visit.warn("La séance en cours garde l’ancienne liste : arrêtez-la, puis relancez-la.")


@action(f"{CLASS}/historique")
def step(visit: Visit) -> str | None:
    """`etape` is where the page saw the class: a second click must not undo a second step."""
    register, forward = visit.classroom.read_register(), bool(visit.text("retablir"))
    step = register.to_redo if forward else register.to_undo
    if step is None or str(register.position) != visit.text("etape"):
        raise UserError("La classe a changé entre-temps : rien n’a été fait.")
    visit.stage("Mise à jour des notes")
    touched = undo(visit.classroom, visit, forward)
    moves = [move.sentence for results in touched for move in results.moves]
    visit.say(f"{'Rétabli' if forward else 'Annulé'} : {step.label}.", moves)
    return None if touched else class_url(visit.classroom, "reglages")
