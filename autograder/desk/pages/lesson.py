"""The teacher's side of a live lesson. These pages run on the event loop, as its room does."""

import asyncio
import datetime
import re
import time
from typing import Any

from autograder.authoring.bank.exam.plan import USUAL_MINUTES
from autograder.desk.pages import home
from autograder.desk.pages.work import announcing
from autograder.desk.pictures import pictures_in
from autograder.desk.visit import (
    CLASS,
    Elsewhere,
    Missing,
    Visit,
    action,
    class_url,
    page,
    work_url,
)
from autograder.distribution.site import shell
from autograder.lesson.closing import finish
from autograder.lesson.overview import Overview, history_of, row_of
from autograder.lesson.renaming import same_pupil
from autograder.lesson.server import Lesson
from autograder.tp.catalogue import find, ready_tps
from autograder.tp.cell import NAME_CELL
from autograder.tp.errors import UserError

_LESSON = f"{CLASS}/seance"
_MOST_MINUTES = 600
# With nobody in by then, something is probably in the way.
_SECONDS_BEFORE_WORRY = 90


def _lesson(visit: Visit) -> Lesson:
    if visit.classroom not in visit.office.lessons:
        raise Missing("La séance est arrêtée. Ses copies sont gardées : vous pouvez la relancer.")
    return visit.office.lessons[visit.classroom]


def _render(visit: Visit, template: str, **values: Any) -> str:
    lesson = _lesson(visit)
    shared = {"lesson": lesson, "room": lesson.room, "now": time.time(), "clock": _clock}
    return visit.render(template, overview=Overview(lesson.room), **shared, **values)


def _clock(moment: float) -> str:
    when = datetime.datetime.fromtimestamp(moment)
    day = "" if when.date() == datetime.date.today() else f"le {when:%d/%m} à "
    return f"{day}{when.hour}\u00a0h\u00a0{when:%M}"


@page(_LESSON)
async def grid(visit: Visit) -> str:
    if visit.classroom not in visit.office.lessons:
        return await asyncio.to_thread(_before_starting, visit)
    lesson = _lesson(visit)
    alone = not any(team.seen_at for team in lesson.room.teams.values())
    announced = re.search(r"(\d+)\sminutes", lesson.source.statement[0].text)
    worried = alone and time.time() - lesson.started_at > _SECONDS_BEFORE_WORRY
    minutes = int(announced[1]) if announced else USUAL_MINUTES
    return _render(visit, "lesson", alone=alone, worried=worried, minutes=minutes)


def _before_starting(visit: Visit) -> str:
    rooms = visit.classroom.lessons.glob("*/seance.json")
    latest = max(rooms, key=lambda path: path.stat().st_mtime, default=None)
    return visit.render(
        "lesson_start",
        tps=ready_tps(visit.classroom.root),
        latest=latest.parent.name if latest else "",
        listed=len(visit.classroom.read_register().roster),
        built=shell.cached_path().is_file(),
    )


@action(_LESSON)
async def start(visit: Visit) -> None:
    def prepared() -> Lesson:
        source = find(visit.text("tp"), ready_tps(visit.classroom.root))
        return Lesson(visit.classroom, source, visit)

    visit.stage("Préparation de la séance")
    lesson = visit.office.lessons[visit.classroom] = await asyncio.to_thread(prepared)
    lesson.open()


@page(f"{_LESSON}/projection")
async def projection(visit: Visit) -> str:
    return _render(visit, "lesson_board")


@page(f"{_LESSON}/codes")
async def codes(visit: Visit) -> str:
    return _render(visit, "lesson_codes")


