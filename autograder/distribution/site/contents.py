"""The notebooks that the site serves, and the home page that lists them."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.course.catalogue import notebook_of, released_folder
from autograder.course.markers import solution_of, without_hidden_tests
from autograder.course.source import read_source
from autograder.errors import UserError
from autograder.storage import read_json, write_json, write_text


@dataclass(frozen=True)
class Entry:
    """A TP on the home page; `statement` and `correction` are paths among the site's notebooks."""

    title: str
    teaser: str
    statement: str
    correction: str | None


def write_contents(folders: list[Path], files: Path, with_corrections: bool) -> list[Entry]:
    entries = []
    for folder in folders:
        statement = notebook_of(released_folder(folder))
        if not statement.is_file():
            raise UserError(f"L’énoncé de « {folder.name} » manque : lancez « dicos generer ».")
        leftovers = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(statement.parent, files / folder.name, ignore=leftovers)
        correction = f"{folder.name}/{folder.name}_corrige.ipynb" if with_corrections else None
        if correction:
            _write_correction(folder, files / correction)
        title, teaser = _introduction(statement.parent)
        entries.append(Entry(title, teaser, f"{folder.name}/{statement.name}", correction))
    return entries


def write_home(entries: list[Entry], site: Path) -> None:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("home.html.j2").render(entries=entries)
    write_text(site / "index.html", page)
    # Otherwise GitHub Pages hides the files whose name starts with an underscore.
    write_text(site / ".nojekyll", "")


def _write_correction(folder: Path, path: Path) -> None:
    notebook = read_json(notebook_of(folder))
    for cell in notebook["cells"]:
        cell["source"] = without_hidden_tests(solution_of("".join(cell["source"])))
    write_json(path, notebook)


def _introduction(released: Path) -> tuple[str, str]:
    """The statement's title, and its first paragraph, cut after the question that it asks."""
    first = next((cell.text for cell in read_source(released) if cell.kind == "markdown"), "")
    found = re.match(r"\s*# +([^\n]+)\s*(.*?)(?:\n\n|$)", re.sub("[`*]", "", first), re.S)
    if not found:
        return released.name, ""
    return found[1], "".join(found[2].partition("?")[:2])
