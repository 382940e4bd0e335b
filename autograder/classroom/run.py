"""The operations on a class: grading copies, marking them, changing one's mind, undoing."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from autograder.classroom.changes import (
    Attribute,
    Change,
    Decide,
    Dismiss,
    SetVersion,
    Target,
    UnknownCopy,
)
from autograder.classroom.commit import Operation, operation
from autograder.classroom.editions import assignment_of, follow, show_edition
from autograder.classroom.enrolment import Enrolled, check_copies, enrol, no_copy, receive
from autograder.classroom.folder import Classroom
from autograder.classroom.hand_marks import HandMark, holder
from autograder.classroom.history import keep_what_was_given, travel
from autograder.classroom.listing import check_list, relist
from autograder.classroom.reading import Reader, graded_tp
from autograder.classroom.register import Arrangement, Record
from autograder.classroom.results import ClassResults
from autograder.classroom.seating import seat_pupils
from autograder.classroom.store import Field, Typed
from autograder.classroom.verdicts import verdict_of
from autograder.grading.questions import read_rulings
from autograder.intake.class_list import read_class_list
from autograder.intake.namesakes import check_namesakes
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import catalogue, find, is_shipped
from autograder.tp.doubts import Remedy
from autograder.tp.errors import Unconfirmed, UserError
from autograder.tp.progress import Progress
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
    # Applied once the copies are in. `Attribute` hands a copy in with its known authors.
    changes: Sequence[Change] = ()
    # Every copy is judged again, by today's TP and engine.
    regrade: bool = False


def grade(request: Request, progress: Progress) -> list[ClassResults]:
    """Adds the copies to the class, and judges those that have no verdict."""
    with operation(Classroom(request.folder.resolve()), progress) as op:
        for tp, record in op.before.records.items():
            if not op.classroom.source(tp).exists():
                show_edition(op.classroom, op.store, tp, record.edition)
        asked = find(request.tp, catalogue(op.classroom.root))
        tp, after = asked.name, op.after
        record = after.records.setdefault(tp, after.shelved.pop(tp, Record()))
        if not request.copies and not record.given:
            raise UserError("Il manque les copies : indiquez un dossier, un zip ou des fichiers.")
        if request.class_list is not None:
            _take_list(op, request.class_list, request.confirmed)
        kept = _take_tp(op, request, asked)
        enrolled, labels = _take_copies(op, request, asked, kept)
        _choose_what_to_judge(op, request, record, enrolled)
        if kept:
            progress.warn(f"{kept} : la classe garde sa propre version.", replace(_MOVE_ON, tp=tp))
        return op.commit(tp, _label(op, request, tp, len(enrolled.new), labels))


def amend(
    classroom: Classroom, typed: str, changes: Sequence[Change], progress: Progress
) -> list[ClassResults]:
    with operation(classroom, progress) as op:
        tp, labels = graded_tp(classroom, op.before, typed), []
        assignment = assignment_of(op.store, tp, op.after.records[tp].edition)
        deciding = any(isinstance(change, Decide) for change in changes)
        asked = Reader(classroom, op.store, op.before, tp).results().questions if deciding else ()
        for change in changes:
            labels.append(change.apply(Target(op.after, assignment, questions=asked)))
            if not isinstance(change, Dismiss):
                seat_pupils(op.after, tp)
        announce = not all(isinstance(change, Dismiss) for change in changes)
        return op.commit(tp, f"{', '.join(dict.fromkeys(labels))} ({tp})", announce)


def set_marks(classroom: Classroom, typed: str, marks: Sequence[HandMark]) -> list[ClassResults]:
    """No step: undoing never takes back what the teacher typed."""
    with operation(classroom, Progress()) as op:
        tp, serial = graded_tp(classroom, op.before, typed), op.store.serial + 1
        record = op.after.records[tp]
        exercises = assignment_of(op.store, tp, record.edition).tp.exercices
        for mark in marks:
            if (copy := record.copies.get(mark.copy)) is None or mark.exercise not in exercises:
                raise UserError("Cette réponse ne fait plus partie de la classe.")
            most = exercises[mark.exercise].points
            if not 0 <= (mark.points or 0) <= most or not math.isfinite(mark.bonus or 0):
                raise UserError(f"Cet exercice se note de 0 à {counted(most, 'point')}.")
            place = tp, copy.key, holder(copy, mark.pupil), mark.exercise
            values: dict[Field, Any] = {"points": mark.points, "bonus": mark.bonus}
            values["comment"] = mark.comment or None
            op.store.set_typed(Typed(*place, *item, serial) for item in values.items())
        classroom.save(op.store)
        return op.derive([tp])


def set_list(
    classroom: Classroom, path: Path | None, confirmed: bool, progress: Progress
) -> list[ClassResults]:
    """Creates the class if need be."""
    with operation(classroom, progress) as op:
        if path is not None:
            _take_list(op, path, confirmed)
        return op.commit("", "nouvelle liste")


def delete_tp(classroom: Classroom, typed: str) -> list[ClassResults]:
    """As a step that can be undone: its copies and their hand marks are kept."""
    with operation(classroom, Progress()) as op:
        del op.after.records[tp := graded_tp(classroom, op.before, typed)]
        keep_what_was_given(op.before, op.after)
        return op.commit(tp, f"suppression {of(tp)}")


def go_back(classroom: Classroom, forward: bool, progress: Progress) -> list[ClassResults]:
    """Undoes the last step, or does again the one last undone."""
    with operation(classroom, progress) as op:
        op.after, step = travel(op.store, op.before, forward)
        op.done = f"{'Rétabli' if forward else 'Annulé'} : {step.label}"
        return op.commit(step.tp)


def refresh(
    classroom: Classroom, *typed: str, progress: Progress | None = None
) -> list[ClassResults]:
    """Writes nbgrader's side of these TP, then of those in which the teacher has typed there."""
    with operation(classroom, progress or Progress()) as op:
        return op.derive([graded_tp(classroom, op.before, one) for one in typed])


