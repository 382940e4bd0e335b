"""All that the teacher should look at."""

from autograder.classroom.results import Alert, ClassResults
from autograder.reports.copying import copying_alerts


def alerts_of(results: ClassResults) -> list[Alert]:
    return [*results.all_alerts, *copying_alerts(results)]
