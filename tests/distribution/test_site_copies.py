"""The static site neither loses a pupil's work nor shows it to another. Python is not started."""

import json
from urllib.parse import urlsplit

import pytest

from tests.desk.support import until
from tests.distribution.site_fixtures import *  # noqa: F403
from tests.distribution.site_visit import (
    OUR_HOSTS_ONLY,
    SiteNotebook,
    answer,
    computer,
    give_name,
    home,
    open_from_home,
)
from tests.support import blank_copy, filled_copy, save

pytestmark = pytest.mark.platform
expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

TP = "tp2_scrabble"
HERS = "# le travail de Léa"


@pytest.fixture
def shared(browser):
    with computer(browser) as context:
        yield context


@pytest.fixture
def lea(shared, port):
    page = open_from_home(shared.new_page(), home(port), TP)
    give_name(page, secret="zèbre")
    notebook = SiteNotebook(page, blank_copy(TP))
    notebook.type("score_mot", HERS)
    notebook.wait_until_saved()
    return notebook


def signed(notebook, name):
    text = json.dumps(notebook).replace('nom = \\"\\"', f'nom = \\"{name}\\"')
    assert name in text
    return json.loads(text)


def try_to_undo(notebook):
    notebook.cell("signature").locator(".jp-InputPrompt").first.click()
    for key in "Escape", *"zzxddm", "Control+z", "Control+Shift+S", "Alt+w":
        notebook.page.keyboard.press(key)
    notebook.press("Annuler l’action sur les cellules")


def test_the_next_pupil_sees_nothing_and_the_first_loses_nothing(lea, port):
    page = lea.page
    page.reload()
    assert HERS in lea.text

    open_from_home(page, home(port), TP)
    give_name(page)
    expect(lea.dialog).to_contain_text("pas le bon mot secret")
    assert HERS not in page.content()
    answer(page, "Corriger ma saisie")
    give_name(page, "Martin", "Hugo")
    answer(page, "Commencer une nouvelle copie")
    try_to_undo(lea)
    assert "MARTIN Hugo" in lea.text and HERS not in lea.text
    lea.press("Versions précédentes")
    expect(lea.dialog).to_contain_text("Il n’y en a pas")
    answer(page, "Fermer")

    lea.press("Repartir de zéro")
    answer(page, "Je suis un autre élève")
    give_name(page, " lea", "DUPONT ", "zèbre")
    assert HERS in lea.text

    lea.press("Effacer ma copie")
    answer(page, "Effacer ma copie")
    give_name(page, secret="zèbre")
    expect(lea.dialog).to_contain_text("Aucune copie au nom de DUPONT Léa")


def test_no_key_undoes_a_replacement_and_what_it_replaced_is_kept(lea, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    other_tp = save(blank_copy("tp4_pendu"), tmp_path / "pendu.ipynb")
    for path, warning in (tmp_path / "photo.jpg", "pas un notebook"), (other_tp, "Attention"):
        lea.choose(path)
        expect(lea.dialog).to_contain_text(warning)
        lea.page.keyboard.press("Escape")

    lea.resume(save(signed(blank_copy(TP), "DUPONT Lea"), tmp_path / "copie.ipynb"))
    expect(lea.cell("score_mot")).not_to_contain_text(HERS)
    before = lea.text
    try_to_undo(lea)
    assert lea.text == before

    lea.press("Versions précédentes")
    answer(lea.page, "Rétablir")
    expect(lea.cell("score_mot")).to_contain_text(HERS)
    lea.press("Repartir de zéro")
    answer(lea.page, "la recommencer")
    expect(lea.cell("score_mot")).to_contain_text("def score_mot")
    assert lea.download(tmp_path).name == "DUPONT_Léa_tp2_scrabble.ipynb.json"

    # Another pupil's file opens as that pupil's copy, far from Léa's versions.
    lea.resume(save(signed(blank_copy(TP), "MARTIN Hugo"), tmp_path / "hugo.ipynb"))
    expect(lea.bar).to_contain_text("MARTIN Hugo")
    lea.press("Versions précédentes")
    expect(lea.dialog).to_contain_text("Il n’y en a pas")


def test_an_older_tab_cannot_overwrite_the_newer(lea, shared, port):
    page = open_from_home(shared.new_page(), home(port), TP)
    give_name(page, secret="zèbre")
    newer = SiteNotebook(page, blank_copy(TP))
    newer.type("signature", "# dans le second onglet")
    newer.wait_until_saved()

    lea.page.bring_to_front()
    lea.page.keyboard.type("x = 1\n")
    lea.page.keyboard.press("Escape")
    expect(lea.dialog).to_contain_text("ouverte dans un autre onglet")
    with lea.page.expect_navigation():
        answer(lea.page, "Continuer ici")
    assert HERS in lea.text and "dans le second onglet" in lea.text


def test_a_copy_renamed_on_a_site_of_release_1_0_opens_even_on_a_phone(browser, port):
    with computer(browser, viewport={"width": 360, "height": 640}) as phone:
        page = phone.new_page()
        page.goto(home(port))
        old = filled_copy(TP, identite='nom = "DUPONT Léa"', score_mot=HERS)
        page.evaluate(
            """([name, entry]) => new Promise((resolve) => {
              const request = indexedDB.open(name, 2);
              request.onupgradeneeded = () =>
                request.result.createObjectStore("files").put(entry, entry.path);
              request.onsuccess = () => resolve(request.result.close());
            })""",
            [
                f"JupyterLite Storage - {urlsplit(home(port)).path}jupyter/",
                {"path": f"{TP}/Léa.ipynb", "format": "json", "content": old},
            ],
        )
        page.goto(f"{home(port)}jupyter/notebooks/index.html?path={TP}/Léa.ipynb")
        give_name(page)
        notebook = SiteNotebook(page, blank_copy(TP))
        assert HERS in notebook.text
        notebook.wait_until_saved()
        assert notebook.bar.bounding_box()["height"] < 640 / 8
        expect(page.get_by_role("menubar")).to_be_hidden()


def test_downloads_pass_on_plain_http(chromium_path, port, tmp_path, browser):
    """Playwright's own handling of downloads skips Chromium's check, so it is set aside."""
    saved, settings = tmp_path / "downloads", tmp_path / "profile" / "Default" / "Preferences"
    save({"download": {"default_directory": str(saved)}}, settings)
    profile = browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=chromium_path, args=OUR_HOSTS_ONLY
    )
    with profile:
        profile.add_init_script("window.Worker = class extends EventTarget { postMessage() {} }")
        page = open_from_home(profile.new_page(), home(port), TP)
        assert page.evaluate("isSecureContext") is False
        profile.new_cdp_session(page).send("Browser.setDownloadBehavior", {"behavior": "default"})
        give_name(page)
        notebook = SiteNotebook(page, blank_copy(TP))
        notebook.press("Télécharger ma copie")
        until(lambda: any(saved.glob("*.ipynb.json")), 20)
        notebook.press("Fichiers du TP")
        page.locator("dialog .row", has_text="tp2_exercices.py").get_by_role("button").click()
        until((saved / "tp2_exercices.py.txt").is_file, 20)
        # The check is on: a program under its own name is held back.
        page.evaluate(
            """Object.assign(document.createElement("a"),
                 { download: "a.py", href: URL.createObjectURL(new Blob(["1"])) }).click()"""
        )
        until(lambda: any(saved.glob("Unconfirmed*")), 20)
