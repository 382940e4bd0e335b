"""The site in Chromium: built by the real command, served under a sub-path by a plain server."""

import json
import subprocess
import sys
from urllib.parse import quote

import pytest

from tests.browser.conftest import chromium_path  # noqa: F401
from tests.distribution.site_visit import STARTUP_MS, SiteNotebook, serving
from tests.support import assignment, blank_copy, every_tp, filled_copy, save, solutions

pytestmark = pytest.mark.platform
api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = api.expect

SUB_PATH = "lycée Curie/nsi"
# Both are our own server. Browsers give a service worker to the first, and none to the second.
TRUSTED, PLAIN_HTTP = "127.0.0.1", "lycee.test"
TP2 = "tp2_scrabble"
WRONG = "def mot_possible(mot, sig_lettres):\n    return all(c in sig_lettres for c in mot)"


def dicos(folder, *arguments):
    command = [sys.executable, "-X", "utf8", "-m", "autograder", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    dicos(root, "distribuer", "--format", "site", "--vers", SUB_PATH)
    with serving(root) as port:
        yield port


@pytest.fixture(scope="module")
def browser(chromium_path):  # noqa: F811
    expect.set_options(timeout=STARTUP_MS)
    hosts = f"--host-resolver-rules=MAP {PLAIN_HTTP} {TRUSTED}, MAP * ~NOTFOUND, EXCLUDE {TRUSTED}"
    with api.sync_playwright() as playwright:
        options = [hosts, "--no-proxy-server"]
        with playwright.chromium.launch(executable_path=chromium_path, args=options) as chromium:
            yield chromium


@pytest.fixture
def visit(browser, port):
    """`visit(tp)` opens it from the home page. No request may go to another host."""
    context = browser.new_context(viewport={"width": 1200, "height": 900})
    context.set_default_timeout(STARTUP_MS)
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    homes = {host: f"http://{host}:{port}/{quote(SUB_PATH)}/" for host in (TRUSTED, PLAIN_HTTP)}

    def open_tp(tp, host=TRUSTED):
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(homes[host])
        page.locator(f"a[href$='/{tp}.ipynb']").click()
        return SiteNotebook(page, blank_copy(tp))

    yield open_tp
    context.close()
    # Proves that the kernel's own requests are seen too.
    assert any("ipywidgets" in url for url in requests)
    ours = (*(f"http://{host}:{port}/" for host in homes), "blob:", "data:")
    assert [url for url in requests if not url.startswith(ours)] == []


def test_from_the_home_page_to_a_mark(visit, tmp_path):
    notebook, right = visit(TP2), solutions(TP2)
    notebook.wait_for_python()
    expect(notebook.page.get_by_role("menuitem", name="Exécution")).to_be_visible()
    expect(notebook.bar.get_by_role("alert")).to_be_hidden()

    notebook.type("identite", 'nom = "DUPONT Léa"')
    notebook.run("try:", "# Les points")
    answered = ["score_mot", "signature", "meilleur_mot"]
    for name in answered:
        notebook.type(name, right[name])
    notebook.type("mot_possible", WRONG)
    check = notebook.run(*answered, "mot_possible", "mot_possible_test")
    expect(check).to_contain_text("mais pas qu’il y en a assez")
    expect(check).not_to_contain_text("Traceback")

    notebook.type("mot_possible", right["mot_possible"])
    rack = notebook.run("mot_possible", "jouer(")
    rack.get_by_label("Lettres").fill("NOHTYPÉ")
    expect(rack).to_contain_text("Votre solveur joue PYTHON, pour 20 points")
    notebook.page.screenshot(path=tmp_path / "widget.png")

    notebook.wait_until_saved()
    notebook.page.reload()
    expect(notebook.cell("identite")).to_contain_text("DUPONT Léa")
    copy = notebook.download(tmp_path)
    assert copy.name == "DUPONT_Léa_tp2_scrabble.ipynb"
    [pupil] = json.loads(dicos(tmp_path, "corriger", TP2, copy, "--classe", "1G", "--json"))[
        "eleves"
    ]
    assert pupil["nom"] == "DUPONT Léa"
    passed = {name for name, result in pupil["exercices"].items() if result["etat"] == "juste"}
    assert passed == {*answered, "mot_possible"}


def test_the_keyboard_a_forced_reload_and_starting_again(visit, tmp_path):
    notebook = visit(TP2)
    # Ctrl + F5, which bypasses the service worker.
    notebook.wait_until_saved()
    with notebook.page.expect_navigation():
        devtools = notebook.page.context.new_cdp_session(notebook.page)
        devtools.send("Page.reload", {"ignoreCache": True})
    notebook.wait_for_python()

    notebook.type("score_mot", "print(input().upper())")
    notebook.page.keyboard.press("Shift+Enter")
    notebook.output("score_mot").locator("input").fill("zébu")
    notebook.page.keyboard.press("Enter")
    expect(notebook.output("score_mot")).to_contain_text("ZÉBU")

    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    other_tp = save(blank_copy("tp4_pendu"), tmp_path / "pendu.ipynb")
    for path, warning in (tmp_path / "photo.jpg", "pas un notebook"), (other_tp, "Attention"):
        with notebook.page.expect_event("dialog") as shown:
            notebook.resume(path)
        assert warning in shown.value.message
    notebook.press("Repartir de zéro")
    expect(notebook.cell("score_mot")).to_contain_text("def score_mot")
    with notebook.page.expect_event("dialog") as shown:
        notebook.download(tmp_path)
    assert "Votre nom manque" in shown.value.message


def test_plain_http_works_says_what_it_lacks_and_survives_an_endless_loop(visit, tmp_path):
    notebook = visit(TP2, PLAIN_HTTP)
    notebook.wait_for_python()
    expect(notebook.bar.get_by_role("alert")).to_contain_text("n’est pas en https")
    notebook.page.screenshot(path=tmp_path / "plain.png")
    notebook.type("signature", "while True: pass")
    notebook.page.keyboard.press("Shift+Enter")
    expect(notebook.cell("signature")).to_contain_text("[*]")
    notebook.press("Relancer Python")
    notebook.wait_for_restart()

    for name in "score_mot", "signature", "mot_possible", "meilleur_mot":
        notebook.type(name, solutions(TP2)[name])
        notebook.run(name)
    rack = notebook.run("try:", "# Les points", "jouer(")
    rack.get_by_label("Lettres").fill("NOHTYPÉ")
    expect(rack).to_contain_text("Votre solveur joue PYTHON")
    notebook.type("score_mot", "input()")
    expect(notebook.run("score_mot")).to_contain_text("ne peut pas lire le clavier")
    # The bar, taller with its warning, must not cover the menus.
    notebook.page.get_by_role("menuitem", name="Fichier").click(trial=True)


@every_tp
def test_a_filled_copy_is_resumed_and_runs(visit, tmp_path, tp):
    notebook = visit(tp)
    notebook.resume(save(filled_copy(tp), tmp_path / "copie.ipynb"))
    notebook.wait_for_restart()
    notebook.run_all()
    cells = json.loads(notebook.download(tmp_path).read_bytes())["cells"]
    for cell, source in zip(cells, assignment(tp).statement, strict=True):
        if source.kind == "code":
            errors = [output for output in cell["outputs"] if output["output_type"] == "error"]
            assert cell["execution_count"], source.text
            assert bool(errors) == ("raises-exception" in source.tags), (source.text, errors)
            assert cell["outputs"] or source.role != "test"
