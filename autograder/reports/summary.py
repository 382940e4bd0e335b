"""A class's results as JSON. Field names are a promise to those who script `dicos corriger`."""

from typing import Any

from autograder.grading.results import ClassResults, ExerciseResult, PupilResult
from autograder.reports.publish import marks_path, report_path


def summary(results: ClassResults) -> dict[str, Any]:
    return {
        "tp": results.tp,
        "rapport": str(report_path(results)),
        "notes": str(marks_path(results)),
        "eleves": [_pupil(results, pupil) for pupil in results.pupils],
        "ignores": [{"fichier": one.file, "raison": one.reason} for one in results.ignored],
    }


def _pupil(results: ClassResults, pupil: PupilResult) -> dict[str, Any]:
    graded = pupil.state == "corrigee"
    feedback = results.classroom.feedback(str(pupil.student), results.tp)
    return {
        "nom": pupil.name,
        "identifiant": pupil.student,
        "fichier": pupil.file,
        "etat": pupil.state,
        "points": _number(pupil.points) if graded else None,
        "max": _number(results.maximum),
        "note": pupil.mark,
        "provisoire": pupil.provisional,
        "retour": str(feedback) if graded else None,
        "reparations": list(pupil.repairs),
        "alertes": list(pupil.flags),
        "exercices": {result.exercise.nom: _exercise(result) for result in pupil.exercises},
    }


def _exercise(result: ExerciseResult) -> dict[str, Any]:
    # A mark given by hand stands in for the grader's reasons.
    overruled = result.marked_by_hand and result.state != result.verdict.etat
    return {
        "etat": result.state,
        "points": _number(result.points),
        "max": _number(result.exercise.points),
        "diagnostic": None if overruled else result.verdict.diagnostic,
        "message": "Noté par le professeur." if overruled else result.verdict.texte,
        "commentaire": result.comment or None,
    }


def _number(value: float) -> float:
    return int(value) if value == int(value) else value
