"""Runs JupyterLite's builder, keeping only its notebook page and its kernel.

Our scripts open and keep the copy. Jupyter's own files live in memory, so that none of its ways to
rename, restore or overwrite them can lose a pupil's work or show it to the next one.
"""

import os
import sys
import tempfile
from pathlib import Path

from jupyter_core.paths import jupyter_path

from autograder.distribution.site.retouching import retouch
from autograder.distribution.site.runtime import run_module, write_runtime
from autograder.distribution.statement import files_under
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


def build() -> dict[str, bytes]:
    """By path."""
    with tempfile.TemporaryDirectory(prefix="dicos-", ignore_cleanup_errors=True) as scratch:
        project, output = Path(scratch, "project"), Path(scratch, "site")
        _configure(project, output, write_runtime(project / "static" / "pyodide"))
        environment = {
            name: text for name, text in os.environ.items() if "JUPYTERLITE_" not in name
        }
        environment |= {"PYTHONUTF8": "1", "JUPYTER_CONFIG_DIR": str(project)}
        failure = "JupyterLite n’a pas pu construire le site"
        run_module(["jupyterlite_core", "build"], failure, cwd=project, env=environment)
        retouch(output)
        return files_under(output)


def _configure(project: Path, output: Path, packages: list[str]) -> None:
    options = {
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
    write_json(project / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    write_json(project / "overrides.json", _SETTINGS)
    site = {"jupyter-lite-schema-version": 0, "jupyter-config-data": page}
    write_json(project / "jupyter-lite.json", site)


def _installed(extension: str) -> Path:
    folders = [Path(sys.prefix, "share", "jupyter", "labextensions")]
    for folder in [*folders, *map(Path, jupyter_path("labextensions"))]:
        if (folder / extension).is_dir():
            return folder / extension
    raise UserError(f"L’extension « {extension} » est introuvable : réinstallez Dicos.")
