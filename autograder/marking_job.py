"""The whole job, as the command line and the teacher's desk both run it."""

from autograder.grading.classroom import Classroom
from autograder.grading.results import ClassResults
from autograder.grading.run import Progress, Request, grade


def grade_and_publish(request: Request, progress: Progress) -> ClassResults:
    tp = grade(request, progress)
    progress.stage("Écriture des retours et du rapport")
    return refresh_pages(Classroom(request.folder.resolve()), tp)


def refresh_pages(classroom: Classroom, tp: str) -> ClassResults:
    """Writes the pages again from the gradebook, without running any copy."""
    # Imported late: nbgrader's import is slow, and `grade` hides it behind the marking.
    from autograder.grading.reading import load_results
    from autograder.reports.publish import publish

    with classroom.locked():
        results = load_results(classroom, tp)
        publish(results)
    return results
