"""Writes corrections/entrainement from the bank.

Then run `dicos generer entrainement` and `scripts/run_corrections.py` on its notebook.
"""

from autograder.bank.practice.notebook import practice_cells
from autograder.bank.practice.series import NAME
from autograder.course.catalogue import COURSE
from autograder.course.compiler import compile_notebook
from autograder.storage import write_bytes

if __name__ == "__main__":
    for name, data in compile_notebook(NAME, practice_cells()).files.items():
        write_bytes(COURSE / "corrections" / NAME / name, data)
