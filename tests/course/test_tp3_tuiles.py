"""TP3: its tables, its reference words, its test set, its activities and the golf record."""

import importlib.util
import itertools
import json
import random
import subprocess
import sys
import warnings
from string import ascii_uppercase

import pytest

from autograder.tp.bundle import installed_kit
from tests.course.local_judge import judge_locally
from tests.support import ROOT, assignment, run_cell, solutions

TP = "tp3_tuiles"
FOLDER = ROOT / "corrections" / TP
RECORD = FOLDER / "prof" / "record.py"
REFERENCE = {
    "CODEGOLF": 15,
    "SCRABBLE": 14,
    "JAZZ": 19,
    "STACKEXCHANGE": 32,
    "XYWFHQYVZVJKHFW": 81,
    "PIZZAZZ": None,
    "KIXOKEJAJAX": None,
    "MISUNDERSTANDING": None,
}


@pytest.fixture
def activities(monkeypatch):
    monkeypatch.setitem(sys.modules, "dicos_kit", installed_kit())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name in ("tp3_exercices", "tp3_activites"):
        spec = importlib.util.spec_from_file_location(name, FOLDER / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, name, module)
        spec.loader.exec_module(module)
    module.shown = []
    monkeypatch.setattr(module, "afficher", module.shown.append)
    monkeypatch.setattr(module, "afficher_activite", lambda widget, _: module.shown.append(widget))
    return module


def notebook(**answers):
    """The notebook's tables, `signature` and answers (the teacher's, except those given)."""
    namespace = {"__name__": "__main__", "pas_a_pas": lambda *call: None}
    for cell in assignment(TP).statement:
        if cell.role == "answer":
            run_cell((solutions(TP) | answers)[cell.exercise], namespace)
        elif cell.kind == "code" and cell.text.startswith(("quantite_en =", "def signature")):
            run_cell(cell.text, namespace)
    return namespace


def stub(name):
    return assignment(TP).answer_cell(name).released_text


def english_scorer():
    names = notebook()
    return lambda word: names["score_limite"](word, names["quantite_en"], names["valeur_en"])


def test_the_reference_words():
    assert {word: english_scorer()(word) for word in REFERENCE} == REFERENCE


def test_the_notebook_and_the_checks_hold_the_official_tables(activities):
    def table(text):
        return {letter: int(group[1:]) for group in text.split() for letter in group[0]}

    def values(groups):
        return {letter: points for points, letters in groups.items() for letter in letters}

    official = {
        "quantite_en": table(
            "A9 B2 C2 D4 E12 F2 G3 H2 I9 J1 K1 L4 M2 N6 O8 P2 Q1 R6 S4 T6 U4 V2 W2 X1 Y2 Z1"
        ),
        "quantite_fr": table(
            "E15 A9 I8 N6 O6 R6 S6 T6 U6 L5 D3 M3 G2 B2 C2 P2 F2 H2 V2 J1 Q1 K1 W1 X1 Y1 Z1"
        ),
        "valeur_en": values(
            {1: "AEIONRTLSU", 2: "DG", 3: "BCMP", 4: "FHVWY", 5: "K", 8: "JX", 10: "QZ"}
        ),
        "valeur_fr": values({1: "EAINORSTUL", 2: "DMG", 3: "BCP", 4: "FHV", 8: "JQ", 10: "KWXYZ"}),
    }
    assert {name: notebook()[name] for name in official} == official
    assert official == sys.modules["tp3_exercices"].DONNEES


def mark(tests):
    return judge_locally(TP, "jeu_de_tests", f"jeu_de_tests = {list(tests)!r}")


def test_the_statements_examples_earn_nothing():
    verdict = mark(REFERENCE.items())
    assert (verdict.etat, verdict.points) == ("non_traite", 0)


@pytest.mark.parametrize(
    ("word", "points"),
    [
        ("A", 0.5),
        ("AS", 0.5),
        ("AEI" * 5, 0.5),
        ("AEIO" * 4, 0.5),
        ("QQQ", 1),
        ("QQQQ", 0.5),
        ("JJQQXX", 1),
        ("CHAT", 0),
        ("Z" * 16, 0),
    ],
)
def test_what_one_test_earns(word, points):
    assert mark([(word, english_scorer()(word))]).points == points


def test_a_wrong_expected_score_is_worked_out():
    verdict = mark([("A", None), ("AS", 2), ("PIZZA", 25)])
    assert verdict.points == 0.5
    assert "`15`" in verdict.cause
    assert "3 (P) + 1 (I) + 10 (Z) + 0 (joker) + 1 (A)" in verdict.cause


def test_six_tests_earn_full_marks_and_pass_the_class_check():
    six = ["A", "AS", "AEI" * 5, "AEIO" * 4, "QQQ", "JJQQXX"]
    code = f"jeu_de_tests = {[(word, english_scorer()(word)) for word in six]}"
    for hidden in (True, False):
        assert judge_locally(TP, "jeu_de_tests", code, hidden).etat == "juste"


