"""Runs simulated beginners' notebooks in real IPython, and compares the grader with it.

Usage: python -m tests.grading.real_ipython FIRST_SEED COUNT
Prints a JSON summary. It takes over its process, as IPython does.
"""

import collections
import contextlib
import io
import json
import os
import signal
import sys
import tempfile

from IPython.core.interactiveshell import InteractiveShell

from autograder.kit.observer.observateur import ObservateurLocal
from autograder.tp.notebook import read_cells
from tests.grading.beginners import beginners_copy
from tests.grading.support import marker
from tests.support import assignment

# Of processor time: a pupil's finger on the stop button.
SECONDS_PER_CELL = 0.5


def points_in_ipython(shell, tp, notebook, names):
    """The best that each answer earns, at its checks or at the end."""
    best = dict.fromkeys(names, 0)
    observer = ObservateurLocal(shell.user_ns)

    def judge(name):
        verdict = assignment(tp).tp.exercices[name].juger(observer, assignment(tp).hidden[name])
        best[name] = max(best[name], verdict.points)

    def verifier(name):
        if name in names:
            left, _ = signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            judge(name)
            passes = assignment(tp).tp.exercices[name].juger(observer).etat == "juste"
            signal.setitimer(signal.ITIMER_VIRTUAL, left)
            assert passes

    folder = assignment(tp).released
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
        # Each TP has a kit of its own.
        sys.modules.pop("dicos_kit", None)
        sys.path[0] = str(folder)
        __import__(next(folder.glob("*_exercices.py")).stem).verifier = verifier
        shell.reset()
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_CELL)
                with contextlib.suppress(KeyboardInterrupt):
                    shell.run_cell(cell["source"], store_history=True)
                    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        for name in names:
            judge(name)
    return best


def compare(seeds):
    sys.dont_write_bytecode = True
    sys.path.insert(0, "")
    sys.stdin = io.StringIO()
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    shell = InteractiveShell.instance()
    shell.history_manager.enabled = False
    shell.showtraceback = shell.showsyntaxerror = lambda *_, **__: None
    tally, below = collections.Counter(), []
    for seed in seeds:
        tp, notebook, names = beginners_copy(seed)
        with contextlib.redirect_stderr(io.StringIO()):
            theirs = points_in_ipython(shell, tp, notebook, names)
        marked = marker(tp).mark(read_cells(json.dumps(notebook).encode()), names, explain=False)
        for name in names:
            ours = marked.answers[name].verdict
            whole = theirs[name] == assignment(tp).tp.exercices[name].points
            tally["right in IPython" if whole else "wrong in IPython"] += 1
            tally["higher with repairs"] += ours.points > theirs[name]
            tally["left to the teacher"] += ours.etat == "a_noter"
            if ours.points < theirs[name] and (whole or ours.etat != "a_noter"):
                below.append([seed, tp, name, theirs[name], ours.texte])
    return {"copies": len(seeds), **tally, "below": below}


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    with tempfile.TemporaryDirectory() as os.environ["IPYTHONDIR"]:
        print(json.dumps(compare(range(first, first + count)), ensure_ascii=False, indent=1))
