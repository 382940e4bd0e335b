"""A static JupyterLite site: a home page, and under `jupyter/` all that the browser runs."""

import tempfile
from pathlib import Path

from autograder.distribution.extras import require
from autograder.distribution.site.contents import write_contents, write_home
from autograder.distribution.site.lite import build_lite
from autograder.distribution.site.publishing import publish
from autograder.distribution.site.runtime import write_runtime


def build_site(folders: list[Path], destination: Path, with_corrections: bool) -> None:
    """`folders` are source folders. Builds apart, since JupyterLite empties its output folder."""
    require("site", "jupyterlite_core", "jupyterlite_pyodide_kernel", "pip")
    with tempfile.TemporaryDirectory(prefix="dicos-", ignore_cleanup_errors=True) as name:
        project, site = Path(name) / "project", Path(name) / "site"
        entries = write_contents(folders, project / "files", with_corrections)
        packages = write_runtime(project / "static" / "pyodide")
        build_lite(project, site / "jupyter", packages)
        write_home(entries, site)
        publish(site, destination)
