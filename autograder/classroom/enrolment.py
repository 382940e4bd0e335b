"""Adds newly given files to those that the class holds. A copy given twice is one copy."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.classroom.register import HeldCopy, Register
from autograder.classroom.seating import authorship
from autograder.classroom.store import Store
from autograder.intake.authorship import Claim
from autograder.intake.copies import Clues, Delivery, HandIn, Ignored
from autograder.intake.names import is_full_name, name_key, without_rank
from autograder.intake.recognition import Fingerprint
from autograder.intake.sorting import Sorter
from autograder.intake.versions import Versions
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import ready_tps
from autograder.tp.cell import SCRIPT_TAG
from autograder.tp.errors import Unconfirmed, UserError
from autograder.tp.text import of

_FEWEST_STRANGERS = 3


def receive(
    paths: Sequence[Path], tp: Assignment, root: Path, register: Register, lone: bool = False
) -> Delivery:
    """What these paths hold of this TP. With `lone`, any module is a copy by itself."""
    if not paths:
        return Delivery()
    others = [fingerprint(other) for name, other in ready_tps().items() if name != tp.name]
    stems = [one.stem for letter, one in tp.versions.items() if letter]
    scripts = {tag for cell in tp.cells for tag in cell.tags if tag.startswith(SCRIPT_TAG)}
    stems += [PurePosixPath(tag.removeprefix(SCRIPT_TAG)).stem for tag in scripts]
    supplied, pupils = (
        {p.stem for p in tp.released.rglob("*.py")},
        register.roster or register.known,
    )
    delivery = Sorter(fingerprint(tp), others, pupils, stems, supplied, lone).sort(paths, root)
    versions = Versions(tp)
    for rank, one in enumerate(delivery.hand_ins):
        if one.cells and not one.refusal and not (guess := versions.of(one.cells)).letters:
            delivery.hand_ins[rank] = replace(one, refusal=f"{guess.doubt}.")
    return delivery


def fingerprint(tp: Assignment) -> Fingerprint:
    cells = [cell for one in tp.versions.values() for cell in one.blank_copy]
    return Fingerprint.of(tp.name, cells)


def enrol(store: Store, register: Register, tp: str, delivery: Delivery) -> dict[str, HeldCopy]:
    """Gives the copies, new or not, by the labels that their files came with."""
    record, enrolled = register.records[tp], {}
    known, held = _already_held(register, tp, delivery.hand_ins), len(record.given)
    batch = record.clock + 1
    for given in delivery.hand_ins:
        content, copy = PurePosixPath(given.original).parent.name, known.get(given)
        clues = replace(given.clues, batch=0 if content in record.unrecorded else batch)
        if copy is None:
            copy = record.add(clues, given.original)
        elif copy.status == "annulee":
            copy = record.copies[copy.id] = HeldCopy(copy.id, clues, given.original, copy.key)
        elif _is_nameless(copy) and _says_more(given, copy.hand_in):
            copy.hand_in = replace(clues, batch=copy.hand_in.batch)
        enrolled[given.label] = copy
        record.received += [content] * (content not in record.received)
        if given.unreadable is None and not copy.cells:
            copy.cells = store.keep_cells(given.cells)
    # An archive that could not be read, and now can.
    read = {name for one in delivery.hand_ins for name in (one.label, one.source, *one.parts)}
    record.strays = {file: one for file, one in record.strays.items() if file not in read}
    strays = [one for one in delivery.ignored if one not in record.strays.values()]
    record.strays |= {one.file: replace(one, batch=batch) for one in strays}
    record.accounts = list(dict.fromkeys([*record.accounts, *delivery.accounts]))
    record.clock += bool(len(record.given) > held or strays)
    return enrolled


def check_copies(register: Register, tp: str, new: Sequence[HeldCopy], place: str) -> None:
    """Asks before taking in a delivery whose names are mostly not the class's."""
    if not register.listed or len(new) < _FEWEST_STRANGERS:
        return
    claims = map(authorship(register, tp).claim, (copy.hand_in for copy in new))
    strangers = sum(
        is_full_name(one.written) and not one.authors and not one.candidates for one in claims
    )
    if strangers >= _FEWEST_STRANGERS and 2 * strangers > len(new):
        raise Unconfirmed(
            f"{strangers} copies sur {len(new)} portent un nom absent de la liste de « {place} ». "
            "Sont-elles bien de cette classe ?"
        )


