"""docs/nouveau-tp.md: its examples make a TP, and its commands run as written."""

import inspect
import json
import re
import shlex
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from autograder.authoring.compiler import code, markdown
from autograder.authoring.compiler.directives import ALONE, WITH_VALUE
from autograder.cli import main
from autograder.tp.assignment import Assignment
from autograder.tp.bundle import installed_kit
from autograder.tp.markers import solution_of
from autograder.tp.notebook import notebook_bytes
from autograder.tp.programme import CAPACITIES
from tests.grading.test_nbgrader_oracle import nbgrader
from tests.support import ROOT, grade_id, save

PAGE = (ROOT / "docs" / "nouveau-tp.md").read_text(encoding="utf-8")
REFERENCE = (ROOT / "docs" / "reference-tp.md").read_text(encoding="utf-8")
EXAMPLES = [
    (markdown if language == "markdown" else code)(text)
    for language, text in re.findall(r"^```(\w+)\n(.*?)\n```", PAGE, re.S | re.M)
]
COMMANDS = [shlex.split(line) for line in re.findall(r"\| `dicos (.+?)` \|", PAGE)]


def command(start):
    return next(words for words in COMMANDS if " ".join(words).startswith(start))


@pytest.mark.slow
def test_the_manual_leads_from_nothing_to_a_mark(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(COMMANDS[0]) == 0
    assert "Attention" not in capsys.readouterr().out
    (tmp_path / "corrections/mon_tp/mon_tp.ipynb").write_bytes(notebook_bytes(EXAMPLES))
    assert main(command("distribuer")) == 2
    assert main(command("generer")) == 0
    assert "Attention" not in capsys.readouterr().out
    assert main(command("distribuer")) == 0

    cells = Assignment.written_in(tmp_path / "corrections/mon_tp").cells
    answers = {cell.exercise: solution_of(cell.text) for cell in cells if cell.role == "answer"}
    answers["identite"] = 'nom = "MARTIN Camille"'
    answers["triangle"] = "def triangle(n):\n    print('*' * n)"
    released = tmp_path / "notebooks" / "mon_tp"
    copy = nbformat.read(released / "mon_tp.ipynb", as_version=4)
    for cell in copy.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    NotebookClient(copy, allow_errors=True, resources={"metadata": {"path": released}}).execute()
    shown = [o.data["text/plain"] for c in copy.cells for o in c.get("outputs", ()) if "data" in o]
    assert [text[0] for text in shown if text[0] in "✔✘"] == list("✔✔✘✔✔✔✔")

    save(copy, tmp_path / "copies" / "camille.ipynb")
    capsys.readouterr()
    assert main([*command("corriger"), "--json"]) == 0
    printed = capsys.readouterr()
    assert "le vôtre" in printed.err
    (pupil,) = json.loads(printed.out)["eleves"]
    assert (pupil["nom"], pupil["points"], pupil["max"]) == ("MARTIN Camille", 9, 12)

    # Unmodified nbgrader, with a real kernel, gives the same mark.
    course = tmp_path / "nbgrader"
    shutil.copytree(tmp_path / "corrections/mon_tp/.dicos/mon_tp", course / "source" / "mon_tp")
    save(copy, course / "submitted" / "camille" / "mon_tp" / "mon_tp.ipynb")
    nbgrader(course, "generate_assignment", "mon_tp")
    nbgrader(course, "autograde", "mon_tp")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        assert gradebook.find_submission("mon_tp", "camille").score == 9


def test_every_option_and_capacity_is_described():
    assert [key for key in (*WITH_VALUE, *ALONE) if f"`# {key}" not in REFERENCE] == []
    assert all(f"`{capacity}`" in REFERENCE for capacity in CAPACITIES)


def test_the_long_way_promises_what_the_kit_has():
    promised = dict(re.findall(r"^\| `([A-Z]\w+)\((.*?)\)` \|", REFERENCE, re.M))
    first = {"TP", "Fonction", "Variable", "Assertions", "Redaction", "Cas", "Piege"}
    assert set(promised) >= first
    for name, prototype in promised.items():
        words = [word.lstrip("*") for word in prototype.split(", ")]
        positional = [word for word in words if "=" not in word]
        named = {word.partition("=")[0] for word in words if "=" in word}
        parameters = list(inspect.signature(getattr(installed_kit(), name)).parameters)
        assert parameters[: len(positional)] == positional
        assert named <= set(parameters)
