"""The static site and a browser, for the modules that import them."""

import pytest

from autograder.cli import main
from tests.browser.conftest import chromium_path
from tests.distribution.site_visit import SUB_PATH, chromium_on, serving

__all__ = ["browser", "chromium_path", "port"]


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    """Built by the real command, and served under a sub-path by a plain server."""
    root = tmp_path_factory.mktemp("www")
    assert main(["distribuer", "--format", "site", "--vers", str(root / SUB_PATH)]) == 0
    with serving(root) as port:
        yield port


@pytest.fixture(scope="module")
def browser(chromium_path):
    with chromium_on(chromium_path) as chromium:
        yield chromium
