"""`dicos arbitre` against real processes."""

import contextlib
import shutil
import sys
from pathlib import Path

import psutil
import pytest

from autograder.cli import main
from autograder.pendu import referee as referee_module

ALPHABETICAL = """\
import sys
while sys.stdin.readline() != "END\\n":
    errors = 0
    for letter in "abcdefghijklmnopqrstuvwxyz":
        print(letter, flush=True)
        pattern = sys.stdin.readline()
        errors += letter not in pattern
        if errors == 6 or "_" not in pattern:
            break
"""
# bac: no error; cafe: b and d; zozo: lost.
SCORE = "score is 2, totalerr is 8"
SLEEP = "import time; time.sleep(60)\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "dossier d’élève"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    Path("mots.txt").write_text("bac\ncafé\nZOZO\n", encoding="utf-8")


@pytest.fixture
def arbitre(capsys):
    def run(source, *options, command=(sys.executable, "-S", "solveur.py")):
        Path("solveur.py").write_bytes(source.encode())
        code = main(["arbitre", "--mots", "mots.txt", *options, "--", *command])
        out, err = capsys.readouterr()
        return code, out.replace("\u00a0", " "), err.replace("\u00a0", " ")

    return run


def test_a_sound_solver_gets_the_contest_line_and_its_results_by_length(arbitre):
    code, out, err = arbitre(ALPHABETICAL)
    assert (code, err) == (0, SCORE + "\n")
    assert ["4", "2", "1", "50", "%", "8"] in [line.split() for line in out.splitlines()]
    assert f"{len(ALPHABETICAL)} octets, sous la limite" in out


def test_another_language_with_windows_line_endings(arbitre):
    if not shutil.which("perl"):
        pytest.skip("perl is not installed")
    program = (
        "$|=1; while (<STDIN> !~ /END/) { $e=0; for $l (a..z) { print qq($l\\r\\n);"
        " $_=<STDIN>; $e++ unless /$l/; last if $e==6 or !/_/ } }"
    )
    code, out, err = arbitre("", command=["perl", "-e", program])
    assert (code, err) == (0, SCORE + "\n")
    assert "Taille non vérifiée" in out


def test_trials_are_averaged_over_fresh_processes(arbitre):
    # The second process finds the trace of the first, and plays a better order.
    source = ALPHABETICAL.replace('"abcdefghijklmnopqrstuvwxyz"', "order")
    chooser = (
        "import os\n"
        "order = 'zobacfed' if os.path.exists('seen') else 'abcdefghijklmnopqrstuvwxyz'\n"
        "open('seen', 'w').close()\n"
    )
    _, out, err = arbitre(chooser + source, "--essais", "2", "--graine", "7")
    assert "Essai 2 sur 2 (graine 8) : 3 mots trouvés, 5 erreurs." in out
    assert ["4", "2", "1,5", "75", "%", "5,5"] in [line.split() for line in out.splitlines()]
    assert err == "score is 2.5, totalerr is 6.5\n"


def test_the_transcript_follows_the_seed(arbitre):
    arbitre(ALPHABETICAL, "--graine", "1", "--transcription", "dialogue.txt")
    lines = Path("dialogue.txt").read_text(encoding="utf-8").splitlines()
    assert lines[:4] == ["# Concours (graine 1)", "arbitre > ____", "solveur > a", "arbitre > _a__"]
    assert lines[-2:] == ["arbitre > bac", "arbitre > END"]


def test_the_solver_error_output_never_spoils_the_last_line(arbitre):
    _, _, err = arbitre(ALPHABETICAL + "sys.stderr.write('x\\n' * 500_000 + '\\x1b[2Jfin')")
    assert err.splitlines()[-2:] == ["  |  [2Jfin", SCORE]
    assert len(err) < 1000


FAULTS = {
    "crash": ("input(); 1 / 0", "a planté avant la fin du concours (code de sortie 1)"),
    "one-game": (ALPHABETICAL + "    break", "s’est arrêté avant la fin"),
    "closed-output": ("import os; os.close(1)\n" + SLEEP, "a fermé sa sortie"),
    "repeat": ("while True: input(); print('a')", "répète sans fin la lettre « a »"),
    "flood": ("while True: print('a')", "inonde"),
    "flushed-flood": ("while True: print('a', flush=True)", "inonde"),
    "wrong-letter-flood": ("while True: print('k', flush=True)", "inonde"),
    "endless-line": ("while True: print('a', end='')", "inonde"),
}
SILENCES = {
    "no-flush": ("import sys\nfor _ in sys.stdin: print('a')", "tampon de sortie"),
    "no-newline": ("input(); print('a', end=''); input()", "« a » sans le retour à la ligne"),
    "reads-twice": ("input(); input()", "c’était à lui de jouer"),
    "endless-loop": ("while True: pass", "boucle sans fin"),
    "asleep": (SLEEP, "en pause"),
}


