"""Grading copies, and changing one's mind about them."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from autograder.classroom.changes import DISMISSAL, Change, Target, UnknownCopy, attribution
from autograder.classroom.commit import Operation
from autograder.classroom.editions import assignment_of, follow, show_edition
from autograder.classroom.enrolment import check_copies, enrol, no_copy, receive
from autograder.classroom.listing import check_list, relist
from autograder.classroom.reading import Reader
from autograder.classroom.register import Arrangement, HeldCopy, Record
from autograder.classroom.seating import seat_pupils
from autograder.classroom.verdicts import verdict_of
from autograder.grading.questions import read_rulings
from autograder.intake.class_list import read_class_list
from autograder.intake.namesakes import check_namesakes
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import catalogue, find, is_shipped
from autograder.tp.doubts import Remedy
from autograder.tp.errors import Unconfirmed, UserError
from autograder.tp.selection import select_exercises
from autograder.tp.text import counted, of

_MOVE_ON = Remedy("regrade", "passer à la nouvelle version")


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
    # `jupyter` is for the copies given, or for all if none is. It is never remembered.
    kernel: Literal["wasm", "jupyter"] = "wasm"
    # The teacher has answered `Unconfirmed`.
    confirmed: bool = False
    # Applied once the copies are in. `attribute` hands a copy in with its known authors.
    changes: Sequence[Change] = ()
    # Every copy is judged again, by today's TP and engine.
    regrade: bool = False


def grade(op: Operation, request: Request) -> None:
    """Adds the copies to the class, and judges those that have no verdict."""
    for tp, record in op.before.records.items():
        if not op.classroom.source(tp).exists():
            show_edition(op.classroom, op.store, tp, record.edition)
    asked = find(request.tp, catalogue(op.classroom.root))
    tp, after = asked.name, op.after
    record = after.records.setdefault(tp, after.shelved.pop(tp, Record()))
    if not request.copies and not record.given:
        raise UserError("Il manque les copies : indiquez un dossier, un zip ou des fichiers.")
    take_list(op, request.class_list, request.confirmed)
    kept, held = _take_tp(op, request, asked), len(record.given)
    given, labels = _take_copies(op, request, asked, kept)
    _choose_what_to_judge(op, request, record, given)
    if kept:
        op.progress.warn(f"{kept} : la classe garde sa propre version.", replace(_MOVE_ON, tp=tp))
    op.commit(tp, _label(op, request, tp, len(record.given) - held, labels))


def amend(op: Operation, tp: str, changes: Sequence[Change]) -> None:
    asked, labels = Reader(op.classroom, op.store, op.before, tp).results().questions, []
    for change in changes:
        labels.append(change(Target(op.after, op.assignment(tp), questions=asked)))
        if labels[-1] != DISMISSAL:
            seat_pupils(op.after, tp)
    op.commit(tp, f"{', '.join(dict.fromkeys(labels))} ({tp})", {*labels} != {DISMISSAL})


def take_list(op: Operation, path: Path | None, confirmed: bool) -> None:
    if path is not None:
        roster = read_class_list(path)
        if not confirmed:
            check_list(op.before, roster, op.classroom.root.name)
        relist(op.after, roster)


def _take_tp(op: Operation, request: Request, asked: Assignment) -> str | None:
    """Says why the class keeps to its own edition, if it does."""
    record = op.after.records[asked.name]
    former = record.edition
    kept = follow(op.classroom, op.store, record, asked, request.regrade)
    assignment = op.assignment(asked.name).loaded()
    names = assignment.tp.exercices
    choices: list[Record | Arrangement] = [record, *record.arrangements.values()]
    for choice in choices:
        if (chosen := choice.exercises) and former != record.edition:
            all_of_them = {*assignment_of(op.store, asked.name, former).tp.exercices} <= {*chosen}
            choice.exercises = [name for name in names if name in chosen or all_of_them] or None
    if request.exercises is not None:
        record.exercises = select_exercises(assignment.tp, request.exercises) or list(names)
    if asked.name not in op.before.records:
        record.date = datetime.date.today().isoformat()
        record.rulings = read_rulings(asked)
    if not is_shipped(asked) and asked.home.resolve() != op.classroom.source(asked.name):
        record.home = str(asked.home.resolve())
    record.solo = assignment.is_test
    return kept


def _take_copies(
    op: Operation, request: Request, asked: Assignment, kept: str | None
) -> tuple[Collection[HeldCopy], list[str]]:
    """Gives them, and the labels of the changes that came with them."""
    tp, classroom, after, labels = asked.name, op.classroom, op.after, []
    record, assignment = after.records[tp], op.assignment(tp)
    changes = [*map(attribution, request.attributions), *request.changes]
    delivery = receive(request.copies, assignment, classroom.root, after)
    # A path says which TP is meant, and so does the class's own edition.
    if not kept and len(Path(request.tp).parts) == 1 and asked.home != classroom.source(tp):
        worked = [one.cells for one in delivery.hand_ins if one.cells and one.has_work]
        check_namesakes(asked, worked, [classroom.root, *request.copies])
    held = {copy.id for copy in record.given}
    enrolled = enrol(op.store, after, tp, delivery)
    for change in changes:
        try:
            labels.append(change(Target(after, assignment, enrolled)))
        except UnknownCopy as error:
            if not request.copies:
                raise
            op.progress.warn(str(error))
    if op.before.listed and not request.confirmed:
        check_copies(after, tp, [c for c in record.given if c.id not in held], classroom.root.name)
    seat_pupils(after, tp)

    given, names = enrolled.values(), record.labels()
    seated = {seat.copy for seat in record.seats.values()}
    withdrawn = [copy for copy in given if copy.status == "retiree"]
    if request.copies and not withdrawn and not any(c.pupils or c.id in seated for c in given):
        own = [one for one in record.set_aside if one.file in {names[copy.id] for copy in given}]
        none = no_copy(tp, request.copies, [*delivery.ignored, *own])
        raise UserError(f"{none} {kept}.", replace(_MOVE_ON, tp=tp)) if kept else none
    for copy in withdrawn:
        remedy = Remedy("choose", "qu’elle compte de nouveau", tp, str(copy.id))
        op.progress.warn(f"Vous aviez retiré « {names[copy.id]} ».", remedy)
    op.given = delivery.hand_ins
    return given, labels


def _choose_what_to_judge(
    op: Operation, request: Request, record: Record, given: Collection[HeldCopy]
) -> None:
    if request.kernel == "jupyter":
        everyone = request.regrade or not request.copies
        op.unconfined = {c.id for c in (record.given if everyone else given)}
    losing = [
        copy
        for copy in record.given
        if copy.unconfined and copy.id not in op.unconfined
        if request.regrade or copy.basis != record.basis(copy)
    ]
    if losing and not request.confirmed:
        raise Unconfirmed(
            "Ces copies ont été corrigées par un vrai noyau, et vont l’être de nouveau dans le bac "
            "à sable, où des notes peuvent baisser. Est-ce bien ce que vous voulez ?"
        )
    for copy in record.given:
        flags = marked.flags if (marked := verdict_of(op.store, record, copy)) else []
        remedies = {doubt.remedy.action for doubt in flags if doubt.remedy}
        to_unconfine = copy.id in op.unconfined and (not copy.unconfined or "unconfine" in remedies)
        if request.regrade or to_unconfine or copy in losing or "grade" in remedies:
            copy.verdict, copy.unconfined = "", False
    record.half_even &= not request.regrade


def _label(op: Operation, request: Request, tp: str, new: int, changes: list[str]) -> str:
    old, record = op.before.records.get(tp), op.after.records[tp]
    details = {
        counted(new, "nouvelle copie", "nouvelles copies"): new,
        "nouvelle liste": op.after.roster != op.before.roster,
        "choix des exercices": record.exercises != (old and old.exercises),
        "nouvelle version du TP": old and record.edition != old.edition,
        "toutes les copies revues": request.regrade,
    }
    said = ", ".join(dict.fromkeys([*filter(details.get, details), *changes]))
    return f"correction {of(tp)}" + (f" ({said})" if said else "")
