"""`dicos lab`, as a pupil meets it."""

import sys

import pytest

from tests.browser.lab import Notebook
from tests.support import TP_NAMES

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


def test_only_statements_are_served(lab):
    assert {entry["name"] for entry in lab.api("contents")["content"]} == set(TP_NAMES)
    for path in lab.root.rglob("*.ipynb"):
        assert b"BEGIN SOLUTION" not in path.read_bytes()
    assert not list(lab.root.rglob("prof"))


def test_the_only_kernel_is_this_python(lab):
    kernels = lab.api("kernelspecs")["kernelspecs"]
    assert [kernel["spec"]["argv"][0] for kernel in kernels.values()] == [sys.executable]


def test_french_menus_no_validate_and_no_trace_outside(lab, page, open_tp):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_tp("tp2_scrabble")
    menus = page.locator("#jp-MainMenu")
    expect(menus).to_contain_text("Fichier")
    expect(menus).not_to_contain_text("Nbgrader")
    expect(page.get_by_role("button", name="Validate")).to_have_count(0)

    assert {url for url in requests if url.startswith("http") and lab.origin not in url} == set()
    # These two would make the server itself call out.
    assert [url for url in requests if "/api/news" in url or "/api/update" in url] == []
    assert not (lab.home / "jupyter").exists()


@pytest.mark.slow
def test_run_all_reaches_the_summary_and_a_reopened_activity_speaks_french(lab, page, open_tp):
    notebook = open_tp("tp2_scrabble", signature="def signature(mot):\n    pass")
    page.locator("#jp-MainMenu").get_by_text("Exécution").click()
    page.get_by_text("Exécuter toutes les cellules", exact=True).click()
    expect(notebook.output("bilan()")).to_contain_text("Votre nom manque")
    expect(notebook.output("voir_le_score").locator("input")).to_have_value("kiwi")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and ".ipynb" in response.url
    ):
        page.keyboard.press("ControlOrMeta+s")
    lab.stop_kernels()

    reopened = Notebook(page, lab, "tp2_scrabble/tp2_scrabble.ipynb")
    expect(reopened.output("voir_le_score")).to_contain_text("exécutez cette cellule pour lancer")
