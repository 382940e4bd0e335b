"""A pupil plays hangman with TP4's widget, in JupyterLab."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


@pytest.mark.slow
def test_a_secret_word_is_guessed_on_the_keyboard(open_tp):
    notebook = open_tp("tp4_pendu")
    game = notebook.run("try:", "masquer", "lettres_ratees", "etat_partie", "jouer()")
    game.get_by_placeholder("mot secret").fill("Élève")
    game.get_by_role("button", name="Nouvelle partie").click()
    expect(game.get_by_placeholder("mot secret")).to_be_empty()

    for letter in "ez":
        key = game.get_by_role("button", name=letter, exact=True)
        key.click()
        expect(key).to_be_disabled()
    expect(game.get_by_alt_text("e _ e _ e")).to_be_visible()
    expect(game.get_by_alt_text("1 erreur sur 6")).to_be_visible()
    for letter in "lv":
        game.get_by_role("button", name=letter, exact=True).click()
    expect(game).to_contain_text("Victoire")
