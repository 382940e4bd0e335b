"""`dicos nouveau`, and the manual's page about it, followed word for word."""

import contextlib
import errno
import inspect
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.cli import main
from autograder.course import lab, skeleton
from autograder.course.assignment import load_assignment
from autograder.course.bundle import installed_kit
from autograder.course.programme import CAPACITIES
from tests.support import ROOT, grade_id, observer_of

PAGE = (ROOT / "docs" / "nouveau-tp.md").read_text(encoding="utf-8")
# What nbgrader's panel writes for each type of cell.
CELL_TYPES = {
    "Autograded answer": {"grade": False, "solution": True, "locked": False},
    "Autograded tests": {"grade": True, "solution": False, "locked": True},
}


def quoted(pattern, text):
    return re.search(pattern, " ".join(text.split()))[1]


def blocks(step):
    """Each fenced block of a step, as (the prose before it, its language, its text)."""
    return re.findall(r"(.*?)```(\w+)\n(.*?)\n```", step, re.S)


def command_of(step):
    (line,) = [text for _, language, text in blocks(step) if language == "sh"]
    program, *words = shlex.split(line)
    assert program == "dicos"
    return words


def type_command(step, folder, *more):
    command = [sys.executable, "-m", "autograder", *command_of(step), *more]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def described_cell(prose, language, text):
    if language == "markdown":
        return nbformat.v4.new_markdown_cell(text)
    cell = nbformat.v4.new_code_cell(text)
    if "le type *" in prose:
        marks = CELL_TYPES[quoted(r"le type \*(.+?)\*", prose)] | {"schema_version": 3}
        marks |= {"grade_id": quoted(r"l’ID `(\w+)`", prose), "task": False}
        points = {"points": int(quoted(r"avec (\d+) points", prose))} if marks["grade"] else {}
        cell.metadata["nbgrader"] = marks | points
    return cell


def opened(step, folder):
    path = folder / quoted(r"[Oo]uvrez `(.+?)`", step)
    assert path.is_file()
    return path


