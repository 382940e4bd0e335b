"""The term's page and table, on results made by hand."""

import csv
import io
from dataclasses import replace
from functools import partial

import openpyxl
import pytest

from autograder.classroom.folder import Classroom
from autograder.reports.exports import export_term
from autograder.reports.mastery import Capacity, Mastery, Score
from autograder.reports.term import Term
from autograder.reports.term_page import term_page
from autograder.tp.errors import UserError
from tests.reports.made import WRITTEN, Page, absent, answer, plain, pupil, results_of, unreadable
from tests.support import assignment

TPS = ["tp1_annuaire", "tp2_scrabble", "tp3_tuiles", "tp4_pendu"]
STEADY = {f"STABLE {letter}": [14, 14, 14, 14] for letter in "ABCDE"}


def result(name, mark):
    """`mark` is a number, a word for its lack, or a function of the name."""
    if callable(mark):
        return mark(name)
    if mark == "Disp":
        return absent(name, exempt=True)
    if isinstance(mark, str):
        return {"Abs": absent, "N.Not": unreadable}[mark](name)
    return pupil(name, answer("signature", points=mark - 18))


def term_of(folder, marks):
    tps = []
    for tp, column in zip(TPS, zip(*marks.values(), strict=True), strict=False):
        results = results_of(folder, *map(result, marks, column))
        source = assignment(tp)
        tps.append(replace(results, assignment=source))
    return Term(Classroom(folder), tps, {})


def worries(folder, marks):
    return {c.name: plain(" ".join(why)) for c, why in term_of(folder, marks).slipping}


@pytest.mark.parametrize(
    ("marks", "reason"),
    [
        ([15, 16, 14, 9], "Deux baisses de suite : 16, puis 14, puis 9."),
        ([15, 14, 16, 9], "9, perd 6 points sur la moyenne des précédentes."),
        (["Abs", 15, "Disp", 11], "11, perd 4 points sur la précédente."),
        ([6, 6, 5, 7], "inférieures à 8 : 5 et 7."),
        ([15, "Abs", "Disp", "Abs"], "Aucune copie aux 2 derniers TP."),
        ([15, 15, 15, 13], None),
        ([4, 6, 9, 12], None),
        ([15, 15, 15, "Abs"], None),
        ([15, 15, "Disp", "Disp"], None),
        ([15, 15, "N.Not", "Abs"], None),
    ],
)
def test_who_is_slipping(tmp_path, marks, reason):
    found = worries(tmp_path, STEADY | {"ROY Léa": marks})
    assert list(found) == ["ROY Léa"] * bool(reason)
    assert not reason or found["ROY Léa"].endswith(reason)


def test_a_tp_that_was_hard_for_all_singles_out_nobody(tmp_path):
    marks = {name: [15, 10] for name in STEADY}
    assert list(worries(tmp_path, marks | {"ROY Léa": [18, 9]})) == ["ROY Léa"]


def test_an_answer_that_waits_for_the_teacher_is_no_fall(tmp_path):
    def waiting(name):
        return pupil(name, answer("signature", points=-0.5), answer(WRITTEN, "a_noter"))

    assert term_of(tmp_path, {"ROY Léa": [20, 18, waiting]}).courses[0].change == -2
    assert worries(tmp_path, {"ROY Léa": [20, waiting]}) == {}


@pytest.fixture
def term(tmp_path):
    def extra_time(name):
        return pupil(name, exercises=(answer("signature"),), own_exercises=True)

    marks = {
        "MARTIN Thomas": [10, 15.5, extra_time],
        "THOMAS Martin": [18, "Disp", 4],
        "=<b>X</b>": ["Abs", "N.Not", lambda name: pupil(name, answer(WRITTEN, "a_noter"))],
    }
    term = term_of(tmp_path, marks)
    stray = pupil("inconnu", matched=False)
    term.tps[0] = replace(term.tps[0], pupils=(*term.tps[0].pupils, stray))
    return term


def test_one_table_holds_every_tp(term):
    exported = export_term(term, "csv")
    text = exported.data.decode("utf-8-sig").replace("\u00a0", " ")
    table = list(csv.reader(io.StringIO(text), delimiter=";"))
    assert table[0][6].endswith(" (%)") and table[2][6] == "60"
    assert [row[:6] for row in table] == [
        ["Élève", "Note moyenne sur 20", *TPS[:3], "Remarques"],
        [
            *["MARTIN Thomas", "15,17", "10", "15,5", "20"],
            "tp3_tuiles : corrigée, exercices aménagés (sur 2 points)",
        ],
        ["THOMAS Martin", "11", "18", "Disp", "4", ""],
        [
            "'=<b>X</b>",
            "19",
            "Abs",
            "N.Not",
            "19",
            "tp2_scrabble : copie illisible | tp3_tuiles : note provisoire",
        ],
    ]
    assert "Dans tp1_annuaire, 1 copie n’est attribuée" in plain(
        " ".join(map(str, exported.warnings))
    )
    sheet = openpyxl.load_workbook(io.BytesIO(export_term(term, "xlsx").data)).active
    assert [cell.value for cell in sheet[3]][:5] == ["THOMAS Martin", 11, 18, "Disp", 4]
    with pytest.raises(UserError, match="un TP à la fois"):
        export_term(term, "pronote")


def test_the_page_shows_marks_trends_and_capacities(term):
    page = Page(term_page(term))
    assert "MARTIN Thomas 10 15,5 20a 15,17 ↗ en hausse +7,25" in page.text
    assert "THOMAS Martin à suivre 18 Disp 4 11 ↘ en baisse −14" in page.text
    assert "=<b>X</b> Abs N.Not 19* 19* –" in page.text
    assert "Classe1415,514,3315,06*" in page.text.replace(" ", "")
    assert "inconnu" not in page.text and "1 copie reste à attribuer" in page.text
    assert "THOMAS Martin◐ 60 %◐ ◐" in page.text
    assert "Parcourir un dictionnaire" in page.text
    assert not [link for link in page.links if "//" in link]


@pytest.mark.parametrize(("earned", "weak"), [(74.4, True), (74.6, False)])
def test_a_capacity_shown_at_75_percent_is_not_one_to_work_on(earned, weak):
    capacity = Capacity("Compter", by_pupil={"zoe": {"tp": Score(earned, 100)}})
    assert (Mastery({}, [capacity], {}).weakest("zoe") is capacity) == weak


def test_the_average_is_weighted_and_a_tie_rounds_up(tmp_path):
    term = term_of(tmp_path, {"ROY Léa": [14.5, 15, 3]})
    term.tps[:] = [
        replace(one, coefficient=weight) for one, weight in zip(term.tps, (3, 1, 0), strict=True)
    ]
    assert term.courses[0].mean == 14.63


def test_a_newcomer_was_not_absent_and_a_pupil_who_left_is_not_slipping(tmp_path):
    new, left = partial(absent, newcomer=True), partial(absent, departed=True)
    marks = STEADY | {"NEUF Noé": [new, new, new, "Abs"], "PARTI Paul": [12, left, left, left]}
    assert worries(tmp_path, marks) == {}
    text = Page(term_page(term_of(tmp_path, marks))).text
    assert (
        "NEUF Noé N.Not N.Not N.Not Abs" in text
        and "PARTI Paul a quitté la classe 12 N.Not" in text
    )
