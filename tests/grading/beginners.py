"""Simulated beginners' notebooks: answers split, moved, renamed, mended below, mixed with trials.

Nothing here knows whether an answer survives what is done to it: a real IPython decides.
"""

import functools
import random
import re
import textwrap

from autograder.authoring.typical_answers import RIGHT, typical_answers
from tests.grading.support import automatic_points, new_cell
from tests.support import assignment, filled_copy, grade_id, solutions

TPS = ["tp1_annuaire", "tp2_scrabble", "tp3_tuiles", "evaluation"]
# Names that the lessons use, that Python has, or that anyone would choose.
NAMES = "lettre mot nom total valeur annuaire cle compte sig d res indice max sum list".split()  # noqa: SIM905
TRIALS = [
    "print({name})",
    "{name}",
    " {name}",
    "    print({name})",
    "help({name})",
    "{name}?",
    "{name}()",
    "assert {name} == 3",
    "1 / 0",
    "print(inconnu)",
    "print({name}",
    "return 3",
    "{other} = input('?')",
    "{other} = 0",
    "{other} = {{}}",
    "del {other}",
    "for {other} in 'abc':\n    print({other})",
    "def {other}(x):\n    return x",
    "import math as {other}",
    "import module_absent",
    "from math import *",
    "from collections import Counter",
    "{name} = {name}",
    "{name} = None",
    "del {name}",
    "{other} = {name}",
    "%matplotlib inline",
    "%who",
    "%time {other} = 1",
    "pwd",
    "verifier('{name}')",
    "try:\n    verifier('{name}')\nexcept AssertionError:\n    pass",
    "raise SystemExit",
    "# ────────────────────────────────────────────────────────────",
    "for _ in range(3000):\n    print('x' * 1000)",
]
RUNAWAYS = ["while True:\n    {other} = 1", "while True: print('?')"]


@functools.cache
def corpus(tp, name, right):
    answers = typical_answers(assignment(tp).folder)
    codes = [a.code for a in answers if a.exercise == name and (a.cause == RIGHT) == right]
    return [code for code in codes if "while" not in code]


