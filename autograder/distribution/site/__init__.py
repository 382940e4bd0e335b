"""A static JupyterLite site: a home page, and under `jupyter/` all that the browser runs."""

import gzip
import json
import re

from autograder.distribution.archive import notebook_folder
from autograder.distribution.destination import CORRECTION, WORKED
from autograder.distribution.site.shell import built_shell
from autograder.tp.assignment import Assignment
from autograder.tp.progress import Progress
from autograder.tp.templates import environment


def static_site(tps: list[Assignment], corrections: bool, progress: Progress) -> dict[str, bytes]:
    """By path."""
    versions = [version for tp in tps for version in tp.versions.values()]
    introductions = {tp.stem: _introduction(tp) for tp in versions}
    home = environment(__package__).get_template("home.html.j2")
    page = home.render(introductions=introductions, correction=CORRECTION if corrections else "")
    # Without `.nojekyll`, GitHub Pages hides the files whose name starts with an underscore.
    site = {"index.html": page.encode(), ".nojekyll": b""}
    for tp in versions:
        files: dict[str, bytes] = {}
        for ending in ("", *WORKED) if corrections else ("",):
            files |= notebook_folder(tp, ending)
        site |= {f"jupyter/files/{tp.stem}/{name}": data for name, data in files.items()}
        # A static host lists no folder.
        site[f"jupyter/files/{tp.stem}.json"] = json.dumps(sorted(files)).encode()
    shell = built_shell(progress)
    return site | {f"jupyter/{name}": gzip.decompress(data) for name, data in shell.items()}


def _introduction(tp: Assignment) -> tuple[str, str]:
    """The statement's title, and its first two sentences."""
    first = next((cell.text for cell in tp.blank_copy if cell.kind == "markdown"), "")
    found = re.match(r"\s*# +([^\n]+)\s*(.*?)(?:\n\n|$)", re.sub("[`*]", "", first), re.S)
    if not found:
        return tp.stem, ""
    return found[1], " ".join(re.split(r"(?<=[.?!]) ", found[2])[:2])
