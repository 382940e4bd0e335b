"""The practice series, its course sheet, and the advice that points to it."""

import json
import re
from collections import Counter

import pytest

from autograder.authoring.bank.families import FAMILIES, PATTERNS
from autograder.authoring.bank.practice.notebook import REMINDERS, practice_cells
from autograder.authoring.bank.practice.questions import QUESTIONS
from autograder.authoring.bank.practice.series import ITEMS, NAME
from autograder.authoring.bank.recognition import theme_of
from autograder.authoring.compiler import compile_notebook
from autograder.cli import main
from autograder.distribution.pages import page_of
from autograder.distribution.pdf import pdf_of
from autograder.kit.exercices.choix import Choix
from autograder.tp.programme import CAPACITIES
from tests.course import test_notebooks
from tests.grading import test_marking
from tests.support import TP_NAMES, assignment, blank_copy, observer_of, solutions


def folder():
    return assignment(NAME).folder


@pytest.mark.slow
def test_the_correction_is_what_the_bank_gives():
    compiled = compile_notebook(NAME, practice_cells())
    assert compiled.warnings == []
    cells = json.loads(compiled.files[f"{folder().name}.ipynb"])["cells"]
    stale = "run scripts/build_practice.py"
    assert ["".join(c["source"]) for c in cells] == [c.text for c in assignment(NAME).cells], stale
    declarations = f"{NAME}_exercices.py"
    assert compiled.files[declarations].decode() == (folder() / declarations).read_text("utf-8")


def test_advice_cites_the_notebooks_own_numbers_and_titles():
    tp = assignment(NAME).tp
    declared = [(tp.numero(name), name, e.titre) for name, e in tp.exercices.items()]
    assert [(item.number, item.name, item.title) for item in ITEMS] == declared
    assert {item.family.name for item in ITEMS} == set(FAMILIES)


@pytest.mark.parametrize(
    "check",
    [
        test_notebooks.test_generated_files_are_fresh,
        test_notebooks.test_a_pupils_folder_is_flat_and_opens_in_capytale,
        test_notebooks.test_nothing_of_the_teachers_is_released,
        pytest.param(
            test_marking.test_a_perfect_copy_earns_every_automatic_point_with_no_remark,
            marks=pytest.mark.slow,
        ),
        pytest.param(test_marking.test_a_blank_statement_earns_nothing, marks=pytest.mark.slow),
    ],
)
def test_it_is_checked_like_a_tp(check):
    check(NAME)


@pytest.mark.slow
def test_the_statement_runs_in_a_real_kernel_filled_or_blank(tmp_path):
    test_notebooks.test_a_filled_statement_passes_nbval_from_the_pupils_folder(NAME, tmp_path / "a")
    test_notebooks.test_a_blank_statement_fails_only_at_its_checks_and_staged_errors(NAME, tmp_path)


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_questions_key_is_its_result_and_each_wrong_choice_is_explained(name):
    question, exercise = QUESTIONS[name], assignment(NAME).tp.exercices[name]
    assert isinstance(exercise, Choix)
    assert question.result() not in question.misconceptions
    cells = assignment(NAME).cells
    statement = cells[cells.index(assignment(NAME).answer_cell(name)) - 1].text
    choices = dict(re.findall(r"- \*\*(.)\.\*\* .*`(.+)`", statement))
    assert set(choices.values()) == {question.result(), *question.misconceptions}
    for letter, result in choices.items():
        verdict = exercise.juger(observer_of(f"{name} = {letter!r}"))
        assert (verdict.etat == "juste") == (result == question.result())
        assert verdict.cause.split() == question.misconceptions.get(result, "").split()


def test_the_worked_examples_are_true():
    examples = re.findall(r"```python(.*?)```", "".join(REMINDERS.values()), re.S)
    assert len(examples) >= 12
    for code in examples:
        exec(code, {})


@pytest.mark.parametrize(
    "notion", ["namedtuple", "EXIF", ".get(", "compréhension", "ne peut pas être une clé"]
)
def test_what_no_tp_teaches_is_taught_to_pupils_in_the_series_and_on_the_sheet(notion):
    assert notion in "".join(cell["source"] for cell in blank_copy(NAME)["cells"])
    assert notion in (folder() / "prof/cours.md").read_text("utf-8")


@pytest.mark.slow
def test_a_homework_keeps_its_own_theme_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["nouveau", "dm", "--depuis", NAME, "--exercices", "24-28"]) == 0
    cells = json.loads((tmp_path / "notebooks" / "dm" / "dm.ipynb").read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    assert re.findall(r"^## (.*)", text, re.M) == ["Compter"]
    assert re.findall(r"^### Exercice (\d+)", text, re.M) == list("12345")


def test_no_letter_is_a_good_guess():
    keys = Counter(solutions(NAME)[name][-2] for name in QUESTIONS)
    assert set(keys) == set("ABCD") and max(keys.values()) <= 8


def test_importing_and_sorting_are_credited_only_where_pupils_do_it():
    def left_to_write(tp, name):
        given = assignment(tp).answer_cell(name).released_text.split("\n")
        return "\n".join(line for line in solutions(tp)[name].split("\n") if line not in given)

    claims = [
        (name, key, left_to_write(tp, name))
        for tp in TP_NAMES
        for name, exercise in assignment(tp).tp.exercices.items()
        for key in exercise.capacites
    ]
    for name, key, written in claims:
        assert {"importer": "csv.", "trier": "sorted("}.get(key, "") in written, name
    assert {"importer", "trier"} <= {key for _, key, _ in claims} <= set(CAPACITIES)
    assert not re.search("import|tri", CAPACITIES["tables"], re.I)


@pytest.mark.parametrize("name", PATTERNS)
def test_a_solution_shows_its_theme(name):
    pattern = PATTERNS[name]
    assert {theme_of(pattern.draft("", rule).solution) for rule in pattern.rules} == {name}


def test_the_course_sheets_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photos.csv").write_text("marque,iso\nSony,80\nCanon,100\nSony,400\n")
    namespace = {}
    sheet = (folder() / "prof/cours.md").read_text("utf-8")
    for code in re.findall(r"```python(.*?)```", sheet, re.S):
        exec(code, namespace)
    assert (namespace["total"], namespace["meilleure"]) == (4, "a")
    assert [photo["iso"] for photo in namespace["triee"]] == ["400", "80"]


def test_the_course_sheet_fits_on_one_page():
    assert (
        len(
            re.findall(
                rb"/Type\s*/Page\b", pdf_of(page_of(assignment("entrainement"), "_fiche_de_cours"))
            )
        )
        == 1
    )
