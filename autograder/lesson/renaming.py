"""A new class list spelt a name otherwise: the two ids become one, in marks and in lessons."""

from autograder.classroom import changes
from autograder.classroom.folder import Classroom
from autograder.classroom.lessons import check_no_lesson, reassign
from autograder.classroom.reading import graded_tps
from autograder.lesson.roll import Roll
from autograder.lesson.room import Room
from autograder.reports.jobs import amend
from autograder.tp.catalogue import ready_tps
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress


def same_pupil(classroom: Classroom, former: str, present: str, progress: Progress) -> None:
    check_no_lesson(classroom)
    with classroom.locked(progress):
        roll = Roll(classroom)
        if former in roll.pupils or former not in roll.ever or present not in roll.pupils:
            raise UserError("La liste a changé entre-temps : rien n’a été fait.")
        for name in graded_tps(classroom)[:1]:
            amend(classroom, name, [changes.same_pupil(former, present)], progress)
        for name, tp in ready_tps(classroom.root).items():
            if (classroom.lessons / name).is_dir():
                Room(roll, tp).hand_over(roll.ever[former], roll.ever[present])
        reassign(classroom, {former: present})
        roll.hand_over(roll.ever[former], roll.ever[present])
