"""TP5: the contest exercise, the figures that the notebook quotes, and its activities."""

import ast
import functools
import importlib.util
import json
import random
import re
import sys
from collections import Counter

import pytest

from autograder.kit.observer.observateur import ObservateurLocal
from autograder.kit.pendu.concours import Concours, Partie, taille_admise
from autograder.kit.pendu.solveur_rencontre import Rencontre
from autograder.tp.bundle import installed_kit
from tests.course.local_judge import judge_locally
from tests.support import ROOT, assignment, run_cell, solutions

TP = "tp5_solveur"
FOLDER = ROOT / "corrections" / TP
WORDS = (FOLDER / "mots_fr.txt").read_text(encoding="utf-8").split()
ALPHABET = "abcdefghijklmnopqrstuvwxyz"


@functools.cache
def program(name):
    return ast.literal_eval(ast.parse(solutions(TP)[name]).body[0].value)


def judge(source, hidden=True):
    return judge_locally(TP, "solveur", f"solveur = {source!r}", hidden)


def altered(*changes):
    source = program("solveur")
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return source


def order_of(words):
    counts = Counter(letter for word in words for letter in set(word))
    return "".join(sorted(ALPHABET, key=lambda letter: -counts[letter]))


def solved_by(order, words):
    return sum(len(set(order[: max(map(order.index, w))]) - set(w)) < 6 for w in words)


def full_score(source):
    contest = Concours(WORDS, graine=1)
    observer = ObservateurLocal({"solveur": source}, avec_garde=False)
    assert Rencontre(contest, strict=True).jouer(observer, "solveur", source) is None
    return contest.trouves


READLINE = [("input()", "sys.stdin.readline().strip()"), ("\nORDRE", "import sys\nORDRE")]


@pytest.mark.parametrize(
    ("changes", "state", "points", "diagnosis"),
    [
        ([('motif != "END"', "True")], "faux", 2, "end-ignore"),
        ([(order_of(WORDS), ALPHABET)], "faux", 2, "trop-peu-de-mots"),
        ([("ORDRE[coups]", '"z"')], "faux", 0, "lettre-repetee"),
        ([("print(lettre", "print(lettre.upper()")], "faux", 0, "reponse-invalide"),
        ([("erreurs < 6:", "erreurs < 6")], "erreur", 0, "erreur-de-syntaxe"),
        ([("\nORDRE", "import tp5_activites\nORDRE")], "faux", 0, "ressource-exterieure"),
        ([("coups = 0", "while True: print('e')")], "trop_long", 0, None),
        # `readline` never fails at the end of the input: these two would read for ever.
        ([*READLINE, ('motif != "END"', "True")], "faux", 2, "end-ignore"),
        ([*READLINE, (".strip()", "")], "faux", 2, "end-ignore"),
    ],
)
def test_the_marking_rule(changes, state, points, diagnosis):
    verdict = judge(altered(*changes))
    assert (verdict.etat, verdict.points, verdict.diagnostic) == (state, points, diagnosis)


def test_the_size_limit_is_strict_and_counts_bytes():
    source = program("solveur") + "#é"
    source += "x" * (2047 - len(source.encode()))
    assert judge(source).points == 4
    assert (judge(source + "x").points, judge(source + "x").diagnostic) == (2, "solveur-trop-gros")


