"""Windows' own Python, under wine: accents in every path, and output in a legacy code page."""

import csv
import shutil
import tarfile

import psutil
import pytest

from autograder.cli import main
from tests.desk.support import Desk
from tests.pendu.test_referee import ALPHABETICAL, SCORE
from tests.platforms import wine
from tests.platforms.installations import (
    AWKWARD,
    Dicos,
    build_wheel,
    check_three_copies,
    copy_project,
    sandbox_cache,
    write_three_copies,
)
from tests.support import ROOT, TP_NAMES, filled_copy, save

pytestmark = pytest.mark.platform


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    python, environment = wine.prepare(build_wheel(tmp_path_factory.mktemp("dist")))
    return python, environment | {"DICOS_CACHE": wine.windows_path(sandbox_cache("windows"))}


@pytest.fixture
def dicos(windows, tmp_path):
    python, environment = windows
    (tmp_path / AWKWARD).mkdir()
    return Dicos([*python, "-m", "autograder"], tmp_path / AWKWARD, environment, "cp1252")


def marks(dicos):
    table = dicos.folder / "1re été" / "rapports" / "tp2_scrabble" / "notes.csv"
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=";"))


def test_corriger_in_the_sandbox_gives_the_marks_of_linux(dicos, capsys, monkeypatch):
    copies = write_three_copies(dicos.folder / "copies reçues")
    secret = dicos.folder / "secret.txt"
    secret.write_text("abc", encoding="utf-8")
    right = "{lettre: mot.count(lettre) for lettre in mot}"
    bodies = {
        "BOUCLE Éric": "while True:\n        pass",
        "PROFOND Côme": "return signature(mot)",
        "CURIEUX Rémi": f"open({wine.windows_path(secret)!r}); return {right}",
    }
    for name, body in bodies.items():
        answer = f"def signature(mot):\n    {body}"
        save(filled_copy("tp2_scrabble", signature=answer), copies / f"{name}.ipynb")
    pupils = dicos.grade("tp2", "copies reçues", "--classe", "1re été")
    check_three_copies(pupils)
    states = [pupils[name]["exercices"]["signature"]["etat"] for name in bodies]
    assert states == ["trop_long", "erreur", "a_noter"]

    monkeypatch.chdir(dicos.folder)
    on_windows = marks(dicos)
    shutil.rmtree("1re été")
    assert main(["corriger", "tp2", "copies reçues", "--classe", "1re été"]) == 0
    assert marks(dicos) == on_windows


def test_the_table_of_marks_survives_a_legacy_code_page(dicos):
    write_three_copies(dicos.folder / "copies reçues")
    shown = dicos("corriger", "tp2", r"copies reçues\*.ipynb", "--classe", "1re été").stdout
    assert "LEBŒUF Noël" in shown
    assert "3 copies corrigées" in shown
    assert "??" not in shown
    assert "ŞAHIN Gökçe" in str(marks(dicos))
    dicos("exporter", "tp2", "--classe", "1re été", "--format", "xlsx", "--vers", "été.xlsx")
    assert (dicos.folder / "été.xlsx").is_file()


def test_a_class_is_migrated_restored_and_erased(dicos):
    with tarfile.open(ROOT / "tests/classroom/released/format-2.tar.xz") as archive:
        archive.extractall(dicos.folder, filter="data")
    folder = (dicos.folder / "classe").rename(dicos.folder / "1re été")
    dicos("annuler", "--retablir", "--classe", "1re été")
    for name in ("classe.db", "gradebook.db"):
        (folder / name).write_bytes((folder / name).read_bytes()[:9000])
    dicos("annuler", "--sauvegarde", "--classe", "1re été")
    dicos("effacer", "DUPONT Léa", "--oui", "--classe", "1re été")
    table = (folder / "rapports/evaluation/notes.csv").read_text(encoding="utf-8")
    assert "PETIT Paul;19;" in table and "BLANC Tom;18;" in table and "DUPONT" not in table
    dicos("effacer", "--tout", "--oui", "--classe", "1re été")
    assert not folder.exists()


def test_corriger_with_a_real_kernel(dicos):
    write_three_copies(dicos.folder / "copies reçues")
    options = ["--classe", "1re été", "--noyau", "jupyter"]
    check_three_copies(dicos.grade("tp2", "copies reçues", *options))


def test_generer_makes_the_statements_of_linux(dicos):
    copy_project(dicos.folder)
    dicos("generer", "--verifier")


def test_lab_serves_the_statements(dicos):
    with dicos.serving("lab") as lab:
        assert {entry["name"] for entry in lab.api("contents")["content"]} == set(TP_NAMES)


def test_the_desk_opens_on_the_answers_to_mark(dicos):
    write_three_copies(dicos.folder / "copies reçues")
    dicos.grade("tp2", "copies reçues", "--classe", "1re été")
    with dicos.serving("formgrader", "--classe", "1re été") as lab:
        page = Desk(lab.address).get(Desk(lab.address).start)
    assert "LEFÈVRE Zoé" in page or "LEBŒUF Noël" in page


def referee(dicos, source, status=0):
    (dicos.folder / "mots d'été.txt").write_bytes("bac\r\ncafé\r\nZOZO\r\n".encode("cp1252"))
    (dicos.folder / "solveur de Léa.py").write_text(source, encoding="utf-8")
    solver = [wine.windows_path(dicos.command[1]), "solveur de Léa.py"]
    return dicos(
        "arbitre", "--mots", "mots d'été.txt", "--delai", "120", "--", *solver, status=status
    )


def test_arbitre_scores_a_solver(dicos):
    assert referee(dicos, ALPHABETICAL).stderr.splitlines()[-1] == SCORE


def test_arbitre_shows_why_a_solver_crashed(dicos):
    said = referee(dicos, "raise SystemExit('clé égarée')", status=1).stderr
    assert "a planté" in said
    assert "clé égarée" in said


def test_arbitre_leaves_no_process_behind(dicos):
    child = "import time; open('né', 'w').close(); time.sleep(600)"
    source = (
        "import os, subprocess, sys, time\n"
        f"subprocess.Popen([sys.executable, '-c', {child!r}])\n"
        "while not os.path.exists('né'): time.sleep(0.1)\n"
    )
    assert SCORE in referee(dicos, source + ALPHABETICAL).stderr
    assert (dicos.folder / "né").exists()
    here = [p for p in psutil.process_iter(["cwd", "name"]) if p.info["cwd"] == str(dicos.folder)]
    assert not [process for process in here if process.info["name"] == "python.exe"]
