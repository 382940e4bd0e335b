"""`prof/fiche.md`: the teaching sheet, from the plan, exercises, corpus and notebook."""

import importlib
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.lesson_plan import PLAN, read_plan
from autograder.authoring.typical_answers import TypicalAnswer, typical_answers
from autograder.kit.enquete.regles import REGLES_DES_INCIDENTS
from autograder.kit.exercices.assertions import Assertions
from autograder.kit.exercices.choix import Choix
from autograder.kit.exercices.exercice import Exercice, Redaction, Variable
from autograder.kit.exercices.fonction import Fonction
from autograder.kit.exercices.objet import CodeRelu
from autograder.kit.exercices.tp import TP
from autograder.kit.expliquer.cas import Piege
from autograder.tp.assignment import Assignment
from autograder.tp.bundle import kit_sources
from autograder.tp.markers import solution_of
from autograder.tp.programme import CAPACITIES
from autograder.tp.selection import written_selection
from autograder.tp.templates import environment
from autograder.tp.text import listed

SHEET = PLAN.with_suffix(".md")


@dataclass(frozen=True)
class Example:
    """A wrong program of the corpus, and the mistake that it shows."""

    mistake: Piege
    code: str


def sheet_files(assignment: Assignment) -> dict[Path, bytes]:
    """The sheet by its path, or nothing if the TP has no plan."""
    if not (assignment.folder / PLAN).is_file():
        return {}
    return {assignment.folder / SHEET: _render(assignment).encode()}


def _render(assignment: Assignment) -> str:
    tp, corpus = assignment.tp, typical_answers(assignment.folder)
    marked = [exercise for exercise in tp.exercices.values() if exercise.points]
    written = [exercise for exercise in marked if isinstance(exercise, Redaction)]
    templates = environment("autograder.authoring")
    templates.filters.update(
        cell=lambda text: text.replace("\n", " ").replace("|", r"\|"),
        numbers=lambda names: _numbers(tp, names),
        named=lambda names: _named(tp, names),
        points=lambda names: sum(tp.exercices[name].points for name in names),
        selection=lambda names: written_selection(tp, names),
        marking=_marking,
    )
    return templates.get_template("fiche.md.j2").render(
        name=assignment.name,
        title=_title(assignment),
        tp=tp,
        plan=read_plan(assignment.folder, tp),
        marked=marked,
        challenges=[exercise for exercise in tp.exercices.values() if not exercise.points],
        model_answers={e.nom: solution_of(assignment.answer_cell(e.nom).text) for e in written},
        capacities=_capacities(marked),
        examples={name: _example(exercise, corpus) for name, exercise in tp.exercices.items()},
        general_mistakes=_general_mistakes(tp, corpus),
    )


def _title(assignment: Assignment) -> str:
    prose = "\n".join(cell.text for cell in assignment.statement if cell.kind == "markdown")
    heading = re.search(r"^# (.+)", prose, re.M)
    return heading[1] if heading else assignment.tp.titre


def _numbers(tp: TP, names: list[str]) -> str:
    return ", ".join(str(tp.numero(name) or f"défi `{name}`") for name in names)


def _named(tp: TP, names: list[str]) -> str:
    """`exercices 1, 2 et 4 ; défi « Le golf »`."""
    numbers = [str(tp.numero(name)) for name in names if tp.numero(name)]
    challenges = [f"« {tp.exercices[name].titre} »" for name in names if not tp.numero(name)]
    groups = (("exercice", numbers), ("défi", challenges))
    return " ; ".join(
        f"{noun}{'s' if len(words) > 1 else ''} {listed(words)}" for noun, words in groups if words
    )


def _marking(exercise: Exercice) -> str:
    if isinstance(exercise, Redaction | CodeRelu):
        return "À la main"
    if isinstance(exercise, Fonction) and exercise.partiel and not exercise.lit_tout_le_notebook:
        return "Tout, moitié ou rien"
    if isinstance(exercise, Fonction | Variable | Assertions | Choix):
        return "Tout ou rien"
    return "Automatique, selon l’énoncé"


def _capacities(marked: list[Exercice]) -> dict[str, list[str]]:
    """Exercises by capacity, in the programme's order; a teacher's own wording comes last."""
    claims: dict[str, list[str]] = {key: [] for key in CAPACITIES}
    for exercise in marked:
        for key in exercise.capacites:
            claims.setdefault(key, []).append(exercise.nom)
    return {CAPACITIES.get(key, key): names for key, names in claims.items() if names}


def _example(exercise: Exercice, corpus: list[TypicalAnswer]) -> Example | None:
    examples = (
        Example(mistake, answer.code)
        for mistake in exercise.pieges
        for answer in corpus
        if (answer.exercise, answer.cause) == (exercise.nom, mistake.code)
    )
    return next(examples, None)


def _general_mistakes(tp: TP, corpus: list[TypicalAnswer]) -> list[tuple[Piege, list[str]]]:
    """The kit's own diagnoses that the corpus meets, the most widespread first, and where."""
    met = {(answer.cause, answer.exercise) for answer in corpus}
    met -= {(mistake.code, name) for name, e in tp.exercices.items() for mistake in e.pieges}
    known, spread = _kit_mistakes(), Counter(cause for cause, _ in met)
    codes = sorted(spread.keys() & known.keys(), key=lambda code: (-spread[code], code))
    return [(known[code], [n for n in tp.exercices if (code, n) in met]) for code in codes]


def _kit_mistakes() -> dict[str, Piege]:
    modules = [importlib.import_module(name) for name in kit_sources()]
    values = [value for module in modules for value in vars(module).values()]
    values += [rule.piege for rule in REGLES_DES_INCIDENTS]
    return {value.code: value for value in values if isinstance(value, Piege)}
