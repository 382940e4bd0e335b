"""Teaching sheets: what each TP declares, and what is made of it."""

import itertools
import re

import pytest

from autograder.authoring.lesson_plan import PLAN, read_plan
from autograder.authoring.release import generated_files
from autograder.authoring.sheet import SHEET, sheet_files
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.programme import CAPACITIES
from autograder.tp.selection import select_exercises, written_selection
from autograder.tp.text import counted
from tests.authoring.support import long_way_tp
from tests.support import assignment, every_tp


def plan_of(tp):
    return read_plan(assignment(tp).folder, assignment(tp).tp)


def marked(tp):
    return [exercise for exercise in assignment(tp).tp.exercices.values() if exercise.points]


def sheet_of(loaded):
    return sheet_files(loaded)[loaded.folder / SHEET].decode()


@pytest.fixture
def own(tmp_path):
    return long_way_tp(tmp_path)


@every_tp
def test_the_scale_totals_twenty_as_the_headings_announce(tp):
    assert sum(exercise.points for exercise in marked(tp)) == 20
    prose = "\n".join(cell.text for cell in assignment(tp).statement if cell.kind == "markdown")
    headings = re.findall(r"^### Exercice (\d+)\b.*\((\S+\spoints?)", prose, re.M)
    assert [(number, " ".join(points.split())) for number, points in headings] == [
        (str(rank), counted(exercise.points, "point"))
        for rank, exercise in enumerate(marked(tp), 1)
    ]


@every_tp
def test_each_exercise_serves_the_programme(tp):
    for exercise in marked(tp):
        assert exercise.capacites, exercise.nom
        assert set(exercise.capacites) <= set(CAPACITIES), exercise.nom


@every_tp
def test_the_plan_fills_the_session_and_takes_each_exercise_once_in_order(tp):
    plan, names = plan_of(tp), [exercise.nom for exercise in marked(tp)]
    assert plan.minutes == (55 if tp == "evaluation" else 110)
    assert [name for step in plan.steps for name in step.exercises if name in names] == names
    asked = assignment(tp).tp.demandes
    assert (plan.recommended(assignment(tp).tp) or [e.nom for e in marked(tp)]) == asked
    assert all([plan.aims, plan.prerequisites, plan.for_the_quick, plan.for_the_stuck])


def test_the_recommended_selection_leaves_the_protocol_to_the_fastest():
    loaded = assignment("tp5_solveur")
    typed = re.search(r"## Ce qu’il faut noter.*?--exercices (\S+)", sheet_of(loaded), re.S)[1]
    left_out = {e.nom for e in marked("tp5_solveur")} - set(select_exercises(loaded.tp, typed))
    assert left_out == {"contre_exemple", "lignes_arbitre", "solveur"}


def test_any_selection_is_written_as_the_command_line_reads_it():
    tp, names = assignment("tp5_solveur").tp, [e.nom for e in marked("tp5_solveur")]
    for kept in itertools.combinations(names, 4):
        assert select_exercises(tp, written_selection(tp, list(kept))) == list(kept)


@every_tp
def test_the_short_cut_keeps_part_of_the_exercises(tp):
    short = plan_of(tp).short_session
    assert 0 < len(short.exercises) < len(marked(tp))


@every_tp
def test_the_sheet_names_each_exercise_capacity_and_mistake(tp):
    sheet = sheet_of(assignment(tp)).replace(r"\|", "|")
    for rank, exercise in enumerate(marked(tp), 1):
        assert f"| {rank} | {exercise.titre} | `{exercise.nom}` |" in sheet
        assert all(CAPACITIES[key] in sheet for key in exercise.capacites)
        assert all(mistake.titre in sheet for mistake in exercise.pieges)
        assert all("".join(hint.split()) in "".join(sheet.split()) for hint in exercise.indices)
    assert "| Un `return` qui arrête la boucle au premier tour |" in sheet
    assert f"à {plan_of(tp).minutes} min" in sheet


def test_the_sheet_is_generated_for_the_teacher_only_and_needs_a_plan(own):
    assert [
        path for path in generated_files(Assignment.written_in(own)) if "fiche" in path.name
    ] == [own / SHEET]
    (own / PLAN).unlink()
    assert sheet_files(Assignment.written_in(own)) == {}


def test_an_empty_plan_leaves_what_can_be_generated(own):
    (own / PLAN).write_bytes(b"")
    headings = re.findall(r"^## (.*)", sheet_of(Assignment.written_in(own)), re.M)
    assert headings == [
        "Dans le programme",
        "Barème",
        "Les indices que voient les élèves",
        "Erreurs attendues",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_saved_by_notepad_gives_the_same_sheet(own, encoding):
    clean = sheet_of(Assignment.written_in(own))
    text = (own / PLAN).read_text(encoding="utf-8")
    (own / PLAN).write_text(text, encoding=encoding, newline="\r\n")
    assert sheet_of(Assignment.written_in(own)) == clean


STEP = '[[etapes]]\ntitre = "Début"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('rapides = []\nobjectifs = ["a" "b"]\n', "la ligne 2 est mal écrite"),
        ('objectifs = ["a"', "la fin du fichier est mal écrite"),
        ('objectif = ["a"]', "« objectif » n’est pas une clé connue : choisissez parmi objectifs"),
        ('objectifs = "a"', "« objectifs » attend une liste de textes"),
        ("objectifs = [1]", "« objectifs » attend une liste de textes"),
        ('[etapes]\ntitre = "a"', "« etapes » attend une suite de tables"),
        (STEP, "il manque la clé « minutes » d’une étape"),
        (STEP + 'minutes = "5"', "« minutes » d’une étape attend un nombre entier"),
        (STEP + "minutes = 0", "au moins une minute"),
        (STEP + "minutes = 5\nrapides = []", "placez-la en haut du fichier"),
        ('[seance_courte]\nexercices = "1-3"', "ce TP en compte 2"),
        ('[seance_courte]\nexercices = "début"', "« début » ne désigne"),
    ],
)
def test_a_bad_plan_gets_one_sentence(own, text, cause):
    (own / PLAN).write_text(text, encoding="utf-8")
    with pytest.raises(UserError) as refusal:
        generated_files(Assignment.written_in(own))
    sentence = " ".join(str(refusal.value).split())
    assert "fiche.toml" in sentence
    assert cause in sentence
