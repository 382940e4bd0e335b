"""Builds the WebAssembly interpreter on first use, and keeps it in the user's cache."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from autograder.tp.errors import UserError
from autograder.tp.storage import write_bytes

if TYPE_CHECKING:
    from wasmtime import Engine

_PACKAGE = Path(__file__).parents[1]
_GUEST = _PACKAGE / "sandbox" / "guest"
_OBSERVER = _PACKAGE / "kit" / "observer"
FIRST_BUILD = "Construction du bac à sable (une seule fois, environ une minute)"


def new_engine() -> "Engine":
    from wasmtime import Config, Engine

    config = Config()
    config.consume_fuel = True
    config.epoch_interruption = True
    return Engine(config)


def cached_path() -> Path:
    """Named after all that goes into it, so a stale file is never loaded."""
    digest = hashlib.sha256(f"{platform.node()} {sys.platform}".encode())
    digest.update(f"{version('wasmtime')} {version('componentize-py')}".encode())
    for path in _guest_files():
        digest.update(path.read_bytes())
    folder = Path(os.environ.get("DICOS_CACHE") or user_cache_path("dicos", appauthor=False))
    return folder / f"python-{digest.hexdigest()[:16]}.cwasm"


def ensure_built() -> Path:
    from filelock import FileLock

    path = cached_path()
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.is_file():
                write_bytes(path, _compile(_componentize()))
    return path


def build_if_missing(announce: Callable[[str], None]) -> None:
    if not cached_path().is_file():
        announce(FIRST_BUILD)
        ensure_built()


def _guest_files() -> list[Path]:
    return [*sorted(_OBSERVER.glob("*.py")), *sorted(_GUEST.glob("*.py")), _GUEST / "world.wit"]


def _componentize() -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        for path in _guest_files():
            copy = stage / path.relative_to(_PACKAGE.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        shutil.copyfile(_GUEST / "component.py", stage / "app.py")
        for package in ("autograder", "autograder/kit", "autograder/sandbox"):
            (stage / package / "__init__.py").touch()
        (stage / "venv" / "lib" / "site-packages").mkdir(parents=True)
        # Through this interpreter, because the environment may not be activated.
        command = [sys.executable, "-c", "from componentize_py import script; script()"]
        command += ["-d", "autograder/sandbox/guest/world.wit", "-w", "pupil"]
        command += ["componentize", "-p", ".", "app", "-o", "python.wasm"]
        # An empty environment of its own keeps the teacher's packages out of the guest.
        environment = os.environ | {"VIRTUAL_ENV": str(stage / "venv")}
        built = subprocess.run(command, cwd=stage, env=environment, capture_output=True)
        if built.returncode:
            detail = " ".join(built.stderr.decode(errors="replace").split())[-300:]
            raise UserError(f"Le bac à sable n’a pas pu être construit ({detail}).")
        return (stage / "python.wasm").read_bytes()


def _compile(wasm: bytes) -> bytes:
    from wasmtime.component import Component

    return bytes(Component(new_engine(), wasm).serialize())
