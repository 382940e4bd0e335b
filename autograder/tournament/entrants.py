"""From what the teacher downloaded to one solver for each pupil or pair."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.catalogue import find, released_folder
from autograder.grading.classroom import Classroom, Record
from autograder.grading.marking import Marker
from autograder.grading.programs import Block, CopyCode
from autograder.grading.run import collect_copies
from autograder.grading.workers import Job
from autograder.intake.class_list import read_class_list
from autograder.intake.copies import Copy
from autograder.intake.notebook import Cell
from autograder.kit.concours import octets_du_solveur
from autograder.kit.incidents import ecrire_incident
from autograder.kit.syntaxe import verdict_de_syntaxe
from autograder.sandbox.session import Session
from autograder.tournament.programs import VARIABLE, Programs, undisguised
from autograder.tournament.standings import Entrant, Fault, Solver

TP = "tp5_solveur"
_NO_SOLVER = Fault("sans_solveur", "Le solveur n’est pas encore écrit.")
_TWO_CELLS = (
    f"Plusieurs cellules définissent « {VARIABLE} » : celle de l’exercice passe en premier."
)
# Intake's advice ends with an option that only `dicos corriger` has.
_SETTLING = re.compile(r"(?<=[.?] )[^.?]*relancez la commande avec --attribuer.*")


@dataclass(frozen=True)
class Submissions:
    """Each item of `teams` is one file's copies: a pair's file gives two."""

    teams: Sequence[Sequence[Copy]]
    programs: Mapping[bytes, Solver]
    absent: Sequence[str]
    ignored: Sequence[tuple[str, str]]


def gather(paths: Sequence[Path], classroom: Classroom, class_list: Path | None) -> Submissions:
    """Uses what the class folder remembers of names, and writes nothing there."""
    register = classroom.read_register()
    roster = read_class_list(class_list) if class_list else register.roster
    known = [e.name for r in register.records.values() for e in r.copies.values() if e.matched]
    settled = register.records.get(TP, Record()).settled
    with tempfile.TemporaryDirectory() as scratch:
        programs = Programs(paths, classroom.root, Path(scratch))
        everything = [*paths, *programs.archives]
        intake = collect_copies(everything, find(TP), classroom, roster, known, settled)
    teams = defaultdict(list)
    for copy in intake.copies:
        teams[copy.file].append(copy)
    present = {copy.pupil for copy in intake.copies}
    return Submissions(
        list(teams.values()),
        programs.solvers,
        [name for name in dict.fromkeys([*roster, *intake.without_copy]) if name not in present],
        [
            (undisguised(one.file), _reworded(one.reason, ""))
            for one in intake.ignored
            if one.needs_teacher and not programs.took(one.file)
        ],
    )


def read_entrants(submissions: Submissions) -> Iterator[Entrant]:
    folder = find(TP)
    marker = Job(folder, released_folder(folder), (VARIABLE,)).marker()
    for team in submissions.teams:
        yield _entrant(team, submissions.programs, marker)


def _entrant(team: Sequence[Copy], programs: Mapping[bytes, Solver], marker: Marker) -> Entrant:
    copy = next((one for one in team if not one.as_partner), team[0])
    file = copy.file
    advice = "Au besoin, renommez ou retirez le fichier."
    doubts = [_reworded(flag, advice) for one in team for flag in one.flags]
    solver: Solver | Fault
    if copy.cells is None:
        solver = Fault("illisible", copy.unreadable or "")
    elif copy.data in programs:
        solver = programs[copy.data]
    else:
        try:
            solver, several = _solver_in(copy.cells, marker)
        except Exception as error:  # One copy must not stop the class.
            solver, several = Fault.ours(error), False
        doubts += [_TWO_CELLS] if several else []
    spares = [(label, programs[data]) for label, data in copy.superseded if data in programs]
    if solver == _NO_SOLVER and spares:
        doubts = [doubt for doubt in doubts if f"« {undisguised(file)} »" not in doubt]
        file, solver = spares[0]
        doubts.append(f"Le notebook n’a pas de solveur : c’est « {undisguised(file)} » qui joue.")
    names = tuple(one.pupil for one in team)
    return Entrant(names, undisguised(file), solver, tuple(dict.fromkeys(doubts)))


def _solver_in(cells: Sequence[Cell], marker: Marker) -> tuple[Solver | Fault, bool]:
    """The first attempt that gives a text, and whether another one gives a different text."""
    code = marker.read_code(cells)
    found = [_evaluate(code, attempt, marker) for attempt in code.contenders(VARIABLE)]
    solvers = [one for one in found if isinstance(one, Solver)]
    candidates: list[Solver | Fault] = [*solvers, *found, _NO_SOLVER]
    return candidates[0], len(set(solvers)) > 1


def _evaluate(code: CopyCode, attempt: Block, marker: Marker) -> Solver | Fault:
    others = {n: b[0] for n in code.attempts if n != VARIABLE and (b := code.contenders(n))}
    steps = code.program(VARIABLE, attempt, others).steps
    with Session(marker.runtime, [step.statement for step in steps]) as session:
        reading = session.lire(VARIABLE)
        failures = list(session.failed_statements.values())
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


def _reworded(sentence: str, advice: str) -> str:
    text = _SETTLING.sub(advice, undisguised(sentence)).strip()
    return text.replace("Celui qui est corrigé", "Celui qui joue")
