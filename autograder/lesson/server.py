"""Prepares a lesson, then serves its two sides until the teacher stops it."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tornado.httpserver import HTTPServer

from autograder.classroom.folder import Classroom
from autograder.classroom.listing import check_list, relist
from autograder.classroom.register import Register
from autograder.classroom.run import Progress, Request
from autograder.distribution.site.served import (
    Handout,
    LessonSite,
    handout,
    lesson_site,
    lesson_site_is_ready,
)
from autograder.intake.class_list import read_class_list
from autograder.lesson import network
from autograder.lesson.actions import Actions
from autograder.lesson.closing import Closing
from autograder.lesson.door import Door
from autograder.lesson.pupil_routes import PupilApi, pupil_application
from autograder.lesson.refusal import SAVE_BYTES
from autograder.lesson.roll import Roll
from autograder.lesson.room import Room
from autograder.lesson.running import Running, alone, post
from autograder.lesson.teacher_routes import Console, teacher_application
from autograder.lesson.watch import Watch
from autograder.reports.jobs import grade_and_publish
from autograder.sandbox import build
from autograder.tp.catalogue import find
from autograder.tp.errors import UserError


@dataclass(frozen=True)
class Lesson:
    closing: Closing
    handouts: dict[str, Handout]
    site: LessonSite


def prepare(progress: Progress) -> LessonSite:
    """All that is built once for a computer; only the site needs the Internet."""
    build.build_if_missing(progress.stage)
    if not lesson_site_is_ready():
        progress.stage("Construction du site (une seule fois, avec Internet)")
    return lesson_site()


def welcome_class(
    classroom: Classroom, class_list: Path | None, confirmed: bool, progress: Progress
) -> Register:
    """Creates the class if need be, and gives it this list."""
    roster = read_class_list(class_list) if class_list else None
    register = classroom.read_register()
    if roster and not confirmed:
        check_list(register, roster, classroom.root.name)
    if register.records and roster and roster != register.roster:
        # The list bears on marks already given, so it comes in as at any grading.
        tp = next(reversed(register.records))
        request = Request(tp, (), classroom.root, class_list, confirmed=True)
        for move in grade_and_publish(request, progress).moves:
            progress.warn(f"{tp} : {move.sentence}")
    with classroom.locked():
        register = classroom.read_register()
        relist(register, roster or register.roster)
        classroom.write_register(register)
    return register


@contextlib.contextmanager
def opened(
    typed: str, folder: Path, class_list: Path | None, confirmed: bool, progress: Progress
) -> Iterator[Lesson]:
    classroom = Classroom(folder.resolve())
    source = find(typed)
    versions = {letter: one.loaded() for letter, one in source.versions.items()}
    handouts = {letter: handout(one) for letter, one in versions.items()}
    # A wrong list must not leave a new class folder behind.
    if class_list:
        read_class_list(class_list)
    site = prepare(progress)
    with alone(classroom) as lessons:
        register = welcome_class(classroom, class_list, confirmed, progress)
        try:
            names = register.roster or register.known
            roll = Roll(lessons / "eleves.json", names, listed=bool(register.roster))
            room = Room(lessons / source.name, roll, versions, source.is_test)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            damaged = f"Un fichier de « {lessons} » est abîmé : restaurez-en une sauvegarde."
            raise UserError(damaged) from error
        yield Lesson(Closing(classroom, source, room), handouts, site)


async def serve(
    lesson: Lesson, host: str, port: int | None, announce: Callable[[str, str], None]
) -> None:
    """`announce` gets the pupils' address and the teacher's, once both answer."""
    # A pupil's mistyped address is no news for the teacher's terminal.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    room = lesson.closing.room
    public, private = network.listen(host, port), network.listen("127.0.0.1", 0)
    door, watch = Door(room), Watch(room)
    addresses = network.addresses(host, public[0].getsockname()[1])
    console = Console(Actions(room, door, lesson.closing), watch, addresses)
    pupils = pupil_application(PupilApi(room, door, lesson.handouts), lesson.site)
    # A little over the limit is read, so that the pupil can be told why it is refused.
    limits = {"max_body_size": 4 * SAVE_BYTES, "body_timeout": 60, "idle_connection_timeout": 60}
    servers = [HTTPServer(pupils, **limits), HTTPServer(teacher_application(console))]
    for server, sockets in zip(servers, (public, private), strict=True):
        server.add_sockets(sockets)
    judging = asyncio.create_task(watch.run())
    teacher = f"http://127.0.0.1:{private[0].getsockname()[1]}/?jeton={console.token}"
    post(lesson.closing.classroom, Running(lesson.closing.source.name, addresses[0], teacher))
    announce(addresses[0], teacher)
    try:
        await console.actions.stopped.wait()
    finally:
        judging.cancel()
        for server in servers:
            server.stop()
