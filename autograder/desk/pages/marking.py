"""Marking by hand: the whole class question by question, or one copy."""

import asyncio
import json
from collections import Counter

from autograder.classroom.hand_marks import HandMark
from autograder.classroom.results import ClassResults
from autograder.desk.answers import (
    brief,
    every_attempt,
    pile_of,
    read_points,
    sections_of,
    sheet_of,
)
from autograder.desk.visit import WORK, Elsewhere, Missing, Visit, action, page, work_url
from autograder.reports.jobs import set_marks
from autograder.reports.rendering import shown_exercises
from autograder.tp.errors import UserError


@page(f"{WORK}/noter")
def first_question(visit: Visit) -> str:
    results = visit.results
    names, waiting = [one.nom for one in shown_exercises(results)], _waiting(results)
    raise Elsewhere(work_url(results, "noter", max(names, key=lambda name: name in waiting)))


@page(f"{WORK}/noter/{{exercice}}")
def question(visit: Visit) -> str:
    results, name = visit.results, visit.names["exercice"]
    if name not in results.assignment.tp.exercices:
        raise Missing(f"Ce TP n’a pas d’exercice « {name} ».")
    return visit.render(
        "marking",
        results=results,
        exercise=results.assignment.tp.exercices[name],
        sections=sections_of(results, name),
        waiting=_waiting(results),
        brief=brief,
    )


@page(f"{WORK}/copies/{{copie}}")
def copy(visit: Visit) -> str:
    results = visit.results
    copy = next((one for one in results.copies if str(one.id) == visit.names["copie"]), None)
    if copy is None:
        raise Missing("Cette copie n’est plus dans la classe : sa correction a été annulée.")
    authors = [pupil for pupil in every_attempt(results) if pupil.copy == copy.id]
    pupil = max(authors, key=lambda one: one.student == visit.text("eleve"), default=None)
    piles = [pile_of(results, pupil, result) for result in pupil.exercises] if pupil else []
    shown = {"copy": copy, "authors": authors, "pupil": pupil, "piles": piles}
    return visit.render("copy", results=results, brief=brief, **shown)


@action(f"{WORK}/noter")
async def mark(visit: Visit) -> None:
    await asyncio.to_thread(_mark, visit)
    visit.office.publish_when_idle(visit.classroom)


def _mark(visit: Visit) -> None:
    """Each entry has an exercise, its sheets, and only the fields that the teacher changed."""
    results, marks = visit.results, []
    sheets = {sheet_of(one): one for one in every_attempt(results)}
    for entry in json.loads(visit.text("notes")):
        for sheet in entry["sheets"]:
            answers = sheets[sheet].exercises if sheet in sheets else ()
            old = next((one for one in answers if one.exercise.nom == entry["exercise"]), None)
            if old is None:
                raise UserError("Cette réponse ne compte plus : rechargez la page.")
            scale, pupil = old.exercise.points, sheets[sheet]
            points = read_points(entry["points"], scale) if "points" in entry else old.manual
            bonus = read_points(entry["bonus"], None) if "bonus" in entry else old.bonus
            typed = points, entry.get("comment", old.comment).strip(), bonus, pupil.student
            marks.append(HandMark(pupil.copy or 0, old.exercise.nom, *typed))
    set_marks(visit.classroom, results.tp, marks)


def _waiting(results: ClassResults) -> Counter[str]:
    return Counter(name for name, _ in results.to_mark)
