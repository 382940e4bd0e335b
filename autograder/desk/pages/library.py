"""The TP and the tests, apart from any class: making them, and handing them out."""

import socket
import subprocess
import sys
import threading
import time
from itertools import count
from os import environ
from pathlib import Path
from urllib.parse import quote

from autograder.authoring.bank.exam.plan import FEWEST_MINUTES, MOST_MINUTES, USUAL_MINUTES
from autograder.authoring.bank.families import FAMILIES
from autograder.authoring.creation import create
from autograder.authoring.exams import Order, create_exam
from autograder.authoring.generation import generate
from autograder.authoring.naming import forgiven_name, suggest_name
from autograder.authoring.outcome import Outcome
from autograder.desk.answers import shown
from autograder.desk.visit import Elsewhere, Missing, Visit, action, page, url
from autograder.distribution.archive import zipped
from autograder.distribution.destination import CORRECTION
from autograder.distribution.handouts import handouts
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
    ready = is_ready(tp)
    return visit.render(
        "tp",
        tp=tp,
        own=not is_shipped(tp),
        ready=ready,
        written=shown(read_notebook(tp.written_notebook), tp.home),
        released=shown(read_notebook(tp.released_notebook), tp.released) if ready else "",
    )


@action("/tp/{nom}")
def hand_out(visit: Visit) -> None:
    tp, kind, correction = _named(visit), visit.text("format"), bool(visit.text("corrige"))
    if not is_shipped(tp):
        update(visit)
    visit.stage("Préparation du document")
    stem = tp.name + CORRECTION * correction
    files = handouts(_named(visit), kind, correction, only_pdf=f"{stem}.{kind}")
    # A browser takes one download, and a test has a file for each version.
    wanted = {name: data for name, data in files.items() if (CORRECTION in name) == correction}
    if f"{stem}.{kind}" in wanted:
        visit.deliver(f"{stem}.{kind}", wanted[f"{stem}.{kind}"])
    else:
        visit.deliver(f"{stem}.zip", zipped(wanted))


@action("/tp/{nom}/enonce")
def update(visit: Visit) -> None:
    visit.stage("Vérification du corrigé")
    with _AUTHORING:
        outcome = generate(_named(visit))
    if outcome.changed:
        _report(visit, outcome)


@page("/import")
def importing(visit: Visit) -> str:
    models = tps_in(COURSE)
    return visit.render("import", models=models, model=models.get(visit.text("modele")))


@action("/import")
def create_tp(visit: Visit) -> str:
    origin: Path | str | None = visit.text("modele") or None
    likely = f"mon_{origin or 'tp'}"
    if visit.text("origine") == "fichier":
        origin = _correction(visit)
        likely = suggest_name(origin.stem)
    visit.stage("Création du TP, et vérification de son corrigé")
    with _AUTHORING:
        name = forgiven_name(visit.text("nom") or likely)
        _report(visit, create(Path.cwd(), name, origin, visit.ticked()))
    return url("tp", name)


def _correction(visit: Visit) -> Path:
    found = [path for path in visit.files("corrige") if path.suffix == ".ipynb"]
    if len(found) != 1:
        raise UserError("Déposez un corrigé, et un seul, avec les fichiers de données qu’il lit.")
    return found[0]


def _report(visit: Visit, outcome: Outcome) -> None:
    visit.say(f"Le TP « {outcome.name} » est prêt à distribuer.", outcome.found)
    for warning in outcome.warnings:
        visit.warn(warning)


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
    if is_shipped(tp):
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
