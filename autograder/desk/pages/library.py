"""The TP and the tests, apart from any class: making them, and handing them out."""

import socket
import subprocess
import sys
import threading
import time
from difflib import SequenceMatcher
from itertools import count
from os import environ
from pathlib import Path
from urllib.parse import quote

from autograder.authoring import managing
from autograder.authoring.bank.exam.plan import FEWEST_MINUTES, MOST_MINUTES, USUAL_MINUTES
from autograder.authoring.bank.families import FAMILIES
from autograder.authoring.creation import create
from autograder.authoring.exams import Order, create_exam
from autograder.authoring.generation import generate
from autograder.authoring.importing.plan import LESSON
from autograder.authoring.naming import forgiven_name, suggest_name
from autograder.authoring.outcome import Outcome
from autograder.authoring.roles import ROLES, THE_LESSON, table_of
from autograder.desk.answers import read_number, shown
from autograder.desk.visit import Elsewhere, Missing, Visit, action, page, url
from autograder.distribution.archive import zipped
from autograder.distribution.destination import CORRECTION, PUPILS_CORRECTION
from autograder.distribution.handouts import document
from autograder.distribution.statement import companion_files
from autograder.tp.assignment import MOST_VERSIONS, USUAL_VERSIONS, Assignment
from autograder.tp.catalogue import COURSE, catalogue, is_shipped, own_tps, tps_in
from autograder.tp.errors import UserError
from autograder.tp.freshness import is_ready
from autograder.tp.notebook import read_notebook

# nbgrader, which releases a statement, keeps its settings for the whole process.
_AUTHORING = threading.Lock()


def _named(visit: Visit) -> Assignment:
    if (tp := catalogue().get(visit.names["nom"])) is None:
        raise Missing(f"Le TP « {visit.names['nom']} » n’existe pas, ou a changé de nom.")
    return tp


@page("/tp")
def library(visit: Visit) -> str:
    course = [tp for tp in catalogue().values() if is_shipped(tp)]
    return visit.render("library", own=own_tps(Path.cwd()), course=course, is_ready=is_ready)


@page("/tp/{nom}")
def one_tp(visit: Visit) -> str:
    tp = _named(visit)
    ready, table = is_ready(tp), table_of(tp)
    written = read_notebook(tp.written_notebook)
    released = read_notebook(tp.released_notebook) if ready else ()
    ours, theirs = ([cell.text.strip() for cell in cells] for cells in (written, released))
    changes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return visit.render(
        "tp",
        tp=tp,
        own=not is_shipped(tp) or tp.is_test,
        ready=ready,
        table=table,
        roles=ROLES,
        lesson=THE_LESSON * any(row.reason == LESSON for row in table),
        files=sorted(companion_files(next(iter(tp.versions.values())))) if ready else [],
        sides=[
            (how, shown(written[a:b], tp.home), shown(released[c:d], tp.released))
            for how, a, b, c, d in changes
        ],
    )


@action("/tp/{nom}/roles")
def change_role(visit: Visit) -> None:
    role = next((one for one in ROLES if one == visit.text("role")), None)
    if role is None:
        raise UserError("Ce rôle n’existe pas : rechargez la page.")
    points = read_number(visit.text("points")) if visit.text("points") else None
    visit.stage("Mise à jour de l’énoncé")
    with _AUTHORING:
        _report(visit, managing.set_role(_named(visit), visit.text("definition"), role, points))


@action("/tp/{nom}/nom")
def rename(visit: Visit) -> str:
    with _AUTHORING:
        return url("tp", managing.rename(_named(visit), forgiven_name(visit.text("valeur"))).name)


@action("/tp/{nom}/suppression")
def delete(visit: Visit) -> str:
    with _AUTHORING:
        managing.delete(_named(visit))
    visit.say("Ce sujet est supprimé. Les classes qui l’ont fait gardent leurs notes.")
    return "/tp"


