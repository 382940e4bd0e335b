"""Shows a class to nbgrader: its gradebook, its folders and its configuration, all derived."""

import contextlib
from pathlib import Path

from autograder.classroom.autograded import autograded_notebook
from autograder.classroom.editions import show_edition
from autograder.classroom.gradebook import Entry, Gradebook, Sheet
from autograder.classroom.hand_marks import holder
from autograder.classroom.paths import Folder, remove
from autograder.classroom.reading import Reader
from autograder.classroom.register import Record
from autograder.classroom.results import ClassResults, PupilResult
from autograder.classroom.store import Store
from autograder.intake.sorting import content_of
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.storage import write_bytes, write_json, write_text

_CONFIG = '''"""Pour nbgrader : la correction et les retours passent par Dicos."""

try:
    from autograder.formgrader import configure_class
except ImportError as erreur:
    # Sinon, nbgrader continuerait sans bac à sable.
    raise SystemExit(f"Cette classe demande Dicos, qui est introuvable ({erreur}).")

configure_class(get_config(), __file__)
'''


def configure(folder: Folder) -> None:
    if not (path := folder.root / "nbgrader_config.py").exists():
        write_text(path, _CONFIG)


def show(
    store: Store, gradebook: Gradebook, record: Record, reader: Reader, results: ClassResults
) -> None:
    """Only the notebooks that changed are written."""
    folder, tp = results.classroom, results.tp
    show_edition(folder, store, tp, record.edition)
    stamps, sheets = gradebook.stamps(tp), []
    for pupil in results.graded:
        copy = record.copies[pupil.copy or 0]
        marked = reader.verdicts[copy.id]
        stamp = f"{copy.cells} {copy.verdict} {[one.counts for one in record.rulings]}"
        paths = folder.submitted(pupil.student, tp), folder.autograded(pupil.student, tp)
        due = stamps.get(pupil.student) != stamp or not all(map(Path.is_file, paths))
        if due and _is_ours(paths[0], record):
            if copy.cells:
                write_bytes(paths[0], store.data(copy.cells))
            notebook = autograded_notebook(results.assignment.version(pupil.letter), marked)
            write_json(paths[1], notebook, indent=None)
        place = copy.key, holder(copy, pupil.student)
        sheets.append(Sheet(pupil.student, pupil.name, *place, stamp, _entries(pupil)))
    _forget(folder, tp, record, {sheet.student for sheet in sheets})
    gradebook.write(results.assignment, sheets, store.serial)


def hide(folder: Folder, gradebook: Gradebook, tp: str, record: Record) -> None:
    """The class no longer has marks for this TP. Its originals stay."""
    _forget(folder, tp, record, set())
    remove(folder.reports(tp))
    gradebook.remove(tp)


def _entries(pupil: PupilResult) -> dict[str, Entry]:
    return {
        one.exercise.nom: Entry(
            one.automatic, one.manual, one.bonus, one.comment or None, one.outdated
        )
        for one in pupil.exercises
    }


def _forget(folder: Folder, tp: str, record: Record, graded: set[str]) -> None:
    for student in {path.parent.name for path in folder.root.glob(f"autograded/*/{tp}")} - graded:
        if _is_ours(folder.submitted(student, tp), record):
            folder.forget(student, tp)


def _is_ours(submitted: Path, record: Record) -> bool:
    """A file that the teacher put there for `nbgrader autograde` is left alone."""
    with contextlib.suppress(Unreadable):
        content = content_of(read_cells(submitted.read_bytes())) if submitted.is_file() else None
        return content is None or any(c.hand_in.content == content for c in record.copies.values())
    return False
