"""Dicos as a user has it: installed somewhere else, and called from an empty folder."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import psutil
import pytest
from filelock import FileLock
from platformdirs import user_cache_path

from tests.browser.lab import Lab, free_port
from tests.desk.support import Desk
from tests.support import ROOT, blank_copy, filled_copy, save

CACHE = user_cache_path("dicos-tests", appauthor=False)
AWKWARD = "Année d'Éloïse (1re NSI) n°2"
_PATIENCE = 1200
_ACTIVATION = ("VIRTUAL_ENV", "CONDA_", "PYTHON", "UV_RUN", "UV_PROJECT")


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def plain_environment():
    """Ours, without any trace of the Python that runs the tests."""
    own = Path(sys.executable).parent
    kept = {key: value for key, value in os.environ.items() if not key.startswith(_ACTIVATION)}
    return kept | {"PATH": os.pathsep.join(p for p in os.get_exec_path() if Path(p) != own)}


def run(*command, status=0, encoding="utf-8", **options):
    options.setdefault("env", plain_environment())
    done = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding=encoding,
        errors="replace",
        timeout=_PATIENCE,
        **options,
    )
    assert done.returncode == status, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done


def cached(name, recipe, build):
    """The folder that `build(folder)` fills; it is built again when the text `recipe` changes."""
    folder, stamp = CACHE / name, CACHE / f"{name}.recipe"
    digest = hashlib.sha256(recipe.encode()).digest()
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        if not (folder.is_dir() and stamp.is_file() and stamp.read_bytes() == digest):
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            stamp.write_bytes(digest)
    return folder


def sandbox_cache(name):
    """A cache that only one kind of installation fills, emptied when the way to build changes."""
    recipe = (ROOT / "autograder" / "sandbox" / "build.py").read_text("utf-8")
    return cached(f"sandbox-{name}", recipe, lambda folder: None) / AWKWARD


def build_wheel(folder):
    """uv builds it from the source archive, so this tries both."""
    run(program("uv"), "build", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def project_files():
    """What a commit of the work tree would hold."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git clone")
    options = ["-z", "--cached", "--others", "--exclude-standard"]
    names = run(program("git"), "ls-files", *options, cwd=ROOT).stdout.split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def copy_project(folder):
    for name in project_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    return folder


@dataclass(frozen=True)
class Dicos:
    """Calling it runs the command in `folder`."""

    command: list
    folder: Path
    environment: dict
    encoding: str = "utf-8"

    def __call__(self, *arguments, status=0):
        options = {"cwd": self.folder, "env": self.environment, "encoding": self.encoding}
        done = run(*self.command, *arguments, status=status, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def grade(self, *arguments):
        """The pupils of `corriger --json`, by name."""
        answer = json.loads(self("corriger", *arguments, "--json").stdout)
        return {pupil["nom"]: pupil for pupil in answer["eleves"]}

    @contextmanager
    def serving(self, *arguments):
        command = [*self.command, *arguments, "--sans-navigateur", "--port", free_port()]
        # Through a pipe: under wine, Python cannot start with its output sent to a file.
        server = psutil.Popen(
            list(map(str, command)),
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        watchdog = threading.Timer(_PATIENCE, _stop, [server])
        watchdog.start()
        try:
            said = b"".join(takewhile(lambda line: b"Ctrl + C" not in line, server.stdout))
            address = re.search(rb"http://127\S+", said)
            assert address, said
            lab = Lab(address[0].decode(), self.folder, self.folder, log=None)
            yield lab
            if "jeton=" in lab.address:
                Desk(lab.address).post("/arret")
            else:
                lab.api("shutdown", "POST")
            assert server.wait(120) == 0
        finally:
            watchdog.cancel()
            _stop(server)
            server.stdout.close()


def _stop(server):
    with suppress(psutil.NoSuchProcess):
        for process in [*server.children(recursive=True), server]:
            process.kill()


def fetch(address):
    """A page of a server of ours, past any proxy."""
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    with urllib.request.build_opener(*handlers).open(address, timeout=_PATIENCE) as page:
        return page.read().decode()


def write_three_copies(folder):
    """Copies of TP2: a perfect one, a blank one, and one whose `signature` prints its answer."""
    printing = "def signature(mot):\n    print({lettre: mot.count(lettre) for lettre in mot})"
    save(filled_copy("tp2_scrabble"), folder / "LEFÈVRE Zoé.ipynb")
    save(blank_copy("tp2_scrabble"), folder / "ŞAHIN Gökçe.ipynb")
    wrong = filled_copy("tp2_scrabble", signature=printing)
    save(wrong, folder / "LEBŒUF Noël.ipynb")
    return folder


def check_three_copies(pupils):
    def states(name):
        return {exercise["etat"] for exercise in pupils[name]["exercices"].values()}

    assert states("LEFÈVRE Zoé") - {"a_noter"} == {"juste"}
    assert states("ŞAHIN Gökçe") == {"non_traite"}
    assert pupils["LEBŒUF Noël"]["exercices"]["signature"]["diagnostic"] == "print-sans-return"
