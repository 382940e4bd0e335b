"""The register as it was before each step, to undo it. Marks stay with their copies meanwhile."""

import gzip
import json
import zlib
from dataclasses import replace
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.classroom.register import Record, Register, Step, from_stored, to_stored
from autograder.classroom.snapshot import Files, tp_files
from autograder.tp.errors import UserError
from autograder.tp.storage import digest, write_bytes


def add_step(
    classroom: Classroom, before: Register, after: Register, step: Step, source: Files | None
) -> None:
    """`source` is the class's copy of the TP, if the step replaces it."""
    _save(classroom, before, source)
    after.steps, after.position = [*before.steps[: before.position], step], before.position + 1


def travel(
    classroom: Classroom, now: Register, forward: bool
) -> tuple[Register, Step, Files | None]:
    """The register one step away, that step, and the TP as it was then if it has changed."""
    step = now.to_redo if forward else now.to_undo
    if step is None:
        raise UserError(
            f"Il n’y a rien à {'rétablir' if forward else 'annuler'} dans cette classe."
        )
    position = now.position + (1 if forward else -1)
    try:
        stored = json.loads(gzip.decompress(_state(classroom, position).read_bytes()))
        then, names = from_stored(stored["register"]), stored["source"]
        source = {Path(n): _file(classroom, key).read_bytes() for n, key in names.items()}
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise UserError(
            "Le dossier « historique » de la classe est incomplet : ce retour en arrière est "
            "impossible."
        ) from error
    _save(classroom, now, tp_files(classroom.assignment(step.tp)) if source else None)
    then.steps, then.position = now.steps, position
    _keep_what_was_given(now, then)
    return then, step, source or None


def _keep_what_was_given(now: Register, then: Register) -> None:
    """The gradebook knows copies and pupils by ids, which must never serve twice."""
    then.students = then.students | {
        s: n for s, n in now.students.items() if s not in then.students
    }
    for tp, record in (now.records | now.shelved).items():
        old = then.records.get(tp) or then.shelved.setdefault(tp, Record())
        old.clock = max(old.clock, record.clock)
        for number, copy in record.copies.items():
            held = old.copies.setdefault(number, replace(copy, status="annulee"))
            held.answers = held.answers | copy.answers


def _save(classroom: Classroom, register: Register, source: Files | None) -> None:
    for data in (source or {}).values():
        write_bytes(_file(classroom, digest(data)), data)
    names = {name.as_posix(): digest(data) for name, data in (source or {}).items()}
    state = {"register": to_stored(replace(register, steps=[])), "source": names}
    write_bytes(_state(classroom, register.position), gzip.compress(json.dumps(state).encode()))


def _state(classroom: Classroom, position: int) -> Path:
    return classroom.history / f"{position}.json.gz"


def _file(classroom: Classroom, key: str) -> Path:
    return classroom.history / "fichiers" / key
