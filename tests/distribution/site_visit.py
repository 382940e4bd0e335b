"""Serves a folder as a plain web server does, and drives a notebook of the site."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest

from tests.browser.lab import Notebook

SUB_PATH = "lycée Curie/nsi"
STARTUP_MS, PATIENCE_MS = 300_000, 60_000
# Both are our own server. Browsers take the first for secure, and the second for a school's.
TRUSTED, PLAIN_HTTP = "127.0.0.1", "lycee.test"
OUR_HOSTS_ONLY = [
    f"--host-resolver-rules=MAP {PLAIN_HTTP} {TRUSTED}, MAP * ~NOTFOUND, EXCLUDE {TRUSTED}",
    "--no-proxy-server",
]


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextlib.contextmanager
def serving(folder):
    """Yields the port."""
    with _Server(("127.0.0.1", 0), functools.partial(_Files, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


@contextlib.contextmanager
def chromium_on(path):
    """A browser that knows no host but ours."""
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    api.expect.set_options(timeout=PATIENCE_MS)
    with (
        api.sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=OUR_HOSTS_ONLY) as ours,
    ):
        yield ours


def computer(browser, python=False, **options):
    """A browser profile. Python is what costs, so it is left loading for ever unless asked for."""
    context = browser.new_context(**{"viewport": {"width": 1200, "height": 900}} | options)
    context.set_default_timeout(PATIENCE_MS)
    if not python:
        context.add_init_script("window.Worker = class extends EventTarget { postMessage() {} }")
    return context


def answer(page, label):
    page.locator("dialog").get_by_role("button", name=label).click()


class SiteNotebook(Notebook):
    """The notebook that `page` is opening; `copy` is its JSON."""

    def __init__(self, page, copy):
        self.page = page
        self._cells = copy["cells"]
        self._panel = page.locator(".jp-NotebookPanel")
        self.bar = page.locator("#dicos-bar")
        self.dialog = page.locator("dialog")
        self.bar.wait_for()

    @property
    def text(self):
        """All that the notebook holds, on screen or not."""
        self.bar.wait_for()
        return self.page.evaluate("jupyterapp.shell.currentWidget.model.toString()")

    def wait_for_python(self):
        self.bar.get_by_text("Python est prêt").wait_for(timeout=STARTUP_MS)

    def wait_until_saved(self, where="dans ce navigateur"):
        self.bar.get_by_text(f"Enregistré {where}").wait_for()

    def press(self, label):
        button = self.bar.get_by_role("button", name=label)
        if not button.count():
            self.bar.get_by_text("Menu", exact=True).click()
        button.click()

    def restart(self):
        self.press("Relancer Python")
        self.bar.get_by_text("Python démarre").wait_for()
        self.wait_for_python()

    def download(self, folder):
        with self.page.expect_download() as started:
            self.press("Télécharger ma copie")
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def choose(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Reprendre une copie")
        chooser.value.set_files(path)

    def resume(self, path):
        self.choose(path)
        answer(self.page, "Reprendre cette copie")

    def run_all(self):
        self.press("Exécuter toutes les cellules")
        self.page.wait_for_function(
            """jupyterapp.shell.currentWidget.content.widgets.map((cell) => cell.model)
                 .findLast((cell) => cell.type === "code" && cell.sharedModel.source.trim())
                 .executionCount""",
            timeout=STARTUP_MS,
            polling=500,
        )


def home(port, host=PLAIN_HTTP):
    return f"http://{host}:{port}/{quote(SUB_PATH)}/"


def give_name(page, family="Dupont", first="Léa", secret=""):
    page.get_by_label("Nom", exact=True).fill(family)
    page.get_by_label("Prénom").fill(first)
    page.get_by_label("Mot secret").fill(secret)
    page.keyboard.press("Enter")


def open_from_home(page, address, tp):
    page.goto(address)
    page.locator(f"a[href$='/{tp}.ipynb']").click()
    return page
