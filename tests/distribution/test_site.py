"""The site's parts that need neither a browser nor the network."""

import hashlib
import json
import os
import zipfile

import pytest

from autograder.distribution.destination import SITE_LIST, write_site
from autograder.distribution.site import runtime, static_site
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress
from autograder.tp.storage import write_bytes, write_text
from tests.distribution.site_visit import serving
from tests.support import assignment, solutions

TP2 = assignment("tp2_scrabble")


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != SITE_LIST)
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@pytest.fixture(autouse=True)
def without_jupyter(monkeypatch, tmp_path):
    monkeypatch.setattr("autograder.distribution.site.built_shell", lambda progress: {})
    monkeypatch.setenv("DICOS_CACHE", str(tmp_path / "dicos"))


@pytest.fixture
def published(tmp_path_factory):
    destination = tmp_path_factory.mktemp("site des élèves")

    def put(files):
        write_site(destination, {name: text.encode() for name, text in files.items()})
        return destination

    return put


@pytest.mark.parametrize("asked", [False, True])
def test_answers_are_in_the_site_only_on_request(tmp_path, asked):
    write_site(tmp_path, static_site([TP2], asked, Progress()))
    notebooks = [json.loads(path.read_bytes()) for path in tmp_path.rglob("*.ipynb")]
    sources = ["".join(cell["source"]) for notebook in notebooks for cell in notebook["cells"]]
    assert (solutions(TP2.name)["signature"] in sources) == asked
    assert (tmp_path / "jupyter" / "files" / TP2.name / "prof").exists() == asked
    assert ("_CORRIGE.ipynb" in (tmp_path / "index.html").read_text("utf-8")) == asked


def test_the_home_page_introduces_each_tp(tmp_path):
    write_site(tmp_path, static_site([TP2], False, Progress()))
    home = " ".join((tmp_path / "index.html").read_text("utf-8").split())
    assert "<h2>TP 2 : quel mot jouer au Scrabble ?</h2>" in home
    assert "Quel mot rapporte le plus ?</p>" in home
    assert '"jupyter/notebooks/index.html?path=tp2_scrabble/tp2_scrabble.ipynb"' in home


def test_a_new_build_removes_our_old_files_and_no_others(published):
    destination = published({"index.html": "1", "a/prof/corrigé": "42", "a/annoté": "ours"})
    write_text(destination / "a" / "notes.txt", "theirs")
    write_text(destination / "a" / "annoté", "edited")
    published({"index.html": "2"})
    assert tree(destination) == {"index.html": "2", "a/notes.txt": "theirs", "a/annoté": "edited"}
    assert not (destination / "a" / "prof").exists()


@pytest.mark.parametrize("earlier", [{}, {"index.html": "1"}], ids=["foreign", "edited"])
def test_a_file_in_the_way_stops_everything(published, earlier):
    destination = published(earlier)
    write_text(destination / "index.html", "theirs")
    with pytest.raises(UserError, match=r"index\.html"):
        published({"a.js": "", "index.html": "2"})
    assert tree(destination) == {"index.html": "theirs"}


def test_an_interrupted_copy_can_be_run_again(published, monkeypatch):
    def disk_full_after(path, data):
        write_bytes(path, data)
        raise OSError

    published({"a": "1", "b": "1"})
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr("autograder.distribution.destination.write_bytes", disk_full_after)
        published({"a": "2", "b": "2"})
    assert tree(published({"a": "3"})) == {"a": "3"}


def test_a_manifest_cannot_remove_a_file_outside_the_site(published):
    destination = published({})
    write_text(outside := destination.parent / "outside.txt", "")
    write_text(destination / SITE_LIST, f"{hashlib.sha256().hexdigest()} ../outside.txt")
    published({})
    assert outside.exists()


@pytest.fixture
def unconfigured(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.lower().startswith(("npm_config_", "pip_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(tmp_path / "user.npmrc"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)


def test_the_registry_is_the_one_npm_would_use(tmp_path, monkeypatch, unconfigured):
    assert runtime.npm_registry() == "https://registry.npmjs.org"
    write_text(tmp_path / "user.npmrc", '\ufeffregistry = "http://user/"\r\n;registry=http://no')
    assert runtime.npm_registry() == "http://user"
    write_text(tmp_path / ".npmrc", "registry=http://folder/npm/\n@scope:registry=http://no")
    assert runtime.npm_registry() == "http://folder/npm"
    monkeypatch.setenv("npm_config_registry", "http://variable")
    assert runtime.npm_registry() == "http://variable"


def test_pyodide_is_checked_then_cached(tmp_path, monkeypatch, unconfigured):
    served, cache = tmp_path / "pyodide" / "-" / runtime.PYODIDE, tmp_path / "cache"
    monkeypatch.setattr(runtime, "PYODIDE_SHA256", hashlib.sha256(b"genuine").hexdigest())
    with serving(tmp_path) as port:
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{port}")
        with pytest.raises(UserError, match="pas pu être téléchargé"):
            runtime.fetch_pyodide(cache)
        write_text(served, "Page bloquée par le filtre")
        with pytest.raises(UserError, match="empreinte"):
            runtime.fetch_pyodide(cache)
        write_text(served, "genuine")
        write_text(cache / runtime.PYODIDE, "damaged")
        assert runtime.fetch_pyodide(cache) == b"genuine"
        served.unlink()
        assert runtime.fetch_pyodide(cache) == b"genuine"


def test_wheels_follow_pips_configuration_and_are_checked(tmp_path, monkeypatch, unconfigured):
    pytest.importorskip("pip", reason="the site extra is not installed")
    wheel, cache = tmp_path / "tiny-1.0-py3-none-any.whl", tmp_path / "cache"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0")
        metadata = "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0"
        archive.writestr("tiny-1.0.dist-info/METADATA", metadata)
    genuine = wheel.read_bytes()
    write_text(tmp_path / "pins", f"tiny==1.0 --hash=sha256:{hashlib.sha256(genuine).hexdigest()}")
    monkeypatch.setattr(runtime, "WHEELS", tmp_path / "pins")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())

    write_text(cache / wheel.name, "damaged")
    assert [path.read_bytes() for path in runtime.fetch_wheels(cache).values()] == [genuine]
    wheel.write_bytes(genuine + b"altered")
    assert [path.read_bytes() for path in runtime.fetch_wheels(cache).values()] == [genuine]
    with pytest.raises(UserError, match=r"pip\.log"):
        runtime.fetch_wheels(tmp_path / "empty cache")
