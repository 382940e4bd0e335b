"""What waits for the teacher, and copies dropped with no word of what they are."""

import asyncio
from urllib.parse import urlencode

from autograder.classroom.folder import Classroom
from autograder.desk.office import Notice
from autograder.desk.pages import work
from autograder.desk.proposal import likely_class, likely_tp, sample_of
from autograder.desk.visit import Missing, Visit, action, class_url, page, url, work_url
from autograder.reports.jobs import set_list
from autograder.reports.term import Term, load_term
from autograder.tp.catalogue import ready_tps
from autograder.tp.errors import UserError


@page("/")
def home(visit: Visit) -> str:
    terms: dict[Classroom, Term | Notice] = {}
    for classroom in visit.office.classes.values():
        # A damaged class must not hide the others.
        try:
            terms[classroom] = load_term(classroom)
        except (UserError, OSError) as error:
            terms[classroom] = visit.refusal(error)._replace(classroom=classroom)
    return visit.render("home", terms=terms)


@action("/arret")
async def stop(visit: Visit) -> None:
    asyncio.get_running_loop().call_later(0.1, visit.office.stopped.set)
    visit.report({"closed": True})


@action("/classes")
def create_class(visit: Visit) -> str:
    classroom = visit.office.new_class(visit.text("nom"))
    set_list(classroom, visit.file("liste"), True, visit)
    visit.say(f"La classe « {classroom.root.name} » est créée.")
    return class_url(classroom)


@action("/depots")
def propose(visit: Visit) -> str:
    if not visit.copies:
        raise UserError(
            "Il manque les copies. Une liste seule se donne en créant la classe, ou dans « Liste "
            "et réglages »."
        )
    visit.stage("Lecture des copies")
    sample, classes = sample_of(visit.copies), visit.office.classes
    name = visit.text("classe") or likely_class(sample, classes)
    tp = likely_tp(sample, ready_tps(classes[name].root if name in classes else None))
    proposal = {"tp": tp, "classe": name, "chemin": visit.text("chemin")}
    return f"{url('depots', visit.deposit.name)}?{urlencode(proposal)}"


@page("/depots/{depot}")
def deposit(visit: Visit) -> str:
    if not visit.copies:
        raise Missing("Ces copies ont déjà été corrigées. Sinon, déposez-les de nouveau.")
    chosen = visit.office.classes.get(visit.text("classe"))
    tps = ready_tps(chosen.root if chosen else None)
    register = chosen.read_register() if chosen else None
    record = register.records.get(visit.text("tp")) if register else None
    return visit.render(
        "deposit",
        tps=tps,
        tp=tps.get(visit.text("tp")),
        listed=len(register.roster) if register else 0,
        asked=record and record.exercises,
    )


@action("/depots/{depot}")
def grade(visit: Visit) -> str:
    office = visit.office
    classroom = office.classes.get(visit.text("classe")) or office.new_class(visit.text("nom"))
    visit.names["classe"] = classroom.root.name
    return work_url(work.grade(visit, classroom, visit.text("tp")))
