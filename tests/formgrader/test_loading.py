"""Formgrader loads a TP for each page while another thread loads it for the reports."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

from autograder.tp.assignment import Assignment
from tests.support import assignment

TP = "tp1_annuaire"
# Gives way to the other threads in mid-load, then checks whose modules are importable.
PROBE = """
import sys, time
time.sleep(0.02)
assert sys.modules[__name__].__dict__ is globals()
import dicos_kit
tp.titre = {!r}
"""


def test_threads_load_homonymous_tps_without_mixing_them(tmp_path):
    folders = [shutil.copytree(assignment(TP).folder, tmp_path / name / TP) for name in "ab"]
    for folder in folders:
        with (folder / "tp1_exercices.py").open("a", encoding="utf-8") as file:
            file.write(PROBE.format(folder.parent.name))
    names = "dicos_kit", "tp1_exercices"
    before = [sys.modules.get(name) for name in names], sys.stdout, list(sys.path)
    with ThreadPoolExecutor(4) as pool:
        loaded = list(pool.map(lambda folder: Assignment(folder, folder).loaded(), folders * 4))
    assert [one.tp.titre for one in loaded] == ["a", "b"] * 4
    first, *others = (
        [(c.arguments, c.attendu) for c in one.hidden["inverser"]]
        for one in [assignment(TP), *loaded]
    )
    assert first and others == [first] * 8
    assert ([sys.modules.get(name) for name in names], sys.stdout, sys.path) == before