def attribution(typed: str) -> Attribute:
    file, _, name = typed.rpartition("=")
    if not file.strip():
        raise UserError("Une attribution s’écrit « FICHIER=NOM Prénom ».")
    return Attribute(file.strip(), name)


def _take_list(op: Operation, path: Path, confirmed: bool) -> None:
    roster = read_class_list(path)
    if not confirmed:
        check_list(op.before, roster, op.classroom.root.name)
    relist(op.after, roster)


def _take_tp(op: Operation, request: Request, asked: Assignment) -> str | None:
    """Says why the class keeps to its own edition, if it does."""
    record = op.after.records[asked.name]
    former = record.edition
    kept = follow(op.classroom, op.store, record, asked, request.regrade)
    assignment = assignment_of(op.store, asked.name, record.edition).loaded()
    names = assignment.tp.exercices
    choices: list[Record | Arrangement] = [record, *record.arrangements.values()]
    for choice in choices:
        if (chosen := choice.exercises) and former != record.edition:
            all_of_them = assignment_of(op.store, asked.name, former).tp.exercices.keys() <= {
                *chosen
            }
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
) -> tuple[Enrolled, list[str]]:
    """Gives the labels of the changes that came with them."""
    tp, classroom, after, labels = asked.name, op.classroom, op.after, []
    record, pupils = after.records[tp], after.roster or after.known
    assignment = assignment_of(op.store, tp, record.edition)
    changes = [*map(attribution, request.attributions), *request.changes]
    delivery = receive(request.copies, assignment, classroom, pupils)
    # A path says which TP is meant, and so does the class's own edition.
    if not kept and len(Path(request.tp).parts) == 1 and asked.home != classroom.source(tp):
        worked = [one.cells for one in delivery.hand_ins if one.cells and one.has_work]
        check_namesakes(asked, worked, [classroom.root, *request.copies])
    enrolled = enrol(op.store, after, tp, delivery)
    if any(not isinstance(change, Attribute | SetVersion) for change in changes):
        seat_pupils(after, tp)
    for change in changes:
        try:
            labels.append(change.apply(Target(after, assignment, enrolled.copies)))
        except UnknownCopy as error:
            if not request.copies:
                raise
            op.progress.warn(str(error))
    if op.before.listed and not request.confirmed:
        check_copies(after, tp, enrolled.new, classroom.root.name)
    seat_pupils(after, tp)

    given, names = enrolled.copies.values(), record.labels()
    seated = {seat.copy for seat in record.seats.values()}
    withdrawn = [copy for copy in given if copy.status == "retiree"]
    if request.copies and not withdrawn and not any(c.pupils or c.id in seated for c in given):
        own = [one for one in record.set_aside if one.file in {names[copy.id] for copy in given}]
        none = no_copy(tp, request.copies, [*delivery.ignored, *own])
        raise UserError(f"{none} {kept}.", replace(_MOVE_ON, tp=tp)) if kept else none
    for copy in withdrawn:
        remedy = Remedy("choose", "qu’elle compte de nouveau", tp, str(copy.id))
        op.progress.warn(f"Vous aviez retiré « {names[copy.id]} ».", remedy)
    op.originals = enrolled.originals
    return enrolled, labels


def _choose_what_to_judge(
    op: Operation, request: Request, record: Record, enrolled: Enrolled
) -> None:
    if request.kernel == "jupyter":
        everyone = request.regrade or not request.copies
        op.unconfined = {c.id for c in (record.given if everyone else enrolled.copies.values())}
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
