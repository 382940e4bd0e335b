"""Judges the copies that count and have no verdict. A verdict once given stays with its copy."""

import functools
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import autograder
from autograder.classroom.editions import assignment_of
from autograder.classroom.register import HeldCopy, Record
from autograder.classroom.store import Store, encoded
from autograder.grading.answers import UNDECIDED, MarkedCopy
from autograder.tp.assignment import Assignment
from autograder.tp.doubts import Doubt
from autograder.tp.progress import Progress
from autograder.tp.storage import digest

UNCONFINED = (
    "Avec un noyau Jupyter, les programmes des élèves ne sont pas confinés : ils ont accès "
    "à tous vos fichiers."
)
_CONFINED = Doubt(
    "confined",
    "Cette copie a été essayée dans le bac à sable, alors que les autres ont eu un vrai noyau : "
    "ce qui n’y réussit pas reste à noter.",
).mended_by("unconfine", "la corriger sans confinement")


def verdict_of(store: Store, record: Record, copy: HeldCopy) -> MarkedCopy | None:
    holds = copy.verdict and copy.basis == record.basis(copy)
    return store.value(copy.verdict, MarkedCopy) if holds else None


def judge(
    store: Store, record: Record, tp: str, progress: Progress, unconfined: Collection[int] = ()
) -> None:
    """`unconfined` are the copies that the teacher has asked to run outside the sandbox."""
    assignment = assignment_of(store, tp, record.edition)
    due: dict[str, list[HeldCopy]] = defaultdict(list)
    exercises: dict[str, tuple[str, ...]] = {}
    for number, missing in _missing(store, record, assignment).items():
        copy = record.copies[number]
        held = copy.verdict if verdict_of(store, record, copy) else ""
        kernel = number in unconfined, record.unconfined
        # A doubt about a test's version names its copy.
        facts = copy.cells, held, missing, len(record.rulings), assignment.letters and number
        cause = digest(encoded([facts, record.basis(copy), kernel, _engine()]))
        if known := store.entry(f"verdict/{cause}", str):
            _give(store, record, copy, known, number in unconfined)
        else:
            due[cause].append(copy)
            exercises[cause] = missing
    if not due:
        return
    # The sandbox is slow to import, and most operations judge nothing.
    from autograder.classroom.sitting import sittings
    from autograder.grading.unstated import Cases, cases_for
    from autograder.grading.workers import Job, Kernel, mark_all
    from autograder.sandbox import build

    firsts = {cause: copies[0] for cause, copies in due.items()}
    outside = [copy.id in unconfined for copy in firsts.values()]
    if any(outside):
        progress.warn(UNCONFINED)
    if not all(outside):
        build.build_if_missing(progress.stage)
    progress.stage("Correction des copies", len(due))

    counting = [record.copies[seat.copy].cells for seat in record.seats.values()]

    @functools.cache
    def cases(letter: str) -> Cases:
        copies = (store.cells(key) for key in counting if key)
        return cases_for(assignment.versions[letter], copies, record.rulings)

    def job(copy: HeldCopy, letter: str, names: tuple[str, ...]) -> Job:
        kernel: Kernel = "jupyter" if copy.id in unconfined else "wasm"
        return Job(assignment.versions[letter], names, kernel, cases=cases(letter))

    cells = {copy.id: store.cells(copy.cells) for copy in firsts.values()}
    sat = sittings(assignment, [(copy, cells[copy.id]) for copy in firsts.values()], job)
    tasks = {
        cause: (job(copy, sat[copy.id].letter, exercises[cause]), cells[copy.id])
        for cause, copy in firsts.items()
    }
    needs_kernel = record.unconfined
    for cause, outcome in mark_all(tasks):
        first = firsts[cause]
        marked = sat[first.id].applied_to(outcome)
        if needs_kernel and first.id not in unconfined:
            marked = _only_if_right(marked)
        key = store.keep(encoded(_added_to(verdict_of(store, record, first), marked)))
        # Unless the computer was at fault, and judging again may give another verdict.
        if not any(doubt.remedy and doubt.remedy.action == "grade" for doubt in marked.flags):
            store.set_entry(f"verdict/{cause}", key)
        for copy in due[cause]:
            _give(store, record, copy, key, copy.id in unconfined)
        progress.advance()


def _missing(store: Store, record: Record, assignment: Assignment) -> dict[int, tuple[str, ...]]:
    """By copy, the exercises that count for someone and that its verdict lacks."""
    wanted: dict[int, set[str]] = defaultdict(set)
    for student, seat in record.seats.items():
        for copy in (record.copies[seat.copy], *record.attempts(student)):
            names = set(record.exercises_of(student) or assignment.tp.exercices)
            marked = verdict_of(store, record, copy) or MarkedCopy()
            wanted[copy.id] |= names - marked.answers.keys() if copy.cells else set()
    order = assignment.tp.exercices
    return {n: tuple(e for e in order if e in names) for n, names in wanted.items() if names}


def _give(store: Store, record: Record, copy: HeldCopy, key: str, unconfined: bool) -> None:
    copy.unconfined = unconfined or (copy.unconfined and copy.basis == record.basis(copy))
    copy.verdict, copy.basis = key, record.basis(copy)
    for name, answer in store.value(key, MarkedCopy).answers.items():
        copy.answers[name] = digest(answer.text.strip().encode(errors="replace"))


def _added_to(held: MarkedCopy | None, marked: MarkedCopy) -> MarkedCopy:
    if held is None:
        return marked
    return replace(
        held,
        answers=held.answers | marked.answers,
        others=[piece for piece in held.others if piece in marked.others],
        repairs=list(dict.fromkeys([*held.repairs, *marked.repairs])),
        flags=list(dict.fromkeys([*held.flags, *marked.flags])),
        elsewhere=held.elsewhere | marked.elsewhere,
    )


def _only_if_right(marked: MarkedCopy) -> MarkedCopy:
    """The TP needs more than the sandbox has, so a failure there proves nothing."""
    doubtful = {
        name: replace(answer, verdict=UNDECIDED, line=None)
        for name, answer in marked.answers.items()
        if answer.verdict.etat in ("faux", "erreur", "trop_long")
    }
    flags = [_CONFINED, *marked.flags] if doubtful or marked.flags else []
    return replace(marked, answers=marked.answers | doubtful, flags=flags)


@functools.cache
def _engine() -> str:
    """Names the code that reaches a verdict."""
    package = Path(autograder.__file__).parent
    rooms = ("kit", "sandbox", "grading", "intake")
    sources = (path for room in rooms for path in sorted((package / room).rglob("*.py")))
    return digest(b"".join(path.read_bytes() for path in sources))
