"""The operations on a class: grading copies, changing one's mind about them, undoing."""

import datetime
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom.changes import Attribute, Change, Dismiss, SetVersion, Target, UnknownCopy
from autograder.classroom.commit import Pages, Plan, commit
from autograder.classroom.enrolment import check_copies, enrol, no_copy, receive
from autograder.classroom.folder import Classroom
from autograder.classroom.history import add_step, travel
from autograder.classroom.listing import check_list, relist
from autograder.classroom.marking import UNCONFINED, Progress
from autograder.classroom.reading import graded_tp
from autograder.classroom.register import Arrangement, Record, Register, Step, to_stored
from autograder.classroom.results import ClassResults
from autograder.classroom.seating import seat_pupils
from autograder.classroom.snapshot import (
    next_snapshot,
    tp_files,
    why_not_follow,
    write_snapshot,
    write_statement,
)
from autograder.grading.workers import Kernel
from autograder.intake.class_list import read_class_list
from autograder.intake.copies import Delivery
from autograder.intake.namesakes import check_namesakes
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import catalogue, find
from autograder.tp.errors import UserError
from autograder.tp.selection import select_exercises
from autograder.tp.text import counted, of

__all__ = [
    "UNCONFINED",
    "Progress",
    "Request",
    "amend",
    "attribution",
    "carry_out",
    "go_back",
    "grade",
]

_WAITING = "Attente de la fin d’une autre correction"


@dataclass(frozen=True)
class Request:
    """`dicos corriger`'s arguments. The list, exercises and attributions are remembered."""

    tp: str
    copies: Sequence[Path]
    folder: Path
    class_list: Path | None = None
    exercises: str | None = None
    # Each reads `FICHIER=NOM Prénom`.
    attributions: Sequence[str] = ()
    kernel: Kernel = "wasm"
    # The teacher has answered `OtherClass`.
    confirmed: bool = False
    # Applied once the copies are in. `Attribute` hands a copy in with its known authors.
    changes: Sequence[Change] = ()


def grade(request: Request, progress: Progress, pages: Pages) -> list[ClassResults]:
    """Adds the copies to the class, and grades all that it holds of this TP."""
    classroom = Classroom(request.folder.resolve())
    asked = find(request.tp, catalogue(classroom.root))
    # A wrong call must not leave a new class folder behind, so it is checked before the lock.
    planned = None if classroom.register_path.exists() else _plan(request, classroom, asked)
    with classroom.locked(lambda: progress.stage(_WAITING)):
        if planned is None or classroom.register_path.exists():
            planned = _plan(request, classroom, asked)
        plan, label, warnings = planned
        for warning in warnings:
            progress.warn(warning)
        if plan.source is None:
            write_snapshot(classroom, plan.tp, tp_files(classroom.assignment(plan.tp)))
        if plan.assignment and plan.assignment == asked:
            write_statement(classroom, asked)
        return carry_out(classroom, plan, label, progress, pages)


def amend(
    classroom: Classroom, typed: str, changes: Sequence[Change], progress: Progress, pages: Pages
) -> list[ClassResults]:
    with classroom.locked(lambda: progress.stage(_WAITING)):
        before = classroom.read_register()
        tp, after = graded_tp(classroom, before, typed), deepcopy(before)
        assignment = classroom.assignment(tp)
        labels = []
        for change in changes:
            labels.append(change.apply(Target(after, assignment)))
            if not isinstance(change, Dismiss):
                seat_pupils(after, tp)
        quiet = all(isinstance(change, Dismiss) for change in changes)
        plan = Plan(before, after, tp, assignment, keeps_moves=quiet)
        return carry_out(
            classroom, plan, f"{', '.join(dict.fromkeys(labels))} ({tp})", progress, pages
        )


def go_back(
    classroom: Classroom, forward: bool, progress: Progress, pages: Pages
) -> list[ClassResults]:
    """Undoes the last step, or does again the one last undone."""
    with classroom.locked(lambda: progress.stage(_WAITING)):
        before = classroom.read_register()
        after, step, source = travel(classroom, before, forward)
        return commit(classroom, Plan(before, after, step.tp, source=source), progress, pages)


