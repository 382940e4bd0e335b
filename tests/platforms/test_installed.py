"""Dicos installed from a wheel, from a git address and by conda, and never activated."""

import functools
import json
import re
import shutil
import sys
import zipfile

import pytest

from tests.platforms.installations import (
    AWKWARD,
    Dicos,
    build_wheel,
    cached,
    check_three_copies,
    copy_project,
    fetch,
    plain_environment,
    program,
    project_files,
    run,
    sandbox_cache,
    write_three_copies,
)
from tests.support import ROOT, TP_NAMES

pytestmark = pytest.mark.platform
every_route = pytest.mark.parametrize("route", ["wheel", "git", "conda"])


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("dist") / AWKWARD)


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """`installed(route)` installs once, and returns the command with the user's environment."""
    if sys.platform == "win32":
        pytest.skip("these installations are laid out for Linux and macOS")

    @functools.cache
    def install(route):
        home = tmp_path_factory.mktemp(route) / AWKWARD
        environment = plain_environment() | {
            "DICOS_CACHE": str(sandbox_cache("installed")),
            "UV_PYTHON": sys.executable,
            "UV_TOOL_BIN_DIR": str(home / "bin"),
            "UV_TOOL_DIR": str(home / "tools"),
            "XDG_DATA_HOME": str(home / "data"),
        }
        if route == "conda":
            return conda_installation() / "env" / "bin" / "dicos", environment
        source = wheel if route == "wheel" else f"git+{git_repository(home / 'dépôt').as_uri()}"
        run(program("uv"), "tool", "install", source, env=environment, cwd=home.parent)
        return home / "bin" / "dicos", environment

    return install


@pytest.fixture
def dicos(route, installed, tmp_path):
    command, environment = installed(route)
    (tmp_path / AWKWARD).mkdir()
    return Dicos([command], tmp_path / AWKWARD, environment)


def git_repository(folder):
    git = [program("git"), "-C", copy_project(folder)]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, *author, "commit", "--no-gpg-sign", "--message", "Everything")
    return folder


@functools.cache
def conda_installation():
    """A folder with `project`, a copy of this one, and `env`, made from its environment.yml."""

    def create(folder):
        options = ["--yes", "--prefix", folder / "env", "--file", "environment.yml"]
        run(program("micromamba"), "create", *options, cwd=copy_project(folder / "project"))

    files = [ROOT / "environment.yml", ROOT / "pyproject.toml"]
    folder = cached("conda", "".join(file.read_text("utf-8") for file in files), create)
    shutil.rmtree(folder / "project")
    copy_project(folder / "project")
    return folder


def test_the_wheel_holds_the_package_and_the_course_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = project_files()
    package = {name for name in files if name.startswith("autograder/")}
    course = {name for name in files if name.startswith(("corrections/", "notebooks/"))}
    assert held == package | {f"dicos_cours/{name}" for name in course}


@pytest.mark.parametrize("route", ["wheel", "conda"])
def test_demo(dicos):
    assert re.search(r"\d\d copies corrigées", dicos("demo").stdout)
    assert (dicos.folder / "classe-demo" / "rapports" / "tp2_scrabble" / "rapport.html").is_file()


@every_route
def test_corriger(dicos):
    write_three_copies(dicos.folder / "copies reçues")
    check_three_copies(dicos.grade("tp2", "copies reçues", "--classe", "1re été"))


@every_route
def test_lab_serves_the_statements_in_french(dicos):
    with dicos.serving("lab") as lab:
        assert {entry["name"] for entry in lab.api("contents")["content"]} == set(TP_NAMES)
        assert "fr_FR" in json.loads(fetch(lab.url("lab/api/translations")))["data"]
        assert lab.api("kernels", "POST")["name"] == "python3"


@every_route
def test_distribuer(dicos):
    dicos("distribuer", "tp2", "--vers", "à donner")
    (handout,) = (dicos.folder / "à donner").rglob("*.zip")
    with zipfile.ZipFile(handout) as archive:
        names = set(archive.namelist())
    released = "notebooks/tp2_scrabble/"
    assert names == {n.removeprefix(released) for n in project_files() if n.startswith(released)}


@pytest.mark.parametrize("route", ["wheel", "conda"])
def test_a_teacher_makes_and_grades_a_tp(dicos):
    dicos("nouveau", "mon_tp")
    dicos("generer", "mon_tp")
    shutil.copy(dicos.folder / "corrections/mon_tp/mon_tp.ipynb", dicos.folder / "DURAND Léa.ipynb")
    exercises = dicos.grade("mon_tp", "DURAND Léa.ipynb", "--classe", "1re")["DURAND Léa"]
    assert {one["etat"] for one in exercises["exercices"].values()} - {"a_noter"} == {"juste"}


@pytest.mark.parametrize("route", ["conda"])
def test_condas_nbgrader_makes_the_same_statements(dicos):
    run(*dicos.command, "generer", "--verifier", cwd=conda_installation() / "project")


@every_route
def test_a_statement_can_be_printed(dicos):
    dicos("distribuer", "tp1", "--format", "pdf", "--vers", "papier")
    (statement,) = (dicos.folder / "papier").rglob("*.pdf")
    assert statement.read_bytes().startswith(b"%PDF")
