"""A teacher's adapted TP that kept the name of ours."""

import json
import shutil
from dataclasses import replace

import pytest

from autograder.cli import main
from autograder.intake.namesakes import check_namesakes, which_tp
from autograder.intake.recognition import Fingerprint, recognise
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.notebook import read_cells
from tests.support import ROOT, filled_copy, grade_id, notebook_of, save

TP = "tp2_scrabble"
SHIPPED = Assignment.written_in(ROOT / "corrections" / TP)


def rescaled(text):
    assert "(4 points)" in text
    return text.replace("(4 points)", "(6 points)")


def copy(edit=str, without=None):
    notebook = filled_copy(TP)
    notebook["cells"] = [c for c in notebook["cells"] if not without or grade_id(c) != without]
    return read_cells(edit(json.dumps(notebook, ensure_ascii=False)).encode())


def adapted(folder):
    shutil.copytree(SHIPPED.home, folder)
    text = notebook_of(folder).read_text(encoding="utf-8")
    notebook_of(folder).write_text(rescaled(text), encoding="utf-8")
    return Assignment.written_in(folder)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_tp_takes_its_own_copies_and_refuses_the_others(tmp_path):
    own, places = adapted(tmp_path / "nsi" / "corrections" / TP), [tmp_path / "nsi" / "copies"]
    for folder, mine, theirs in (own, copy(rescaled), copy()), (SHIPPED, copy(), copy(rescaled)):
        check_namesakes(folder, [mine, mine, theirs], places)
        with pytest.raises(UserError, match="même nom"):
            check_namesakes(folder, [theirs], places)
    assert "vôtre" in which_tp(own)
    assert "du cours" in which_tp(SHIPPED)


def test_copies_betray_an_adapted_tp_that_is_nowhere_near(tmp_path):
    check_namesakes(SHIPPED, [copy(without="signature")], [])
    with pytest.raises(UserError, match="barème"):
        check_namesakes(SHIPPED, [copy(rescaled)], [])


def test_headings_that_a_whole_class_lost_or_added_make_no_other_tp(tmp_path):
    headless = copy(lambda text: text.replace("### Exercice 9", "Exercice 9"))
    titled = [
        replace(cell, text="# Ma réponse") if cell.grade_id == "cout_du_solveur" else cell
        for cell in copy()
    ]
    for cells in headless, titled:
        assert list(cells) != list(copy())
        check_namesakes(SHIPPED, [cells] * 5, [])


def test_the_command_refuses_before_making_a_class(tmp_path, capsys):
    text = rescaled(json.dumps(filled_copy(TP), ensure_ascii=False))
    (tmp_path / "dupont_lea.ipynb").write_text(text, encoding="utf-8")
    assert main(["corriger", "tp2", "dupont_lea.ipynb", "--classe", "classe"]) == 2
    assert "barème" in capsys.readouterr().err
    assert not (tmp_path / "classe").exists()


def test_what_a_copy_imports_tells_a_tp_from_the_one_adapted_from_it(tmp_path):
    def renamed(text):
        return text.replace("tp2_exercices", "court_exercices")

    with pytest.raises(UserError, match="court"):
        check_namesakes(SHIPPED, [copy(renamed)], [])
    # The teacher has since cut it down to its first exercise.
    mine, ours = Fingerprint.of("court", copy(renamed)[:25]), Fingerprint.of(TP, copy())
    mine = replace(mine, grade_ids=mine.grade_ids | {"double"}, functions=frozenset(["double"]))
    assert recognise(copy(renamed), mine, [ours]).tp == "court"


def test_ours_does_not_replace_the_one_that_a_class_was_graded_with(tmp_path, capsys):
    own = adapted(tmp_path / "nsi" / "corrections" / TP)
    save(filled_copy(TP), tmp_path / "dupont_lea.ipynb")
    for words in ([str(own.home), "dupont_lea.ipynb", "--exercices", "1"], ["tp2"]):
        assert main(["corriger", *words, "--classe", "classe"]) == 0
    assert "garde sa propre version" in capsys.readouterr().err
    assert "(6 points)" in notebook_of(tmp_path / "classe/source" / TP).read_text(encoding="utf-8")