@pytest.mark.parametrize("name", [*FAULTS, *SILENCES])
def test_a_fault_is_named_and_gets_no_score(arbitre, monkeypatch, name):
    monkeypatch.setattr(referee_module, "_EXIT_PATIENCE", 1)
    source, cause = (FAULTS | SILENCES)[name]
    code, _, err = arbitre(source, "--delai", "0,8" if name in SILENCES else "10")
    assert cause in err
    assert code == 1
    assert "score is" not in err


def test_a_crash_shows_its_traceback_and_keeps_the_transcript(arbitre):
    _, _, err = arbitre("input(); 1 / 0", "--graine", "1", "--transcription", "dialogue.txt")
    assert "  | ZeroDivisionError" in err
    assert "au mot 1 sur 3 (« cafe », motif « ____ »)" in err
    assert Path("dialogue.txt").read_text(encoding="utf-8").endswith("arbitre > ____\n")


def test_a_solver_that_never_reads_cannot_block_the_referee(arbitre):
    Path("mots.txt").write_text(("a" * 60 + "\n") * 2000, encoding="ascii")
    source = "import time\nwhile True: print('k\\n' * 49 + 'k', flush=True); time.sleep(0.002)"
    code, _, err = arbitre(source, "--delai", "0.8")
    assert code == 1
    assert "inonde" in err


WARNINGS = {
    "end-ignored": (ALPHABETICAL.replace("END", ""), "ignore la ligne END", SCORE),
    "crash-at-end": (ALPHABETICAL + "1 / 0", "a planté à la fin", SCORE),
    "too-big": (ALPHABETICAL.ljust(2048), "Hors concours : 2048 octets", SCORE),
    "too-big-by-crlf": (ALPHABETICAL + "\r\n" * 1000, "au lieu de CRLF", SCORE),
    "capitals": (
        ALPHABETICAL.replace("print(letter", "print(letter.upper()"),
        "18 réponses qui ne sont pas une lettre de a à z, par exemple « A »",
        "score is 0, totalerr is 18",
    ),
    "answers-every-line": (
        "while input() != 'END': print('k')",
        "3 lignes de trop",
        "score is 0, totalerr is 18",
    ),
}


@pytest.mark.parametrize("name", WARNINGS)
def test_a_slip_is_named_and_the_score_stands(arbitre, name):
    source, cause, score = WARNINGS[name]
    code, _, err = arbitre(source)
    assert cause in err
    assert (code, err.splitlines()[-1]) == (0, score)


def test_the_source_can_be_named(arbitre):
    Path("solveur.c").write_bytes(b"x" * 5000)
    assert "5000 octets dans « solveur.c »" in arbitre(ALPHABETICAL, "--source", "solveur.c")[2]


@pytest.mark.parametrize(
    ("new_session", "then"),
    [(False, ALPHABETICAL), (False, "1 / 0"), (True, "while True: pass")],
    ids=["orphan-after-end", "orphan-holding-the-pipe", "detached-child"],
)
def test_no_process_is_left_behind(arbitre, new_session, then):
    spawner = (
        "import os, subprocess, sys\n"
        f"command = [sys.executable, '-S', '-c', {SLEEP!r}]\n"
        f"child = subprocess.Popen(command, start_new_session={new_session})\n"
        "with open('pids', 'w') as file: print(os.getpid(), child.pid, file=file)\n"
    )
    arbitre(spawner + then, "--delai", "1.2")
    solver, child = map(int, Path("pids").read_text(encoding="ascii").split())
    assert is_dead(solver)
    assert is_dead(child)


def is_dead(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for _ in range(40):
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            psutil.wait_procs([process], timeout=0.05)
        return False
    return True


@pytest.mark.parametrize(
    ("options", "command", "cause"),
    [
        ([], [], "Il manque la commande"),
        ([], ["pyhton", "solveur.py"], "« pyhton » est introuvable"),
        ([], ["python solveur.py"], "guillemets"),
        ([], ["solveur.py"], "dicos arbitre -- python "),
        (["--essais", "0"], [sys.executable], "au moins égal à 1"),
        (["--delai", "nan"], [sys.executable], "strictement positif"),
        (["--mots", "absent.txt"], [sys.executable], "introuvable"),
        (["--source", "absent.c"], [sys.executable], "introuvable"),
        (["--transcription", "solveur.py"], [sys.executable, "solveur.py"], "écraserait"),
        (["--transcription", "mots.txt"], [sys.executable, "solveur.py"], "écraserait"),
    ],
)
def test_a_wrong_call_gets_one_sentence_and_loses_nothing(arbitre, options, command, cause):
    code, _, err = arbitre(ALPHABETICAL, *options, command=command)
    assert (code, err.count("\n")) == (2, 1)
    assert cause in err
    assert Path("solveur.py").read_text(encoding="utf-8") == ALPHABETICAL


def test_progress_is_drawn_on_a_terminal(arbitre, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, _, err = arbitre(ALPHABETICAL)
    assert "3/3" in err
    assert err.endswith(SCORE + "\n")
