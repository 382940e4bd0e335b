"""`dicos nouveau` never overwrites, and leaves a whole TP or none."""

import contextlib
import re
from pathlib import Path
from unittest.mock import Mock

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
@pytest.mark.parametrize("moves", [0, 1])
def test_killed_at_any_step_it_leaves_a_tp_or_a_free_name(here, monkeypatch, moves):
    done = []

    def killed(source, target):
        if len(done) == moves:
            raise KeyboardInterrupt
        done.append(source.replace(target))

    with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
        # A killed process tidies nothing.
        patch.setattr("autograder.authoring.creation.shutil", Mock())
        patch.setattr("autograder.authoring.creation.rename", killed)
        main(["nouveau", "mon_tp"])
    assert main(["generer", "mon_tp"] if moves else ["nouveau", "mon_tp"]) == 0
    assert main(["distribuer", "mon_tp", "--vers", "a_donner"]) == 0
