"""Writes corrections/entrainement from the bank.

Then run `dicos generer entrainement` and `scripts/run_corrections.py` on its notebook.
"""

from autograder.authoring.bank.practice.notebook import practice_cells
from autograder.authoring.bank.practice.series import NAME
from autograder.authoring.compiler import compile_notebook
from autograder.tp.catalogue import COURSE
from autograder.tp.storage import write_bytes

if __name__ == "__main__":
    for name, data in compile_notebook(NAME, practice_cells()).files.items():
        write_bytes(COURSE / "corrections" / NAME / name, data)