def carry_out(
    classroom: Classroom, plan: Plan, label: str, progress: Progress, pages: Pages
) -> list[ClassResults]:
    """Commits the plan, as a step that can be undone unless it decides nothing new."""
    record = plan.after.records[plan.tp]
    record.arrangements = {s: one for s, one in record.arrangements.items() if one != Arrangement()}
    if plan.source is not None or _choices(plan.before) != _choices(plan.after):
        replaced = plan.source is not None and plan.tp in plan.before.records
        source = tp_files(classroom.assignment(plan.tp)) if replaced else None
        add_step(classroom, plan.before, plan.after, Step(label, plan.tp), source)
    return commit(classroom, plan, progress, pages)


def attribution(typed: str) -> Attribute:
    file, _, name = typed.rpartition("=")
    if not file.strip():
        raise UserError('Pour attribuer une copie, écrivez --attribuer "FICHIER=NOM Prénom".')
    return Attribute(file.strip(), name)


def _plan(request: Request, classroom: Classroom, asked: Assignment) -> tuple[Plan, str, list[str]]:
    """Reads and checks every input, and writes nothing. Gives a label for undoing, and warnings."""
    tp, before, place = asked.name, classroom.read_register(), classroom.root.name
    after = deepcopy(before)
    record = after.records.setdefault(tp, after.shelved.pop(tp, Record()))
    changes = [*map(attribution, request.attributions), *request.changes]
    if not request.copies and not record.given:
        raise UserError("Il manque les copies : indiquez un dossier, un zip ou des fichiers.")
    if request.class_list is not None:
        roster = read_class_list(request.class_list)
        if not request.confirmed:
            check_list(before, roster, place)
        relist(after, roster)
    refusal = why_not_follow(classroom, record, asked)
    assignment = (classroom.assignment(tp) if refusal else asked).loaded()
    source = None if refusal else next_snapshot(classroom, record, asked)
    if request.exercises is not None:
        record.exercises = select_exercises(assignment.tp, request.exercises)
    record.kernel = request.kernel
    record.date = record.date if tp in before.records else datetime.date.today().isoformat()

    pupils = after.roster or after.known
    delivery = receive(request.copies, asked, classroom, pupils) if request.copies else Delivery()
    # A path says which TP is meant.
    if not refusal and len(Path(request.tp).parts) == 1:
        worked = [one.cells for one in delivery.hand_ins if one.cells and one.has_work]
        check_namesakes(asked, worked, [classroom.root, *request.copies], classroom.assignment(tp))
    enrolled, warnings, labels = enrol(after, tp, delivery), [refusal] if refusal else [], []
    if any(not isinstance(change, Attribute | SetVersion) for change in changes):
        seat_pupils(after, tp)
    for change in changes:
        try:
            labels.append(change.apply(Target(after, assignment, enrolled.copies)))
        except UnknownCopy as error:
            if not request.copies:
                raise
            warnings.append(str(error))
    if before.listed and not request.confirmed:
        check_copies(after, tp, enrolled.new, place)
    for name in after.records if after.roster != before.roster else [tp]:
        seat_pupils(after, name)

    given, names = enrolled.copies.values(), record.labels()
    seated = {seat.copy for seat in record.seats.values()}
    if request.copies and not any(
        copy.pupils or copy.id in seated or copy.status == "retiree" for copy in given
    ):
        own = [one for one in record.set_aside if one.file in {names[copy.id] for copy in given}]
        none = no_copy(tp, request.copies, [*delivery.ignored, *own])
        raise UserError(f"{none} {refusal}") if refusal else none
    warnings += [
        f"Vous aviez retiré « {names[copy.id]} » : choisissez cette copie pour qu’elle compte "
        "de nouveau."
        for copy in given
        if copy.status == "retiree"
    ]
    details = (
        [counted(len(enrolled.new), "nouvelle copie", "nouvelles copies")] if enrolled.new else []
    )
    details += ["nouvelle liste"] if after.roster != before.roster else []
    details += (
        ["choix des exercices"]
        if record.exercises != before.records.get(tp, Record()).exercises
        else []
    )
    label = f"correction {of(tp)}" + (
        f" ({', '.join([*details, *dict.fromkeys(labels)])})" if details or labels else ""
    )
    source = None if source == tp_files(classroom.assignment(tp)) else source
    return (
        Plan(before, after, tp, assignment, source, enrolled, again=record.seats),
        label,
        warnings,
    )


def _choices(register: Register) -> object:
    """The register without what follows from the rest."""
    records = {
        tp: replace(
            record,
            copies={n: replace(c, pupils=[], sure_authors=[]) for n, c in record.copies.items()},
            seats={},
            set_aside=[],
            without_copy=[],
        )
        for tp, record in register.records.items()
    }
    return register.roster, to_stored(Register(records=records))
