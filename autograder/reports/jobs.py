"""The whole jobs, as the command line and the teacher's desk both run them."""

from collections.abc import Sequence

from autograder.classroom import run
from autograder.classroom.changes import Change
from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from autograder.classroom.results import ClassResults
from autograder.classroom.run import Progress, Request


class Reports:
    """Imports them late: the marking starts sooner."""

    def withdraw(self, classroom: Classroom, tp: str) -> None:
        from autograder.reports.freshness import withdraw

        withdraw(classroom, tp)

    def publish(self, results: ClassResults) -> None:
        from autograder.reports.publish import publish

        publish(results)

    def publish_term(self, classroom: Classroom) -> None:
        from autograder.reports.publish import publish_term

        publish_term(classroom)


def grade_and_publish(request: Request, progress: Progress) -> ClassResults:
    results, *others = run.grade(request, progress, Reports())
    for other in others:
        for move in other.moves:
            progress.warn(f"{other.tp} : {move.sentence}")
    return results


def amend(
    classroom: Classroom, tp: str, changes: Sequence[Change], progress: Progress
) -> ClassResults:
    """Applies the teacher's decisions, as one step that can be undone."""
    return run.amend(classroom, tp, changes, progress, Reports())[0]


def undo(classroom: Classroom, progress: Progress) -> list[ClassResults]:
    """The results of each TP touched; none for a TP whose first grading is undone."""
    return run.go_back(classroom, False, progress, Reports())


def redo(classroom: Classroom, progress: Progress) -> list[ClassResults]:
    return run.go_back(classroom, True, progress, Reports())


def refresh_pages(classroom: Classroom, tp: str) -> ClassResults:
    """Writes the pages again from the gradebook, without running any copy."""
    with classroom.locked():
        results = load_results(classroom, tp)
        Reports().publish(results)
    return results
