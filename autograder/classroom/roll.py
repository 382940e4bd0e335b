"""The class's side of a lesson's door: the pupils' codes, and those who type their own name."""

from autograder.classroom.backups import back_up
from autograder.classroom.folder import Classroom
from autograder.classroom.lessons import Roll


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
        store.set_entry("register", register)
        classroom.save(store)
        return student
