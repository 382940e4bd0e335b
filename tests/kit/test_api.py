"""Each TP gets the part of the kit that it uses and no more."""

import subprocess
import sys
import types

import pytest

from autograder.tp.bundle import KIT_FILE, bundle, installed_kit
from tests.support import ROOT, assignment

NAMES = [name for name in vars(installed_kit()) if not name.startswith("_")]


def loaded(text, monkeypatch):
    module = types.ModuleType("dicos_kit")
    monkeypatch.setitem(sys.modules, "dicos_kit", module)
    exec(text, vars(module))
    return vars(module)


def test_any_name_can_be_imported_alone(monkeypatch):
    alone = {bundle([f"from dicos_kit import {name}"]): name for name in NAMES}
    for text, name in alone.items():
        assert name in loaded(text, monkeypatch)
    assert set(NAMES) <= set(loaded(bundle(), monkeypatch))


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    from dicos_kit import TP, Solveur as S\n%magie",
        "from dicos_kit import (\n    TP,\n    Solveur,\n)",
        "from dicos_kit import TP, \\\n    Solveur",
        "from dicos_kit import *",
        "import math, dicos_kit as kit",
    ],
)
def test_an_import_is_seen_however_it_is_written(code):
    assert "class Solveur" in bundle([code])


def test_only_the_hangman_tp_carry_the_hangman():
    carriers = [
        kit.parent.name
        for kit in sorted(ROOT.glob(f"notebooks/*/{KIT_FILE}"))
        if "class Concours" in kit.read_text("utf-8")
    ]
    assert carriers == ["tp4_pendu", "tp5_solveur"]


def test_a_script_gets_text_and_goes_on_to_its_next_check(tmp_path):
    script = tmp_path / "copie.py"
    script.write_text(
        "from tp2_exercices import bilan, indice, verifier\n"
        "def score_mot(mot, valeur):\n    return valeur[mot]\n"
        "verifier('score_mot')\nverifier('signature')\nverifier('faute')\nindice('signature')\n"
        "sig_scrabble = dict(s=1, c=1, r=1, a=1, b=2, l=1, e=1)\nverifier('sig_scrabble')\n"
        "bilan()"
    )
    # A Windows console cannot write every sign.
    settings = {
        "PYTHONPATH": str(assignment("tp2_scrabble").released),
        "PYTHONIOENCODING": "cp1252",
    }
    done = subprocess.run([sys.executable, "-B", script], env=settings, capture_output=True)
    shown = done.stdout.decode("cp1252")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "Ligne 3" in shown and "au-dessus de sa vérification" in shown
    assert "1 exercice réussi" in shown and "Votre nom" not in shown and "noyau" not in shown


def test_a_pupil_can_turn_nothing_on_during_a_test():
    folder = assignment("evaluation").released
    code = """if 1:
        import dicos_kit, evaluation_exercices as e
        __file__ = "copie.py"
        def duree_totale(trajets, velo): print(27)
        e.tp.controle = False
        for tp in e.tp, dicos_kit.TP("", list(e.tp.exercices.values())):
            tp.verifier("duree_totale")
            tp.indice("duree_totale")
        print([x for x in e.tp.exercices.values() if x.pieges or x.indices])
    """
    command = [sys.executable, "-B", "-X", "utf8", "-c", code]
    shown = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    assert shown.count("Attendu") == 2 and shown.endswith("[]\n")
    assert "Cause probable" not in shown and "Ligne" not in shown
    assert "Piege(" not in (folder / "evaluation_exercices.py").read_text("utf-8")
    kit = (folder / KIT_FILE).read_text("utf-8")
    for module in (ROOT / "autograder/kit/enquete").glob("[!_]*.py"):
        assert module.read_text("utf-8").split("\n")[0].strip('"') not in kit, module.name
