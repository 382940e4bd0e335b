"""A pupil's path through TP2, in JupyterLab."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

WRONG = """def mot_possible(mot, sig_lettres):
    for lettre in mot:
        if lettre not in sig_lettres:
            return False
    return True"""


@pytest.mark.slow
def test_a_wrong_answer_its_diagnosis_a_hint_then_the_rack(open_tp):
    notebook = open_tp("tp2_scrabble")
    notebook.run("try:", "# Les points", "score_mot", "signature", "meilleur_mot")

    notebook.type("mot_possible", WRONG)
    check = notebook.run("mot_possible", "mot_possible_test")
    expect(check).to_contain_text("mais pas qu’il y en a assez")
    expect(check).to_contain_text("mot_possible('allo', {'a': 1, 'l': 1, 'o': 1})")
    expect(check).not_to_contain_text("Traceback")

    hints = notebook.run('indice("mot_possible")')
    first, second = hints.get_by_text("Calculez d’abord"), hints.get_by_text("de deux façons")
    expect(first).to_be_hidden()
    hints.get_by_text("Indice 1 sur 3").click()
    expect(first).to_be_visible()
    expect(second).to_be_hidden()

    rack = notebook.run("jouer(")
    expect(rack).to_contain_text("votre réponse à l’exercice mot_possible")
    right = "def mot_possible(m, s):\n    return all(m.count(c) <= s.get(c, 0) for c in m)"
    notebook.type("mot_possible", right)
    notebook.run("mot_possible")
    rack.get_by_label("Lettres").fill("NOHTYPÉ")
    expect(rack).to_contain_text("Votre solveur joue PYTHON, pour 20 points")
    rack.get_by_label("Votre mot").fill("type")
    expect(rack).to_contain_text("Vous jouez TYPE, pour 15 points")
    rack.get_by_label("Montrer la solution").uncheck()
    expect(rack).not_to_contain_text("Votre solveur")
    rack.get_by_role("button", name="Nouveau tirage").click()
    expect(rack.get_by_label("Lettres")).not_to_have_value("NOHTYPÉ")
