"""JupyterLab in French, on one folder, apart from the user's own Jupyter settings."""

import contextlib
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
    # These two need nbgrader's exchange, which we do not use.
    "@jupyter/nbgrader:assignment-list",
    "@jupyter/nbgrader:course-list",
    # Validate speaks English and disagrees with our marks; `bilan()` does its job.
    "@jupyter/nbgrader:validate-assignment",
]
_TEACHER_PLUGINS = [
    "@jupyter/nbgrader:create-assignment",
    "@jupyter/nbgrader:formgrader",
    "@jupyter/nbgrader:menu",
]


def launch(
    root: Path,
    page: str = "lab",
    *,
    formgrader: bool = False,
    port: int | None = None,
    browser: bool = True,
) -> None:
    """Serves `root` to this machine until the user stops it; once in a process.

    `page` is what to open: `lab`, `lab/tree/<file in root>` or `formgrader`. Formgrader's course is
    the one that `root/nbgrader_config.py` describes. Without `port`, a free one is found.
    """
    if port is not None:
        _require_free(port)
    root = root.resolve()
    with (
        tempfile.TemporaryDirectory(prefix="dicos-lab-", ignore_cleanup_errors=True) as scratch,
        # nbgrader reads its configuration in the current folder.
        contextlib.chdir(root),
    ):
        _write_configuration(Path(scratch), formgrader)
        os.environ.update(_environment(Path(scratch)))
        server = _server(root, port)
        token = server.identity_provider.token
        address = f"http://127.0.0.1:{server.port}/{quote(page)}?token={token}"
        server.io_loop.add_callback(announce, "JupyterLab", address, browser)
        server.start()


def _write_configuration(scratch: Path, formgrader: bool) -> None:
    disabled = _UNWANTED_PLUGINS + ([] if formgrader else _TEACHER_PLUGINS)
    page = {"disabledExtensions": dict.fromkeys(disabled, True), "buildCheck": False}
    write_json(scratch / "labconfig" / "page_config.json", page)
    write_json(scratch / "labconfig" / "default_setting_overrides.json", _DEFAULT_SETTINGS)
    extensions = {
        "jupyter_lsp": False,
        "notebook": False,
        "nbgrader.server_extensions.assignment_list": False,
        "nbgrader.server_extensions.course_list": False,
        "nbgrader.server_extensions.formgrader": formgrader,
        "nbgrader.server_extensions.validate_assignment": False,
    }
    server: dict[str, Any] = {"ServerApp": {"jpserver_extensions": extensions}}
    # Formgrader's pages would confine the login cookie to their own address.
    server["IdentityProvider"] = {"cookie_options": {"path": "/"}}
    write_json(scratch / "jupyter_server_config.json", server)
    # nbgrader warns when it finds none.
    (scratch / "nbgrader_config.py").touch()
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
    # nbgrader runs `alembic` from PATH, and the environment may not be activated.
    programs = [
        sysconfig.get_path("scripts"),
        str(Path(sys.executable).parent),
        *os.get_exec_path(),
    ]
    return {
        "PATH": os.pathsep.join(programs),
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
    if port is not None:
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
