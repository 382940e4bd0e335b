"""A correction reads like a book, and its edition for pupils holds nothing of the teacher's."""

import io
import json
import re
import zipfile
from dataclasses import replace
from itertools import pairwise

import pytest

from autograder.distribution.handouts import handouts
from autograder.distribution.pages import page_of
from autograder.intake.repair import repair
from tests.support import assignment, blank_copy, every_tp, solutions

TEACHERS = re.compile(r"Pour le professeur|Barème|élève|0,5.point|HIDDEN|BEGIN SOLUTION|#\|")


@every_tp
def test_a_note_follows_each_solution_and_hidden_tests_are_folded(tp):
    for cell, following in pairwise(assignment(tp).cells):
        assert cell.role not in ("answer", "written") or following.private, cell.grade_id
    for cell in json.loads(assignment(tp).notebook.read_bytes())["cells"]:
        hidden = "HIDDEN TESTS" in "".join(cell["source"])
        assert cell["metadata"].get("jupyter", {}).get("source_hidden", False) == hidden


@every_tp
def test_the_pupils_correction_has_solutions_and_explanations_alone(tp):
    packed = handouts(assignment(tp), "zip", with_corrections=True)[f"{tp}_CORRIGE_ELEVES.zip"]
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        assert not [name for name in archive.namelist() if "/" in name]
        cells = json.loads(archive.read(f"{tp}_CORRIGE_ELEVES.ipynb"))["cells"]
    given = {cell.released_text for cell in assignment(tp).statement}
    added = [text for cell in cells if (text := "".join(cell["source"])) not in given]
    assert set(solutions(tp).values()) <= set(added)
    assert sum(text.startswith("**Explication.**") for text in added) >= 5
    assert [text for text in added if TEACHERS.search(text)] == []


def test_the_pupils_correction_is_also_a_page():
    page = page_of(assignment("tp1_annuaire"), "_CORRIGE_ELEVES")
    assert "Explication." in page and "Pour le professeur" not in page


@pytest.mark.parametrize("tp", ["tp1_annuaire", "tp5_solveur"])
def test_what_is_asked_comes_whole_before_a_summary_and_the_rest_is_optional(tp):
    texts = [cell["source"] for cell in blank_copy(tp)["cells"]]
    end = next(rank for rank, text in enumerate(texts) if text.endswith("bilan()"))
    main = {cell.exercise for cell in assignment(tp).statement[:end]} - {None}
    assert main == set(assignment(tp).tp.demandes) and len(main) == 7
    assert "exercices 1 à 7" in texts[0] and "facultatif" in texts[end + 2]


@every_tp
def test_the_opening_asks_for_a_name(tp):
    assert "votre nom" in blank_copy(tp)["cells"][0]["source"]


def test_a_copy_of_an_edition_in_another_order_is_not_taken_for_written_answers():
    statement = assignment("tp1_annuaire").statement
    cells = list(assignment("tp1_annuaire").blank_copy)
    written = next(rank for rank, cell in enumerate(cells) if cell.grade_id == "entree_perdue")
    moved = next(cell for cell in cells if "Des fiches et un fichier" in cell.text)
    cells.remove(moved)
    cells.insert(written + 1, replace(moved, text=moved.text.partition("## 6.")[2]))
    assert set(repair(statement, cells).written.values()) == {""}
