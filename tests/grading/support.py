"""Grading, by the command and in process."""

import contextlib
import functools
import io
import json
import subprocess
import sys

from autograder.cli import main
from autograder.grading.marking import Marker
from autograder.sandbox.wasm import WasmRuntime
from autograder.tp.notebook import read_cells
from tests.support import assignment, grade_id

TP2 = "tp2_scrabble"
DICOS = [sys.executable, "-m", "autograder"]


def dicos(*words, **options):
    return subprocess.run([*DICOS, *map(str, words)], capture_output=True, **options)


def corriger(*words, tp=TP2):
    """The pupils of `dicos corriger --json`, by name."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main(["corriger", tp, *map(str, words), "--json"]) == 0
    return {pupil["nom"]: pupil for pupil in json.loads(output.getvalue())["eleves"]}


@functools.cache
def marker(tp):
    return Marker(assignment(tp), WasmRuntime(assignment(tp).released))


def mark(notebook, tp=TP2, only=None):
    return marker(tp).mark(read_cells(json.dumps(notebook).encode()), only)


def automatic_points(tp):
    return {name: assignment(tp).tp.exercices[name].points for name in assignment(tp).hidden}


def index_of(notebook, identifier):
    return [grade_id(cell) for cell in notebook["cells"]].index(identifier)


def new_cell(source, kind="code"):
    return {"cell_type": kind, "metadata": {}, "source": source}
