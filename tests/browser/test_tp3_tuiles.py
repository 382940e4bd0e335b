"""A pupil lays words with TP3's widget, in JupyterLab."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


@pytest.mark.slow
def test_a_typed_word_becomes_tiles_and_leaves_the_bag(open_tp):
    notebook = open_tp("tp3_tuiles")
    notebook.run("try:", "def signature", "jokers_necessaires", "score_limite")
    activity = notebook.run('poser_un_mot("JAZZ"')
    expect(activity).to_contain_text("JAZZ vaut 19 points")
    expect(activity).to_contain_text("quand sac_restant sera juste")

    notebook.run("sac_restant")
    activity.get_by_label("Mot", exact=True).fill("kayak")
    expect(activity.get_by_alt_text("K (0, joker)")).to_be_visible()
    expect(activity.get_by_alt_text("Y×1 Z×1 joker×1")).to_be_visible()
    activity.get_by_label("Jeu", exact=True).select_option(label="français")
    expect(activity).to_contain_text("KAYAK vaut 22 points")
    activity.get_by_label("Mot", exact=True).fill("pizzazz")
    expect(activity).to_contain_text("PIZZAZZ ne peut pas être posé")
