"""One browser and one JupyterLab for all the browser tests."""

import os
import shutil
from pathlib import Path

import pytest

from tests.browser.lab import Notebook, running_lab
from tests.support import blank_copy, filled_copy, save

_COMMANDS = ["chromium", "chromium-browser", "google-chrome", "microsoft-edge", "chrome", "msedge"]
_USUAL_PLACES = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
]


@pytest.fixture(scope="session")
def chromium_path():
    candidates = [*map(shutil.which, _COMMANDS), *map(os.path.expandvars, _USUAL_PLACES)]
    found = [path for path in candidates if path and Path(path).is_file()]
    if not found:
        pytest.skip("no Chromium, Chrome or Edge is installed")
    return found[0]


# Not for the whole session: Playwright's event loop would break later tests that run a kernel.
@pytest.fixture(scope="module")
def browser(chromium_path):
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    api.expect.set_options(timeout=60_000)
    with api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1200, "height": 900})
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="session")
def lab(chromium_path, tmp_path_factory):
    """The real `dicos lab`, started in an empty folder; the statements are in `lab.root`."""
    with running_lab(tmp_path_factory.mktemp("lab"), "lab") as server:
        yield server


@pytest.fixture
def open_tp(lab, page):
    """`open_tp(tp)` opens a filled copy; `filled=False` a blank one; `name=code` sets an answer."""

    def open_copy(tp, filled=True, **answers):
        copy = filled_copy(tp, **answers) if filled else blank_copy(tp)
        save(copy, lab.root / tp / f"{tp}.ipynb")
        return Notebook(page, lab, f"{tp}/{tp}.ipynb")

    yield open_copy
    page.close()
    lab.stop_kernels()
