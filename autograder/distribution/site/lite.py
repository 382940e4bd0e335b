"""Runs JupyterLite's builder with our settings, then adds the pupil's bar to its notebook page."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from jupyter_core.paths import jupyter_path

from autograder.errors import UserError
from autograder.storage import write_json, write_text

_ASSETS = Path(__file__).with_name("assets")
_APPS = ("notebooks", "tree", "edit")
# Named one by one: the environment also holds nbgrader's and Voilà's, which need a server.
_EXTENSIONS = ("@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager")
_SETTINGS = {
    "@jupyterlab/translation-extension:plugin": {"locale": "fr_FR"},
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
    "@jupyterlab/notebook-extension:tracker": {
        # Diagnoses cite line numbers.
        "codeCellConfig": {"lineNumbers": True},
        "windowingMode": "none",
    },
    # Our bar takes the place of the title row.
    "@jupyter-notebook/application-extension:top": {"visible": "no"},
    # The kernel cannot be interrupted, only restarted.
    "@jupyterlab/notebook-extension:panel": {"toolbar": [{"name": "interrupt", "disabled": True}]},
}
_UNWANTED_PLUGINS = [
    # It would fold a long verdict or a game into a small scrolling box.
    "@jupyter-notebook/notebook-extension:scroll-output",
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyter-notebook/notebook-extension:trusted",
    # The link would not carry the pupil's work.
    "@jupyterlite/application-extension:share-file",
]
_FRENCH = {
    "<html>": '<html lang="fr">',
    "Loading JupyterLite...": "Chargement…",
    "JupyterLite requires JavaScript to be enabled in your browser.": "Activez JavaScript.",
}
_BAR = (
    '<link rel="stylesheet" href="../dicos/bar.css">'
    '<script type="module" src="../dicos/bar.js"></script>'
)


def build_lite(project: Path, output: Path, packages: list[str]) -> None:
    """`project` already holds the notebooks in `files/`, and Pyodide in `static/pyodide/`."""
    _configure(project, output, packages)
    done = subprocess.run(
        [sys.executable, "-m", "jupyterlite_core", "build"],
        cwd=project,
        env={name: value for name, value in os.environ.items() if "JUPYTERLITE_" not in name}
        | {"PYTHONUTF8": "1", "JUPYTER_CONFIG_DIR": str(project)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        details = "\n".join(done.stdout.splitlines()[-15:])
        raise UserError(f"JupyterLite n’a pas pu construire le site :\n{details}")

    shutil.copytree(_ASSETS, output / "dicos", ignore=shutil.ignore_patterns("__pycache__"))
    for app in _APPS:
        page = output / app / "index.html"
        text = page.read_text(encoding="utf-8")
        for english, french in _FRENCH.items():
            text = text.replace(english, french)
        write_text(page, text.replace("</head>", f"{_BAR}</head>") if app == "notebooks" else text)


def _configure(project: Path, output: Path, packages: list[str]) -> None:
    build = {
        "apps": _APPS,
        "output_dir": str(output),
        "federated_extensions": [str(_installed(name)) for name in _EXTENSIONS],
        "ignore_sys_prefix": ["federated_extensions"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": packages}}
    page = {
        "appName": "Dicos",
        "appUrl": "./tree",
        "disabledExtensions": _UNWANTED_PLUGINS,
        "exposeAppInBrowser": True,
        "faviconUrl": "./tree/favicon.ico",
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    write_json(project / "jupyter_lite_config.json", {"LiteBuildConfig": build})
    write_json(project / "overrides.json", _SETTINGS)
    write_json(
        project / "jupyter-lite.json",
        {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
    )


def _installed(extension: str) -> Path:
    folders = [Path(sys.prefix, "share", "jupyter", "labextensions")]
    for folder in [*folders, *map(Path, jupyter_path("labextensions"))]:
        if (folder / extension).is_dir():
            return folder / extension
    raise UserError(f"L’extension « {extension} » est introuvable : réinstallez Dicos.")
