"""Shows a class to nbgrader: its gradebook, its folders and its configuration, all derived."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.autograded import autograded_notebook
from autograder.classroom.backups import back_up
from autograder.classroom.editions import show_edition
from autograder.classroom.folder import Classroom
from autograder.classroom.gradebook import Gradebook, rewriting
from autograder.classroom.hand_marks import typed_in
from autograder.classroom.paths import Folder, remove
from autograder.classroom.reading import Reader
from autograder.classroom.register import Record, Register
from autograder.classroom.results import ClassResults
from autograder.classroom.store import Store
from autograder.intake.sorting import content_of
from autograder.tp.errors import UserError
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.progress import Progress
from autograder.tp.storage import write_bytes, write_json, write_text

_REBUILT = (
    "gradebook.db manquait ou était abîmé. Il est refait avec toutes les notes, sauf celles qu’un "
    "programme y aurait écrites depuis votre dernier usage de Dicos."
)
_CONFIG = '''"""Pour nbgrader : la correction et les retours passent par Dicos."""

try:
    from autograder.formgrader import configure_class
except ImportError as erreur:
    # Sinon, nbgrader continuerait sans bac à sable.
    raise SystemExit(f"Cette classe demande Dicos, qui est introuvable ({erreur}).")

configure_class(get_config(), __file__)
'''


def show(
    folder: Classroom, store: Store, register: Register, touched: Sequence[str], progress: Progress
) -> list[ClassResults]:
    """The results of the TP `touched`, then of any other that was behind."""
    if not (path := folder.root / "nbgrader_config.py").exists():
        write_text(path, _CONFIG)
    with rewriting(folder.gradebook_path) as book:
        # The teacher may have typed in Formgrader while the copies were being judged.
        store.outside = typed_in(book.database)
        if store.outside:
            folder.save(store)
        back_up(folder, store)
        if register.records and not book.run("SELECT 1 FROM assignment").fetchall():
            progress.warn(_REBUILT)
        shown, typed = book.tps(), {one.tp for one in store.outside}
        results = [_show(folder, store, book, register, tp) for tp in touched]
        for tp in register.records:
            # One that no longer loads must not stop the others.
            with contextlib.suppress(UserError):
                if tp not in touched and (tp in typed or tp not in shown):
                    results.append(_show(folder, store, book, register, tp))
        for tp in (shown | register.shelved.keys()) - register.records.keys():
            _forget(folder, tp, register.shelved.get(tp, Record()), set())
            remove(folder.reports(tp))
            book.remove(tp)
    return results


def _show(
    folder: Classroom, store: Store, book: Gradebook, register: Register, tp: str
) -> ClassResults:
    """Only the notebooks that changed are written."""
    record, reader, stamps = (
        register.records[tp],
        Reader(folder, store, register, tp),
        book.stamps(tp),
    )
    results = reader.results()
    show_edition(folder, store, tp, record.edition)
    for pupil in results.graded:
        copy, version = record.copies[pupil.copy or 0], results.assignment.version(pupil.letter)
        paths = folder.submitted(pupil.student, tp), folder.autograded(pupil.student, tp)
        due = stamps.get(pupil.student) != record.stamp(copy) or not all(map(Path.is_file, paths))
        if due and _is_ours(paths[0], record):
            if copy.cells:
                write_bytes(paths[0], store.data(copy.cells))
            write_json(
                paths[1], autograded_notebook(version, reader.verdicts[copy.id]), indent=None
            )
    _forget(folder, tp, record, {pupil.student for pupil in results.graded})
    book.write(results, record, store.serial)
    return results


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
