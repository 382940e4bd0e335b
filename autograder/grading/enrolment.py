"""Files newly collected copies in the class folder, beside those of earlier runs."""

import hashlib
import re
from itertools import count
from pathlib import PurePosixPath

from anyascii import anyascii

from autograder.grading.classroom import Classroom, Entry, Register
from autograder.intake.copies import Copy, Intake
from autograder.intake.names import name_key
from autograder.intake.notebook import as_valid_notebook, read_cells
from autograder.storage import write_bytes, write_json


def enrol(classroom: Classroom, register: Register, tp: str, intake: Intake) -> None:
    """Stores the originals and updates `register`, which the caller then saves."""
    record = register.records[tp]
    ids = {name_key(name): student for student, name in register.students.items()}
    holders: dict[tuple[str, str], list[str]] = {}
    for copy in intake.copies:
        student = ids.get(name_key(copy.pupil)) or _new_id(copy.pupil, register)
        ids[name_key(copy.pupil)] = student
        # A name read from a file's name has lost its accents: keep the better spelling.
        known = register.students.get(student, "")
        if register.roster or copy.pupil.isascii() <= known.isascii():
            register.students[student] = copy.pupil
        files = [(copy.file, copy.data), *copy.superseded]
        originals = [_keep_original(classroom, tp, label, data) for label, data in files]
        for (label, _), original in zip(files, originals, strict=True):
            holders.setdefault((label, original), []).append(student)
        entry = _entry(copy, register.students[student], originals[0])
        record.copies[student] = _prevailing(
            record.copies.get(student), entry, insisted=copy.file in record.settled
        )
        record.moved.pop(student, None)
        record.ignored.pop(copy.file, None)
    for student, entry in list(record.copies.items()):
        now = holders.get((entry.file, entry.original), [student])
        if student not in now:
            # The same file now has another owner: its name was settled, or a list has come.
            del record.copies[student]
            heir = None if entry.as_partner else now[0]
            record.moved[student] = heir
            if heir and not record.copies[heir].digests:
                record.copies[heir].digests = entry.digests
    record.without_copy = list(dict.fromkeys([*record.without_copy, *intake.without_copy]))
    record.ignored |= {one.file: (one.reason, one.needs_teacher) for one in intake.ignored}


def write_submissions(classroom: Classroom, register: Register, tp: str) -> None:
    """Gives nbgrader a valid notebook for each readable original."""
    record = register.records[tp]
    for student in record.moved:
        classroom.forget(student, tp)
    for student, entry in record.copies.items():
        original = classroom.root / entry.original
        if entry.unreadable is None and original.is_file():
            notebook = as_valid_notebook(read_cells(original.read_bytes()))
            write_json(classroom.submitted(student, tp), notebook, indent=None)


def _entry(copy: Copy, name: str, original: str) -> Entry:
    return Entry(
        name,
        copy.file,
        original,
        copy.unreadable,
        copy.matched,
        copy.as_partner,
        list(copy.partners),
        list(copy.notes),
        list(copy.flags),
    )


def _prevailing(old: Entry | None, new: Entry, insisted: bool) -> Entry:
    """The file given last counts, unless it is a step back."""
    if old is None:
        return new
    new.digests, new.outdated_marks, new.replaced = old.digests, old.outdated_marks, old.replaced
    if _content(new.original) == _content(old.original):
        new.history = old.history
        return new
    if new.unreadable and not old.unreadable:
        refusal = "est illisible"
    elif new.as_partner and not old.as_partner and not old.unreadable:
        refusal = "a été rendu par l’autre élève du binôme"
    elif _content(new.original) in map(_content, old.replaced) and not insisted:
        refusal = "avait déjà été remplacé"
    else:
        new.replaced = [*old.replaced, old.original]
        new.history = f"Cette copie en remplace une autre, conservée dans « {old.original} »."
        return new
    old.history = f"Le fichier « {new.file} » {refusal} : la copie déjà corrigée est conservée."
    return old


def _content(original: str) -> str:
    return PurePosixPath(original).parent.name


def _keep_original(classroom: Classroom, tp: str, label: str, data: bytes) -> str:
    name = _slug(PurePosixPath(label).stem) or "copie"
    original = f"originaux/{tp}/{hashlib.sha256(data).hexdigest()[:12]}/copie-{name}.ipynb"
    write_bytes(classroom.root / original, data)
    return original


def _new_id(name: str, register: Register) -> str:
    base = _slug(name)
    # Windows reserves a few short names, such as `con` and `aux`.
    base = base if len(base) > 4 else f"eleve-{base}".rstrip("-")
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in register.students)


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", anyascii(text).lower()))[:40].rstrip("-")
