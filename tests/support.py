"""What most tests need: the shipped TP, and copies made from them."""

import functools
import json
import linecache
from pathlib import Path

import pytest

from autograder.kit.observer.observateur import ObservateurLocal
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import tps_in
from autograder.tp.markers import solution_of

ROOT = Path(__file__).parents[1]
TP_NAMES = list(tps_in(ROOT))
# The practice series is no lesson: tests/bank/test_practice.py runs on it the checks that apply.
every_tp = pytest.mark.parametrize("tp", [name for name in TP_NAMES if name != "entrainement"])


def shared_data(name):
    if not (ROOT.parent / "shared").is_dir():
        pytest.skip("../shared is absent")
    return ROOT.parent / "shared" / "data" / name


@functools.cache
def assignment(tp):
    return Assignment.written_in(ROOT / "corrections" / tp)


def notebook_of(folder):
    return folder / f"{folder.name}.ipynb"


def solutions(tp):
    cells = assignment(tp).cells
    return {c.exercise: solution_of(c.text) for c in cells if c.role in ("answer", "written")}


def grade_id(cell):
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")


def blank_copy(tp):
    """The released statement, as JSON, with each source as one string."""
    path = assignment(tp).released_notebook
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def filled_copy(tp, **answers):
    """The statement with the teacher's answers, except those given."""
    notebook = blank_copy(tp)
    texts = solutions(tp) | answers
    for cell in notebook["cells"]:
        cell["source"] = texts.get(grade_id(cell), cell["source"])
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding="utf-8")
    return path


def run_cell(code, namespace):
    """Runs code as a notebook would, with its text available to the kit."""
    filename = f"<cell {hash(code)}>"
    linecache.cache[filename] = (len(code), None, f"{code}\n".splitlines(True), filename)
    exec(compile(code, filename, "exec"), namespace)


def observer_of(*cells):
    namespace = {"__name__": "__main__"}
    for code in cells:
        run_cell(code, namespace)
    return ObservateurLocal(namespace)


def gradebook_of(folder):
    from nbgrader.api import Gradebook
    from sqlalchemy import URL

    return Gradebook(URL.create("sqlite", database=str(folder / "gradebook.db")))
