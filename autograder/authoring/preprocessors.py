"""How nbgrader turns one of our corrections into a statement."""

from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from traitlets.config import Config

from autograder.tp import markers
from autograder.tp.cell import shown_in

# Never released, nor copied beside a submission.
IGNORED = [markers.TEACHER_TAG, ".*", "*.pyc", "__pycache__", "feedback"]
_KEPT_CELL_METADATA = ("nbgrader", "tags", "deletable", "editable")


class PrepareStatement(preprocessors.NbGraderPreprocessor):  # type: ignore[misc]
    """Drops the teacher's cells, puts French stubs, and normalises to nbformat 4.4."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = [c for c in nb.cells if markers.TEACHER_TAG not in c.metadata.get("tags", ())]
        imports = next((c.source for c in nb.cells if "_exercices import " in c.source), "")
        for cell in nb.cells:
            # Capytale drops cell ids, which makes a 4.5 notebook invalid.
            cell.pop("id", None)
            kept = {k: v for k, v in cell.metadata.items() if k in _KEPT_CELL_METADATA and v != []}
            cell.metadata = kept
            if cell.cell_type == "code":
                # Later cells rely on what it defines. Capytale ignores this: see `TP.fournir`.
                cell.metadata["deletable"] = False
                cell.source = markers.with_own_import(cell.source, imports)
            if utils.is_solution(cell):
                cell.source = markers.stub_of(cell.source, cell.cell_type)
            text = markers.without_mark_scheme(markers.without_hidden_tests(cell.source))
            if pictures := shown_in(text, cell.pop("attachments", {})):
                cell.attachments = pictures
        nb.nbformat_minor = 4
        nb.metadata = {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        }
        return nb, resources


def configure_release(config: Config, with_gradebook: bool) -> None:
    config.CourseDirectory.ignore = IGNORED
    config.GenerateAssignment.no_database = not with_gradebook
    config.GenerateAssignment.preprocessors = [
        PrepareStatement,
        preprocessors.LockCells,
        preprocessors.ClearOutput,
        preprocessors.CheckCellMetadata,
        preprocessors.ComputeChecksums,
        *([preprocessors.SaveCells] if with_gradebook else []),
        preprocessors.ClearHiddenTests,
        preprocessors.ClearMarkScheme,
        preprocessors.ComputeChecksums,
    ]
