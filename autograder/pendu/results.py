"""The results of one solver over one or several contests."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from autograder.kit.pendu.concours import BilanDuPendu, Concours
from autograder.tp.text import counted, french_number, printable


class Score(NamedTuple):
    """Means over the contests."""

    words: float
    solved: float
    errors: float


def mean_score(tallies: Sequence[Concours | BilanDuPendu]) -> Score:
    return mean_of([Score(one.joues, one.trouves, one.erreurs) for one in tallies])


def mean_of(scores: Sequence[Score]) -> Score:
    return Score(*map(fmean, zip(*scores, strict=True)))


def tally(contest: Concours) -> str:
    solved = counted(contest.trouves, "mot trouvé", "mots trouvés")
    return f"{solved}, {counted(contest.erreurs, 'erreur')}"


def length_table(contests: Sequence[Concours]) -> list[str]:
    """Of finished contests on the same words."""
    scores = {
        str(length): mean_score([contest.par_longueur[length] for contest in contests])
        for length in contests[0].par_longueur
    }
    rows = [["Longueur", "Mots", "Trouvés", "Réussite", "Erreurs"]]
    for label, score in (scores | {"Total": mean_score(contests)}).items():
        words, solved, errors = map(french_number, score)
        rows.append([label, words, solved, f"{100 * score.solved / score.words:.0f}\xa0%", errors])
    return ["".join(cell.rjust(10) for cell in row) for row in rows]


def interruption(contest: Concours, seed: int) -> Iterator[str]:
    if not contest.termine:
        yield (
            f"Concours interrompu, sans score, au mot {contest.joues + 1} sur {len(contest.mots)} "
            f"(« {contest.partie.mot} », motif « {contest.partie.motif} ») ; "
            f"jusque-là : {tally(contest)}."
        )
    yield f"Pour revoir le dialogue : --graine {seed} --transcription dialogue.txt"


def add_to_transcript(path: Path, title: str, contest: Concours) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(f"# {title}\n")
        file.writelines(f"{who} > {printable(line[:200])}\n" for who, line in contest.transcription)
    contest.transcription.clear()
