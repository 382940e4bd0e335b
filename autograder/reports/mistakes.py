"""The class's commonest mistakes, each with an example that names nobody."""

import re
from dataclasses import dataclass, replace

from autograder.classroom.results import ClassResults, ExerciseResult
from autograder.kit.exercices.exercice import Exercice
from autograder.kit.expliquer.verdict import Verdict
from autograder.reports.anonymity import Mask, name_words, without_remarks
from autograder.reports.rendering import shown_exercises, standing_verdict

WITH_EXAMPLE = 6
_CANDIDATES = 5
# The parts of a verdict's evidence that come from the tests, not from the pupil.
_FROM_THE_TESTS = ("Appel", "Attendu", "Lignes saisies", "Affichage attendu")


@dataclass(frozen=True)
class Example:
    exercise: Exercice
    code: str
    faulty_line: int | None
    verdict: Verdict
    masked: bool
    # Other exercises that the code calls, when no line shows that the fault is its own.
    suspects: tuple[str, ...]


@dataclass(frozen=True)
class Mistake:
    title: str
    to_reteach: str
    pupils: int
    exercises: tuple[Exercice, ...]
    example: Example | None


def failures(results: ClassResults) -> list[tuple[str, ExerciseResult]]:
    """Answers that the grader found wrong and the teacher has not accepted, with their author."""
    return [
        (pupil.name, result)
        for pupil in results.graded
        for result in pupil.exercises
        if result.state in ("faux", "erreur", "trop_long") and standing_verdict(result)
    ]


def commonest_mistakes(results: ClassResults) -> list[Mistake]:
    """All of them, by number of pupils; the first few have an example."""
    answers: dict[str, list[ExerciseResult]] = {}
    authors: dict[str, set[str]] = {}
    for name, result in failures(results):
        if diagnosis := result.verdict.diagnostic:
            answers.setdefault(diagnosis, []).append(result)
            authors.setdefault(diagnosis, set()).add(name)
    ranked = sorted(answers, key=lambda code: (-len(authors[code]), -len(answers[code]), code))
    names = name_words(name for pupil in results.pupils for name in (pupil.name, *pupil.partners))
    mistakes = []
    for rank, code in enumerate(ranked):
        example = _best_example(results, answers[code], names) if rank < WITH_EXAMPLE else None
        verdict = (example or answers[code][0]).verdict
        met_in = {result.exercise.nom for result in answers[code]}
        exercises = tuple(one for one in shown_exercises(results) if one.nom in met_in)
        mistakes.append(
            Mistake(verdict.titre, verdict.a_revoir, len(authors[code]), exercises, example)
        )
    return mistakes


def _best_example(
    results: ClassResults, answers: list[ExerciseResult], names: frozenset[str]
) -> Example:
    shortest = sorted(answers, key=lambda result: (result.faulty_line is None, len(result.answer)))
    examples = [_example(results, result, names) for result in shortest[:_CANDIDATES]]
    return min(
        examples, key=lambda example: (not example.code, example.masked, bool(example.suspects))
    )


def _example(results: ClassResults, result: ExerciseResult, names: frozenset[str]) -> Example:
    verdict = result.verdict
    supplied = [text for label, text in verdict.preuve if label.startswith(_FROM_THE_TESTS)]
    author = next(p for p in results.graded if any(one is result for one in p.exercises))
    statement = results.assignment.version(author.letter)
    supplied.append(statement.answer_cell(result.exercise.nom).released_text)
    mask = Mask(names, "\n".join(supplied))

    def mask_quoted_code(sentence: str) -> str:
        return re.sub(r"`[^`]+`", lambda quoted: mask(quoted[0]), sentence)

    code, faulty_line = without_remarks(result.answer, result.faulty_line)
    code = mask(code)
    verdict = replace(
        verdict,
        constat=mask_quoted_code(verdict.constat),
        preuve=tuple((label, mask(text)) for label, text in verdict.preuve),
        ligne=None,
        cause=mask_quoted_code(verdict.cause),
        conseil=mask_quoted_code(verdict.conseil),
        pas_a_pas="",
        retouche=mask(re.sub(r"\s*#.*", "", verdict.retouche)),
    )
    called = set() if faulty_line else set(re.findall(r"(\w+)\(", code)) - {result.exercise.nom}
    suspects = tuple(name for name in results.assignment.tp.exercices if name in called)
    return Example(result.exercise, code, faulty_line, verdict, bool(mask.replaced), suspects)
