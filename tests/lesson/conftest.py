"""These tests are about the server: a site of one file stands in for JupyterLite."""

import asyncio
import gzip

import pytest

from autograder.distribution.site.retouching import PAGE
from autograder.lesson import closing, server, watch
from tests.desk.support import own_settings  # noqa: F401


@pytest.fixture(autouse=True)
def small_site(monkeypatch):
    shell = {PAGE: gzip.compress(b"<p>page</p>" * 200)}
    monkeypatch.setattr(server, "built_shell", lambda progress: shell)
    monkeypatch.setattr(closing, "GRACE_SECONDS", 0)


@pytest.fixture
def unjudged(monkeypatch):
    """Starting the judges takes seconds, and most tests do not read the grid."""
    monkeypatch.setattr(watch.Watch, "run", lambda self: asyncio.sleep(0))


@pytest.fixture
def roster(tmp_path):
    path = tmp_path / "eleves.csv"
    names = ["DUPONT Léa", "PETIT Paul", "MARTIN Thomas", "THOMAS Martin", "ROUX Zoé"]
    path.write_text("\n".join(["Élèves", *names]), encoding="utf-8")
    return path
