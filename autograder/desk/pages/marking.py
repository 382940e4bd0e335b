"""Marking by hand: the whole class question by question, or one copy."""

import asyncio
import json
from collections import Counter

from autograder.classroom.database import cell_rows, opened
from autograder.classroom.results import ClassResults
from autograder.desk.answers import brief, pile_of, read_points, sections_of
from autograder.desk.visit import WORK, Elsewhere, Missing, Visit, action, page, work_url
from autograder.reports.freshness import withdraw
from autograder.reports.rendering import shown_exercises
from autograder.tp.cell import identifier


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
    authors = [pupil for pupil in results.graded if pupil.copy == copy.id]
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
    results, writes = visit.results, []
    for entry in json.loads(visit.text("notes")):
        name = entry["exercise"]
        scale, cell = (
            results.assignment.tp.exercices[name].points,
            results.assignment.graded_cell(name).grade_id,
        )
        for pupil in results.graded:
            if f"{pupil.copy}/{pupil.student if pupil.apart else ''}" in entry["sheets"]:
                if "points" in entry:
                    points = read_points(entry["points"], scale)
                    writes.append(
                        (
                            "grade",
                            pupil.student,
                            cell,
                            "manual_score = ?1, "
                            "needs_manual_grade = (?1 IS NULL AND auto_score IS NULL)",
                            points,
                        )
                    )
                if "bonus" in entry:
                    writes.append(
                        (
                            "grade",
                            pupil.student,
                            cell,
                            "extra_credit = ?1",
                            read_points(entry["bonus"], None),
                        )
                    )
                if "comment" in entry:
                    writes.append(
                        (
                            "comment",
                            pupil.student,
                            identifier(name),
                            "manual_comment = ?1",
                            entry["comment"],
                        )
                    )
    with visit.classroom.locked():
        withdraw(visit.classroom, results.tp)
        with opened(visit.classroom, writing=True) as database:
            for table, student, place, columns, value in writes:
                for *key, row in cell_rows(database, results.tp, table, "id"):
                    if key == [student, place]:
                        database.execute(
                            f"UPDATE {table} SET {columns} WHERE id = ?2", (value, row)
                        )


def _waiting(results: ClassResults) -> Counter[str]:
    return Counter(name for name, _ in results.to_mark)
