"""TP1's live directory, in JupyterLab."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


@pytest.mark.slow
def test_the_live_directory_runs_the_pupils_functions(open_tp):
    notebook = open_tp("tp1_annuaire")
    answers = ["numero_de", "ajouter_contact", "proprietaire", "inverser"]
    activity = notebook.run("try:", "annuaire = {", *answers, "annuaire_en_direct(")
    expect(activity).to_contain_text("renvoie 'Chloé'")
    activity.get_by_label("Nom", exact=True).fill("Zoé")
    activity.get_by_label("Numéro").fill("0639981234")
    expect(activity).to_contain_text("renvoie 'Alice'")
    activity.get_by_role("button", name="Ajouter le contact").click()
    expect(activity).to_contain_text("a modifié l’annuaire")
    activity.get_by_label("Annuaire inversé").check()
    expect(activity.get_by_alt_text("'06 39 98 12 34' → 'Zoé'")).to_be_visible()
