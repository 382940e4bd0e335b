"""A class's results as JSON. Field names are a promise to those who script `dicos corriger`."""

from typing import Any

from autograder.classroom.results import Alert, ClassResults, CopyInfo, ExerciseResult, PupilResult
from autograder.cli.remedies import with_remedy
from autograder.reports.attention import alerts_of
from autograder.reports.publish import marks_path, report_path


def summary(results: ClassResults) -> dict[str, Any]:
    reasons = {alert.subject: advised(results, alert) for alert in results.alerts}
    return {
        "tp": results.tp,
        "rapport": str(report_path(results)),
        "notes": str(marks_path(results)),
        "eleves": [_pupil(results, pupil) for pupil in results.pupils],
        "ignores": [
            {"fichier": one.file, "raison": reasons.get(one.file, one.reason)}
            for one in results.ignored
        ],
        "copies": [_copy(copy) for copy in results.copies],
        "questions": [
            {
                "code": question.code,
                "exercice": question.exercise,
                "appel": question.call,
                "attendu": question.expected,
                "eleves": [pupil.name for pupil in results.waiting_on(question)],
                "texte": question.text,
            }
            for question in results.questions
        ],
        "changements": [
            {"nom": move.name, "avant": move.before, "apres": move.after} for move in results.moves
        ],
        "a_regarder": [
            {"code": alert.key, "sujet": alert.subject, "texte": alert.text}
            for alert in alerts_of(results)
        ],
    }


def advised(results: ClassResults, alert: Alert) -> str:
    return with_remedy(alert.text, alert.remedy, results.tp, results.classroom.root)


def _copy(copy: CopyInfo) -> dict[str, Any]:
    return {
        "numero": copy.id,
        "fichier": copy.file,
        "eleves": list(copy.pupils),
        "compte_pour": list(copy.counts_for),
        "etat": copy.state,
        "original": str(copy.original),
    }


def _pupil(results: ClassResults, pupil: PupilResult) -> dict[str, Any]:
    graded = pupil.state == "corrigee"
    feedback = results.classroom.feedback(pupil.student, results.tp)
    return {
        "nom": pupil.name,
        "identifiant": pupil.student if pupil.copy else None,
        "fichier": pupil.file,
        "etat": pupil.state,
        "points": _number(pupil.points) if graded else None,
        "max": _number(pupil.maximum if graded else results.maximum),
        "note": pupil.mark,
        "provisoire": pupil.provisional,
        "retour": str(feedback) if graded else None,
        "reparations": [*pupil.notes, *pupil.repairs],
        "alertes": [advised(results, alert) for alert in pupil.alerts],
        "copie": pupil.copy,
        "dispense": pupil.exempt,
        "version": pupil.letter or None,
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
