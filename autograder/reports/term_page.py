"""`rapports/suivi.html`, the teacher's page on the whole term."""

from collections.abc import Mapping
from urllib.parse import quote

from autograder.reports.feedback import handout_paths
from autograder.reports.mastery import mastery
from autograder.reports.rendering import render
from autograder.reports.term import FALL, LOW, TREND, Term


def term_page(term: Term) -> str:
    def curve(marks: Mapping[str, float], width: int, height: int) -> list[tuple[float, float]]:
        """Every curve has the same scale: a column for each TP, and 0 to 20 upwards."""
        step = width / len(term.tps)
        return [
            (round((n + 0.5) * step, 1), round(height * (1 - min(max(mark, 0), 20) / 20), 1))
            for n, results in enumerate(term.tps)
            if (mark := marks.get(results.tp)) is not None
        ]

    return render(
        "term",
        term=term,
        curve=curve,
        mastery=mastery(term),
        rules={"trend": TREND, "fall": FALL, "low": LOW},
        links={
            (results.tp, name): quote(f"{results.tp}/{file}")
            for results in term.tps
            for name, file in handout_paths(results).items()
        },
    )
