"""One TP in one class: its results, the teacher's decisions about its copies, and its exports."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

from autograder.classroom import changes
from autograder.classroom.folder import Classroom
from autograder.classroom.register import Keep
from autograder.classroom.results import Alert, ClassResults
from autograder.classroom.run import Request
from autograder.desk.answers import read_number
from autograder.desk.visit import WORK, Visit, action, class_url, page
from autograder.reports.attention import alerts_of
from autograder.reports.exports import export, pronote_pupils
from autograder.reports.feedback import feedback_zip
from autograder.reports.jobs import amend, delete_tp, grade_and_publish
from autograder.reports.term import mean_of
from autograder.tp.errors import UserError


@page(WORK)
def results(visit: Visit) -> str:
    results = visit.results
    mean = mean_of([pupil.mark for pupil in results.graded if pupil.mark is not None])
    return visit.render("work", results=results, alerts=_grouped(results), mean=mean)


def _grouped(results: ClassResults) -> list[list[Alert]]:
    """Those with an answer come first. The same doubt about several pupils is said once."""
    groups: dict[object, list[Alert]] = defaultdict(list)
    on_a_copy = set(results.all_alerts)
    for alert in sorted(alerts_of(results), key=lambda alert: alert.remedy is None):
        # Two pairs with identical copies get the same sentence, yet are two facts.
        about = alert.remedy and alert.copy if alert in on_a_copy else alert.key
        groups[alert.text, about].append(alert)
    return list(groups.values())


@action(WORK)
def grade_again(visit: Visit) -> None:
    grade(visit, visit.classroom, visit.names["tp"])


@action(f"{WORK}/decisions")
def decide(visit: Visit) -> None:
    visit.stage("Mise à jour des notes")
    with announcing(visit, visit.classroom, "C’est enregistré.") as touched:
        touched.append(amend(visit.classroom, visit.names["tp"], _changes(visit), visit))


def _changes(visit: Visit) -> list[changes.Change]:
    copy, pupil, value = visit.text("copie"), visit.text("eleve"), visit.text("valeur")
    match visit.text("decision"):
        case "vu":
            return [changes.dismiss(key) for key in visit.text("alertes").split()]
        case "attribuer":
            return [changes.attribute(copy, value)]
        case "retirer":
            return [changes.withdraw(copy)]
        case "compter":
            return [changes.choose(copy, pupil or None)]
        case "separer":
            return [changes.mark_apart(copy, bool(value))]
        case "version":
            return [changes.set_version(copy, value)]
        case "exercices":
            return [changes.set_exercises(pupil, visit.ticked() or visit.text("proposes"))]
        case "comme-la-classe":
            return [changes.set_exercises(pupil, None)]
        case "rattrapage":
            return [changes.retake(pupil, next((k for k in get_args(Keep) if k == value), None))]
        case "question":
            return [changes.decide(visit.text("code"), bool(value))]
        case "coefficient":
            return [changes.set_coefficient(read_number(value))]
        case "titre":
            return [changes.set_title(value)]
        case "dispenser":
            return [changes.exempt(pupil, bool(value))]
    raise UserError("Cette demande est incomplète : rechargez la page.")


@contextlib.contextmanager
def announcing(visit: Visit, classroom: Classroom, news: str) -> Iterator[list[ClassResults]]:
    """Tells which marks moved in the results put in this list, and offers the way back."""
    before, touched = classroom.read_register().position, list[ClassResults]()
    yield touched
    step = classroom.read_register().position
    undo = f"{class_url(classroom, 'historique')}?etape={step}" if step > before else ""
    visit.say(news, [move.sentence for one in touched for move in one.moves], undo)


def grade(visit: Visit, classroom: Classroom, tp: str) -> ClassResults:
    request = Request(
        tp,
        visit.copies,
        classroom.root,
        visit.file("liste"),
        visit.ticked(),
        kernel="jupyter" if visit.text("remede") == "unconfine" else "wasm",
        confirmed=bool(visit.text("confirme")),
        regrade=visit.text("remede") == "regrade",
    )
    visit.stage("Lecture des copies")
    with announcing(visit, classroom, "La correction est terminée.") as touched:
        touched.append(grade_and_publish(request, visit))
    return touched[0]


@action(f"{WORK}/suppression")
def delete(visit: Visit) -> str:
    with announcing(visit, visit.classroom, "Ce TP ne fait plus partie de la classe."):
        delete_tp(visit.classroom, visit.names["tp"])
    return class_url(visit.classroom)


@page(f"{WORK}/questions")
def questions(visit: Visit) -> str:
    return visit.render("questions", results=visit.results)


@page(f"{WORK}/notes")
def exports(visit: Visit) -> str:
    results = visit.results
    column = export(results, "pronote")
    return visit.render("exports", results=results, column=column, lines=pronote_pupils(results))


@action(f"{WORK}/notes")
def download(visit: Visit) -> None:
    results, kind = visit.results, visit.text("format")
    subject = f"{results.classroom.root.name} - {results.tp}"
    if kind == "retours":
        visit.deliver(f"retours {subject}.zip", feedback_zip(results))
        return
    exported = export(results, kind, visit.file("feuille"))
    visit.deliver(f"notes {subject}{exported.suffix}", exported.data)
    for warning in exported.warnings:
        visit.warn(warning.text, warning.remedy)
