"""What a simulated pupil does in any kernel, and what they must see there."""

import json
import re

from autograder.authoring.typical_answers import RIGHT, typical_answers
from tests.course.local_judge import judge_locally
from tests.support import assignment, filled_copy, grade_id, solutions

NEVER_ENDING = {
    "dearer": "    t = []\n    while mot:\n        t = t + [mot]",
    "growing text": "    while mot:\n        mot = mot + mot[0]",
    "growing integer": "    n = 2\n    while mot:\n        n = n * 3",
    "empty loop": "    while True:\n        pass",
    "printing loop": "    while True:\n        print(mot)",
    "loop that catches everything": (
        "    while True:\n        try:\n            while True:\n                mot = mot\n"
        "        except:\n            pass"
    ),
}


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def run_filled_copy(tp, execute):
    """The filled-in statement, and the run of each of its code cells."""
    notebook = filled_copy(tp)
    return notebook, [(cell, execute(cell["source"])) for cell in code_cells(notebook)]


def check_filled_copy(tp, runs):
    to_come = set(solutions(tp))
    for cell, run in runs:
        to_come.discard(grade_id(cell))
        staged = "raises-exception" in cell["metadata"].get("tags", ())
        assert (run.error is not None) == staged, f"{cell['source']}\n{run.text}\n{run.error}"
        if (grade_id(cell) or "").endswith("_test"):
            assert re.search("✔ .*juste|✎", run.html), run.text
        elif "\nindice(" in cell["source"]:
            assert "<details" in run.html, run.text
        elif re.search(r"^(dessiner|voir)_\w+\(.*\)\Z", cell["source"], re.M):
            assert run.html or run.has_widget, cell["source"]
        awaited = re.findall(r"Cette activité se sert de [^`]*`(\w+)`", run.text)
        assert to_come.issuperset(awaited), run.text
        assert not re.search("Il manque le fichier|pas à temps", run.text), run.text
    total = re.findall(r"(\d+) exercices réussis sur (\d+)", "".join(run.html for _, run in runs))
    assert total and total[-1][0] == total[-1][1], (tp, total)


def check_one_sentence(error):
    assert error is not None and "\n" not in error.strip(), error


def check_a_mistake_in_each_exercise(tp, execute):
    """After a full run: the kernel gives our diagnosis and our line, except in a test."""
    tried = set()
    for answer in typical_answers(assignment(tp).folder):
        if answer.cause == RIGHT or answer.exercise in tried:
            continue
        expected = judge_locally(tp, answer.exercise, answer.code, hidden=False)
        if expected.diagnostic is None or expected.etat == "trop_long":
            continue
        tried.add(answer.exercise)
        execute(answer.code)
        run = execute(f"verifier({json.dumps(answer.exercise)})")
        explained = not assignment(tp).tp.controle
        assert expected.conseil in run.text or not explained, answer.code
        assert ("Cause probable" in run.html) == explained, answer.code
        if explained and expected.ligne is not None:
            assert f"Ligne {expected.ligne.numero}\xa0: {expected.ligne.texte.strip()}" in run.text
        check_one_sentence(run.error)
        execute(solutions(tp)[answer.exercise])
    assert tried


def start(tp, execute, *exercises):
    """Runs the statement's imports, then the teacher's answers to these exercises."""
    imports = next(c["source"] for c in code_cells(filled_copy(tp)) if "import " in c["source"])
    for code in [imports, *(solutions(tp)[name] for name in exercises)]:
        assert execute(code).error is None


def check_runaway_functions_are_stopped(execute):
    """In TP2."""
    for name, body in NEVER_ENDING.items():
        execute(f"def signature(mot):\n{body}")
        run = execute('verifier("signature")')
        assert "trop long" in run.html, name
        check_one_sentence(run.error)
    execute("def signature(mot):\n    return signature(mot)")
    assert "RecursionError" in execute('verifier("signature")').html
    execute(solutions("tp2_scrabble")["signature"])
    assert execute('verifier("signature")').error is None
