"""The TP in the kernel of Capytale and Basthon: Pyodide 0.26, no ipywidgets, no IPython shell."""

import json
import subprocess
import sys

import pytest

from tests.grading.support import automatic_points, corriger
from tests.platforms import lessons
from tests.platforms.kernels import basthon, pupils_folder
from tests.support import every_tp

pytestmark = pytest.mark.platform


def save_as_basthon(notebook, runs, path):
    for count, (cell, run) in enumerate(runs, 1):
        cell.update(outputs=run.outputs, execution_count=count)
        cell["metadata"]["trusted"] = True
    kernelspec = {"display_name": "Python 3", "language": "python", "name": "python3"}
    saved = notebook | {"metadata": {"kernelspec": kernelspec}, "nbformat_minor": 2}
    path.write_text(json.dumps(saved, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
    return path


@every_tp
def test_a_filled_statement_runs_diagnoses_mistakes_and_is_graded(tp, tmp_path):
    with basthon(pupils_folder(tp, tmp_path)) as execute:
        notebook, runs = lessons.run_filled_copy(tp, execute)
        lessons.check_filled_copy(tp, runs)
        lessons.check_a_mistake_in_each_exercise(tp, execute)

    copy = save_as_basthon(notebook, runs, tmp_path / "de-la-tour_lea.ipynb")
    options = "--classe", tmp_path / "classe", "--exercices", "tous"
    (pupil,) = corriger(copy, *options, tp=tp).values()
    earned = {name: result["points"] for name, result in pupil["exercices"].items()}
    assert automatic_points(tp).items() <= earned.items()
    assert pupil["reparations"] == []


@pytest.fixture(scope="module")
def scrabble(tmp_path_factory):
    with basthon(pupils_folder("tp2_scrabble", tmp_path_factory.mktemp("basthon"))) as execute:
        _, runs = lessons.run_filled_copy("tp2_scrabble", execute)
        yield execute, runs


def test_this_is_the_python_of_capytale(scrabble):
    execute, _ = scrabble
    assert execute("import pyodide; pyodide.__version__").text == "'0.26.4'"
    assert "ModuleNotFoundError" in execute("import ipywidgets").error


def test_runaway_functions_are_stopped(scrabble):
    lessons.check_runaway_functions_are_stopped(scrabble[0])


def test_a_misspelt_exercise_gets_one_sentence_and_the_pupils_own_error_its_line(scrabble):
    execute, _ = scrabble
    lessons.check_one_sentence(execute('indice("signatur")').error)
    assert "line 2" in execute("x = {}\nx[0]").error


def test_the_program_to_paste_runs_alone(scrabble):
    execute, _ = scrabble
    program = execute("programme_a_coller()").text.partition("Ctrl + C.")[2]
    command = [sys.executable, "-X", "utf8", "-c", program]
    lines = "3\nbecause\nwhich\nhi\nhicquwh\n"
    done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
    assert (done.stdout, done.stderr) == ("which\n", "")


def test_hangman_is_won_and_lost_without_widgets(tmp_path):
    with basthon(pupils_folder("tp4_pendu", tmp_path)) as execute:
        lessons.start("tp4_pendu", execute, "masquer", "lettres_ratees", "etat_partie")
        assert "proposer" in execute('jouer("Élève")').html
        board = execute('proposer("ez")').html
        assert "e _ e _ e" in board and "1 erreur sur 6" in board and "<img" in board
        assert "Victoire" in execute('proposer("lv")').html
        execute('jouer("eleve")')
        assert "Pendu" in execute('proposer("abcdfg")').html


def test_a_data_file_left_unattached_is_named(tmp_path):
    folder = pupils_folder("tp4_pendu", tmp_path)
    (folder / "mots_fr.txt").unlink()
    with basthon(folder) as execute:
        lessons.start("tp4_pendu", execute)
        error = execute("charger_mots()").error
    lessons.check_one_sentence(error)
    assert "Il manque le fichier mots_fr.txt" in error
