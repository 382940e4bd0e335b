"""Windows' shells and file locks, imitated on any system."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from autograder.cli import main
from autograder.cli.windows import as_meant
from autograder.tp.errors import UserError
from autograder.tp.storage import write_text


def test_wildcards_are_expanded_except_in_a_solvers_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("[1] b.ipynb", "[1] a.ipynb", "1 c.ipynb"):
        Path(name).touch()
    words = as_meant(["[1]*.ipynb", "*.zip", "--", "*.ipynb", '"'])
    assert words == ["[1] a.ipynb", "[1] b.ipynb", "*.zip", "--", "*.ipynb", '"']


def test_a_quote_swallowed_by_a_final_backslash_is_explained():
    with pytest.raises(UserError, match=r"mes copies\s».*retirez la barre"):
        as_meant(["corriger", "tp2", '.\\mes copies" --classe 1re'])


def test_a_write_outlasts_a_brief_lock(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def scanned(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", scanned)
    write_text(tmp_path / "classe.json", "{}")
    assert not refusals
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"{}"]


def test_a_swallowed_quote_ends_in_a_sentence(monkeypatch, capsys):
    monkeypatch.setattr(
        "autograder.cli.parser.sys", SimpleNamespace(**vars(sys) | {"platform": "win32"})
    )
    assert main(["corriger", "tp2", 'copies" --classe 1re']) == 2
    assert "retirez la barre" in capsys.readouterr().err
