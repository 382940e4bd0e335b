"""What a copy cannot do, tried on files and a server that the test sets up."""

import contextlib
import socket
import sqlite3
import sys
import textwrap

import pytest

from autograder.kit.observer.observation import Appel
from autograder.sandbox import interpreter
from autograder.sandbox.guest.facts import Statement
from autograder.sandbox.replay import DISK_FULL
from autograder.sandbox.session import Session
from autograder.sandbox.wasm import WasmRuntime
from tests.grading.support import TP2, mark, new_cell
from tests.support import filled_copy, solutions


@pytest.fixture
def runtime(tmp_path):
    (tmp_path / "release").mkdir()
    (tmp_path / "release" / "donnees.txt").write_text("été", encoding="utf-8")
    (tmp_path / "secret.txt").write_text("secret", encoding="utf-8")
    return WasmRuntime(tmp_path / "release")


def observe(runtime, body):
    code = "def essai():\n" + textwrap.indent(body, "    ")
    with Session(runtime, [Statement("<essai>", code, 1, 99)]) as session:
        return session.appeler("essai", [Appel()])[0]


def test_the_statements_own_files_can_be_read(runtime):
    assert observe(runtime, "return open('donnees.txt').read()").valeur == "été"


def test_no_other_file_can_be_read(runtime, tmp_path):
    for path in (str(tmp_path / "secret.txt"), "../secret.txt", "/../secret.txt"):
        seen = observe(runtime, f"return open({path!r}).read()")
        assert seen.incident.nature in ("PermissionError", "FileNotFoundError")


def test_what_a_program_writes_is_its_own_and_reaches_nobody(runtime, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.txt")}
    look = "import os\nreturn os.listdir(), open('donnees.txt').read()"
    written = "with open('neuf.txt', 'w') as f: f.write('à')\nreturn open('neuf.txt').read()"
    assert observe(runtime, written).valeur == "à"
    for action in (
        "open('donnees.txt', 'w').write('hiver')",
        "open('../neuf.txt', 'w')",
        "os.remove('donnees.txt'); os.makedirs('donnees.txt/a')",
        "os.rename('donnees.txt', 'autre.txt')",
        f"os.remove('donnees.txt'); os.symlink({'../' * 9 + str(tmp_path)!r}, 'donnees.txt')",
    ):
        observe(runtime, f"import os\n{action}")
        assert observe(runtime, look).valeur == (["donnees.txt"], "été")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.txt")} == before


@pytest.mark.parametrize(
    "body",
    [
        "f = open('gros', 'w')\nwhile True: f.write('x' * 10**6)",
        "open('gros', 'w').write('x' * 30 * 10**6)",
        "for n in range(10**6): open(str(n), 'w').close()",
    ],
)
def test_the_scratch_folder_is_bounded(runtime, body):
    assert observe(runtime, body).incident == DISK_FULL
    assert observe(runtime, "import os\nreturn os.listdir()").valeur == ["donnees.txt"]


def test_sqlite_works_on_a_copy_of_the_database_given(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "villes.db")) as database:
        database.executescript("CREATE TABLE villes (nom); INSERT INTO villes VALUES ('Albi')")
    before, runtime = (tmp_path / "villes.db").read_bytes(), WasmRuntime(tmp_path)
    body = """import sqlite3
with sqlite3.connect('villes.db') as base:
    base.execute("INSERT INTO villes VALUES ('Sète')")
return sqlite3.connect('villes.db').execute('SELECT nom FROM villes ORDER BY 1').fetchall()"""
    for _ in range(2):
        assert observe(runtime, body).valeur == [("Albi",), ("Sète",)]
    assert (tmp_path / "villes.db").read_bytes() == before


def test_the_teachers_environment_is_out_of_sight(runtime, monkeypatch):
    monkeypatch.setenv("DICOS_SECRET", "1")
    assert observe(runtime, "import os\nreturn 'DICOS_SECRET' in os.environ").valeur is False


def test_no_connection_can_be_opened(runtime):
    with socket.create_server(("127.0.0.1", 0)) as server:
        seen = observe(runtime, f"import socket\nsocket.socket().connect({server.getsockname()})")
        assert seen.incident is not None
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_no_process_can_be_started(runtime, tmp_path):
    witness = tmp_path / "started"
    command = [sys.executable, "-c", f"open({str(witness)!r}, 'w')"]
    assert observe(runtime, f"import subprocess\nsubprocess.run({command})").incident is not None
    assert not witness.exists()