def test_playing_well_on_the_visible_words_only_earns_half():
    tired = '\nimport os\nif os.environ.pop("TP5_FIRST_SERIES", "") == "": ORDRE = sorted(ORDRE)\n'
    source = altered(("\nmotif = input()\nwhile", f"{tired}motif = input()\nwhile"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TP5_FIRST_SERIES", "1")
        assert judge(source, hidden=False).points == 4
        patch.setenv("TP5_FIRST_SERIES", "1")
        assert judge(source).points == 2


@pytest.mark.parametrize("value", ["...", "''", "None", "print", "'\\0'", "'exit()'"])
def test_what_is_no_solver_earns_nothing(value):
    verdict = judge_locally(TP, "solveur", f"solveur = {value}")
    assert (verdict.points, verdict.etat == "juste") == (0, False)


def test_sensible_orders_clear_the_bar_by_far_and_the_alphabet_does_not():
    exercise = assignment(TP).tp.exercices["solveur"]
    for series in (exercise.mots, assignment(TP).hidden["solveur"]):
        for order in ("esaitnrulodcpmvqfbghjxyzwk", "eaiounrstlcmpdgbvfhqxjyzkw"):
            assert solved_by(order, series) >= 2 * exercise.objectif
        assert solved_by(ALPHABET, series) <= 1
    challenge = assignment(TP).tp.exercices["solveur_paires"]
    assert solved_by(order_of(WORDS), challenge.mots) < challenge.objectif / 2


def test_the_referee_s_side_of_the_dialogue_never_raises():
    class Babbler:
        def dialoguer(self, name, partner):
            for _ in range(200):
                partner(chance.choice(["e\n", "e\n" * 1200, "", "r\ni\n", "É", "\n", "END\n"]))
            return ObservateurLocal({name: ""}).dialoguer(name, partner)

    chance = random.Random(5)
    for strict in (True, False) * 40:
        meeting = Rencontre(Concours(["rire", "e", "kiwi"], graine=0), strict)
        assert meeting.jouer(Babbler(), "solveur", "pass").texte


def test_the_pairs_path_keeps_its_promises(activities):
    annex = json.loads((assignment(TP).folder / "prof" / "paires.ipynb").read_bytes())
    code = "\n".join("".join(c["source"]) for c in annex["cells"] if c["cell_type"] == "code")
    namespace = {"mesurer": len}
    run_cell(code.partition("import mesurer")[2], namespace)
    assert program("solveur_paires").startswith(namespace["debut"].rstrip())
    for source, promised in (program("solveur_paires"), 1400), (namespace["solveur_produit"], 1650):
        assert taille_admise(source)
        assert full_score(source) > promised
    table = activities("compacter()").partition("\n")[2].strip()
    assert table.startswith("TABLE")
    assert table in program("solveur_paires")


def test_the_counter_example_check_agrees_with_a_plain_search():
    def saved(words, letters, greedy):
        if len(words) == 1:
            return 1
        options = sorted(set("".join(words)) - set(letters))
        if greedy:
            options = [max(options, key=lambda letter: sum(letter in word for word in words))]
        totals = []
        for letter in options:
            groups = {}
            for word in (word for word in words if letter in word):
                game = Partie(word)
                game.proposer(letter)
                groups.setdefault(game.motif, []).append(word)
            totals.append(sum(saved(g, letters + letter, greedy) for g in groups.values()))
        return max(totals)

    chance, short = random.Random(1), [word for word in WORDS if len(word) == 3]
    check = assignment(TP).tp.exercices["contre_exemple"].controle
    lists = [chance.sample(short, chance.randint(2, 10)) for _ in range(150)]
    expected = [saved(words, "", True) < saved(words, "", False) for words in lists]
    assert [check(words) is None for words in lists] == expected
    assert set(expected) == {True, False}


@pytest.fixture
def activities(monkeypatch, tmp_path, capsys):
    """Runs a line in the filled notebook, without ipywidgets, and returns what it shows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setitem(sys.modules, "dicos_kit", installed_kit())
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    for name in ("tp5_exercices", "tp5_activites"):
        spec = importlib.util.spec_from_file_location(name, FOLDER / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, name, module)
        spec.loader.exec_module(module)
    module.afficher = print
    module.lire_fichier = lambda name: (FOLDER / name).read_text(encoding="utf-8")
    namespace = {name: value for name, value in vars(module).items() if name[0] != "_"}
    for cell in assignment(TP).statement:
        if cell.role == "answer":
            run_cell(solutions(TP)[cell.exercise], namespace)
        elif cell.role == "lesson" and cell.kind == "code" and "\ndef " in cell.text:
            run_cell(cell.text, namespace)

    def run(line):
        run_cell(line, namespace)
        return capsys.readouterr().out.replace("\u00a0", " ")

    return run


def test_the_scores_to_beat_are_the_measured_ones(activities):
    record, landmarks = ast.literal_eval(activities("print((RECORD_FRANCAIS, REPERES))"))
    records = json.loads((FOLDER / "prof" / "records.json").read_bytes())
    assert record == round(records["fr"]["resolus"])
    groups = [[word for word in WORDS if len(word) == n] for n in set(map(len, WORDS))]
    by_length = sum(solved_by(order_of(group), group) for group in groups)
    assert list(landmarks.values()) == [solved_by(order_of(WORDS), WORDS), by_length]


def test_the_replay_without_widgets(activities):
    known = activities("rejouer(' Cœur ')")
    assert "Gagné" in known
    assert re.search(r"coeur +1  coeur", known)
    assert re.search(r"Perdu.* 0  aucun", activities("rejouer('fromage', connu=False)"), re.S)


def test_the_full_score_is_exact_and_shows_progress(activities):
    shown = activities("mesurer(solveur, complet=True)")
    assert "100 %" in shown
    assert "725 mots trouvés sur 4096, avec 22941 erreurs" in shown


def test_a_repeated_letter_is_scored_as_in_the_contest_and_pointed_out(activities):
    shown = activities("mesurer(solveur.replace('\"eri', '\"eeri'))")
    assert "deux fois « e »" in shown
    assert "sur 256" in shown


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("rejouer(12)", "Il faut un mot"),
        ("del filtrer; rejouer('chat')", "l’exercice `filtrer`"),
        ("del partie_gloutonne; mesurer_le_glouton()", "l’exercice `partie_gloutonne`"),
        ("voir_groupes(3, 'a')", "TypeError"),
        ("voir_dialogue(solveur, 'Été')", "lit   ete"),
        ("voir_dialogue(solveur, ['kiwi'])", "erreur 6, perdu\nlit   END"),
        ("voir_dialogue(solveur, [])", "de 1 à 5 mots"),
        ("voir_dialogue('input(); input()')", "Tout est bloqué"),
        ("mesurer('solveur')", "sans guillemets"),
        ("mesurer('...')", "Écrivez votre solveur"),
        ("mesurer(solveur + '#' * 2048)", "hors concours"),
        ("enregistrer(None)", "Il faut la chaîne"),
        ("voir_suivantes('qu')", "une seule lettre"),
    ],
)
def test_a_slip_gets_a_sentence(activities, line, answer):
    assert answer in activities(line)


def test_saving_keeps_the_bytes_and_overwrites_nothing(activities, tmp_path):
    activities("enregistrer(solveur); enregistrer(solveur)")
    assert "python solveur_2.py" in activities("enregistrer(solveur_paires)")
    assert {path.name: path.read_bytes().decode() for path in tmp_path.iterdir()} == {
        "solveur.py": program("solveur"),
        "solveur_2.py": program("solveur_paires"),
    }
