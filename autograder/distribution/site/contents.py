"""The notebooks that the site serves, and the home page that lists them."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from autograder.distribution.archive import archives
from autograder.distribution.destination import CORRECTION
from autograder.distribution.statement import files_under
from autograder.tp.assignment import Assignment
from autograder.tp.storage import write_json, write_text
from autograder.tp.templates import environment


@dataclass(frozen=True)
class Entry:
    """A TP on the home page; `statement` and `correction` are paths among the site's notebooks."""

    title: str
    teaser: str
    statement: str
    correction: str | None


def write_contents(tps: list[Assignment], files: Path, with_corrections: bool) -> list[Entry]:
    entries = []
    for tp in (version for one in tps for version in one.versions.values()):
        name = tp.stem
        # The same files as in a zip hand-out, with the same guards against stray answers.
        for data in archives(tp, with_corrections).values():
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                archive.extractall(files / name)
        # A static host lists no folder.
        write_json(files / f"{name}.json", sorted(files_under(files / name)))
        stem = f"{name}/{name}"
        correction = f"{stem}{CORRECTION}.ipynb" if with_corrections else None
        entries.append(Entry(*_introduction(tp), f"{stem}.ipynb", correction))
    return entries


def write_home(entries: list[Entry], site: Path) -> None:
    page = environment(__package__).get_template("home.html.j2").render(entries=entries)
    write_text(site / "index.html", page)
    # Otherwise GitHub Pages hides the files whose name starts with an underscore.
    write_text(site / ".nojekyll", "")


def _introduction(tp: Assignment) -> tuple[str, str]:
    """The statement's title, and its first two sentences."""
    cells = tp.blank_copy
    first = next((cell.text for cell in cells if cell.kind == "markdown"), "")
    found = re.match(r"\s*# +([^\n]+)\s*(.*?)(?:\n\n|$)", re.sub("[`*]", "", first), re.S)
    if not found:
        return tp.stem, ""
    return found[1], " ".join(re.split(r"(?<=[.?!]) ", found[2])[:2])
