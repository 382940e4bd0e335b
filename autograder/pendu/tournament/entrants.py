"""From what the teacher downloaded to one solver for each pupil or pair."""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.enrolment import no_copy, receive
from autograder.classroom.folder import Classroom
from autograder.classroom.listing import relist
from autograder.classroom.reading import graded_tps, load_results
from autograder.classroom.register import Record, Seat
from autograder.classroom.seating import seat_pupils
from autograder.grading.attempts import Block
from autograder.grading.marking import Marker
from autograder.grading.readings import Program
from autograder.grading.workers import Job
from autograder.intake.class_list import read_class_list
from autograder.intake.copies import HandIn
from autograder.kit.expliquer.incidents import ecrire_incident
from autograder.kit.expliquer.syntaxe import verdict_de_syntaxe
from autograder.kit.pendu.concours import octets_du_solveur
from autograder.pendu.tournament.standings import Entrant, Fault, Solver
from autograder.sandbox.build import build_if_missing
from autograder.sandbox.guest.facts import Statement
from autograder.sandbox.session import Session
from autograder.tp.catalogue import find
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress
from autograder.tp.text import decode

TP, VARIABLE = "tp5_solveur", "solveur"
_NO_SOLVER = Fault("sans_solveur", "Le solveur n’est pas encore écrit.")
# So that another cell's solver cannot pass for the one being read.
_FORGET = Statement("<tournoi>", f"globals().pop({VARIABLE!r}, None)", 1, 1)
_TWO_CELLS = (
    f"Plusieurs cellules définissent « {VARIABLE} » : celle de l’exercice passe en premier."
)
_SCRATCH = "tournoi"


@dataclass
class Team:
    """A file, and the seats of those for whom it counts, by name."""

    hand_in: HandIn
    seats: dict[str, Seat] = field(default_factory=dict)
    spares: list[HandIn] = field(default_factory=list)


# Then the pupils with no copy, and the files left out, with why.
Submissions = tuple[list[Team], list[str], list[tuple[str, str]]]


def gather(paths: Sequence[Path], classroom: Classroom, class_list: Path | None) -> Submissions:
    """Uses what the class folder remembers of names, and writes nothing there.

    Without `paths`, the copies are those that count for the class's marks.
    """
    if not paths:
        return _graded(classroom)
    register, files = classroom.read_register(), {}
    if class_list:
        relist(register, read_class_list(class_list))
    delivery = receive(paths, find(TP), classroom.root, register, lone=True)
    record = register.records[_SCRATCH] = Record(accounts=delivery.accounts)
    for one in delivery.hand_ins:
        files[(copy := record.add(one.clues, "")).id] = one
        for held in register.records.get(TP, Record()).given:
            if (held.hand_in.content, held.hand_in.parts[-1]) == (one.content, one.parts[-1]):
                copy.answer, copy.alone = held.answer, held.alone
    seat_pupils(register, _SCRATCH)
    ignored, teams = [*delivery.ignored, *record.set_aside], dict[int, Team]()
    for student, seat in record.seats.items():
        team = teams.setdefault(seat.copy, Team(files[seat.copy]))
        team.seats[register.students[student]] = seat
        # A file that only names the pupil as a partner is someone else's.
        own = [copy.id for copy in record.versions(student) if copy.pupils[0] == student]
        team.spares += [files[number] for number in own if number != seat.copy]
    if not teams:
        raise no_copy(TP, paths, ignored)
    absent = dict.fromkeys([*register.listed, *record.without_copy])
    return (
        list(teams.values()),
        [register.students[student] for student in absent if student not in record.seats],
        [(one.file, one.reason) for one in ignored if one.needs_teacher],
    )


def _graded(classroom: Classroom) -> Submissions:
    if TP not in graded_tps(classroom):
        raise UserError(
            "Il manque les copies : le TP5 n’a pas encore été corrigé dans cette classe."
        )
    results, teams = load_results(classroom, TP), []
    with classroom.reading() as store:
        for copy in store.register().records[TP].given:
            seats = {p.name: Seat(copy.id, p.matched) for p in results.pupils if p.copy == copy.id}
            if seats:
                teams.append(
                    Team(HandIn(**vars(copy.hand_in), cells=store.cells(copy.cells)), seats)
                )
    return teams, [p.name for p in results.pupils if p.copy is None and not p.exempt], []