def generated_words():
    yield from REFERENCE
    for letter, length in itertools.product(ascii_uppercase, range(18)):
        yield letter * length
    yield from map("".join, itertools.product(ascii_uppercase, repeat=2))
    chance = random.Random(3)
    for _ in range(10_000):
        letters = chance.sample(ascii_uppercase, chance.randint(1, 26))
        yield "".join(chance.choices(letters, k=chance.randint(1, 18)))
    # The dearest tiles come closest to overflowing the record's single counter.
    for _ in range(2_000):
        yield "".join(chance.sample("QZJXKFFHHVVWWYYQZJX", chance.randint(13, 16)))


def test_the_record_agrees_with_the_solution_on_generated_words():
    record, score, printed = compile(RECORD.read_bytes(), "record", "exec"), english_scorer(), []
    for word in generated_words():
        exec(record, {"input": word.__str__, "print": printed.append})
        assert str(printed.pop()) == str(score(word) or "Invalid"), word


@pytest.mark.parametrize(("line", "answer"), [("JAZZ\n", "19"), ("PIZZAZZ", "Invalid")])
def test_the_record_is_a_real_program(line, answer):
    run = subprocess.run(
        [sys.executable, RECORD], input=line, capture_output=True, encoding="utf-8", check=True
    )
    assert (run.stdout, run.stderr) == (f"{answer}\n", "")


def test_the_annex_ends_on_the_record_and_states_its_size(activities):
    steps = []
    names = notebook() | {"peser": lambda text, comparer: steps.append(text.strip().encode())}
    cells = json.loads(RECORD.with_name("golf.ipynb").read_bytes())["cells"]
    _, *moves = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    for move in moves:
        run_cell(move, names)
    assert steps[-1] == RECORD.read_bytes()
    assert len(steps[-1]) == activities.RECORD_DU_GOLF <= 145
    assert all(len(before) > len(after) for before, after in itertools.pairwise(steps))


def test_golf_counts_bytes_and_sees_one_wrong_cell_of_a_table(activities):
    program = RECORD.read_text(encoding="utf-8")
    verdict = judge_locally(TP, "golf", f"golf = {program + '#é' + chr(10)!r}", hidden=False)
    assert verdict.etat == "juste"
    assert "146 octets" in verdict.constat
    eleven_e = program.replace("*m", "*b")
    assert "faux" in activities.peser(eleven_e).texte
    assert "3 lignes" in activities.peser(program).texte


@pytest.mark.parametrize("text", ["", None, "print(", "input();input()"])
def test_weighing_a_broken_program_gives_a_sentence(activities, text):
    assert "juste" not in activities.peser(text).texte


def test_weighing_a_golfers_trick_shows_no_warning(activities):
    program = solutions(TP)["golf"].split('"""')[1].replace("j<3 and", "j<3and")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert "programme juste" in activities.peser(program).texte
    assert caught == []


def play(activities, call, **answers):
    names = notebook(**answers) | {name: getattr(activities, name) for name in activities.__all__}
    run_cell(call, names)
    return activities.shown[-1]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ('"JAZZ"', ["Z (10) Z (0, joker)", "19 points", "A×8", "Z×0 joker×1"]),
        ('"kayak", "Francais"', ["22 points", "jeu français", "K×0"]),
        ('"œil-de-bœuf"', ["OEILDEBOEUF vaut"]),
        ('"PIZZAZZ"', ["ne peut pas être posé", "3 jokers", "Z×1 joker×2"]),
        ('"r2d2"', ["Aucune tuile ne porte `2`"]),
        ('""', ["Tapez un mot"]),
        ('"A" * 1000', ["Tapez un mot"]),
        ('"JAZZ", "belge"', ["Le jeu est"]),
    ],
)
def test_laying_a_word_without_widgets(activities, monkeypatch, arguments, expected):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    text = play(activities, f"poser_un_mot({arguments})").texte
    assert [part for part in expected if part not in text] == []


@pytest.mark.parametrize("name", ["jokers_necessaires", "score_limite", "sac_restant"])
def test_the_activity_names_the_function_that_it_waits_for(activities, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    text = play(activities, "poser_un_mot()", **{name: stub(name)}).texte
    assert f"`{name}`" in text
    assert ("19 points" in text) == (name == "sac_restant")


def test_the_widget_follows_the_word_and_the_set(activities):
    controls, output = play(activities, "poser_un_mot()").children
    word, tile_set = controls.children
    word.value = "kiwi"
    assert "KIWI vaut 11 points" in output.value
    tile_set.value = "français"
    assert "KIWI vaut 22 points" in output.value


def test_pupils_run_their_tests_on_their_function(activities):
    assert "8 tests réussis sur 8" in play(activities, "passer_les_tests()").texte
    wrong = 'jeu_de_tests = [("ZZ", 20), ("ET", 2)]'
    text = play(activities, "passer_les_tests()", jeu_de_tests=wrong).texte
    assert "attend `20`, votre fonction renvoie `10`" in text
    assert "1 test réussi sur 2" in text


@pytest.mark.parametrize("bag", [{}, "ABC", {"A": -1}, {"A": 10**9}, {"A": 2.0}, {"é": 1}])
def test_drawing_an_impossible_bag_gives_a_sentence(activities, bag):
    assert "Il faut deux dictionnaires" in activities.dessiner_sac(bag, {"A": 1}).texte
