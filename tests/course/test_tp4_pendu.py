"""TP4: the game with and without ipywidgets, the race, and the figures that the text quotes."""

import base64
import importlib.util
import re
import sys

import pytest

from autograder.kit.activites import avancement
from autograder.kit.pendu.potence import dessiner_potence
from autograder.tp.bundle import installed_kit
from tests.support import ROOT, assignment, run_cell, solutions

TP = "tp4_pendu"
FOLDER = ROOT / "corrections" / TP


@pytest.fixture
def activities(monkeypatch):
    monkeypatch.setitem(sys.modules, "dicos_kit", installed_kit())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.chdir(FOLDER)
    for name in ("tp4_exercices", "tp4_activites"):
        spec = importlib.util.spec_from_file_location(name, FOLDER / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, name, module)
        spec.loader.exec_module(module)
    return module


@pytest.fixture
def notebook(activities, monkeypatch):
    """`notebook(name=code)` runs the answers, and gives a function from a cell to its display."""

    def start(widgets=False, **answers):
        shown = []
        monkeypatch.setattr(activities, "afficher", lambda view: shown.append(plain(view.texte)))
        monkeypatch.setattr(activities, "afficher_activite", lambda widget, _: shown.append(widget))
        if not widgets:
            monkeypatch.setitem(sys.modules, "ipywidgets", None)
        namespace = {name: v for name, v in vars(activities).items() if not name.startswith("_")}
        for name in assignment(TP).hidden:
            run_cell((solutions(TP) | answers)[name], namespace)

        def run(code):
            shown.clear()
            run_cell(code, namespace)
            return shown[-1] if shown else None

        return run

    return start


def plain(text):
    return text.replace("\u00a0", " ")


def stubs(*names):
    return {n: assignment(TP).answer_cell(n).released_text for n in names or assignment(TP).hidden}


def test_a_game_is_won_one_call_per_guess(notebook):
    run = notebook()
    assert "Motif : _ _ _ _ _." in run('jouer("Élève")')
    assert "Motif : e _ e _ e." in run('proposer("É")')
    assert "Lettre ratée : z. 1 erreur sur 6" in run('proposer("z")')
    again = run('proposer("z")')
    assert "déjà proposé" in again and "1 erreur sur 6" in again
    assert "Victoire ! Le mot était « eleve »" in run('proposer("l, v")')
    assert "Cette partie est finie" in run('proposer("a")')


def test_the_sixth_miss_loses_and_later_letters_are_not_played(notebook):
    run = notebook()
    run('jouer("jeu")')
    end = run('proposer("abcdfgjeu")')
    assert "Motif : _ _ _." in end and "Pendu ! Le mot était « jeu »" in end


def test_a_first_guess_starts_a_game_on_a_listed_word(notebook, activities):
    end = notebook()('proposer("abcdefghijklmnopqrstuvwxyz")')
    assert re.search("Le mot était « (.*) »", end)[1] in activities.charger_mots()


@pytest.mark.parametrize(
    ("cell", "sentence"),
    [
        ("proposer(3)", "entre guillemets"),
        ('proposer("?")', "avec des lettres"),
        ('proposer("")', "Écrivez une lettre"),
        ('jouer("a" * 31)', "de 1 à 30 lettres"),
        ('regarder("")', "de 1 à 30 lettres"),
        ("mesurer(None)", "entre guillemets"),
        ('course(["e"])', "entre guillemets"),
    ],
)
def test_a_slip_gets_a_sentence(notebook, cell, sentence):
    assert sentence in notebook()(cell)


def test_the_game_shows_what_a_wrong_function_does_and_says_so(notebook):
    run = notebook(masquer="def masquer(mot, lettres):\n    return mot")
    start = run('jouer("pendu")')
    assert "Motif : p e n d u." in start and "`masquer` n’est pas encore juste" in start


@pytest.mark.parametrize("name", ["masquer", "lettres_ratees", "etat_partie"])
@pytest.mark.parametrize("body", ["return [mot]", "return 1 / 0"])
def test_the_game_names_the_function_that_stops_it(notebook, name, body):
    run = notebook(**{name: f"def {name}(mot, lettres):\n    {body}"})
    assert f"Votre fonction `{name}`" in run("jouer()")