@action("/tp/{nom}")
def hand_out(visit: Visit) -> None:
    """The statement, the teacher's correction, or the one to hand back: files named after it."""
    tp, kind = _named(visit), visit.text("format")
    endings = {"corrige": CORRECTION, "eleves": PUPILS_CORRECTION}
    ending = endings.get(visit.text("document"), "")
    if not is_shipped(tp):
        update(visit)
    visit.stage("Préparation du document")
    files = document(_named(visit), kind, ending, fewest=True)
    # A browser takes one download, and a test has a file for each version.
    if len(files) > 1:
        files = {f"{tp.name}{ending}.zip": zipped(files)}
    visit.deliver(*files.popitem())


@action("/tp/{nom}/enonce")
def update(visit: Visit) -> None:
    visit.stage("Vérification du corrigé")
    with _AUTHORING:
        outcome = generate(_named(visit), progress=visit)
    if outcome.changed:
        _report(visit, outcome)


@page("/import")
def importing(visit: Visit) -> str:
    models = tps_in(COURSE)
    return visit.render("import", models=models, model=models.get(visit.text("modele")))


@action("/import")
def create_tp(visit: Visit) -> str:
    model, correction = visit.text("modele"), _given(visit, "corrige")
    statement = _given(visit, "enonce")
    source = correction or statement
    if source is None and "modele" not in visit.form:
        raise UserError("Déposez d’abord votre corrigé.")
    likely = suggest_name(source.stem if source else f"mon {model or 'tp'}")
    name = forgiven_name(visit.text("nom") or likely)
    visit.stage("Création du TP, et vérification de son corrigé")
    with _AUTHORING:
        outcome = create(
            Path.cwd(),
            name,
            correction or model or None,
            visit.ticked(),
            statement,
            bool(visit.text("controle")),
            visit,
        )
    _report(visit, outcome)
    return url("tp", name)


def _given(visit: Visit, field: str) -> Path | None:
    """The one notebook or program among these files; if there are several, their folder."""
    files = visit.files(field)
    sources = [path for path in files if path.suffix == ".ipynb"] or [
        path for path in files if path.suffix == ".py"
    ]
    return next(iter(sources or files), None) if len(sources or files) < 2 else files[0].parent


def _report(visit: Visit, outcome: Outcome) -> None:
    visit.say(f"« {outcome.name} » est prêt à distribuer.", [] if outcome.table else outcome.found)
    for warning in outcome.warnings:
        visit.warn(str(warning))


@page("/controle")
def new_exam(visit: Visit) -> str:
    names = (f"Contrôle {n}" for n in count(1) if f"controle_{n}" not in catalogue())
    return visit.render(
        "exam",
        name=next(names),
        themes=FAMILIES,
        versions=(1, USUAL_VERSIONS, MOST_VERSIONS),
        minutes=(FEWEST_MINUTES, USUAL_MINUTES, MOST_MINUTES),
    )


@action("/controle")
def draw_exam(visit: Visit) -> str:
    order = Order(
        forgiven_name(visit.text("nom")),
        visit.number("versions", 1, MOST_VERSIONS),
        visit.form.get("theme", []),
        visit.number("minutes", FEWEST_MINUTES, MOST_MINUTES),
        title=visit.text("nom"),
    )
    visit.stage("Écriture des versions", order.versions)
    with _AUTHORING:
        exam = create_exam(Path.cwd(), order, visit.advance)
    visit.say(f"C’est prêt : {exam.summary}")
    for warning in exam.warnings:
        visit.warn(warning)
    return url("tp", order.name)


@page("/tp/{nom}/modifier")
def edit(visit: Visit) -> str:
    """JupyterLab wants a process of its own. It gets our token, and a port that we can watch."""
    office, tp = visit.office, _named(visit)
    if is_shipped(tp) and not tp.is_test:
        raise Missing("Les TP du cours ne se modifient pas : adaptez-en une copie.")
    if office.editor is None or office.editor[0].poll() is not None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        words = ["nouveau", tp.name, "--ouvrir", "--sans-navigateur", "--port", str(port)]
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "autograder", *words],
            env=environ | {"DICOS_JETON": office.token},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        office.editor = process, port
    process, port = office.editor
    while process.poll() is None:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                path = quote(tp.written_notebook.relative_to(Path.cwd()).as_posix())
                raise Elsewhere(f"http://127.0.0.1:{port}/lab/tree/{path}?token={office.token}")
        time.sleep(0.2)
    raise UserError("JupyterLab n’a pas pu démarrer : le terminal de Dicos dit pourquoi.")
