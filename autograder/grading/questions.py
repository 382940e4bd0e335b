"""What the teacher did not state costs nothing by itself: it is asked once, for the class."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import msgspec

from autograder.grading.answers import Answer, Aspect, Difference, MarkedCopy
from autograder.kit.expliquer.verdict import Verdict
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.storage import digest, write_bytes
from autograder.tp.text import counted

Key = TypeVar("Key", bound=Hashable)

DECISIONS = ".decisions.json"
MOST_QUESTIONS = 4
WAITING = Verdict(
    "a_noter", 0, "Cette réponse réussit les exemples. Sa note attend l’avis de votre professeur."
)
# What the teacher is asked, then what a pupil reads if it counts.
_WORDS: dict[Aspect, tuple[str, str]] = {
    "resultat": (
        "`{call}` : {who} {expected}, {copies} {give} {got}. Ce cas compte-t-il ?",
        "Les exemples réussissent, mais pas cet autre cas.",
    ),
    "argument": (
        "`{call}` : {copies} {change} un argument, qui devient {got}. Est-ce une faute ?",
        "Le résultat est juste, mais la fonction modifie ce qu’elle reçoit.",
    ),
    "affichage": (
        "`{call}` : l’affichage attendu est {expected}, {copies} {print} {got}. La présentation "
        "compte-t-elle ?",
        "L’affichage n’a pas la présentation attendue.",
    ),
    "booleen": (
        "`{call}` : votre corrigé donne {expected}, {copies} {give} {got}. Est-ce une faute ?",
        "Le résultat confond un nombre et un booléen.",
    ),
    "recursivite": (
        "`{exercise}` : votre corrigé est récursif, {copies} s’en {do_without}. La récursivité "
        "est-elle exigée ?",
        "Les résultats sont justes, mais la fonction devait être récursive.",
    ),
    "tri": (
        "`{exercise}` : {copies} {sort} avec `sort` ou `sorted`, dont votre corrigé se passe. "
        "Est-ce une faute ?",
        "Les résultats sont justes, mais il fallait se passer de `sort` et de `sorted`.",
    ),
    "squelette": (
        "`{exercise}` : {copies} {drop} le code à compléter. Fallait-il le garder ?",
        "Les résultats sont justes, mais il fallait compléter le code fourni.",
    ),
}
_VERBS = {
    "give": "donne",
    "change": "modifie",
    "print": "affiche",
    "do_without": "passe",
    "sort": "trie",
    "drop": "abandonne",
}


@dataclass(frozen=True)
class Point:
    """One thing that the teacher left unsaid about an exercise."""

    exercise: str
    aspect: Aspect
    call: str
    traits: tuple[str, ...]
    expected: str

    @property
    def code(self) -> str:
        """Only a result is asked case by case."""
        call = self.call if self.aspect == "resultat" else ""
        return digest(json.dumps([self.exercise, self.aspect, call]).encode())[:5]


@dataclass(frozen=True)
class Ruling(Point):
    """The teacher's answer to a question, which is worded in `text`."""

    text: str
    counts: bool


@dataclass(frozen=True)
class Question(Point, Generic[Key]):
    """`given` is what each waiting copy does; with no correction, most others give `expected`."""

    given: dict[Key, str]
    corrected: bool = True

    @property
    def text(self) -> str:
        (got, _), *others = Counter(self.given.values()).most_common()
        return _WORDS[self.aspect][0].format(
            call=self.call.replace("\n", "; "),
            exercise=self.exercise,
            who="votre corrigé donne" if self.corrected else "la réponse la plus fréquente est",
            expected=self.expected,
            got=f"autre chose, par exemple {got}" if others else got,
            copies=counted(len(self.given), "copie"),
            **{key: verb + "nt" * (len(self.given) > 1) for key, verb in _VERBS.items()},
        )

    def ruling(self, counts: bool) -> Ruling:
        case = self.exercise, self.aspect, self.call, self.traits
        return Ruling(*case, self.expected, self.text, counts)


def settle(
    copies: Mapping[Key, MarkedCopy], rulings: Sequence[Ruling]
) -> tuple[dict[Key, MarkedCopy], list[Question[Key]]]:
    """The copies' verdicts under these rulings, and what is still to ask. It runs no code."""
    settled = {key: replace(copy, answers=dict(copy.answers)) for key, copy in copies.items()}
    questions: list[Question[Key]] = []
    for name in dict.fromkeys(name for copy in copies.values() for name in copy.answers):
        answers = {key: copy.answers[name] for key, copy in copies.items() if name in copy.answers}
        own = [ruling for ruling in rulings if ruling.exercise == name]
        waiting = {}
        for key, differences in _differences(answers, own).items():
            charged = [one for one in differences if any(_charges(r, one) for r in own)]
            if left := charged or _unexcused(differences, own):
                explained = next((one.explained for one in charged if one.explained), None)
                verdict = (explained or _wrong(charged[0])) if charged else WAITING
                settled[key].answers[name] = _judged(answers[key], verdict)
                waiting[key] = [] if charged else left
        corrected = not any(answer.outcomes for answer in answers.values())
        questions += _ask(name, waiting, corrected)
    return settled, questions


