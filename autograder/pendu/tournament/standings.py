"""What a tournament finds, and the order in which it is shown."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from autograder.kit.expliquer.verdict import Verdict
from autograder.kit.pendu.concours import cle_de_classement
from autograder.pendu.results import Score

State = Literal[
    "trop_gros",
    "ressource_exterieure",
    "trop_long",
    "erreur",
    "protocole",
    "sans_solveur",
    "illisible",
    "non_juge",
    "non_attribue",
]


@dataclass(frozen=True)
class Fault:
    """Why a solver is not ranked. `non_juge` is our failure or the machine's, not the pupil's."""

    state: State
    reason: str
    evidence: str = ""
    diagnostic: str | None = None

    @classmethod
    def of(cls, state: State, verdict: Verdict) -> "Fault":
        """Without the dialogue: a teacher's own word list may not be fit to project."""
        evidence = [text for label, text in verdict.preuve if label in ("Erreur", "Message")]
        if verdict.ligne and verdict.ligne.texte.strip():
            evidence.insert(0, f"Ligne {verdict.ligne.numero} : {verdict.ligne.texte.strip()}")
        reason = " ".join(filter(None, [verdict.constat, verdict.cause, verdict.conseil]))
        shown = "\n".join(line[:160] for line in evidence)
        return cls(state, reason, shown, verdict.diagnostic)

    @classmethod
    def ours(cls, error: BaseException) -> "Fault":
        reason = f"Dicos n’a pas pu juger ce solveur ({type(error).__name__})"
        return cls("non_juge", f"{reason} : relancez le tournoi.")


@dataclass(frozen=True)
class Solver:
    text: str
    size: int


@dataclass(frozen=True)
class Entrant:
    """A pupil, or a pair with one copy. `doubts` are for the teacher, and never projected."""

    names: tuple[str, ...]
    file: str
    solver: Solver | Fault
    doubts: tuple[str, ...] = ()
    # If not, `names` only stand for the file.
    attributed: bool = True

    @property
    def name(self) -> str:
        return " et ".join(self.names) if self.attributed else f"Fichier « {self.file} »"

    @property
    def size(self) -> int | None:
        return self.solver.size if isinstance(self.solver, Solver) else None


@dataclass(frozen=True)
class Played:
    """A solver's mean over its `runs`."""

    score: Score
    runs: int = 1
    by_chance: bool = False
    # A breach of the protocol that did not prevent the solver from playing every word.
    remark: str = ""

    @property
    def key(self) -> tuple[float, float]:
        return cle_de_classement(self.score.solved, self.score.errors)


@dataclass(frozen=True)
class Standings:
    words: int
    seed: int
    outcomes: list[tuple[Entrant, Played | Fault]]
    absent: list[str]
    # Files that the teacher should look at, each with the reason.
    ignored: list[tuple[str, str]]

    @cached_property
    def ranked(self) -> list[tuple[int, Entrant, Played]]:
        """Equals share a rank, and keep the order given: 1, 2, 2, 4."""
        finishers = [(one, played) for one, played in self.outcomes if isinstance(played, Played)]
        finishers.sort(key=lambda finisher: finisher[1].key)
        keys = [played.key for _, played in finishers]
        return [(keys.index(played.key) + 1, one, played) for one, played in finishers]

    @property
    def unranked(self) -> list[tuple[Entrant, Fault]]:
        return [(one, fault) for one, fault in self.outcomes if isinstance(fault, Fault)]

    @property
    def remarks(self) -> list[str]:
        """For the teacher alone."""
        doubts = [(one.name, doubt) for one, _ in self.outcomes for doubt in one.doubts]
        absent = [f"Pas de copie : {', '.join(self.absent)}."] if self.absent else []
        return [f"{who} : {what}" for who, what in (*doubts, *self.ignored)] + absent