def no_copy(tp: str, paths: Sequence[Path], ignored: Sequence[Ignored]) -> UserError:
    where = ", ".join(f"« {path.resolve().name} »" for path in paths[:3])
    strays = [one for one in ignored if one.needs_teacher]
    hint = f" ({strays[0].file} : {strays[0].reason.rstrip('.')})" if strays else ""
    return UserError(f"Aucune copie {of(tp)} n’a été trouvée dans {where}{hint}.")


def _already_held(
    register: Register, tp: str, hand_ins: Sequence[HandIn]
) -> dict[HandIn, HeldCopy]:
    """The same content is the same copy, unless another pupil hands it in: a blank one, say."""
    alike: dict[str, list[HeldCopy]] = {}
    for copy in sorted(register.records[tp].copies.values(), key=lambda c: c.status == "annulee"):
        alike.setdefault(copy.hand_in.content, []).append(copy)
    found: dict[HandIn, HeldCopy] = {}

    def free(one: HandIn) -> list[HeldCopy]:
        return [c for c in alike.get(one.content, ()) if all(c is not f for f in found.values())]

    for one in hand_ins:
        if same := [copy for copy in free(one) if _came_the_same_way(copy.hand_in, one)]:
            found[one] = next((c for c in same if c.hand_in.label == one.label), same[0])
    renamed = {
        one: replace(one, label="") for one in hand_ins if one not in found and one.content in alike
    }
    if not renamed:
        return found
    finder = authorship(register, tp, list(renamed.values()))
    for one, unlabelled in renamed.items():
        claim = finder.claim(unlabelled)
        same = [
            c for c in alike[one.content] if claim.authors and _is_for(claim.authors, c, register)
        ]
        same += [copy for copy in free(one) if one.has_work and _may_be(claim, copy, register)]
        if same := [c for c in same if c.status != "annulee" or any(c is f for f in free(one))]:
            found[one] = same[0]
    return found


def _came_the_same_way(held: Clues, given: HandIn) -> bool:
    # Format 1 kept neither a file's source nor its account.
    same_place = held.label == given.label and held.source in ("", given.source)
    return same_place or _origin(held) == _origin(given)


def _origin(hand_in: Clues) -> tuple[str, str]:
    return hand_in.parts[-1], hand_in.account.name if hand_in.account else hand_in.path_name


def _is_for(authors: Sequence[str], copy: HeldCopy, register: Register) -> bool:
    return {register.find(name) for name in authors} <= set(copy.pupils)


def _may_be(claim: Claim, copy: HeldCopy, register: Register) -> bool:
    """Whether nothing says that this file and the copy are from two pupils."""
    if _is_nameless(copy) or copy.status == "annulee":
        return True
    pupils = {name_key(without_rank(register.students[student])) for student in copy.pupils}
    account = claim.hand_in.account
    # Two downloads may number homonyms differently.
    if claim.candidates or (account and account.has_twin):
        return any(name_key(without_rank(n)) in pupils for n in (*claim.authors, *claim.candidates))
    return not claim.authors and not is_full_name(claim.written)


def _is_nameless(copy: HeldCopy) -> bool:
    return not copy.answer and (not copy.pupils or not _full_name(copy.hand_in))


def _says_more(given: HandIn, held: Clues) -> bool:
    """The teacher has renamed the file."""
    return _origin(given) != _origin(held) and _full_name(given)


def _full_name(hand_in: Clues) -> bool:
    return bool(hand_in.account) or any(map(is_full_name, (hand_in.path_name, *hand_in.authors)))