class Pupil:
    """Each style takes an answer's code and gives the cells that the pupil wrote for it."""

    def __init__(self, tp, name, chance):
        self.name, self.chance = name, chance
        self.right = chance.choice([solutions(tp)[name], *corpus(tp, name, True)]).strip("\n")
        self.wrong = chance.choice(corpus(tp, name, False) or [f"{name} = 0"]).strip("\n")
        self.is_function = f"def {name}(" in self.right

    def trial(self):
        kinds = RUNAWAYS if self.chance.random() < 0.01 else TRIALS
        return self.chance.choice(kinds).format(name=self.name, other=self.chance.choice(NAMES))

    def renamed(self, code):
        other = self.chance.choice([*NAMES, "aide", f"{self.name}2"])
        return other, re.sub(rf"\b{self.name}\b", other, code)

    def plain(self, code):
        return [code]

    def alias(self, code):
        other, code = self.renamed(code)
        link = self.chance.choice(
            [
                "{n} = {o}",
                "{n}, _x = {o}, 0",
                "({n} := {o})",
                "globals()['{n}'] = {o}",
                "for {n} in [{o}]: pass",
                "if True:\n    {n} = {o}",
                "def poser():\n    global {n}\n    {n} = {o}\nposer()",
                "boite = {{}}\nboite['r'] = {o}\n{n} = boite['r']",
                "exec('{n} = {o}')",
            ]
        )
        return [code, link.format(n=self.name, o=other)]

    def last_result(self, code):
        other, code = self.renamed(code)
        return [f"{code}\n{other}", f"{self.name} = _"]

    def wrapper(self, other):
        forms = [
            "def {n}(*a):\n    return {o}(*a)",
            "{n} = lambda *a: {o}(*a)",
            "class Outil:\n    def faire(self, *a):\n        return {o}(*a)\n{n} = Outil().faire",
            "def {n}(*a):\n    return globals()['{o}'](*a)",
        ]
        form = self.chance.choice(forms) if self.is_function else "{n} = {o}"
        return form.format(n=self.name, o=other)

    def helper(self, code):
        other, code = self.renamed(code)
        return self.chance.sample([code, self.wrapper(other)], 2)

    def helper_mended(self, code):
        other, code = self.renamed(code)
        return [re.sub(rf"\b{self.name}\b", other, self.wrong), self.wrapper(other), code]

    def mended(self, code):
        return [self.wrong, code]

    def spoilt(self, code):
        return [code, self.chance.choice([self.wrong, f"1 / 0\n{self.wrong}"])]

    def built_in_steps(self, code):
        if self.is_function:
            return self.helper(code)
        other, code = self.renamed(code)
        item = self.chance.choice(NAMES)
        add = f"{self.name} += type({other})([{item}]) if type({other}) is list else {item}"
        fill = (
            f"for {item} in {other}:\n    if type({other}) is dict:\n"
            f"        {self.name}[{item}] = {other}[{item}]\n    else:\n        {add}"
        )
        call = f"def remplir():\n    global {self.name}\n{textwrap.indent(fill, '    ')}\nremplir()"
        return [code, f"{self.name} = type({other})()", self.chance.choice([fill, call])]

    def split(self, code):
        starts = [m.start() for m in re.finditer(r"^\w", code, re.M)]
        cut = self.chance.choice(starts)
        return [code[:cut], code[cut:]]

    def dressed(self, code):
        """The same code, as it may be pasted or wrapped."""
        first, *rest = code.split("\n")
        indented = textwrap.indent(code, "    ")
        return self.chance.choice(
            [
                "\n".join([f">>> {first}", *(f"... {line}" for line in rest)]),
                "\n".join([f"In [3]: {first}", *(f"   ...: {line}" for line in rest)]),
                f"\n\n{indented}",
                f"%%time\n{code}",
                f"%%capture\n{code}",
                f"if __name__ == '__main__':\n{indented}",
                f"try:\n{indented}\nexcept Exception:\n    pass",
                f"for _ in range(1):\n{indented}",
                code.replace("    ", "\t"),
                code.replace("def ", "import functools\n@functools.wraps(len)\ndef ", 1),
                f"from ipywidgets import interact\n{code}",
            ]
        )

    def cells(self):
        chance = self.chance
        styles = [self.plain, self.alias, self.last_result, self.helper, self.helper_mended]
        styles += [self.mended, self.spoilt, self.built_in_steps, self.split]
        texts = chance.choice(styles)(self.right)
        texts = [self.dressed(text) if chance.random() < 0.15 else text for text in texts]
        while chance.random() < 0.6:
            texts.insert(chance.randint(0, len(texts)), self.trial())
        while len(texts) > 1 and chance.random() < 0.45:
            index = chance.randrange(len(texts) - 1)
            texts[index : index + 2] = ["\n".join(texts[index : index + 2])]
        return texts


def beginners_copy(seed):
    """The TP, the notebook, and the exercises that were written in some odd way."""
    chance = random.Random(seed)
    tp = chance.choice(TPS)
    notebook = filled_copy(tp)
    # Hints and activities would only slow the kernel down.
    cells = [c for c in notebook["cells"] if grade_id(c) or not _only_shows(c)]
    marked = [name for name, points in automatic_points(tp).items() if points]
    start = chance.randrange(len(marked))
    names = marked[start : start + 3]
    for name in names:
        own = next(cell for cell in cells if grade_id(cell) == name)
        own["source"] = assignment(tp).answer_cell(name).released_text
        texts = Pupil(tp, name, chance).cells()
        in_place = chance.randrange(len(texts) + 1)
        position = _index(cells, own) - (in_place > 0) * chance.choice([0, 0, 1, 4])
        for rank, text in enumerate(texts):
            if rank == in_place:
                own["source"], position = text, _index(cells, own) + 1
                continue
            if rank > in_place or in_place == len(texts):
                position += chance.choice([0, 0, 1, 1, 2, 99])
            position = min(max(position, 2), len(cells))
            cells.insert(position, new_cell(text))
            position += 1
    for _ in range(chance.choice([0, 0, 0, 1, 3])):
        moved = cells.pop(chance.randrange(2, len(cells)))
        if chance.random() < 0.7:
            cells.insert(chance.randint(2, len(cells)), moved)
    if chance.random() < 0.1:
        cells = [cell | {"metadata": {}} for cell in cells]
    return tp, notebook | {"cells": cells}, names


def _index(cells, cell):
    return next(index for index, other in enumerate(cells) if other is cell)


def _only_shows(cell):
    return cell["cell_type"] != "code" or re.fullmatch(r"\w+\(.*\)", cell["source"])
