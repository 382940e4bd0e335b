"""The series as a notebook written the short way."""

import tomllib
from dataclasses import replace
from importlib.resources import files

from autograder.authoring.bank.cells import exercise_cells
from autograder.authoring.bank.families import FAMILIES
from autograder.authoring.bank.french import capital, typeset
from autograder.authoring.bank.practice.questions import QUESTIONS
from autograder.authoring.bank.practice.series import ITEMS, NAME, Item
from autograder.tp.cell import Cell, markdown

REMINDERS: dict[str, str] = tomllib.loads(
    files(__package__).joinpath("reminders.toml").read_text("utf-8")
)

_POINTS = 2
# Nothing here cites a number or a theme: it opens a homework cut from the series too.
_OPENING = """\
# Entraînement : les dictionnaires, cinq minutes à la fois

Ces exercices sont courts et indépendants. Chaque thème s’ouvre sur un rappel, puis l’aide \
diminue : les exercices sont **à trous**, puis **guidés**, puis à faire **en autonomie**.

- À la question « Que renvoie ce code ? », cherchez de tête ce que vaut sa dernière ligne. Se \
tromper ici fait partie de l’entraînement.
- Dans les exemples, chaque ligne `assert` énonce ce qui doit être vrai.
- Vous bloquez ? Sous l’exercice, `indice` propose des coups de pouce, à ouvrir un par un. Et \
`pas_a_pas(f, a, b)` montre ligne après ligne ce que fait l’appel `f(a, b)`."""
_FOR_THE_TEACHER = f"""\
**Pour le professeur.** La série `{NAME}` n’est pas faite pour être donnée d’un bloc. Le retour \
de chaque élève en cite deux ou trois exercices, choisis d’après ses erreurs, et un thème fait un \
devoir à la maison : la fiche dit comment le découper. Les durées sont des estimations."""
_CONTENTS = """\
## Par où commencer ?

Faites les exercices que l’on vous a conseillés, ou choisissez un thème.

| Thème | Exercices | Minutes |
|---|---|--:|
"""


def practice_cells() -> list[Cell]:
    cells, rows = [], []
    for theme, family in FAMILIES.items():
        items = [item for item in ITEMS if item.theme == theme]
        numbers = f"{items[0].number} {'à' if len(items) > 2 else 'et'} {items[-1].number}"
        rows.append(f"| [{family.title}](#{theme}) | {numbers} | {sum(i.minutes for i in items)} |")
        # JupyterLab does not follow a link to a heading that has accents: hence the anchor.
        heading = f'## {family.title}\n\n<a id="{theme}"></a>'
        cells.append(markdown(heading + typeset(REMINDERS[theme])))
        for item in items:
            cells += _exercise(item) if item.level else QUESTIONS[item.name].cells()
    opening = _OPENING, _FOR_THE_TEACHER, _CONTENTS + "\n".join(rows)
    return [*(markdown(typeset(text)) for text in opening), *cells]


def _exercise(item: Item) -> list[Cell]:
    exercise = item.family.tell(f"{item.theme} {item.seed}", item.level, item.rule, item.name)
    statement = f"*{capital(item.kind)}, environ {item.minutes} minutes.*\n\n{exercise.statement}"
    return exercise_cells(replace(exercise, statement=statement), item.title, _POINTS)
