"""The command as a whole: its help, and the demonstration."""

import re
import subprocess
import sys

import pytest

from autograder.cli import COMMANDS, main
from tests.grading.support import corriger
from tests.support import ROOT


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_french_and_imports_nothing_heavy(command):
    words = [sys.executable, "-X", "utf8", "-X", "importtime", "-m", "autograder", command, "-h"]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.startswith("Usage\xa0: dicos")
    assert "show this help" not in done.stdout
    assert not [name for name in ("nbgrader", "wasmtime", "jinja2") if name in done.stderr]


def test_the_version_is_the_changelogs_latest():
    done = subprocess.run([sys.executable, "-m", "autograder", "--version"], capture_output=True)
    latest = re.findall(r"(?m)^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[0]
    assert (done.returncode, done.stdout.decode().strip()) == (0, f"dicos {latest}")


def test_an_unknown_command_gets_one_french_sentence(capsys):
    assert main(["noter"]) == 2
    assert "ne convient pas" in capsys.readouterr().err


def test_the_demo_grades_a_varied_class(tmp_path, capsys):
    assert main(["demo", "--classe", str(tmp_path)]) == 0
    assert "Classe simulée" in capsys.readouterr().out
    pupils = corriger("--classe", tmp_path).values()
    assert {pupil["etat"] for pupil in pupils} == {"corrigee", "absente", "illisible"}
    assert len({pupil["note"] for pupil in pupils}) >= 10
    assert len({e["diagnostic"] for p in pupils for e in p["exercices"].values()}) >= 12
    assert len(list(tmp_path.glob("feedback/*/*/*.html"))) >= 28
