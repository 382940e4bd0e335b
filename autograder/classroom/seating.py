"""Which copy counts for whom: worked out afresh from the files held and the teacher's choices."""

import functools
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, count

from autograder.classroom.choice import seat_among, seat_of
from autograder.classroom.register import HeldCopy, Record, Register, Seat
from autograder.intake.authorship import Authorship, Claim
from autograder.intake.copies import Clues, Ignored
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames, stem
from autograder.intake.names import name_key, words
from autograder.intake.newcomers import welcome
from autograder.intake.settling import Settled
from autograder.tp.catalogue import catalogue
from autograder.tp.doubts import Doubt, Remedy
from autograder.tp.text import listed


def authorship(register: Register, tp: str, new: Sequence[Clues] = ()) -> Authorship:
    """What tells whose each of this TP's files is, these new ones included."""
    record, noise = register.records[tp], FileNames([*catalogue(), tp]).noise
    if roster := register.roster_for(record):
        return Authorship(Directory(roster, noise), True, record.solo)
    copies = [copy for copy in record.given if copy.status == "donnee"]
    settled = register.names(student for copy in copies for student in copy.answer)
    directory = Directory([*register.known, *settled], noise)
    unsettled = (*(copy.hand_in for copy in copies if not copy.answer), *new)
    welcome(directory, record.accounts, [one for one in unsettled if not one.refusal])
    return Authorship(directory, False, record.solo)


def seat_pupils(register: Register, tp: str) -> None:
    """It opens no file."""
    record, finder = register.records[tp], authorship(register, tp)
    claims, student = _claims(register, record, finder), functools.cache(register.student)
    by_pupil: dict[str, dict[Claim, HeldCopy]] = defaultdict(dict)
    for claim, copy in claims.items():
        has_twin = copy.hand_in.account and copy.hand_in.account.has_twin
        sure = claim.sure and not claim.settled and not has_twin
        copy.pupils = [student(name) for name in claim.pupils]
        copy.sure_authors = [student(name) for name in claim.authors if sure]
        for name in claim.pupils:
            by_pupil[name][claim] = copy
    seats = {name: seat_among(own, name, student(name), record) for name, own in by_pupil.items()}
    stand_ins = finder.directory.copy()
    for claim, copy in ((claim, copy) for claim, copy in claims.items() if not claim.authors):
        if (
            claim.written
            or claim.candidates
            or not (copy.hand_in.blank or copy.hand_in.is_correction)
        ):
            name, doubt = _stand_in(claim, stand_ins), _whose(claim, finder.directory)
            seats[name] = replace(seat_of(claim, copy, name, [doubt]), matched=False)
        else:
            what = "Notebook vierge" if copy.hand_in.blank else "Corrigé du TP"
            record.set_aside.append(
                Ignored(claim.hand_in.label, f"{what}, sans nom d’élève.", False)
            )
    record.seats = {}
    for name in sorted(seats, key=words):
        if seats[name].matched and register.listed and student(name) not in register.listed:
            _flag_unlisted(seats[name], name, record)
        if not record.arrangement(student(name)).exempt:
            record.seats[student(name)] = seats[name]
    with_file, absent = {copy.hand_in.account for copy in claims.values()}, list[str]()
    for account in (one for one in record.accounts if one not in with_file):
        if not (match := finder.of_account(account)).candidates:
            absent += match.pupils or [account.name]
    record.without_copy = [student(name) for name in dict.fromkeys(absent) if name not in by_pupil]


def _claims(register: Register, record: Record, finder: Authorship) -> dict[Claim, HeldCopy]:
    """Of the copies that may count. The others are set aside."""
    claims, record.set_aside = {}, []
    for number, label in record.labels().items():
        copy = record.copies[number]
        if copy.status == "retiree":
            record.set_aside.append(Ignored(label, "Vous avez retiré cette copie.", False))
        elif copy.hand_in.refusal and not copy.answer:
            remedy = Remedy("attribute", "le corriger quand même", copy=label)
            record.set_aside.append(Ignored(label, copy.hand_in.refusal, remedy=remedy))
            copy.pupils, copy.sure_authors = [], []
        else:
            answer = Settled(register.names(copy.answer), copy.alone) if copy.answer else None
            claim = finder.claim(replace(copy.hand_in, label=label), answer)
            # A namesake's arrival must not dispossess the authors found earlier.
            earlier = register.names(copy.sure_authors)
            if earlier and not claim.authors and set(earlier) <= set(claim.candidates):
                claim = replace(finder.claim(claim.hand_in, Settled(earlier)), settled=False)
            claims[claim] = copy
    _withdraw_contested(claims)
    return claims


def _withdraw_contested(claims: Collection[Claim]) -> None:
    """A mere likeness never pushes aside another file: it may be another pupil's."""
    spellings: dict[str, set[str | None]] = defaultdict(set)
    for claim in claims:
        for pupil in claim.authors if not claim.hand_in.blank else ():
            spellings[pupil].add(None if claim.sure else name_key(claim.written))
    for claim in claims:
        if not claim.sure and any(len(spellings[pupil]) > 1 for pupil in claim.authors):
            claim.authors, claim.candidates = (), claim.authors
            claim.notes, claim.flags, claim.partners = [], [], {}


def _stand_in(claim: Claim, taken: Directory) -> str:
    """A name whose key is no pupil's, so that the copy replaces nobody's work."""
    file = stem(claim.hand_in.label)
    names = chain(
        ["" if claim.written and claim.candidates else claim.written or file],
        [f"{file} (à attribuer)"],
        (f"{file} (à attribuer, {number})" for number in count(2)),
    )
    return taken.add(next(name for name in names if name_key(name) and name not in taken))


def _whose(claim: Claim, directory: Directory) -> Doubt:
    close = claim.candidates or (directory.misspelt(claim.written) if claim.written else ())
    if close:
        kind, wording = "maybe", "Cette copie est peut-être celle de {close}."
    elif claim.written:
        kind = "stranger"
        wording = "« {name} » ne figure pas dans la liste de la classe : est-elle à jour ?"
    else:
        kind = "nameless"
        wording = "Ni le nom du fichier ni son contenu ne disent à qui est cette copie."
    doubt = Doubt.of(kind, wording, name=claim.written, close=listed(close, "ou"))
    return claim.asking(doubt, "attribuer la copie", *(close if len(close) == 1 else ()))


def _flag_unlisted(seat: Seat, name: str, record: Record) -> None:
    doubt = Doubt.of("unlisted", "{name} ne figure pas dans la liste de la classe.", name=name)
    purpose = "attribuer sa copie à un autre élève"
    seat.flags.append(doubt.mended_by("attribute", purpose, copy=record.labels()[seat.copy]))
