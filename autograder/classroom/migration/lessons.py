"""Lessons had ids of their own, in `seances/eleves.json`."""

from autograder.classroom.lessons import Roll, reassign
from autograder.classroom.listing import recognised
from autograder.classroom.migration.former import Stored
from autograder.classroom.paths import Folder
from autograder.classroom.register import Register
from autograder.classroom.store import Store
from autograder.tp.storage import read_json

_ROLL = "eleves.json"


def take_roll(folder: Folder, store: Store, register: Register) -> None:
    if not (folder.lessons / _ROLL).is_file():
        return
    old = read_json(folder.lessons / _ROLL)
    ids, roll = _ids(old, register), Roll(codes_required=old.get("codes_required", False))
    for pupil in (pupil for pupil in old["pupils"] if not pupil.get("same_as")):
        roll.codes[ids[pupil["id"]]] = pupil["code"]
        roll.taken += [ids[pupil["id"]]] * pupil["taken"]
    store.set_entry("roll", roll)


def move_saves(folder: Folder, register: Register) -> None:
    if (folder.lessons / _ROLL).is_file():
        reassign(folder, _ids(read_json(folder.lessons / _ROLL), register), joint="-")
        (folder.lessons / _ROLL).unlink()


def _ids(old: Stored, register: Register) -> dict[str, str]:
    """By a lesson's id, the class's, which is made if need be."""
    names = {pupil["id"]: pupil["name"] for pupil in old["pupils"] if not pupil.get("same_as")}
    found = recognised(list(dict.fromkeys(names.values())), register.students, register.listed)
    ids = {own: found.get(name) or register.student(name) for own, name in names.items()}
    aliases = {pupil["id"]: pupil["same_as"] for pupil in old["pupils"] if pupil.get("same_as")}
    return ids | {own: ids[other] for own, other in aliases.items() if other in ids}
