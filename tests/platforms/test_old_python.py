"""The TP in a real Jupyter kernel, on the oldest and the newest Python that the kit supports."""

import pytest

from tests.platforms import lessons
from tests.platforms.kernels import jupyter, pupils_folder
from tests.support import every_tp

# A school that still has Python 3.8 has the ipywidgets of that time.
REQUIREMENTS = {
    "3.8": ("ipykernel>=6,<7", "ipywidgets>=7.6,<8"),
    "3.14": ("ipykernel>=6,<8", "ipywidgets>=8.1,<9"),
}
pytestmark = [pytest.mark.platform, pytest.mark.parametrize("version", REQUIREMENTS)]


def kernel(version, tp, tmp_path):
    return jupyter(pupils_folder(tp, tmp_path), version, REQUIREMENTS[version])


@every_tp
def test_a_filled_statement_runs_and_diagnoses_mistakes(version, tp, tmp_path):
    with kernel(version, tp, tmp_path) as execute:
        assert execute("import sys; print(sys.version)").text.startswith(f"{version}.")
        _, runs = lessons.run_filled_copy(tp, execute)
        lessons.check_filled_copy(tp, runs)
        lessons.check_a_mistake_in_each_exercise(tp, execute)


def test_runaway_functions_are_stopped(version, tmp_path):
    with kernel(version, "tp2_scrabble", tmp_path) as execute:
        lessons.start("tp2_scrabble", execute)
        lessons.check_runaway_functions_are_stopped(execute)


def test_an_endless_recursion_survives_a_collection_at_its_deepest(version, tmp_path):
    with kernel(version, "tp2_scrabble", tmp_path) as execute:
        lessons.start("tp2_scrabble", execute)
        execute("def signature(mot):\n    return signature([mot])")
        execute("import gc; gc.set_threshold(1, 10**9)")
        execute("gc.callbacks.append(lambda *_: (lambda: (lambda: 0)())())")
        assert "RecursionError" in execute('verifier("signature")').html
        assert execute("print(gc.isenabled())").text.strip() == "True"


def test_hangman_shows_its_widget(version, tmp_path):
    with kernel(version, "tp4_pendu", tmp_path) as execute:
        lessons.start("tp4_pendu", execute, "masquer", "lettres_ratees", "etat_partie")
        assert execute("jouer()").has_widget
