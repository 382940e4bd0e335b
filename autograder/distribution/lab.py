"""JupyterLab in French, on one folder, apart from the user's own Jupyter settings."""

import os
import secrets
import socket
import sys
import sysconfig
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any
from urllib.parse import quote

import platformdirs

from autograder.tp.errors import UserError
from autograder.tp.storage import write_json

_DEFAULT_SETTINGS = {
    "@jupyterlab/translation-extension:plugin": {"locale": "fr_FR"},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension:tracker": {
        # Diagnoses cite line numbers.
        "codeCellConfig": {"lineNumbers": True},
        # A TP is short enough to draw whole, which keeps scrolling steady.
        "windowingMode": "none",
    },
}
_UNWANTED_PLUGINS = [
    "@jupyterlab/apputils-extension:announcements",
    "@jupyterlab/debugger-extension",
    "@jupyterlab/extensionmanager-extension",
    "@jupyter-notebook/lab-extension",
    "@jupyterlite/pyodide-kernel-extension",
    # Classes are marked at the desk, and we do not use nbgrader's exchange.
    "@jupyter/nbgrader:assignment-list",
    "@jupyter/nbgrader:course-list",
    "@jupyter/nbgrader:formgrader",
    "@jupyter/nbgrader:menu",
    # Validate speaks English and disagrees with our marks; `bilan()` does its job.
    "@jupyter/nbgrader:validate-assignment",
]
_GRADED_CELLS_PANEL = "@jupyter/nbgrader:create-assignment"
_NBGRADER_SERVERS = ("assignment_list", "course_list", "formgrader", "validate_assignment")


def launch(root: Path, port: int | None, browser: bool, correction: Path | None = None) -> None:
    """Serves `root` to this machine until the user stops it; once in a process.

    With a `correction`, which is in `root`, it opens that one, for a teacher.
    """
    if port:
        _require_free(port)
    with tempfile.TemporaryDirectory(prefix="dicos-lab-", ignore_cleanup_errors=True) as scratch:
        _write_configuration(Path(scratch), for_a_teacher=correction is not None)
        os.environ.update(_environment(Path(scratch)))
        server = _server(root.resolve(), port)
        page = f"lab/tree/{quote(correction.as_posix())}" if correction else "lab"
        address = f"http://127.0.0.1:{server.port}/{page}?token={server.identity_provider.token}"
        server.io_loop.add_callback(announce, "JupyterLab", address, browser)
        server.start()


def _write_configuration(scratch: Path, for_a_teacher: bool) -> None:
    disabled = _UNWANTED_PLUGINS + ([] if for_a_teacher else [_GRADED_CELLS_PANEL])
    page = {"disabledExtensions": dict.fromkeys(disabled, True), "buildCheck": False}
    write_json(scratch / "labconfig" / "page_config.json", page)
    write_json(scratch / "labconfig" / "default_setting_overrides.json", _DEFAULT_SETTINGS)
    unwanted = (f"nbgrader.server_extensions.{name}" for name in _NBGRADER_SERVERS)
    server = {"jpserver_extensions": dict.fromkeys(["jupyter_lsp", "notebook", *unwanted], False)}
    write_json(scratch / "jupyter_server_config.json", {"ServerApp": server})
    command = [sys.executable, "-m", "ipykernel_launcher", "--log-level=ERROR"]
    command.append("--ext=autograder.kit.exercices.ecran")
    kernel = {
        "argv": [*command, "-f", "{connection_file}"],
        "display_name": "Python 3",
        "language": "python",
    }
    write_json(scratch / "kernels" / "python3" / "kernel.json", kernel)


def _environment(scratch: Path) -> dict[str, str]:
    # What is worth keeping between two sessions: the theme, the font size, which notebooks are
    # trusted.
    kept = platformdirs.user_data_path("dicos", appauthor=False) / "jupyter"
    return {
        # The environment may not be activated.
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
        "IPYTHONDIR": str(kept / "ipython"),
        "JUPYTER_CONFIG_DIR": str(scratch),
        "JUPYTER_CONFIG_PATH": str(scratch),
        "JUPYTER_DATA_DIR": str(kept),
        "JUPYTER_PATH": str(scratch),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "JUPYTER_RUNTIME_DIR": str(scratch / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(kept / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(scratch / "workspaces"),
        # The desk gives its own, to know the address of the editor that it starts.
        "JUPYTER_TOKEN": os.environ.get("DICOS_JETON") or secrets.token_hex(24),
    }


def _server(root: Path, port: int | None) -> Any:
    # Jupyter reads some of its variables on import.
    from jupyterlab.labapp import LabApp

    options = [
        f"--ServerApp.root_dir={root}",
        "--ServerApp.contents_manager_class=autograder.distribution.lab_files.Files",
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.allow_root=True",
        "--ServerApp.answer_yes=True",
        "--ServerApp.log_level=ERROR",
        "--LabApp.log_level=ERROR",
        "--no-browser",
        "--KernelSpecManager.allowed_kernelspecs=python3",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    if port:
        options += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]
    return LabApp.initialize_server(argv=options)  # type: ignore[no-untyped-call]


def _require_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise UserError(
            f"Le port {port} est déjà pris, ou réservé : choisissez-en un autre, ou retirez --port."
        ) from error


def announce(name: str, address: str, browser: bool) -> None:
    print(f"{name} est prêt, à cette adresse :\n\n    {address}\n")
    print("Laissez cette fenêtre ouverte. Pour arrêter, enregistrez, puis tapez ici Ctrl + C.")
    sys.stdout.flush()
    if browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
