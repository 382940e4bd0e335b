"""Pyodide and the kernel's wheels: fetched once, checked by hash, and served by the site itself."""

import hashlib
import http.client
import io
import os
import re
import subprocess
import sys
import tarfile
import urllib.request
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from autograder.tp.errors import UserError
from autograder.tp.storage import read_json, write_bytes, write_json

# The release that jupyterlite-pyodide-kernel 0.8 is made for.
PYODIDE = "pyodide-314.0.8.tgz"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PYODIDE_PYTHON = "3.14"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
WHEELS = Path(__file__).with_name("wheels.txt")
_PUBLIC_NPM = "https://registry.npmjs.org"
_ADVICE = (
    "La première construction du site demande un accès à Internet (pour une séance, lancez "
    "« dicos seance --preparer » avant le cours)"
)


def cache_folder() -> Path:
    return Path(os.environ.get("DICOS_CACHE") or user_cache_path("dicos", appauthor=False)) / "site"


def write_runtime(folder: Path) -> list[str]:
    """Fills `folder` and returns the names of the packages that it offers."""
    with tarfile.open(fileobj=io.BytesIO(fetch_pyodide(cache_folder()))) as archive:
        for name in PYODIDE_FILES:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            write_bytes(folder / name, member.read())

    # Pyodide's own list names hundreds of packages that the site does not hold.
    lock = read_json(folder / "pyodide-lock.json") | {"packages": {}}
    for (name, version, sha256), path in fetch_wheels(cache_folder() / "wheels").items():
        write_bytes(folder / path.name, path.read_bytes())
        lock["packages"][name] = {
            "name": name,
            "version": version,
            "sha256": sha256,
            "file_name": path.name,
            "install_dir": "site",
            "package_type": "package",
            # The kernel loads them all when it starts.
            "depends": [],
            "imports": [],
        }
    write_json(folder / "pyodide-lock.json", lock)
    return list(lock["packages"])


def fetch_pyodide(cache: Path) -> bytes:
    path = cache / PYODIDE
    if path.is_file() and _sha256(data := path.read_bytes()) == PYODIDE_SHA256:
        return data
    try:
        with urllib.request.urlopen(f"{npm_registry()}/pyodide/-/{PYODIDE}", timeout=60) as reply:
            data = bytes(reply.read())
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise UserError(
            f"Pyodide n’a pas pu être téléchargé depuis le registre npm. {_ADVICE} : vérifiez la "
            "connexion et le proxy, puis relancez la commande."
        ) from error
    if _sha256(data) != PYODIDE_SHA256:
        raise UserError(
            f"Le fichier « {PYODIDE} » reçu du registre npm n’a pas l’empreinte attendue : un "
            "filtre du réseau l’a peut-être remplacé. Réessayez depuis une autre connexion."
        )
    write_bytes(path, data)
    return data


def npm_registry() -> str:
    """What npm would use: its variable, then this folder's file, then the user's."""
    variables = {name.lower(): value for name, value in os.environ.items()}
    named = [variables.get("npm_config_registry", "")]
    for path in Path(".npmrc"), Path(variables.get("npm_config_userconfig") or "~/.npmrc"):
        if path.expanduser().is_file():
            text = path.expanduser().read_text(encoding="utf-8-sig", errors="replace")
            named += reversed(re.findall(r"""^\s*registry\s*=[ \t"']*([^\s"']+)""", text, re.M))
    return os.path.expandvars(next(filter(None, named), _PUBLIC_NPM)).rstrip("/")


def fetch_wheels(cache: Path) -> dict[tuple[str, str, str], Path]:
    """By name, version and hash."""
    pins = re.findall(r"^(\S+)==(\S+) --hash=sha256:(\w+)", WHEELS.read_text("utf-8"), re.M)
    if not {sha256 for _, _, sha256 in pins} <= _by_hash(cache).keys():
        # pip knows the user's index, proxy and certificates, and replaces a damaged file.
        words = ["pip", "download", "--no-input", "--disable-pip-version-check", "--no-deps"]
        words += ["--require-hashes", "--only-binary=:all:", "--platform=any"]
        words += [f"--python-version={PYODIDE_PYTHON}", "--dest", str(cache), "-r", str(WHEELS)]
        run_module(words, f"pip n’a pas pu télécharger les bibliothèques du site. {_ADVICE}")
    found = _by_hash(cache)
    return {pin: found[pin[2]] for pin in pins}


def run_module(words: list[str], failure: str, **options: Any) -> None:
    done = subprocess.run([sys.executable, "-m", *words], capture_output=True, **options)
    if done.returncode:
        log = cache_folder() / f"{words[0]}.log"
        write_bytes(log, done.stdout + done.stderr)
        raise UserError(f"{failure} ; le détail est dans « {log} ».")


def _by_hash(cache: Path) -> dict[str, Path]:
    return {_sha256(path.read_bytes()): path for path in cache.glob("*.whl")}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