def test_the_manual_leads_from_nothing_to_a_mark(tmp_path):
    create, declare, add_cells, generate, grade = re.split(r"^## ", PAGE, flags=re.M)[1:6]

    type_command(create, tmp_path)
    made = {p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*") if p.is_file()}
    assert made == set(re.findall(r"^\| `(.+?)`", create, re.M))

    # The test stands in for JupyterLab, and edits the files as it would.
    with contextlib.chdir(tmp_path), mock.patch.object(lab, "launch", autospec=True) as launch:
        assert main(command_of(declare)) == 0
    root, page = launch.call_args.args
    assert root / page.removeprefix("lab/tree/") == opened(add_cells, tmp_path.resolve())

    declaration = blocks(declare)[1][2]
    assert len(declaration.split("\n")) <= 30
    path, comment = opened(declare, tmp_path), quoted(r"du commentaire `(.+?)`", declare)
    lines = path.read_text(encoding="utf-8").split("\n")
    lines.insert(next(n for n, line in enumerate(lines) if comment in line), declaration)
    path.write_text("\n".join(lines), encoding="utf-8")

    path, heading = opened(add_cells, tmp_path), quoted(r"du titre `(.+?)`", add_cells)
    correction = nbformat.read(path, as_version=4)
    place = next(n for n, cell in enumerate(correction.cells) if cell.source.startswith(heading))
    cells = [described_cell(*block) for block in blocks(add_cells)]
    for cell in cells:
        del cell["id"]
    correction.cells[place:place] = cells
    NotebookClient(correction, resources={"metadata": {"path": path.parent}}).execute()
    outputs = [output for cell in correction.cells for output in cell.get("outputs", ())]
    shown = [output.data["text/plain"] for output in outputs]
    assert sum(text.startswith("✔") for text in shown) == 4
    assert shown[-1].startswith("2 exercices réussis sur 2")
    nbformat.write(correction, path)

    type_command(generate, tmp_path)
    sheet = tmp_path / quoted(r"fiche du professeur dans `(.+?)`", generate)
    assert "Le seuil inclus" in sheet.read_text(encoding="utf-8")
    released = tmp_path / quoted(r"L’énoncé est dans `(.+?)`", generate)
    for path in released.glob("mon_tp*"):
        text = path.read_text(encoding="utf-8")
        assert not re.search("> seuil|_tirer|Pour le professeur|quantite \\*", text)

    copy = nbformat.read(opened(grade, tmp_path), as_version=4)
    code = [cell for cell in copy.cells if cell.cell_type == "code"]
    code[0].source = quoted(r"écrivez `(.+?)`", grade)
    next(cell for cell in code if grade_id(cell) == "articles_chers").source = blocks(grade)[0][2]
    nbformat.write(copy, tmp_path / quoted(r"le chemin par `(.+?)`", grade))
    (pupil,) = json.loads(type_command(grade, tmp_path, "--json"))["eleves"]
    assert (pupil["nom"], pupil["etat"], pupil["max"]) == ("MARTIN Camille", "corrigee", 10)
    states = {name: (e["etat"], e["diagnostic"]) for name, e in pupil["exercices"].items()}
    assert states["articles_chers"] == ("faux", "seuil-inclus")
    assert states["prix_total"] == ("non_traite", None)
    assert pupil["note"] == 2 * pupil["points"]
    cause = quoted(r"prévue : « (.+?) »", grade)
    assert cause in pupil["exercices"]["articles_chers"]["message"]


def test_the_reference_promises_what_the_kit_has():
    promised = dict(re.findall(r"^\| `([A-Z]\w+)\((.*?)\)` \|", PAGE, re.M))
    assert set(promised) == {
        "TP",
        "Fonction",
        "Variable",
        "Assertions",
        "Redaction",
        "Cas",
        "Piege",
    }
    for name, prototype in promised.items():
        words = [word.lstrip("*") for word in prototype.split(", ")]
        positional = [word for word in words if "=" not in word]
        named = {word.partition("=")[0] for word in words if "=" in word}
        parameters = list(inspect.signature(getattr(installed_kit(), name)).parameters)
        assert parameters[: len(positional)] == positional
        assert named <= set(parameters)
    assert all(f"`{capacity}`" in PAGE for capacity in CAPACITIES)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_untouched_tp_loads_and_recognises_its_mistake(here):
    assert main(["nouveau", "tp6_panier"]) == 0
    loaded = load_assignment(here / "corrections" / "tp6_panier")
    wrong = "def prix_total(p, prix):\n    return sum(prix[article] for article in p)"
    verdict = loaded.tp.exercices["prix_total"].juger(
        observer_of(wrong), loaded.hidden["prix_total"]
    )
    assert (verdict.points, verdict.diagnostic) == (0, "quantite-oubliee")


@pytest.mark.parametrize(
    ("name", "suggestion"),
    [
        ("Les Dés pipés", "les_des_pipes"),
        ("mon-tp", "mon_tp"),
        ("../ailleurs", "ailleurs"),
        ("a\n", "a"),
        ("", "mon_tp"),
        ("6tp", "mon_tp"),
        ("x" * 41, "mon_tp"),
        ("NUL", "mon_tp"),
        ("com1", "com1_bis"),
        ("prof", "prof_bis"),
        ("evaluation", "evaluation_bis"),
    ],
)
def test_a_bad_name_creates_nothing_and_suggests_a_good_one(here, capsys, name, suggestion):
    assert main(["nouveau", name]) == 2
    assert quoted(r"exemple « (.+) »", capsys.readouterr().err) == suggestion
    assert list(here.iterdir()) == []
    assert main(["nouveau", suggestion]) == 0


@pytest.mark.parametrize("taken", ["corrections/mon_tp", "corrections/Mon_TP", "notebooks/mon_tp"])
def test_nothing_is_overwritten(here, capsys, taken):
    work = Path(taken, "mon_tp.ipynb")
    work.parent.mkdir(parents=True)
    work.write_bytes(b"precious")
    assert main(["nouveau", "mon_tp"]) == 2
    assert "existe déjà" in capsys.readouterr().err
    assert [path.read_bytes() for path in here.rglob("*") if path.is_file()] == [b"precious"]


def test_a_failed_write_leaves_no_half_tp(here, monkeypatch):
    def full_disk(path, text):
        path.parent.mkdir()
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(skeleton, "write_text", full_disk)
    assert main(["nouveau", "mon_tp"]) == 2
    assert list((here / "corrections").iterdir()) == []
