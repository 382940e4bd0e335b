"""What a class keeps for its live lessons: each pupil's code, and who saved what.

`seances/TP/seance.json` names the teams, and each team saves in a folder named after its pupils.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from autograder.classroom.backups import back_up
from autograder.classroom.folder import Classroom
from autograder.classroom.paths import LOCK, Folder, remove
from autograder.tp.errors import UserError
from autograder.tp.storage import read_json, write_json


@dataclass
class Roll:
    """By pupil's id. It holds for all of a class's lessons, and undoing leaves it alone."""

    codes: dict[str, str] = field(default_factory=dict)
    # Someone has come in under these names.
    taken: list[str] = field(default_factory=list)
    codes_required: bool = False


def team_key(pupils: Iterable[str]) -> str:
    return "+".join(sorted(pupils))


def check_no_lesson(folder: Folder) -> None:
    """A lesson under way would write back what it has in memory."""
    try:
        if folder.lessons.is_dir():
            FileLock(folder.lessons / LOCK).acquire(timeout=0).lock.release()
    except Timeout:
        raise UserError("Une séance est en cours dans cette classe : arrêtez-la d’abord.") from None


def reassign(folder: Folder, ids: Mapping[str, str], joint: str = "+") -> None:
    """Gives pupils other ids in every lesson. An empty id removes one, and what is theirs alone."""

    def renamed(pupils: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (ids.get(one, one) for one in pupils))))

    def by_pupil(values: Mapping[str, object]) -> dict[str, object]:
        return {new: value for old, value in values.items() for new in renamed([old])}

    for path in folder.lessons.glob("*/seance.json"):
        lesson, teams, keys = read_json(path), {}, {}
        counting = {key for pupil, key in lesson["current"].items() if renamed([pupil])}
        former = {joint.join(sorted(team["pupils"])): team for team in lesson["teams"]}
        # Where two teams become one, the copy that counts comes last, and wins.
        for old in sorted(former, key=counting.__contains__):
            pupils = renamed(former[old]["pupils"])
            new = keys[old] = team_key(pupils)
            if pupils:
                teams[new] = former[old] | {"pupils": pupils}
            if new != old:
                for save in list((path.parent / old).glob("*")) if pupils else ():
                    (path.parent / new).mkdir(exist_ok=True)
                    save.replace(path.parent / new / save.name)
                remove(path.parent / old)
        lesson["teams"] = list(teams.values())
        lesson["current"] = by_pupil(
            {one: keys.get(key, key) for one, key in lesson["current"].items()}
        )
        lesson["tokens"] = {
            token: [keys.get(key, key), holds]
            for token, (key, holds) in lesson["tokens"].items()
            if keys.get(key, key)
        }
        lesson["schedule"]["extra_minutes"] = by_pupil(lesson["schedule"]["extra_minutes"])
        write_json(path, lesson)


def read_roll(classroom: Classroom) -> Roll:
    with classroom.reading() as store:
        return store.entry("roll", Roll) or Roll()


def write_roll(classroom: Classroom, roll: Roll) -> None:
    with classroom.changing() as store:
        store.set_entry("roll", roll)
        classroom.save(store)
        back_up(classroom, store)


def add_pupil(classroom: Classroom, name: str) -> str:
    """The id of the pupil of that name, who is made if need be."""
    with classroom.changing() as store:
        student = (register := store.register()).student(name)
        classroom.save(store, register)
        return student
