"""Python on the static site, in Chromium, over plain HTTP and so without a service worker."""

import json

import pytest

from autograder.cli import main
from tests.distribution.site_fixtures import *  # noqa: F403
from tests.distribution.site_visit import (
    PLAIN_HTTP,
    TRUSTED,
    SiteNotebook,
    answer,
    computer,
    give_name,
    home,
    open_from_home,
)
from tests.support import TP_NAMES, blank_copy, filled_copy, grade_id, save, solutions

pytestmark = pytest.mark.platform
expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

TP2, TP4 = "tp2_scrabble", "tp4_pendu"
NAME = 'nom = "DUPONT Léa"'
WRONG = "def mot_possible(mot, sig_lettres):\n    return all(c in sig_lettres for c in mot)"


@pytest.fixture
def visit(browser, port):
    """`visit(tp)` opens it from the home page. No request may go to another host."""
    requests = []

    def open_tp(tp, host=PLAIN_HTTP):
        page = open_from_home(context.new_page(), home(port, host), tp)
        give_name(page)
        return SiteNotebook(page, blank_copy(tp))

    with computer(browser, python=True) as context:
        context.on("request", lambda request: requests.append(request.url))
        yield open_tp
        assert context.service_workers == []
    # Proves that the kernel's own requests are seen too.
    assert any("ipywidgets" in url for url in requests)
    ours = (f"http://{PLAIN_HTTP}:{port}/", f"http://{TRUSTED}:{port}/", "blob:", "data:")
    assert [url for url in requests if not url.startswith(ours)] == []


def test_from_the_home_page_to_a_mark(visit, tmp_path, capsys):
    notebook, right = visit(TP2, TRUSTED), solutions(TP2)
    notebook.wait_for_python()
    notebook.run_all()
    expect(notebook.output("bilan(")).to_contain_text("0 exercice réussi")

    answered = ["score_mot", "signature", "meilleur_mot"]
    for name in answered:
        notebook.type(name, right[name])
    notebook.type("mot_possible", WRONG)
    check = notebook.run(*answered, "mot_possible", "mot_possible_test")
    expect(check).to_contain_text("mais pas qu’il y en a assez")
    expect(check).not_to_contain_text("Traceback")
    expect(check).to_contain_text("pas encore réussie")

    notebook.type("mot_possible", right["mot_possible"])
    rack = notebook.run("mot_possible", "jouer(")
    rack.get_by_label("Lettres").fill("NOHTYPÉ")
    expect(rack).to_contain_text("Votre solveur joue PYTHON, pour 20 points")

    notebook.wait_until_saved()
    notebook.page.reload()
    expect(rack).to_contain_text("exécutez cette cellule pour lancer l’activité")
    expect(notebook.page.get_by_text("Loading widget")).to_have_count(0)
    copy = notebook.download(tmp_path)
    notebook.page.close()
    capsys.readouterr()
    assert main(["corriger", TP2, str(copy), "--classe", str(tmp_path / "1G"), "--json"]) == 0
    [pupil] = json.loads(capsys.readouterr().out)["eleves"]
    assert pupil["nom"] == "DUPONT Léa"
    passed = {name for name, result in pupil["exercices"].items() if result["etat"] == "juste"}
    assert passed == {*answered, "mot_possible"}


def test_the_keyboard_endless_loops_and_written_files(visit):
    notebook = visit(TP4)
    keyboard = notebook.page.keyboard
    notebook.wait_for_python()
    for name in "masquer", "lettres_ratees", "etat_partie":
        notebook.type(name, solutions(TP4)[name])
        notebook.run(name)
    notebook.run("try:")
    notebook.type("masquer", 'jouer("zebu")')
    game = notebook.run("masquer")
    game.get_by_role("button", name="u", exact=True).click()
    keyboard.type("xZb")
    keyboard.press("e")
    expect(game).to_contain_text("Victoire")

    notebook.type("masquer", 'open("a.txt", "w").write("gardé")\nprint(input("Mot ? ").upper())')
    keyboard.press("Shift+Enter")
    expect(notebook.bar).to_contain_text("Python attend votre réponse")
    game.locator("input").fill("un zébu à bosse")
    keyboard.press("Enter")
    expect(game).to_contain_text("UN ZÉBU À BOSSE")

    notebook.type("masquer", "while True:\n    print('encore')")
    expect(notebook.run("masquer")).to_contain_text("affichait sans s’arrêter")
    assert len(notebook.text) < 500_000

    notebook.type("masquer", "while True: pass")
    keyboard.press("Shift+Enter")
    expect(notebook.bar).to_contain_text("Python calcule")
    notebook.restart()
    notebook.type(
        "masquer", 'print(open("a.txt").read().upper())\nimport sys; sys.stdin.readline()'
    )
    keyboard.press("Shift+Enter")
    expect(game).to_contain_text("GARDÉ")
    game.locator("input").wait_for()

    # Also a restart in the middle of an input().
    notebook.press("Repartir de zéro")
    answer(notebook.page, "la recommencer")
    expect(notebook.bar).to_contain_text("Python démarre")
    notebook.wait_for_python()
    notebook.type("masquer", 'open("a.txt")')
    expect(notebook.run("masquer")).to_contain_text("FileNotFoundError")


def runnable(tp):
    """Less its prose, which is slow to lay out; and of the long practice series, both ends."""
    copy = filled_copy(tp, identite=f"{NAME}  # reprise")
    cells = [cell for cell in copy["cells"] if cell["cell_type"] == "code" or grade_id(cell)]
    return copy | {"cells": cells[:30] + cells[-1:] if tp == "entrainement" else cells}


@pytest.mark.parametrize("tp", TP_NAMES)
def test_a_filled_copy_is_resumed_and_runs(visit, tmp_path, tp):
    notebook, copy = visit(tp), runnable(tp)
    notebook.resume(save(copy, tmp_path / "copie.ipynb"))
    expect(notebook.page.locator(".jp-Cell")).to_have_count(len(copy["cells"]))
    notebook.wait_for_python()
    notebook.run_all()
    cells = json.loads(notebook.download(tmp_path).read_bytes())["cells"]
    for cell, given in zip(cells, copy["cells"], strict=True):
        if cell["cell_type"] == "code" and (code := given["source"].strip()):
            shown = json.dumps(cell["outputs"], ensure_ascii=False)
            failed = any(output["output_type"] == "error" for output in cell["outputs"])
            assert cell["execution_count"], code
            assert failed == ("raises-exception" in given["metadata"].get("tags", ())), shown
            assert cell["outputs"] or "\nverifier(" not in code
            assert "affichage est trop long" not in shown
            # Here a failed check does not raise.
            assert "pas encore réussie" not in shown, (code, shown)
