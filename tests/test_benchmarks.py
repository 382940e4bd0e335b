"""No figure is checked here: only that the scripts behind docs/mesures.md still run."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SMALL_RUNS = {
    "copying": ["--classes", "1"],
    "explanations": ["seeded", "--course", "--sample", "20"],
}

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", [path.stem for path in sorted(ROOT.glob("benchmarks/*.py"))])
def test_a_benchmark_finds_what_it_imports_and_says_what_it_is_for(name):
    assert importlib.import_module(f"benchmarks.{name}").__doc__


@pytest.mark.parametrize("name", SMALL_RUNS)
def test_a_small_run_prints_its_figures(name):
    command = [sys.executable, "-m", f"benchmarks.{name}", *SMALL_RUNS[name]]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    assert any(character.isdigit() for character in printed.decode(errors="replace"))
