"""The results of one solver over one or several contests."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.kit.pendu.concours import BilanDuPendu, Concours
from autograder.tp.text import french_number

_HEADINGS = ("Longueur", "Mots", "Trouvés", "Réussite", "Erreurs")


@dataclass(frozen=True)
class Score:
    """Means over the contests."""

    words: float
    solved: float
    errors: float


def mean_score(tallies: Sequence[Concours | BilanDuPendu]) -> Score:
    return Score(
        words=sum(tally.joues for tally in tallies) / len(tallies),
        solved=sum(tally.trouves for tally in tallies) / len(tallies),
        errors=sum(tally.erreurs for tally in tallies) / len(tallies),
    )


def scores_by_length(contests: Sequence[Concours]) -> dict[int, Score]:
    """By increasing word length."""
    tallies = [contest.par_longueur for contest in contests]
    return {
        length: mean_score([tally.get(length, BilanDuPendu()) for tally in tallies])
        for length in sorted(set().union(*tallies))
    }


def length_table(contests: Sequence[Concours]) -> str:
    """Plain text, which any console and any file can hold."""
    scores = [*scores_by_length(contests).items(), ("Total", mean_score(contests))]
    rows = [_HEADINGS] + [
        (
            str(label),
            french_number(score.words),
            french_number(score.solved),
            f"{score.solved / score.words:.0%}".replace("%", " %"),
            french_number(score.errors),
        )
        for label, score in scores
    ]
    return "\n".join("".join(cell.rjust(10) for cell in row) for row in rows)
