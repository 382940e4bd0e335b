"""`dicos nouveau` never overwrites, and leaves a whole TP or none."""

import errno
import re
import shutil
from pathlib import Path

import pytest

from autograder.authoring.naming import new_tp
from autograder.cli import main
from tests.authoring.support import short_way_tp


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "suggestion"),
    [
        ("Les Dés pipés", "les_des_pipes"),
        ("mon-tp", "mon_tp"),
        ("../ailleurs", "ailleurs"),
        ("a\n", "a"),
        ("", "mon_tp"),
        ("6tp", "mon_tp"),
        ("x" * 41, "mon_tp"),
        ("NUL", "mon_tp"),
        ("com1", "com1_bis"),
        ("prof", "prof_bis"),
        ("evaluation", "evaluation_bis"),
    ],
)
def test_a_bad_name_creates_nothing_and_suggests_a_good_one(here, capsys, name, suggestion):
    assert main(["nouveau", name]) == 2
    assert re.search(r"exemple «.(.+).»", capsys.readouterr().err)[1] == suggestion
    assert list(here.iterdir()) == []
    assert new_tp(here, suggestion).name == suggestion


@pytest.mark.parametrize("taken", ["corrections/mon_tp", "corrections/Mon_TP", "notebooks/mon_tp"])
def test_nothing_is_overwritten(here, capsys, taken):
    work = Path(taken, "mon_tp.ipynb")
    work.parent.mkdir(parents=True)
    work.write_bytes(b"precious")
    assert main(["nouveau", "mon_tp"]) == 2
    assert "existe déjà" in capsys.readouterr().err
    assert [path.read_bytes() for path in here.rglob("*") if path.is_file()] == [b"precious"]


def test_in_a_clone_a_name_used_twice_is_said_to_exist(here, monkeypatch, capsys):
    monkeypatch.setattr("autograder.authoring.naming.COURSE", here)
    short_way_tp(here, "# Les tris", "tris")
    assert main(["nouveau", "tris"]) == 2
    assert "existe déjà" in capsys.readouterr().err


@pytest.mark.slow
def test_a_failed_write_leaves_no_half_tp(here, monkeypatch):
    copytree = shutil.copytree

    def full_disk(source, target, *arguments, **options):
        copytree(source, target, *arguments, **options)
        if target == here / "corrections" / "mon_tp":
            raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(shutil, "copytree", full_disk)
    assert main(["nouveau", "mon_tp"]) == 2
    assert [path for path in here.rglob("*") if path.is_file()] == []
