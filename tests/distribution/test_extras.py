import importlib.metadata
import json
import sys

import pytest

from autograder.distribution.extras import install_command, require
from autograder.tp.errors import UserError

METADATA = """Name: dicos
Requires-Dist: rich>=13
Requires-Dist: typst<0.16,>=0.15; extra == 'pdf'
Requires-Dist: numpy>=2; extra == 'record'
"""
WHEEL = {"url": "file:///cle/dicos-1.0.0-py3-none-any.whl", "archive_info": {}}
GIT = {"url": "https://example.org/d.git", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}


@pytest.fixture
def command(tmp_path, monkeypatch):
    def ask(origin, installer, prefix=tmp_path):
        monkeypatch.setattr(sys, "prefix", str(prefix))
        monkeypatch.setattr(sys, "executable", "/mon python")
        files = {"METADATA": METADATA, "INSTALLER": installer}
        for name, text in (files | {"direct_url.json": json.dumps(origin)}).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return install_command("pdf", importlib.metadata.Distribution.at(tmp_path))

    return ask


@pytest.mark.parametrize("origin", [WHEEL, GIT, {}])
def test_an_environment_gets_only_what_the_extra_needs(command, origin):
    assert command(origin, "pip") == '"/mon python" -m pip install "typst<0.16,>=0.15"'
    assert command(origin, "uv") == 'uv pip install --python "/mon python" "typst<0.16,>=0.15"'


def test_a_clone_is_synced_or_installed_again(command, tmp_path):
    clone = tmp_path / "mes cours é"
    origin = {"url": clone.as_uri(), "dir_info": {"editable": True}}
    synced = command(origin, "uv", clone / ".venv")
    assert synced == f'uv sync --project "{clone}" --inexact --extra pdf'
    assert command(origin, "pip") == f'"/mon python" -m pip install -e "{clone}[pdf]"'


@pytest.mark.parametrize(
    ("origin", "address"), [(WHEEL, WHEEL["url"]), (GIT, "git+https://example.org/d.git@v1")]
)
def test_a_uv_tool_keeps_its_origin_and_its_other_extras(command, tmp_path, origin, address):
    receipt = '[tool]\nrequirements = [{ name = "dicos", extras = ["site"] }]'
    (tmp_path / "uv-receipt.toml").write_text(receipt, encoding="utf-8")
    assert command(origin, "uv") == f'uv tool install "dicos[pdf,site] @ {address}"'


def test_only_a_missing_module_is_refused():
    require("pdf", "json")
    with pytest.raises(UserError, match=r"complément «\spdf"):
        require("pdf", "json", "a_module_that_is_not_installed")
