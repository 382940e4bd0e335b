"""Which copy counts for whom: worked out afresh from the files held and the teacher's choices."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from autograder.classroom.register import Record, Register, Seat
from autograder.intake.authorship import Authorship
from autograder.intake.collect import authorship_of, collect
from autograder.intake.copies import Decisions, Delivery, HandIn, Ignored
from autograder.intake.settling import Settled
from autograder.tp.catalogue import catalogue
from autograder.tp.doubts import Doubt


def seat_pupils(register: Register, tp: str) -> None:
    record, labels = register.records[tp], register.records[tp].labels()
    delivery, decisions = _held(register, record)
    intake = collect(delivery, authorship(register, tp), decisions)
    student = functools.cache(register.student)
    record.seats = {}
    for copy in record.copies.values():
        label = labels.get(copy.id, "")
        if copy.status == "donnee":
            copy.pupils = [student(name) for name in intake.pupils.get(label, ())]
            copy.sure_authors = [student(name) for name in intake.sure_authors.get(label, ())]
    numbers = {label: number for number, label in labels.items()}
    for one in intake.copies:
        pupil, flags = student(one.pupil), list(one.flags)
        if one.matched and register.listed and pupil not in register.listed:
            doubt = Doubt.of(
                "unlisted", "{name} ne figure pas dans la liste de la classe.", name=one.pupil
            )
            purpose = "attribuer sa copie à un autre élève"
            flags.append(doubt.mended_by("attribute", purpose, copy=one.file))
        if not record.arrangement(pupil).exempt:
            partners, notes = list(one.partners), list(one.notes)
            record.seats[pupil] = Seat(numbers[one.file], one.matched, partners, notes, flags)
    record.without_copy = [student(name) for name in intake.without_copy]
    record.set_aside = list(intake.ignored) + [
        Ignored(labels[copy.id], "Vous avez retiré cette copie.", needs_teacher=False)
        for copy in record.given
        if copy.status == "retiree"
    ]


def authorship(register: Register, tp: str, new: Sequence[HandIn] = ()) -> Authorship:
    """What tells whose each of this TP's files is, these new ones included."""
    record = register.records[tp]
    delivery, decisions = _held(register, record)
    delivery = replace(delivery, hand_ins=(*delivery.hand_ins, *new))
    tps = {*catalogue(), tp}
    return authorship_of(delivery, tps, roster_for(register, record), register.known, decisions)


def roster_for(register: Register, record: Record) -> list[str]:
    """The class list, and those who have left it since they handed this TP in."""
    holders = {student for copy in record.given for student in copy.pupils}
    return register.roster + [register.students[s] for s in register.departed if s in holders]


def _held(register: Register, record: Record) -> tuple[Delivery, Decisions]:
    names, labels = register.students, record.labels()
    copies = {labels[copy.id]: copy for copy in record.given if copy.status == "donnee"}
    hand_ins = tuple(copy.hand_in.named(label) for label, copy in copies.items())
    return Delivery(hand_ins, (), tuple(record.accounts)), Decisions(
        {
            label: Settled(tuple(names[student] for student in copy.answer), copy.alone)
            for label, copy in copies.items()
            if copy.answer
        },
        {
            (label, names[student]): moment
            for label, copy in copies.items()
            for student, moment in copy.chosen.items()
        },
        {label: tuple(names[s] for s in copy.sure_authors) for label, copy in copies.items()},
        frozenset(names[student] for student, one in record.arrangements.items() if one.retake),
        frozenset(label for label, copy in copies.items() if copy.proved),
        record.solo,
    )
