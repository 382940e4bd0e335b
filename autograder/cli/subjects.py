"""The commands that make a TP and hand it out. nbgrader is slow, so its users are imported late."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring.outcome import Outcome
from autograder.authoring.roles import ROLES, comment
from autograder.cli.terminal import Terminal, section
from autograder.distribution import destination
from autograder.distribution.lab import launch
from autograder.tp.catalogue import find, match_name, open_tps, tps_in
from autograder.tp.errors import UserError
from autograder.tp.text import counted


def nouveau(arguments: Namespace, terminal: Terminal) -> None:
    name, root = arguments.nom, Path.cwd()
    notebook = Path("corrections", name, f"{name}.ipynb")
    if not (arguments.ouvrir and notebook.is_file()) or arguments.depuis or arguments.enonce:
        from autograder.authoring.creation import create
        from autograder.sandbox.build import build_if_missing

        build_if_missing(terminal.stage)
        origin, unconfined = _origin(arguments.depuis), arguments.noyau == "jupyter"
        options = arguments.exercices, arguments.enonce, arguments.controle
        outcome = create(root, name, origin, *options, terminal, unconfined)
        terminal.say(
            f"{name} : TP créé, énoncé écrit dans {Path('notebooks', name)}.",
            *_report(outcome),
            f"Tout s’écrit dans {notebook}.",
            f"Pour l’ouvrir dans JupyterLab : dicos nouveau {name} --ouvrir",
            f"Après chaque modification : dicos generer {name}",
            f"Le manuel détaille tout : docs/{'importer' if outcome.table else 'nouveau-tp'}.md",
        )
    if arguments.ouvrir:
        launch(root, arguments.port, not arguments.sans_navigateur, notebook)


def _origin(typed: str | None) -> Path | str | None:
    if typed is None:
        return None
    path = Path(typed)
    return path if path.suffix or path.exists() or path.name != typed else typed


def generer(arguments: Namespace, terminal: Terminal) -> int:
    if not (tps := tps_in(Path.cwd())):
        raise UserError(
            "Il n’y a ici aucun TP dans un dossier « corrections » : placez-vous à côté de ce "
            "dossier, ou créez un TP avec « dicos nouveau »."
        )
    names, stale = [match_name(typed, tps) for typed in arguments.tp] or list(tps), False
    from autograder.authoring.generation import generate
    from autograder.sandbox.build import build_if_missing

    build_if_missing(terminal.stage)
    for name in names:
        outcome = generate(
            tps[name], not arguments.verifier, terminal, arguments.noyau == "jupyter"
        )
        news = f"énoncé écrit dans {Path('notebooks', name)}" if outcome.changed else "à jour"
        if outcome.changed and arguments.verifier:
            paths = ", ".join(path.relative_to(Path.cwd()).as_posix() for path in outcome.changed)
            news, stale = f"à refaire avec « dicos generer » ({paths})", True
        terminal.say(f"{name} : {news}.", *_report(outcome))
    return int(stale)


def _report(outcome: Outcome) -> Iterator[str]:
    lines = [("", "Définition", "Rôle", "Pourquoi")] * bool(outcome.table)
    for row in outcome.table:
        role = ROLES[row.role] + f", {counted(row.points, 'point')}" * bool(row.points)
        reason = row.reason + row.excerpt(40)
        lines.append((str(row.number or ""), f"{row.kind} {row.name}", role, reason))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    yield from ("  " + "  ".join(map(str.ljust, cells, widths)).rstrip() for cells in lines)
    for row in ([row for row in outcome.table if row.role == "hidden"] or outcome.table)[:1]:
        example = comment(row.name, "given" if row.role == "hidden" else "by_hand")
        yield f"  Un rôle se change par un commentaire dans le corrigé, tel que `{example}`."
    yield from (f"  {line}" for line in outcome.found)
    if outcome.given:
        yield f"  Fichiers donnés aux élèves : {', '.join(outcome.given)}."
    if outcome.kept:
        yield f"  Fichiers qui restent chez vous : {', '.join(outcome.kept)}."
        yield f"  Pour en donner un, écrivez dans le corrigé `# joindre : {outcome.kept[0]}`."
    for warning in outcome.warnings:
        yield from f"Attention : {warning}".splitlines()


def controle(arguments: Namespace, terminal: Terminal) -> None:
    from autograder.authoring.exams import Order, create_exam

    name = arguments.nom
    order = Order(name, arguments.versions, arguments.themes, arguments.duree, arguments.graine)
    terminal.stage("Écriture des versions", order.versions)
    exam = create_exam(Path.cwd(), order, terminal.advance)
    terminal.say(
        f"{name} : {exam.summary}",
        *(f"  {number}. {slot.label}" for number, slot in enumerate(exam.plan.slots, 1)),
        *(f"Attention : {warning}" for warning in exam.warnings),
        f"Les sujets sont dans {Path('notebooks', name)} ; les corrigés, à garder pour vous, dans "
        f"{Path('corrections', name)}.",
        f"Pour le distribuer : dicos distribuer {name} --vers DOSSIER, ou dicos seance {name} "
        "--classe DOSSIER",
        f"Pour le corriger : dicos corriger {name} COPIES --classe DOSSIER",
    )


def distribuer(arguments: Namespace, terminal: Terminal) -> None:
    from autograder.distribution.handouts import handouts
    from autograder.distribution.site import static_site

    tps = list(dict.fromkeys(map(find, arguments.tp))) or open_tps()
    folder, site = arguments.vers.expanduser(), arguments.format == "site"
    destination.check_destination(folder, tps)
    if site:
        files = static_site(tps, arguments.corrige, terminal)
        destination.write_site(folder, files)
        terminal.say(f"Site écrit dans « {folder} ».")
    else:
        files = {}
        for tp in tps:
            files |= handouts(tp, arguments.format, arguments.corrige)
        destination.write_handouts(folder, files, tps)
        count = counted(len(files), "fichier écrit", "fichiers écrits")
        terminal.say(*section(f"{count} dans « {folder} »", list(files))[1:])
    reserved = destination.teacher_files(folder)
    earlier = [name for name in reserved if not any(file.startswith(name) for file in files)]
    terminal.say(*section("Attention, ce dossier contenait déjà ces réponses", earlier))
    if reserved or (site and arguments.corrige):
        terminal.say("Ne donnez pas ce dossier entier aux élèves : il contient des réponses.")
