"""A simulated class where every copy met another accident, graded in one run."""

import json
from itertools import product

import pytest

from tests.grading.accidents import ACCIDENTS
from tests.grading.support import TP2, automatic_points, corriger
from tests.support import filled_copy

LAST_NAMES = ("ALLARD", "BERTIN", "CARON", "DUMAS", "FAURE", "GARNIER", "HAMON", "JOLY")
FIRST_NAMES = ("Ines", "Theo", "Lea", "Hugo", "Jade", "Malo", "Zoe", "Enzo")
PUPILS = dict(zip(ACCIDENTS, map(" ".join, product(LAST_NAMES, FIRST_NAMES)), strict=False))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, files = tmp_path_factory.mktemp("copies"), {}
    for title, accident in ACCIDENTS.items():
        notebook = filled_copy(TP2)
        data = accident.damage(notebook)
        path = folder / f"{PUPILS[title].lower().replace(' ', '_')}.ipynb"
        files[path] = json.dumps(notebook).encode() if data is None else data
        path.write_bytes(files[path])
    classroom = tmp_path_factory.mktemp("classe")
    return corriger(folder, "--classe", classroom), files, classroom


@pytest.mark.parametrize("title", ACCIDENTS)
def test_an_accident_costs_what_it_should(graded, title):
    accident, pupil = ACCIDENTS[title], graded[0][PUPILS[title]]
    if accident.unreadable:
        assert (pupil["etat"], pupil["note"]) == ("illisible", None)
        assert pupil["alertes"]
        return
    points = automatic_points(TP2)
    states = dict.fromkeys(points, "juste") | {"cout_du_solveur": "a_noter"} | accident.lost
    assert {name: one["etat"] for name, one in pupil["exercices"].items()} == states
    assert pupil["points"] == sum(points[name] for name in points if name not in accident.lost)
    assert bool(pupil["reparations"]) == accident.reported, pupil["reparations"]
    assert bool(pupil["alertes"]) == accident.flagged, pupil["alertes"]


def test_a_syntax_error_names_its_line_and_a_misspelt_name_its_cause(graded):
    broken = graded[0][PUPILS["syntax error"]]["exercices"]["signature"]
    assert broken["diagnostic"] == "erreur-de-syntaxe"
    assert "ligne 1" in broken["message"]
    assert "deux-points" in broken["message"]
    misspelt = graded[0][PUPILS["misspelt name"]]["exercices"]["signature"]
    assert misspelt["diagnostic"] == "nom-mal-orthographie"


def test_originals_are_kept_untouched(graded):
    _, files, classroom = graded
    assert {path: path.read_bytes() for path in files} == files
    kept = {path.read_bytes() for path in (classroom / "originaux").rglob("*.ipynb")}
    assert kept == set(files.values())
