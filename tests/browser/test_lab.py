"""`dicos lab`, as a pupil meets it."""

import sys

import pytest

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


def test_french_menus_validate_and_no_trace_outside(lab, page, open_tp):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_tp("tp2_scrabble", mot_piege='mot_piege = "train"')
    menus = page.locator("#jp-MainMenu")
    expect(menus).to_contain_text("Fichier")
    expect(menus).not_to_contain_text("Nbgrader")

    page.get_by_role("button", name="Validate").click()
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text('verifier("mot_piege")')
    expect(dialog.get_by_text("La vérification n’est pas encore réussie")).to_have_count(1)

    assert {url for url in requests if url.startswith("http") and lab.origin not in url} == set()
    # These two would make the server itself call out.
    assert [url for url in requests if "/api/news" in url or "/api/update" in url] == []
    assert not (lab.home / "jupyter").exists()
