"""Serves the desk with Voilà, which runs a notebook by itself and shows only its widgets."""

import importlib
import tempfile
import warnings
from pathlib import Path

from autograder.classroom.folder import Classroom
from autograder.desk.companions import Companions
from autograder.desk.routes import routes
from autograder.distribution.lab import Extension, launch
from autograder.tp import limits
from autograder.tp.cell import Cell
from autograder.tp.notebook import as_notebook
from autograder.tp.storage import write_json

# An upload is one websocket message, and Tornado silently hangs up past 10 MB by default.
_LARGEST_MESSAGE = limits.ARCHIVE_BYTES + 100 * limits.MEGABYTE
_SETTINGS: dict[str, dict[str, object]] = {
    "ServerApp": {
        "max_buffer_size": _LARGEST_MESSAGE,
        "tornado_settings": {
            "websocket_max_message_size": _LARGEST_MESSAGE,
            # Otherwise Voilà fetches MathJax from the web.
            "mathjax_url": None,
            "mathjax_config": None,
        },
    },
    # A restarted kernel would know nothing of the page; desk.js notices one that is gone.
    "KernelRestarter": {"restart_limit": 0},
    # Each reload leaves a kernel behind. One that works, or has its page, is never culled.
    "MappingKernelManager": {"cull_idle_timeout": 300, "cull_interval": 60},
    "VoilaConfiguration": {
        "template": "bureau",
        "extension_denylist": ["@jupyter/nbgrader", "@jupyter-notebook/lab-extension"],
    },
}


def serve(folder: Path, port: int | None, browser: bool) -> None:
    """`folder` holds the class folders, or is one of them."""
    root = folder.resolve()
    if Classroom(root).register_path.is_file():
        root = root.parent
    # Importing Voilà turns on Jupyter's deprecation warnings, which mean nothing to a teacher.
    with warnings.catch_warnings():
        importlib.import_module("voila")
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="dicos-bureau-", ignore_cleanup_errors=True) as name:
        scratch, companions = Path(name), Companions(Path(name))
        _write_notebook(scratch / "bureau.ipynb", root)
        data = Path(__file__).with_name("jupyter")
        extension = Extension(data, _SETTINGS, routes(root, Path.cwd(), companions))
        try:
            page = "voila/render/bureau.ipynb"
            launch(scratch, page, name="Le bureau", extension=extension, port=port, browser=browser)
        finally:
            companions.stop()


def _write_notebook(path: Path, root: Path) -> None:
    drafts = str(path.with_name("brouillons.json"))
    code = [
        "import os, pathlib",
        "from autograder.desk.page import Desk",
        # A teacher's own TP are in the folder where the command was typed.
        f"os.chdir({str(Path.cwd())!r})",
        f"Desk(pathlib.Path({str(root)!r}), pathlib.Path({drafts!r})).widget",
    ]
    notebook = as_notebook([Cell("code", "\n".join(code))])
    notebook["metadata"]["title"] = "Bureau du professeur"
    write_json(path, notebook)
