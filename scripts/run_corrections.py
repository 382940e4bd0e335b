"""Run notebooks and store their outputs, as strict nbval expects them.

Usage: python scripts/run_corrections.py [NOTEBOOK...]   (default: every correction)
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from autograder.tp.catalogue import COURSE


def run(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if "BEGIN HIDDEN TESTS" in cell.source:
            # JupyterLab then shows the first line alone, and a correction reads like a book.
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", ()):
            # A widget dies with its kernel, and a traceback holds the paths of one machine.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
            if output.output_type == "error":
                output.traceback = [f"{output.ename}: {output.evalue}"]
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    corrections = sorted(COURSE.glob("corrections/**/[!.]*.ipynb"))
    corrections = [path for path in corrections if ".ipynb_checkpoints" not in path.parts]
    for chosen in [Path(argument) for argument in sys.argv[1:]] or corrections:
        run(chosen)
