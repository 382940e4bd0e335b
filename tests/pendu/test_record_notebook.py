"""The teacher's notebook on the record still says what the solvers do."""

import json
import subprocess
import sys

from tests.support import ROOT

NOTEBOOK = ROOT / "corrections" / "tp5_solveur" / "prof" / "record.ipynb"


def test_stored_outputs_pass_strict_nbval():
    command = [sys.executable, "-m", "pytest", "--nbval", "-p", "no:cacheprovider", NOTEBOOK.name]
    done = subprocess.run(command, cwd=NOTEBOOK.parent, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_format_is_the_one_that_old_servers_open():
    notebook = json.loads(NOTEBOOK.read_bytes())
    assert (notebook["nbformat"], notebook["nbformat_minor"]) == (4, 4)
