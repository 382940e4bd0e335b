"""The commands about a class that has been graded."""

from argparse import Namespace

from autograder.classroom import changes
from autograder.classroom.backups import restore
from autograder.classroom.folder import Classroom
from autograder.classroom.reading import graded_tps
from autograder.classroom.results import ClassResults
from autograder.classroom.upkeep import erase_class
from autograder.cli import tables
from autograder.cli.summary import summary
from autograder.cli.terminal import Terminal
from autograder.intake.names import name_key
from autograder.reports.attention import alerts_of
from autograder.reports.destination import check_destination
from autograder.reports.exports import export, export_term, pronote_pupils
from autograder.reports.jobs import amend, erase, publish_outdated, refresh_pages, undo
from autograder.tp.errors import Unconfirmed, UserError
from autograder.tp.storage import write_bytes
from autograder.tp.text import counted


def show_results(results: ClassResults, arguments: Namespace, terminal: Terminal) -> None:
    if arguments.json:
        terminal.say_json(summary(results))
    else:
        terminal.say(*tables.by_pupil(results))


def copies(arguments: Namespace, terminal: Terminal) -> None:
    classroom = Classroom.existing(arguments.classe)
    decided: list[changes.Change] = [
        *map(changes.attribution, arguments.attribuer),
        *map(changes.withdraw, arguments.retirer),
        *map(changes.choose, arguments.choisir),
        *map(changes.mark_apart, arguments.separer),
        *(changes.mark_apart(copy, apart=False) for copy in arguments.reunir),
        *(changes.decide(code, counts=True) for code in arguments.compter),
        *(changes.decide(code, counts=False) for code in arguments.ignorer),
    ]
    for typed in arguments.version:
        copy, _, letter = typed.rpartition("=")
        if not copy.strip():
            raise UserError('Pour dire la version d’une copie, écrivez --version "COPIE=B".')
        decided.append(changes.set_version(copy.strip(), letter))
    if arguments.coefficient is not None:
        decided.append(changes.set_coefficient(arguments.coefficient))
    if arguments.vu or not decided:
        [results] = refresh_pages(classroom, arguments.tp, progress=terminal)
        decided += [one for typed in arguments.vu for one in _dismissals(results, typed)]
    if decided:
        results = amend(classroom, arguments.tp, decided, terminal)
    if arguments.json:
        terminal.say_json(summary(results))
    else:
        terminal.say(*tables.by_copy(results))


def _dismissals(results: ClassResults, typed: str) -> list[changes.Change]:
    code, name = typed.strip("[] ").lower(), name_key(typed)
    keys = [
        one.key for one in alerts_of(results) if code == one.key or name == name_key(one.subject)
    ]
    if not keys:
        raise UserError(f"« {typed} » n’est ni le code d’une alerte, ni un élève qui en a une.")
    return list(map(changes.dismiss, keys))


def amenager(arguments: Namespace, terminal: Terminal) -> None:
    decided: list[changes.Change] = []
    for pupil in arguments.eleves:
        if (typed := arguments.exercices) is not None:
            decided.append(
                changes.set_exercises(pupil, None if typed.lower() == "classe" else typed)
            )
        if keep := arguments.rattrapage:
            decided.append(changes.retake(pupil, None if keep == "non" else keep))
        if arguments.dispense or arguments.sans_dispense:
            decided.append(changes.exempt(pupil, arguments.dispense))
    if not decided:
        raise UserError("Il manque l’aménagement : --exercices, --rattrapage ou --dispense.")
    results = amend(Classroom.existing(arguments.classe), arguments.tp, decided, terminal)
    show_results(results, arguments, terminal)


def annuler(arguments: Namespace, terminal: Terminal) -> None:
    classroom = Classroom.existing(arguments.classe)
    if arguments.sauvegarde:
        day = restore(classroom)
        refresh_pages(classroom, *graded_tps(classroom))
        terminal.say(f"La classe est revenue à sa sauvegarde du {day:%d/%m/%Y}.")
        return
    with classroom.locked():
        touched = undo(classroom, terminal, forward=arguments.retablir)
        register = classroom.read_register()
    if arguments.retablir and register.to_undo:
        terminal.say(f"Rétabli : {register.to_undo.label}.")
    elif step := register.to_redo:
        terminal.say(f"Annulé : {step.label}.")
        if step.tp not in register.records:
            terminal.say(f"La classe n’a plus de notes pour {step.tp}.")
        terminal.say(f'Pour rétablir : dicos annuler --classe "{arguments.classe}" --retablir')
    terminal.say(*tables.moves(touched))


def exporter(arguments: Namespace, terminal: Terminal) -> None:
    target, kind = arguments.vers, arguments.format
    if arguments.feuille is not None and kind != "moodle":
        raise UserError("L’option --feuille ne sert qu’avec --format moodle.")
    classroom = Classroom.existing(arguments.classe)
    check_destination(target, classroom, arguments.feuille)
    if arguments.tp.lower() == "tous":
        exported = export_term(publish_outdated(classroom), kind)
    else:
        [results] = refresh_pages(classroom, arguments.tp, progress=terminal)
        exported = export(results, kind, arguments.feuille)
    try:
        write_bytes(target, exported.data)
    except OSError as error:
        # The system names the temporary file, which the teacher has never heard of.
        raise OSError(error.errno, error.strerror, str(target)) from None
    terminal.say(f"Notes exportées dans « {target} ».")
    if kind == "pronote" and results.roster and (pupils := pronote_pupils(results)):
        lines = counted(len(pupils), "ligne")
        terminal.say(f"{lines} à coller dans Pronote, de {pupils[0].name} à {pupils[-1].name}.")
    for doubt in exported.warnings:
        terminal.warn(doubt.text, doubt.remedy)
    if (target.suffix.lower() == ".xlsx") != (exported.suffix == ".xlsx"):
        terminal.warn(f"Pour que ce fichier s’ouvre, son nom doit finir par {exported.suffix}.")


def effacer(arguments: Namespace, terminal: Terminal) -> None:
    if arguments.tout == (arguments.eleve is not None):
        raise UserError("Indiquez soit le nom d’un élève, soit --tout.")
    classroom = Classroom.existing(arguments.classe)
    if arguments.tout:
        who = f"toute la classe « {classroom.root.name} »"
    else:
        register = classroom.read_register()
        student = register.pupil(arguments.eleve, [*register.students.values()])
        who = register.students[student]
    if not arguments.oui:
        raise Unconfirmed(f"Effacer pour toujours {who}, avec ses copies et ses notes ?")
    if not arguments.tout:
        erase(classroom, student, terminal)
        terminal.say(f"Il ne reste rien de {who}. Les opérations précédentes ne s’annulent plus.")
    elif left := erase_class(classroom):
        terminal.say(f"La classe est effacée. Vos propres fichiers restent : {', '.join(left)}.")
    else:
        terminal.say("La classe est effacée.")
