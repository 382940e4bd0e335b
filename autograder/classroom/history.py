"""The register as it was before each step, to undo it. Marks stay with their copies meanwhile."""

from dataclasses import replace

from autograder.classroom.register import Record, Register, Step
from autograder.classroom.store import Store
from autograder.tp.errors import UserError


def add_step(store: Store, before: Register, after: Register, step: Step) -> None:
    remember(store, before)
    after.steps, after.position = [*before.steps[: before.position], step], before.position + 1


def remember(store: Store, register: Register) -> None:
    store.set_entry(f"history/{register.position}", replace(register, steps=[]))


def travel(store: Store, now: Register, forward: bool) -> tuple[Register, Step]:
    """The register one step away, and that step."""
    step = now.to_redo if forward else now.to_undo
    then = store.entry(f"history/{now.position + (1 if forward else -1)}", Register)
    if step is None or then is None:
        raise UserError(
            f"Il n’y a rien à {'rétablir' if forward else 'annuler'} dans cette classe."
        )
    remember(store, now)
    then.steps = now.steps
    keep_what_was_given(now, then)
    return then, step


def keep_what_was_given(now: Register, then: Register) -> None:
    """Copies' numbers and pupils' ids never serve twice."""
    then.students |= {s: name for s, name in now.students.items() if s not in then.students}
    for tp, record in (now.records | now.shelved).items():
        old = then.records.get(tp) or then.shelved.setdefault(tp, Record())
        old.clock = max(old.clock, record.clock)
        old.received = list(dict.fromkeys([*old.received, *record.received]))
        for number, copy in record.copies.items():
            held = old.copies.setdefault(number, replace(copy, status="annulee"))
            held.answers = held.answers | copy.answers