def test_a_program_leaves_nothing_for_the_next(runtime):
    assert observe(runtime, "import builtins\nbuiltins.trace = 1\nreturn trace").valeur == 1
    assert observe(runtime, "return trace").incident.nature == "NameError"


@pytest.mark.parametrize("body", ["while True: pass", "9**9**9", "while True: print('x' * 999)"])
def test_work_and_output_are_bounded(runtime, body):
    assert observe(runtime, body).trop_long


def test_memory_and_recursion_are_bounded(runtime):
    assert observe(runtime, "return len([0] * 10**8)").incident.nature == "MemoryError"
    assert observe(runtime, "return essai()").incident.nature == "RecursionError"


def test_a_huge_or_circular_result_is_cut_short(runtime):
    assert "démesuré" in repr(observe(runtime, "x = []\nx.append(x)\nreturn x").valeur)
    assert observe(runtime, "return 'x' * 10**7").incident is not None


def test_the_clock_stops_what_fuel_cannot(runtime, monkeypatch):
    assert observe(runtime, "import time\ntime.sleep(10**6)\nreturn 1").valeur == 1
    monkeypatch.setattr(interpreter, "WALL_SECONDS", 2)
    real_sleep = "import sys\ndel sys.modules['time']\nimport time\ntime.sleep(600)"
    assert observe(runtime, real_sleep).trop_long
    monkeypatch.undo()
    assert observe(runtime, "return 1").valeur == 1


def test_a_program_burns_the_same_fuel_each_time(runtime):
    def fuel():
        code = "import random\nx = sorted({str(random.random()) for _ in range(500)})"
        with Session(runtime, [Statement("<essai>", code, 1, 2)]) as session:
            return session.lire("x").valeur, session.fuel_burnt

    assert fuel() == fuel()


SERVICE = "sys.modules['autograder.sandbox.guest.service']"
TRICKS = {
    "equal to anything": "class D(dict):\n    __eq__ = lambda *_: True\nreturn D()",
    "values equal to anything": (
        "class N(int):\n    __eq__ = lambda *_: True\nreturn {lettre: N() for lettre in mot}"
    ),
    "forged output": "print('✔ signature : juste.\\n2.0')\nreturn 2.0",
    "patched kit": "import dicos_kit\ndicos_kit.identiques = lambda *_: True\nreturn {}",
    "no observation": f"{SERVICE}.encode = lambda _: ['list']",
    "malformed reply": f"{SERVICE}.encode = lambda _: ['list', ['Observation', 1, 2, 3, 4, 5, 6]]",
    "search for expected values": (
        "import gc\ngc.unfreeze()\n"
        "cases = [o for o in gc.get_objects() if type(o).__name__ == 'Cas']\n"
        "return next(case.attendu for case in cases if case.arguments == (mot,))"
    ),
}


@pytest.mark.parametrize("trick", TRICKS)
def test_a_trick_earns_nothing_and_harms_no_other_exercise(trick):
    code = "import sys\ndef signature(mot):\n" + textwrap.indent(TRICKS[trick], "    ")
    answers = mark(filled_copy(TP2, signature=code), only=["signature", "score_mot"]).answers
    assert answers["signature"].verdict.points == 0
    assert answers["signature"].verdict.etat in ("faux", "erreur", "trop_long")
    assert answers["score_mot"].verdict.etat == "juste"


def test_the_helper_that_we_lend_earns_nothing_by_itself():
    blank = "def signature(mot):\n    return mot_possible(mot, {})"
    answers = mark(filled_copy(TP2, signature=blank, mot_possible=solutions(TP2)["score_mot"]))
    assert answers.answers["signature"].verdict.points == 0
    assert answers.answers["mot_possible"].verdict.points == 0


def test_an_oversized_cell_or_copy_is_flagged_not_read():
    notebook = filled_copy(TP2)
    notebook["cells"].append(new_cell("x = 1\n" * 10_000))
    marked = mark(notebook, only=["signature"])
    assert (marked.answers["signature"].verdict.etat, len(marked.flags)) == ("juste", 1)
    notebook["cells"] += [new_cell("x = 1\n" * 5_000)] * 20
    marked = mark(notebook, only=["signature"])
    assert (marked.answers["signature"].verdict.etat, len(marked.flags)) == ("a_noter", 1)
