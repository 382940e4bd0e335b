"""One version of a test, as a notebook written the short way."""

import contextlib
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from autograder.authoring.bank.cases import Unsettled
from autograder.authoring.bank.cells import exercise_cells
from autograder.authoring.bank.exam.plan import TOTAL, Plan, Slot
from autograder.authoring.bank.french import typeset
from autograder.authoring.bank.model import Exercise, Rule
from autograder.tp.cell import Cell, markdown

_TELLINGS = 30
_ALL_OR_NOTHING = "\n\n*Cet exercice est noté en tout ou rien.*"
# On paper, the lines that speak of the screen are dropped.
_OPENING = """\
# Contrôle « {name} » : les dictionnaires

**Version {letter}** · {minutes} minutes · {total} points · travail individuel

- Les exercices sont indépendants. Leurs règles changent d’une version à l’autre : lisez bien les \
vôtres.
- La correction essaie d’autres cas que les exemples. Une fonction qui en réussit au moins deux \
sur trois peut rapporter la moitié des points.
- Sauf mention contraire, une fonction ne modifie pas ses arguments.
- Écrivez votre nom entre les guillemets, puis exécutez les cellules dans l’ordre, avec \
Maj + Entrée.
- Une cellule `verifier(…)` essaie votre réponse sur les exemples, autant de fois que vous le \
voulez. Les explications viendront avec la correction.
- Si une cellule ne s’arrête plus, interrompez ou redémarrez le noyau."""


def version_cells(
    name: str, letter: str, plan: Plan, rules: Sequence[Rule], seed: str
) -> list[Cell]:
    name = re.sub(r"([*`<\[\\$])", r"\\\1", " ".join(name.split()))
    opening = _OPENING.format(name=name, letter=letter, minutes=plan.minutes, total=TOTAL)
    cells = [markdown(typeset(opening))]
    for slot, exercise in zip(plan.slots, exercises(plan, rules, f"{seed} {letter}"), strict=True):
        # Where a call changes nothing, the compiler makes a scenario, which is all or nothing.
        if exercise.modifies or not exercise.half_marks:
            statement = exercise.statement + _ALL_OR_NOTHING
            exercise = replace(exercise, statement=statement, half_marks=False)
        cells += exercise_cells(replace(exercise, hints=()), slot.family.title, slot.points)
    return cells


def exercises(plan: Plan, rules: Sequence[Rule], seed: str) -> list[Exercise]:
    told: list[Exercise] = []
    for slot, rule in zip(plan.slots, rules, strict=True):
        earlier = [exercise.context for exercise in told]
        told.append(_tell(slot, rule, f"{seed} {slot.name}", earlier))
    return told


def _tell(slot: Slot, rule: Rule, seed: str, earlier: Collection[str]) -> Exercise:
    """In a story that the version has not used yet, if one is left."""

    def is_known(telling: str) -> bool:
        context = slot.pattern.draft(telling, rule).context
        return any(text.startswith(context) for text in earlier)

    *tellings, last = sorted((f"{seed} {number}" for number in range(_TELLINGS)), key=is_known)
    for telling in tellings:
        with contextlib.suppress(Unsettled):
            return slot.family.tell(telling, slot.level, rule, slot.name)
    return slot.family.tell(last, slot.level, rule, slot.name)