@pytest.mark.parametrize(
    "cell", ["jouer()", 'regarder("face")', "voir_lettres()", "voir_longueurs()", "course()"]
)
def test_activities_wait_for_the_answers(notebook, cell):
    assert "Cette activité se sert de votre" in notebook(**stubs())(cell)


def test_a_skipped_challenge_leaves_the_ordinary_game_playable(notebook):
    run = notebook(**stubs("tricher"))
    run('jouer("pendu")')
    assert "`tricher`" in run("jouer(tricheur=True)")
    assert "Motif : _ e _ _ _." in run('proposer("e")')


def test_the_cheat_drops_its_word_for_a_larger_group(notebook):
    run = notebook()
    assert "107 mots" in run('jouer("lac", tricheur=True)')
    assert "Non, il n’y a pas de « a »" in run('proposer("a")')


def test_the_keyboard_plays_and_takes_a_secret_word(notebook):
    screen, keyboard, controls = notebook(widgets=True)("jouer()").children
    keys = {key.description: key for key in keyboard.children}
    restart, secret = controls.children
    secret.value = "Été"
    restart.click()
    assert secret.value == ""
    keys["e"].click()
    assert "e _ e" in screen.value
    assert [letter for letter, key in keys.items() if key.disabled] == ["e"]
    keys["t"].click()
    assert "Victoire" in screen.value and all(key.disabled for key in keys.values())


def test_the_race_gives_the_figures_that_the_correction_quotes(notebook):
    race = notebook()('course("erpantscioulmdbgvfhqxjyzkw")')
    assert (
        "Alphabet : 24 ; Fréquence : 725 ; Fréquence par longueur : 756 ; Mon ordre : 801" in race
    )
    assert "`eriantoucslmpdgbvfhqxjyzkw`" in race
    assert re.search(r"Fréquence par longueur : \(3 .*\(15 ; 100\) \(16 ; 100\)", race)


def test_the_race_agrees_with_the_robot_that_pupils_write(notebook):
    run = notebook()
    assert "734 mots trouvés" in run('mesurer("eriantosuclmpdgbfvhqxjyzkw")')
    run(
        'ordre = "eriantosuclmpdgbfvhqxjyzkw"\n'
        "etats = [etat_partie(mot, jouer_ordre(mot, ordre)) for mot in charger_mots()]\n"
        'assert etats.count("victoire") == 734'
    )


def test_the_written_question_describes_the_real_game(notebook):
    run = notebook()
    game = run('regarder("fromage", "eriantoucs")')
    assert "Motif : _ r o _ a _ e. Lettres ratées : i n t u c s. Perdu" in game
    assert "15 : 4 ; 16 : 2" in run("voir_longueurs()")


@pytest.mark.parametrize("errors", range(7))
def test_the_gallows_draws_one_stroke_per_error(errors):
    image = dessiner_potence(errors, "_<_", "abcdef"[:errors]).html
    svg = base64.b64decode(re.search('base64,([^"]+)', image)[1]).decode()
    assert (svg.count('stroke-width="4"'), svg.count("dasharray")) == (errors, 6 - errors)
    assert ">&lt;<" in svg


def test_progress_is_a_growing_line_without_ipywidgets(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with avancement.Avancement("Parties", 8) as bar:
        bar.avancer(4)
        assert plain(capsys.readouterr().out) == "Parties : ···· 25 % ···· 50 % "
        bar.avancer(40)
    assert plain(capsys.readouterr().out) == "···· 75 % ···· 100 % \n"


def test_progress_is_a_widget_that_closes(monkeypatch):
    shown = []
    monkeypatch.setattr(avancement, "afficher_activite", lambda widget, _: shown.append(widget))
    with avancement.Avancement("Parties", 8) as bar:
        bar.avancer(2)
        assert shown[0].value / shown[0].max == 0.25
    assert shown[0].comm is None
