"""One TP in one class: its results, the teacher's decisions about its copies, and its exports."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from autograder.classroom import changes
from autograder.classroom.results import Alert, ClassResults
from autograder.classroom.run import Request
from autograder.desk.visit import WORK, Visit, action, class_url, page
from autograder.reports.attention import alerts_of
from autograder.reports.exports import export, pronote_pupils
from autograder.reports.feedback import feedback_zip
from autograder.reports.jobs import amend, grade_and_publish
from autograder.tp.errors import UserError


@page(WORK)
def results(visit: Visit) -> str:
    results = visit.results
    marks = [pupil.mark for pupil in results.graded if pupil.mark is not None]
    return visit.render(
        "work", results=results, alerts=_grouped(results), mean=fmean(marks) if marks else None
    )


def _grouped(results: ClassResults) -> list[list[Alert]]:
    """Those with an answer come first. The same doubt about several pupils is said once."""
    groups: dict[object, list[Alert]] = defaultdict(list)
    for alert in sorted(alerts_of(results), key=lambda alert: alert.suggestion is None):
        alone = alert.suggestion is not None or alert not in results.all_alerts
        groups[alert.key if alone else alert.text].append(alert)
    return list(groups.values())


@action(WORK)
def grade_again(visit: Visit) -> None:
    request = Request(
        visit.names["tp"],
        visit.copies,
        visit.classroom.root,
        visit.file("liste"),
        visit.ticked(),
        confirmed=bool(visit.text("confirme")),
    )
    visit.stage("Lecture des copies")
    announce(visit, "La correction est à jour.", [grade_and_publish(request, visit)])


@action(f"{WORK}/decisions")
def decide(visit: Visit) -> None:
    visit.stage("Mise à jour des notes")
    results = amend(visit.classroom, visit.names["tp"], _changes(visit), visit)
    announce(visit, "C’est enregistré.", [results])


def _changes(visit: Visit) -> list[changes.Change]:
    copy, pupil, value = visit.text("copie"), visit.text("eleve"), visit.text("valeur")
    match visit.text("decision"):
        case "vu":
            return [changes.Dismiss(key) for key in visit.text("alertes").split()]
        case "attribuer":
            return [changes.Attribute(copy, value)]
        case "retirer":
            return [changes.Withdraw(copy)]
        case "compter":
            return [changes.Choose(copy, pupil or None)]
        case "separer":
            return [changes.MarkApart(copy, bool(value))]
        case "version":
            return [changes.SetVersion(copy, value)]
        case "exercices":
            return [changes.SetExercises(pupil, visit.ticked() or visit.text("proposes"))]
        case "comme-la-classe":
            return [changes.SetExercises(pupil, None)]
        case "rattrapage" if value == "meilleure" or value == "derniere":
            return [changes.Retake(pupil, "meilleure" if value == "meilleure" else "derniere")]
        case "rattrapage":
            return [changes.Retake(pupil, None)]
        case "dispenser":
            return [changes.Exempt(pupil, bool(value))]
    raise UserError("Cette demande est incomplète : rechargez la page.")


def announce(visit: Visit, news: str, touched: Sequence[ClassResults]) -> None:
    """With each mark that moved, and the way back."""
    moves = [
        move.sentence if len(touched) == 1 else f"{results.tp} : {move.sentence}"
        for results in touched
        for move in results.moves
    ]
    classroom = touched[0].classroom
    step = classroom.read_register().position
    visit.say(news, moves, f"{class_url(classroom, 'historique')}?etape={step}")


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
