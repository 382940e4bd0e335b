"""A pupil replays the greedy player, then tries a solver, in JupyterLab."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


@pytest.mark.slow
def test_the_replay_then_the_solver(open_tp):
    notebook = open_tp("tp5_solveur")
    notebook.run("try:", "ALPHABET", "compatible", "filtrer", "choisir_lettre", "partie_gloutonne")

    replay = notebook.run("rejouer(")
    expect(replay).to_contain_text("774")
    replay.get_by_label("Mot caché").fill("Été")
    replay.get_by_label("Mot caché").press("Enter")
    expect(replay).not_to_contain_text("774")
    replay.get_by_role("button", name="Coup suivant").click()
    expect(replay).to_contain_text("a (29 sur 107)")

    expect(notebook.run("solveur", "voir_dialogue(")).to_contain_text("1 mot trouvé sur 2")
    expect(notebook.run("mesurer(solveur,")).to_contain_text("47 mots trouvés sur 256")
