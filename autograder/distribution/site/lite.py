"""Runs JupyterLite's builder, keeping only its notebook page and its kernel.

Our scripts open and keep the copy. Jupyter's own files live in memory, so that none of its ways to
rename, restore or overwrite them can lose a pupil's work or show it to the next one.
"""

import os
import subprocess
import sys
from pathlib import Path

from jupyter_core.paths import jupyter_path

from autograder.distribution.site.retouching import retouch
from autograder.tp.errors import UserError
from autograder.tp.storage import write_json

# Named one by one: the environment also holds nbgrader's, which needs a server.
_EXTENSIONS = ("@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager")
# The bar saves and restarts; the kernel cannot be interrupted, and there is no other.
_UNWANTED_BUTTONS = (
    "save",
    "interrupt",
    "restart",
    "restart-and-run",
    "kernelName",
    "executionProgress",
)
_SETTINGS = {
    "@jupyterlab/translation-extension:plugin": {"locale": "fr_FR"},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
    "@jupyterlab/notebook-extension:tracker": {
        # Diagnoses cite line numbers.
        "codeCellConfig": {"lineNumbers": True},
        "windowingMode": "none",
    },
    # Our bar takes the place of the title row.
    "@jupyter-notebook/application-extension:top": {"visible": "no"},
    "@jupyterlab/notebook-extension:panel": {
        "toolbar": [{"name": name, "disabled": True} for name in _UNWANTED_BUTTONS]
    },
}
_UNWANTED_PLUGINS = [
    # It would fold a long verdict or a game into a small scrolling box.
    "@jupyter-notebook/notebook-extension:scroll-output",
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyter-notebook/notebook-extension:trusted",
    "@jupyter-notebook/notebook-extension:tab-icon",
    "@jupyter-notebook/application-extension:dirty",
    "@jupyter-notebook/application-extension:opener",
    "@jupyter-notebook/application-extension:tab-title",
    "@jupyter-notebook/console-extension:scratchpad-console",
    "@jupyterlab/application-extension:context-menu",
    "@jupyterlab/apputils-extension:palette",
    "@jupyterlab/apputils-extension:palette-restorer",
    "@jupyterlite/application-extension:opener",
    "@jupyterlite/application-extension:share-file",
    "@jupyterlite/apputils-extension:kernel-status",
    # Plain HTTP has none, and one way of working is enough.
    "@jupyterlite/application-extension:service-worker-manager",
]
_STORES = ("contents", "settings", "workspaces")


def build_lite(project: Path, output: Path, packages: list[str]) -> None:
    """`project` already holds Pyodide in `static/pyodide/`."""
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

    retouch(output)


def _configure(project: Path, output: Path, packages: list[str]) -> None:
    build = {
        "apps": ["notebooks"],
        "output_dir": str(output),
        "federated_extensions": [str(_installed(name)) for name in _EXTENSIONS],
        "ignore_sys_prefix": ["federated_extensions"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": packages}}
    page = {
        "appName": "Dicos",
        "appUrl": "./notebooks",
        "disabledExtensions": _UNWANTED_PLUGINS,
        "enableMemoryStorage": True,
        **{f"{kind}StorageDrivers": ["memoryStorageDriver"] for kind in _STORES},
        "exposeAppInBrowser": True,
        "faviconUrl": "./notebooks/favicon.ico",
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