def read_entrants(teams: list[Team], progress: Progress) -> Iterator[Entrant]:
    build_if_missing(progress.stage)
    progress.stage("Lecture des solveurs", len(teams))
    marker = Job(find(TP), (VARIABLE,)).marker()
    for team in teams:
        yield _entrant(team, marker)
        progress.advance()


def _entrant(team: Team, marker: Marker) -> Entrant:
    copy, seats, file = team.hand_in, team.seats.values(), team.hand_in.label
    advice = "Au besoin, renommez ou retirez le fichier."
    doubts = [flag.text + f" {advice}" * bool(flag.remedy) for one in seats for flag in one.flags]
    solver: Solver | Fault
    if copy.unreadable is not None:
        solver = Fault("illisible", copy.unreadable)
    elif program := _program(copy):
        solver = program
    else:
        try:
            solver, several = _solver_in(copy.cells, marker)
        except Exception as error:  # One copy must not stop the class.
            solver, several = Fault.ours(error), False
        doubts += [_TWO_CELLS] if several else []
    spares = [(one.label, program) for one in team.spares if (program := _program(one))]
    if solver == _NO_SOLVER and spares:
        doubts = [doubt for doubt in doubts if f"« {file} »" not in doubt]
        file, solver = spares[0]
        doubts.append(f"Le notebook n’a pas de solveur : c’est « {file} » qui joue.")
    attributed = all(one.matched for one in seats)
    return Entrant(tuple(team.seats), file, solver, tuple(dict.fromkeys(doubts)), attributed)


def _program(hand_in: HandIn) -> Solver | None:
    """A `.py` file is the solver itself, unless it holds the solver's text, as a notebook does."""
    modules = [cell for cell in hand_in.cells if cell.file]
    if not modules or any(re.search(rf"(?m)^{VARIABLE} *= *r?['\"]{{3}}", c.text) for c in modules):
        return None
    data = hand_in.read()
    try:
        # A golfed solver declares its encoding, and no guess would find it.
        return Solver(importlib.util.decode_source(data), len(data)) if data else None
    except (SyntaxError, ValueError, LookupError):
        return Solver(decode(data), len(data))


def _solver_in(cells: Sequence[Cell], marker: Marker) -> tuple[Solver | Fault, bool]:
    """The first attempt that gives a text, and whether another one gives a different text."""
    code = marker.read_code(cells)
    with marker.running(code) as (readings, session):
        program = (*readings.restored(readings.repaired()[-1][1], {}), _FORGET)
        found = [
            _evaluate(session, program + readings.attempt(VARIABLE, attempt), attempt)
            for attempt in code.contenders(VARIABLE)
        ]
    solvers = [one for one in found if isinstance(one, Solver)]
    candidates: list[Solver | Fault] = [*solvers, *found, _NO_SOLVER]
    return candidates[0], len(set(solvers)) > 1


def _evaluate(session: Session, program: Program, attempt: Block) -> Solver | Fault:
    session.load(program)
    reading = session.lire(VARIABLE)
    failures = [seen for at, seen in session.replay.failures.items() if at[0] == attempt.filename]
    if isinstance(reading.valeur, str):
        return Solver(reading.valeur, octets_du_solveur(reading.valeur))
    if attempt.split.syntax_error:
        return Fault.of("erreur", verdict_de_syntaxe(attempt.split.syntax_error))
    if reading.incident and failures:
        evidence = ecrire_incident(failures[0].incident) if failures[0].incident else ""
        reason = f"La cellule qui définit `{VARIABLE}` ne va pas jusqu’au bout."
        return Fault("erreur", reason, evidence)
    reason = f"`{VARIABLE}` doit être une chaîne de caractères qui contient le programme."
    return Fault("sans_solveur", reason)
