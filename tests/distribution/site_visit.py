"""Serves a folder as a plain web server does, and drives a notebook of the site."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.browser.lab import Notebook

STARTUP_MS = 300_000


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


class SiteNotebook(Notebook):
    """The notebook that `page` is opening; `copy` is its JSON."""

    def __init__(self, page, copy):
        self.page = page
        self._cells = copy["cells"]
        self._panel = page.locator(".jp-NotebookPanel")
        self.bar = page.locator("#dicos-bar")
        self.bar.locator("button:enabled").first.wait_for()

    def wait_for_python(self):
        self.bar.get_by_text("Python est prêt").wait_for(timeout=STARTUP_MS)

    def wait_until_saved(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")

    def press(self, label):
        self.bar.get_by_role("button", name=label).click()

    def wait_for_restart(self):
        self.bar.get_by_text("Python démarre").wait_for()
        self.wait_for_python()

    def download(self, folder):
        with self.page.expect_download() as started:
            self.press("Télécharger ma copie")
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def resume(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Reprendre une copie")
        chooser.value.set_files(path)

    def run_all(self):
        """Goes on past errors, unlike the menu's command."""
        self.page.evaluate(
            """async (patience) => {
              const notebook = jupyterapp.shell.currentWidget.content;
              for (const [index, cell] of notebook.widgets.entries()) {
                if (cell.model.type !== "code") continue;
                notebook.activeCellIndex = index;
                const stuck = new Error(`Never ended: ${cell.model.sharedModel.source}`);
                await new Promise((resolve, reject) => {
                  jupyterapp.commands.execute("notebook:run-cell").then(resolve, reject);
                  setTimeout(reject, patience, stuck);
                });
              }
            }""",
            STARTUP_MS,
        )
