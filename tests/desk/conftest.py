"""One desk, one browser and one graded class for all the desk's pages. Each test gets a copy."""

import contextlib
import shutil
from itertools import count, product
from urllib.parse import urlsplit

import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.run import Request
from autograder.reports.jobs import grade_and_publish
from autograder.tp.progress import Progress
from tests.browser.conftest import browser, chromium_path  # noqa: F401
from tests.desk.support import PIXEL, PRINTS, WRITTEN, own_settings, serving  # noqa: F401
from tests.grading.support import TP2
from tests.support import filled_copy, grade_id, save

OTHERS = [f"{a}{b}RD Lou" for a, b in product(["BA", "DU", "LE", "MO", "RI"], "BCFGLMT")][:30]
NAMES = ["DUPONT Léa", "PETIT Paul", "ROUX Zoé", "MARTIN Hugo", "ABSENT Jean", "CROQUIS Ana"]
_numbers = count(1)


def _copy(name, written, partner="", **answers):
    signature = f'nom = "{name}"\nbinome = "{partner}"'
    return filled_copy(TP2, identite=signature, **{WRITTEN: written}, **answers)


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    """35 written answers: two are equal, one is a picture, one holds markup, one is a pair's."""
    folder = tmp_path_factory.mktemp("graded")
    drawing = _copy("CROQUIS Ana", "![croquis](attachment:a.png)")
    cell = next(cell for cell in drawing["cells"] if grade_id(cell) == WRITTEN)
    cell["attachments"] = {"a.png": {"image/png": PIXEL}}
    copies = {
        "lea": _copy("DUPONT Léa", "La même  réponse.", "PETIT Paul"),
        "zoe": _copy("ROUX Zoé", "La même\nréponse.", signature=PRINTS),
        "hugo": _copy("MARTIN Hugo", "<img src=x> **gras**", signature=f"{PRINTS}  # bis"),
        "ana": drawing,
        "sans titre": _copy("", "De qui ?"),
    } | {name: _copy(name, f"Réponse {rank:02}.") for rank, name in enumerate(OTHERS)}
    for name, notebook in copies.items():
        save(notebook, folder / "copies" / f"{name}.ipynb")
    (folder / "liste.csv").write_text("\n".join(["Élèves", *NAMES, *OTHERS]), encoding="utf-8")
    request = Request(TP2, [folder / "copies"], folder / "classe", folder / "liste.csv", "5,9")
    grade_and_publish(request, Progress())
    return folder / "classe"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("bureau")):
        yield folder


@pytest.fixture(scope="module")
def desk(home):
    with serving(home) as desk:
        yield desk


@pytest.fixture
def classroom(graded, home):
    folder = shutil.copytree(graded, home / f"1re été {next(_numbers)}")
    yield Classroom(folder.resolve())
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def page(browser, desk):  # noqa: F811
    """On a small laptop. No script may fail, and nothing may leave the computer."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 650}) as context:
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda asked: faults.append(urlsplit(asked.url).hostname))
        page = context.new_page()
        page.goto(desk.url("/tp"))
        yield page
    assert set(faults) == {"127.0.0.1"}