@page(f"{_LESSON}/copies/{{equipe}}")
async def copy(visit: Visit) -> str:
    lesson = _lesson(visit)
    if (team := lesson.room.teams.get(visit.names["equipe"])) is None:
        raise Elsewhere(class_url(visit.classroom, "seance"))
    tp, row = lesson.room.versions[team.version], row_of(lesson.room, team)
    kept = next((one for one in team.saves.kept if one.path.name == visit.text("version")), None)
    shown = kept.read() if kept else team.saves.latest
    supplied = {cell.text.strip() for cell in tp.blank_copy} | {""}
    answers = [] if kept else [box.standing.answer.text for box in row.boxes if box.standing]
    own = [c for c in (shown.cells if shown else ()) if c.text.strip() not in supplied]
    pictures = [picture for cell in own for picture in pictures_in(cell)]
    others = (cell for cell in own if not any(cell.text.strip() in text for text in answers))
    cells = [cell for cell in others if cell.grade_id != NAME_CELL]
    held = {"row": row, "kept": kept, "cells": cells, "pictures": pictures}
    return _render(visit, "lesson_copy", history=history_of(tp, team), **held)


@action(f"{_LESSON}/fin")
async def end(visit: Visit) -> str:
    with announcing(visit, visit.classroom, "Les copies de la séance sont corrigées.") as touched:
        touched.append(await finish(_idle(_lesson(visit)), visit))
    return work_url(touched[0])


@action(f"{CLASS}/eleves/{{eleve}}/identite")
async def merge(visit: Visit) -> str:
    """A lesson under way stops for an instant, which pupils' pages take in their stride."""
    office, classroom, present = visit.office, visit.classroom, visit.text("valeur")
    if lesson := office.lessons.get(classroom):
        _idle(lesson).close()
    try:
        await asyncio.to_thread(same_pupil, classroom, visit.names["eleve"], present, visit)
    finally:
        if lesson:
            del office.lessons[classroom]
            again = Lesson(classroom, lesson.source, visit, lesson.host, lesson.port)
            again.room.schedule.ended_at = lesson.room.schedule.ended_at
            office.lessons[classroom] = again
            again.open()
    visit.say("Ces deux noms désignent maintenant le même élève.")
    return class_url(classroom, *(["seance"] if lesson else ["eleves", present]))


@action(f"{_LESSON}/arret")
async def stop(visit: Visit) -> None:
    _idle(_lesson(visit))
    visit.office.lessons.pop(visit.classroom).close()
    visit.say("La séance est arrêtée. Ses copies sont gardées.")
    if visit.classroom == visit.office.reason:
        await home.stop(visit)


def _idle(lesson: Lesson) -> Lesson:
    if lesson.closing:
        raise UserError("Attendez la fin de la correction.")
    return lesson


@action(f"{_LESSON}/gestes")
async def act(visit: Visit) -> str | None:
    lesson, now = _lesson(visit), time.time()
    room, schedule, roll = lesson.room, lesson.room.schedule, lesson.room.roll
    team, pupil = room.teams.get(visit.text("equipe")), roll.ever.get(visit.text("eleve"))
    kept = {one.path.name: one for one in team.saves.kept} if team else {}
    match gesture := visit.text("geste"):
        case "accepter" | "refuser":
            for request in visit.text("demandes").split():
                lesson.door.answer(request, gesture == "accepter")
        case "aide" if team:
            team.help_since = None
        case "codes":
            roll.require_codes(bool(visit.text("valeur")))
        case "liberer" if pupil:
            room.release(pupil)
            return class_url(visit.classroom, "seance")
        case "parti" if pupil:
            roll.release(pupil)
        case "retablir" if team and visit.text("version") in kept:
            room.restore(team, kept[visit.text("version")].read())
            team.saves.mark_seen()
            return class_url(visit.classroom, "seance", "copies", team.key)
        case "vu" if team:
            team.saves.mark_seen()
        case "temps" if pupil:
            schedule.extra_minutes[pupil.id] = visit.number("minutes", 0, _MOST_MINUTES)
        case "ouvrir" if _idle(lesson):
            schedule.open(visit.number("minutes", 1, _MOST_MINUTES), now)
        case "prolonger" if visit.text("fin") == str(schedule.deadline):
            schedule.extend(visit.number("minutes", 1, _MOST_MINUTES), now)
        case "fermer":
            schedule.close(now)
        case "rouvrir" if _idle(lesson):
            schedule.ended_at = None
        case _:
            raise UserError("La séance a changé entre-temps : rien n’a été fait.")
    room.save()
    return None
