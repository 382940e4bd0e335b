"""One test, drawn once for all these modules, and copies of it."""

import functools
import json
import shutil
import tempfile
from pathlib import Path

from autograder.authoring.exams import Order, create_exam
from autograder.tp.assignment import Assignment
from autograder.tp.markers import solution_of
from tests.support import grade_id

SEED = 918273645
_KEPT = tempfile.TemporaryDirectory(prefix="dicos-controle-")


@functools.cache
def _drawn():
    root = Path(_KEPT.name)
    create_exam(root, Order("ds1", 3, ["sommer", "compter", "corriger", "tester"], 25, SEED))
    return root


def lay_out(root):
    shutil.copytree(_drawn(), root, dirs_exist_ok=True)
    return root


def solutions(root, letter, name="ds1"):
    cells = Assignment.written_in(root / "corrections" / name).versions[letter].cells
    return {cell.exercise: solution_of(cell.text) for cell in cells if cell.role == "answer"}


def copy_of(root, letter, pupil, answers=None, name="ds1"):
    """Of that version's statement; by default, with its own right answers."""
    notebook = json.loads(
        (root / "notebooks" / name / letter / f"{name}_{letter}.ipynb").read_bytes()
    )
    texts = solutions(root, letter, name) if answers is None else answers
    texts = {**texts, "identite": f'nom = "{pupil}"'}
    for cell in notebook["cells"]:
        cell["source"] = texts.get(grade_id(cell), "".join(cell["source"]))
    return notebook


def without_metadata(notebook):
    return notebook | {"metadata": {}, "cells": [c | {"metadata": {}} for c in notebook["cells"]]}


def only(notebook, keep):
    return notebook | {"cells": [cell for cell in notebook["cells"] if keep(cell)]}
