"""A static JupyterLite site: a home page, and under `jupyter/` all that the browser runs."""

import shutil
import tempfile
from pathlib import Path

from autograder.distribution.site.contents import write_contents, write_home
from autograder.distribution.site.publishing import publish
from autograder.distribution.site.retouching import PAGE
from autograder.distribution.site.shell import assets, built_shell, digest
from autograder.tp.assignment import Assignment
from autograder.tp.storage import write_bytes, write_text


def build_site(tps: list[Assignment], destination: Path, with_corrections: bool) -> None:
    shell = built_shell()
    with tempfile.TemporaryDirectory(prefix="dicos-", ignore_cleanup_errors=True) as name:
        site, jupyter = Path(name), Path(name) / "jupyter"
        shutil.copytree(shell / "plain", jupyter)
        _add_assets(jupyter)
        write_home(write_contents(tps, jupyter / "files", with_corrections), site)
        publish(site, destination)


def _add_assets(jupyter: Path) -> None:
    # Named after their content, so that a browser never mixes cached scripts with newer ones.
    folder = f"dicos-{digest(assets().values())}"
    for name, path in assets().items():
        write_bytes(jupyter / folder / name, path.read_bytes())
    page = (jupyter / PAGE).read_text(encoding="utf-8")
    write_text(jupyter / PAGE, page.replace('"../dicos/', f'"../{folder}/'))
