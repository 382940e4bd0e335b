"""`dicos lab`: the working copy, and wrong calls. The server is tested in tests/browser."""

import socket
import subprocess
import sys

import pytest

from autograder.cli import main
from autograder.distribution.working_copy import DELIVERED, update_working_copy
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from tests.browser.lab import user_environment

FILES = ["tp.ipynb", "dicos_kit.py", "annuaire.csv"]


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "autograder.distribution.working_copy.companion_files",
        lambda tp: {name: (tp.released / name).read_bytes() for name in FILES[1:]},
    )
    course = tmp_path / "cours"
    (course / "corrections" / "tp").mkdir(parents=True)
    (course / "corrections" / "tp" / "tp.ipynb").write_bytes(b"solution")
    (course / "notebooks" / "tp" / "__pycache__").mkdir(parents=True)
    (course / "notebooks" / "tp" / "__pycache__" / "kit.pyc").write_bytes(b"")
    release(course, b"first")
    return course


@pytest.fixture
def root(tmp_path):
    return tmp_path / "mes TP d’été"


def release(course, data):
    for name in FILES:
        (course / "notebooks" / "tp" / name).write_bytes(data)


def update(root, course):
    return update_working_copy(root, [Assignment.written_in(course / "corrections" / "tp")])


def contents(root):
    return {path.name: path.read_bytes() for path in (root / "tp").iterdir()}


def test_untouched_files_follow_the_course_and_deleted_ones_come_back(root, course):
    assert update(root, course) == []
    assert contents(root) == dict.fromkeys(FILES, b"first")
    (root / "tp" / "tp.ipynb").unlink()
    release(course, b"second")
    assert update(root, course) == []
    assert contents(root) == dict.fromkeys(FILES, b"second")


@pytest.mark.parametrize("name", FILES)
def test_a_changed_file_of_any_kind_is_kept_and_a_newer_version_mentioned(root, course, name):
    update(root, course)
    (root / "tp" / name).write_bytes(b"work")
    (root / "tp" / "brouillon.py").write_bytes(b"work")
    release(course, b"second")
    for _ in range(2):
        assert update(root, course) == [root / "tp" / name]
        expected = dict.fromkeys(FILES, b"second") | {name: b"work", "brouillon.py": b"work"}
        assert contents(root) == expected


def test_ordinary_work_needs_no_mention_but_a_changed_kit_does(root, course):
    update(root, course)
    for name in FILES:
        (root / "tp" / name).write_bytes(b"work")
    assert update(root, course) == [root / "tp" / "dicos_kit.py"]


@pytest.mark.parametrize("record", [b"", b"{", b"[1]", b"null", b"\xff"])
def test_work_survives_a_damaged_record(root, course, record):
    update(root, course)
    (root / "tp" / "tp.ipynb").write_bytes(b"work")
    (root / DELIVERED).write_bytes(record)
    update(root, course)
    assert contents(root)["tp.ipynb"] == b"work"


@pytest.mark.parametrize("place", [".", "..", "corrections", "corrections/tp/x", "notebooks"])
def test_a_folder_that_overlaps_the_course_is_refused(course, place):
    with pytest.raises(UserError, match="--dossier"):
        update(course / place, course)
    assert not (course / place / DELIVERED).exists()


def test_a_class_folder_is_refused(root, course):
    (root / "source" / "tp").mkdir(parents=True)
    (root / "source" / "tp" / "tp.ipynb").write_bytes(b"solution")
    with pytest.raises(UserError, match="corrigés"):
        update(root, course)


def test_a_file_given_as_the_folder_is_refused(tmp_path, capsys):
    (tmp_path / "copie.ipynb").write_bytes(b"work")
    assert main(["lab", "--dossier", str(tmp_path / "copie.ipynb")]) == 2
    assert "un fichier porte déjà ce nom" in capsys.readouterr().err


@pytest.mark.parametrize("port", ["-1", "70000", "huit"])
def test_an_impossible_port_is_refused(port, capsys):
    assert main(["lab", "--port", port]) == 2
    assert "--port" in capsys.readouterr().err


def test_a_busy_port_gets_one_french_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = subprocess.run(
            [sys.executable, "-m", "autograder", "lab", "--sans-navigateur", "--port", port],
            cwd=tmp_path,
            env=user_environment(tmp_path / "home"),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1
    assert f"port {port}" in result.stderr