def _judged(answer: Answer, verdict: Verdict) -> Answer:
    line = verdict.ligne.numero - answer.first_line + 1 if verdict.ligne else None
    return replace(answer, verdict=verdict, line=None if verdict.ligne_ailleurs else line)


def _differences(
    answers: Mapping[Key, Answer], rulings: Sequence[Ruling]
) -> dict[Key, list[Difference]]:
    """With no correction, a copy is compared with what most copies give, unless most fail."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in (one for answer in answers.values() for one in answer.outcomes):
        votes[outcome.call]["" if outcome.stopped else outcome.got] += 1
    usual = {call: max(sorted(c, reverse=True), key=c.__getitem__) for call, c in votes.items()}
    usual |= {ruling.call: ruling.expected for ruling in rulings if ruling.aspect == "resultat"}
    return {
        key: [
            *answer.differences,
            *(
                replace(one, expected=usual[one.call])
                for one in answer.outcomes
                if usual[one.call] not in ("", one.got)
            ),
        ]
        for key, answer in answers.items()
    }


def _is_about(ruling: Ruling, difference: Difference) -> bool:
    same_case = ruling.aspect != "resultat" or ruling.call == difference.call
    return ruling.aspect == difference.aspect and same_case


def _charges(ruling: Ruling, difference: Difference) -> bool:
    return ruling.counts and _is_about(ruling, difference)


def _unexcused(differences: list[Difference], rulings: Sequence[Ruling]) -> list[Difference]:
    """A case that does not count stands for those with its traits: the empty list, a tie.

    If it has none, it says that the copies that differ on it are right in their own way.
    """
    for ruling in rulings:
        if not ruling.counts and (ruling.traits or any(_is_about(ruling, d) for d in differences)):
            differences = [
                one
                for one in differences
                if one.aspect != ruling.aspect or not set(ruling.traits) <= set(one.traits)
            ]
    return differences


def _wrong(difference: Difference) -> Verdict:
    pieces = ("Appel", difference.call), ("Attendu", difference.expected)
    label = "Argument devenu" if difference.aspect == "argument" else "Obtenu"
    evidence = tuple(piece for piece in (*pieces, (label, difference.got)) if piece[1])
    return Verdict("faux", 0, _WORDS[difference.aspect][1], evidence)


def _ask(
    name: str, waiting: Mapping[Key, list[Difference]], corrected: bool
) -> list[Question[Key]]:
    """The fewest cases that leave no waiting copy out, each the plainest that does as much."""
    candidates: dict[str, Question[Key]] = {}
    for key, differences in waiting.items():
        for one in differences:
            case = name, one.aspect, one.call, one.traits, one.expected
            new: Question[Key] = Question(*case, {}, corrected)
            candidates.setdefault(new.code, new).given[key] = one.got
    # If it can be helped, a copy that fails an ordinary case is not asked about on a doubtful one.
    plainest = {key: min(map(_doubt, found)) for key, found in waiting.items() if found}
    chosen = _covering(list(candidates.values()), plainest)
    if len(chosen) > MOST_QUESTIONS:
        chosen = _covering(list(candidates.values()), dict.fromkeys(plainest, 2))
    return chosen[:MOST_QUESTIONS]


def _covering(candidates: list[Question[Key]], left: dict[Key, int]) -> list[Question[Key]]:
    """`left` gives, for each copy, how doubtful a case may be asked about it."""
    left, chosen = dict(left), []

    def settles(question: Question[Key]) -> list[Key]:
        return [key for key in question.given if left.get(key, -1) >= _doubt(question)]

    while left:
        best = min(candidates, key=lambda q: (-len(settles(q)), len(q.traits), len(q.call), q.call))
        chosen.append(best)
        for key in settles(best):
            del left[key]
    return chosen


def _doubt(case: Difference | Question[Key]) -> int:
    return 2 if case.aspect != "resultat" else bool(case.traits)


def read_rulings(tp: Assignment) -> list[Ruling]:
    """Those that earlier classes left with the teacher's TP."""
    path = tp.home / DECISIONS
    try:
        return msgspec.json.decode(path.read_bytes(), type=list[Ruling]) if path.is_file() else []
    except msgspec.MsgspecError as error:
        raise UserError(f"« {path} » est abîmé : supprimez-le, ou restaurez-le.") from error


def write_rulings(tp: Assignment, rulings: Sequence[Ruling]) -> None:
    if list(rulings) != read_rulings(tp):
        write_bytes(tp.home / DECISIONS, msgspec.json.format(msgspec.json.encode(rulings)))
